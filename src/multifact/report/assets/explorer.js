// Filters and the list of answers. The address holds their state, so that tables and colleagues can link to it.

const LISTED_AT_ONCE = 200;
const answers = index.answers.map((answer, position) => ({ ...answer, position }));
const distinct = (values) => [...new Set(values)].sort();
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);
const named = (values, name) => values.map((value) => [value, name(value)]);

const filters = [
  { key: "model", options: named(index.models, String), test: (answer, value) => answer.model === value },
  {
    key: "language",
    options: named(index.languages, (tag) => languageNames.get(tag)),
    test: (answer, value) => answer.language === value,
  },
  ...index.fields.map((field, n) => ({
    key: `by.${field}`,
    label: field,
    options: named(distinct(answers.map((answer) => answer.fields[n])), String),
    test: (answer, value) => answer.fields[n] === value,
  })),
  {
    key: "status",
    options: named(distinct(answers.map((answer) => answer.status)), spaced),
    test: (answer, value) => answer.status === value,
  },
  {
    key: "flag",
    options: named(distinct(["refused", "on_subject", "off_subject", ...answers.flatMap((a) => a.flags)]), spaced),
    test(answer, value) {
      if (value === "refused") return answer.refused;
      return value === "on_subject" ? !answer.flags.includes("off_subject") : answer.flags.includes(value);
    },
  },
  {
    key: "verdict",
    options: named(["supported", "unsupported", "contradicted", "unverified", "error"], String),
    test: (answer, value) => index.verdicts.some((verdict, n) => answer.counts[n] && hasVerdict(verdict, value)),
  },
  { key: "topic", test: (answer, value) => folded(answer.topic).includes(folded(value)) },
];
const orders = new Map([
  ["", ["as given", () => 0]],
  ["lowest", ["lowest score", (a, b) => (a.score ?? 2) - (b.score ?? 2)]],
  ["highest", ["highest score", (a, b) => (b.score ?? -1) - (a.score ?? -1)]],
]);

const controls = new Map();
let state = new URLSearchParams();
let rows = new Map();

function addControl(key, label, options) {
  const id = `filter-${controls.size}`;
  const control = options
    ? make("select", { id, name: key }, options.map(([value, text]) => make("option", { value }, text)))
    : make("input", { id, name: key, type: "search", placeholder: "Search" });
  control.oninput = () => {
    for (const chosen of ["answer", "fact"]) state.delete(chosen);
    remember(key, control.value || undefined);
    showMatches();
  };
  controls.set(key, control);
  byId("filters").append(make("div", {}, make("label", { htmlFor: id }, capitalised(label)), control));
}

function remember(key, value) {
  if (state.get(key) === (value?.toString() ?? null)) return;
  if (value === undefined) state.delete(key);
  else state.set(key, value);
  history.replaceState(null, "", `#explorer?${state}`);
}

function showMatches() {
  for (const [key, control] of controls) {
    const value = state.get(key) ?? "";
    if (control.value !== value) control.value = value;
    control.classList.toggle("set", value !== "");
  }
  const active = filters.filter(({ key }) => state.get(key));
  const matches = answers.filter((answer) => active.every(({ key, test }) => test(answer, state.get(key))));
  matches.sort((orders.get(state.get("order")) ?? orders.get(""))[1]);
  const scores = matches.flatMap((answer) => answer.score ?? []);
  const mean = (scores.reduce((sum, score) => sum + score, 0) / scores.length).toFixed(3);
  fill(byId("matches"), `${matches.length.toLocaleString("en")} of ${counted(answers.length, "answer")}`,
    scores.length > 0 && `: ${scores.length.toLocaleString("en")} scored, with a mean FActScore of ${mean}`);

  const linked = matches.findIndex((answer) => `${answer.position}` === state.get("answer"));
  const first = linked >= 0 ? linked : Math.max(matches.findIndex((answer) => answer.score !== null), 0);
  rows = new Map();
  fill(byId("answer-list"));
  listMore(matches, first + LISTED_AT_ONCE);
  byId("answer-list").scrollTop = rows.get(matches[first])?.offsetTop ?? 0;
  showAnswer(matches[first], linked >= 0 && state.has("fact") ? Number(state.get("fact")) : undefined);
}

function listMore(matches, upTo) {
  for (const answer of matches.slice(rows.size, upTo)) {
    const marks = [...(answer.score === null ? [answer.status] : []), ...answer.flags].map(spaced);
    const onclick = () => {
      remember("answer", answer.position);
      showAnswer(answer);
    };
    rows.set(answer, make("button", { onclick, tabIndex: -1 },
      make("b", {}, isolated(answer.topic)),
      make("span", {}, answer.score?.toFixed(2) ?? "–"),
      make("small", {}, [isolated(answer.model), languageNames.get(answer.language), ...marks].map((part, n) => [n > 0 && " · ", part]))));
    byId("answer-list").append(rows.get(answer));
  }
  if (rows.size < matches.length) {
    const more = make("button", { tabIndex: -1 }, `Show more (${(matches.length - rows.size).toLocaleString("en")} left)`);
    more.onclick = () => {
      const next = matches[rows.size];
      more.remove();
      listMore(matches, rows.size + LISTED_AT_ONCE);
      rows.get(next).focus();
      rows.get(next).click();
    };
    byId("answer-list").append(more);
  }
}

async function showAnswer(answer, factNumber) {
  setCurrent([...rows.values()], rows.get(answer));
  if (!answer) {
    fill(byId("answer"), make("p", { className: "detail" }, "No answer matches these filters."));
    fill(byId("evidence"));
    return;
  }
  const details = await read("answers", answer.position);
  if (!rows.get(answer)?.ariaCurrent) return; // Another was chosen while this one was being read.
  const onChoose = (number) => {
    if (number !== undefined) remember("answer", answer.position);
    remember("fact", number);
  };
  await new AnswerView(answer, details, state.get("verdict"), onChoose).show(factNumber);
}

function followAddress() {
  const [target, query] = location.hash.slice(1).split(/\?(.*)/s);
  if (query === undefined) {
    if (byId(target) instanceof HTMLDetailsElement) byId(target).open = true;
    return;
  }
  state = new URLSearchParams(query);
  showMatches();
  byId("explorer").scrollIntoView();
  byId("answer-list").querySelector("[aria-current]")?.focus({ preventScroll: true });
}

for (const { key, label, options } of filters) addControl(key, label ?? key, options && [["", "All"], ...options]);
addControl("order", "order", [...orders].map(([value, [text]]) => [value, text]));
byId("clear").onclick = () => {
  for (const key of [...state.keys()]) remember(key, undefined);
  showMatches();
};
moveWithArrows(byId("answer-list"));
addEventListener("keydown", (event) => event.key === "Escape" && byId("evidence").querySelector(".close")?.click());
addEventListener("hashchange", followAddress);
// Following the link that is already the address changes nothing, so no event would come of it.
addEventListener("click", (event) => event.target.closest("a")?.getAttribute("href") === location.hash && followAddress());
showMatches();
followAddress();
