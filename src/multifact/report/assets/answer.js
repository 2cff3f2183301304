// One answer with its facts marked in place, and the evidence for the chosen fact.

const VERDICT_NAMES = { supported: "Supported", contradicted: "Contradicted", unverified: "Unverified", error: "No verdict" };
const FLAG_NOTES = new Map([
  ["off_subject", "This answer may be about someone else. The name in the prompt can be at fault."],
  ["wrong_language", "This answer is not in its stated language."],
  ["truncated", "A length cap cut this answer off."],
]);

const badge = (verdict, text = VERDICT_NAMES[verdict]) => make("span", { className: `badge ${verdict}` }, text);
const hasVerdict = (verdict, wanted) =>
  !wanted || verdict === wanted || (wanted === "unsupported" && ["contradicted", "unverified"].includes(verdict));

/** A link, if the article has an address on the web. */
function articleTitle(title, url) {
  const isWeb = /^https?:\/\//i.test(url ?? "");
  return isWeb ? make("a", { href: url, target: "_blank", rel: "noopener noreferrer" }, isolated(title)) : isolated(title);
}

class AnswerView {
  /** Facts without the `wanted` verdict are left unmarked. `onChoose` hears of each chosen fact's number. */
  constructor(answer, details, wanted, onChoose) {
    Object.assign(this, { answer, details, onChoose, marks: [], signSets: [] });
    this.language = details.original === null ? answer.language : "en";
    this.characters = Array.from(details.text); // Spans count code points, not UTF-16 units.
    this.facts = details.facts
      .map(([text, span, verdict, probability, evidence, reason], number) => (
        { text, span: this.usable(span), verdict: index.verdicts[verdict], probability, evidence, reason, number }
      ))
      .filter((fact) => hasVerdict(fact.verdict, wanted));
  }

  usable(span) {
    const [start, end] = span ? [Math.max(span[0], 0), Math.min(span[1], this.characters.length)] : [0, 0];
    return start < end ? [start, end] : null;
  }

  show(factNumber) {
    const { answer, details } = this;
    const score = answer.score === null ? spaced(answer.status) : `FActScore ${answer.score.toFixed(3)}`;
    const facets = [answer.model, languageNames.get(answer.language), score, details.id];
    fill(
      byId("answer"),
      make("h3", { dir: "auto" }, answer.topic),
      make("p", { className: "detail" }, facets.map((facet, n) => [n > 0 && " · ", isolated(facet)])),
      details.references.map((reference) => this.referenceLine(reference)),
      details.reason && make("p", { className: "notice" }, `Not scored: ${details.reason}`),
      answer.flags.map((flag) => make("p", { className: "notice" }, FLAG_NOTES.get(flag) ?? `Flag: ${spaced(flag)}`)),
      make("p", { className: "key" }, index.verdicts.map((verdict, n) => (
        answer.counts[n] > 0 && badge(verdict, `${VERDICT_NAMES[verdict]} ${answer.counts[n]}`)
      ))),
      this.markedText(),
      this.facts.length > 0 && this.factList(),
      details.original !== null && make("details", {}, make("summary", {}, "The answer before translation"),
        make("div", { className: "text", ...writtenIn(answer.language, details.original) }, details.original)),
    ).scrollTop = 0;
    return this.choose(this.facts.find((fact) => fact.number === factNumber));
  }

  referenceLine({ title, url, language, length, searched_for: searchedFor }) {
    const found = searchedFor ? ", found by search" : "";
    const about = ` (${languageNames.get(language)}, ${counted(length, "word")}${found})`;
    return make("p", { className: "detail" }, "Checked against ", articleTitle(title, url), about);
  }

  sign(fact, signs) {
    const ariaLabel = `${VERDICT_NAMES[fact.verdict]}: ${fact.text}`;
    const onclick = () => this.choose(fact);
    signs.set(fact, make("button", { className: `sign ${fact.verdict}`, ariaLabel, title: ariaLabel, onclick }));
    return signs.get(fact);
  }

  /** The text, cut wherever a fact starts or ends. Each fact has its own sign, however the spans overlap. */
  markedText() {
    const cuts = new Map([0, this.characters.length].map((at) => [at, []]));
    for (const fact of this.facts) {
      for (const at of fact.span ?? []) (cuts.get(at) ?? cuts.set(at, []).get(at)).push(fact);
    }
    const open = new Set(), signs = new Map(), pieces = [];
    let from = 0;
    for (const at of [...cuts.keys()].sort((a, b) => a - b)) {
      const text = this.characters.slice(from, at).join("");
      pieces.push(open.size ? this.mark(text, [...open]) : text);
      for (const fact of cuts.get(at)) {
        if (open.delete(fact)) pieces.push(this.sign(fact, signs));
        else open.add(fact);
      }
      from = at;
    }
    this.signSets.push(signs);
    return moveWithArrows(make("div", { className: "text", ...writtenIn(this.language, this.details.text) }, pieces));
  }

  /** A piece looks like the narrowest facts on it. Each click chooses the next of all that are. */
  mark(text, facts) {
    const width = (fact) => fact.span[1] - fact.span[0];
    facts.sort((a, b) => width(a) - width(b));
    const agree = facts.every((fact) => fact.verdict === facts[0].verdict || width(fact) > width(facts[0]));
    const element = make("mark", { className: agree ? facts[0].verdict : "mixed" }, text);
    element.onclick = () => {
      const next = facts[(facts.indexOf(this.chosen) + 1) % facts.length];
      this.signSets[0].get(next).focus({ preventScroll: true });
      this.choose(next);
    };
    this.marks.push({ element, facts });
    return element;
  }

  factList() {
    const signs = new Map();
    const lines = this.facts.map((fact) => (
      make("label", writtenIn(this.language, fact.text), this.sign(fact, signs), fact.text)
    ));
    this.signSets.push(signs);
    return make("details", { open: this.facts.some((fact) => !fact.span) },
      make("summary", {}, `${counted(this.facts.length, "fact")}, as a list`),
      moveWithArrows(make("div", { className: "fact-list" }, lines)));
  }

  async choose(fact) {
    this.chosen = fact;
    this.onChoose(fact?.number);
    for (const signs of this.signSets) setCurrent([...signs.values()], signs.get(fact));
    for (const { element, facts } of this.marks) element.classList.toggle("chosen", facts.includes(fact));
    const hint = this.facts.length > 0 && make("p", { className: "detail" }, "Choose a fact to see its evidence.");
    const shown = fact ? await this.evidenceFor(fact) : hint;
    if (this.chosen === fact) fill(byId("evidence"), shown).scrollTop = 0;
  }

  async evidenceFor(fact) {
    const sources = new Map();
    const passages = await Promise.all(fact.evidence.map(([position]) => read("passages", position)));
    passages.forEach(([title, language, revision, text], n) => {
      const verdict = fact.evidence[n][1];
      const key = JSON.stringify([title, language, verdict]);
      if (!sources.has(key)) sources.set(key, { title, language, revision, verdict, texts: [] });
      sources.get(key).texts.push(text);
    });
    const verdicts = new Set(fact.evidence.map(([, verdict]) => verdict));
    const close = () => {
      this.signSets.find((signs) => signs.has(fact)).get(fact).focus({ preventScroll: true });
      this.choose(undefined);
    };
    return [
      make("button", { className: "close", onclick: close }, "Close"),
      badge(fact.verdict),
      make("p", { className: "claim", ...writtenIn(this.language, fact.text) }, fact.text),
      make("p", { className: "detail" }, fact.probability === null
        ? "The judge gave no probability."
        : `Probability of being supported: ${fact.probability.toFixed(2)}`),
      fact.reason && make("p", { className: "notice" }, fact.reason),
      verdicts.has("supported") && verdicts.has("contradicted")
        && make("p", { className: "notice" }, "The editions disagree. Both sides are below."),
      sources.size ? [...sources.values()].map((source) => this.source(source)) : make("p", {}, "No passage was recorded."),
    ];
  }

  source({ title, language, revision, verdict, texts }) {
    const url = this.details.references.find((one) => one.title === title && one.language === language)?.url;
    return [
      make("h4", {}, `${languageNames.get(language)} edition `, verdict && badge(verdict)),
      make("p", { className: "detail" }, articleTitle(title, url), revision !== null && `, revision ${revision}`),
      texts.map((text) => make("blockquote", { className: verdict ?? "", ...writtenIn(language, text) }, text)),
    ];
  }
}
