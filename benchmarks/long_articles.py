"""Do long articles make false facts true, or a language look worse? python -m benchmarks.long_articles"""

import argparse
import json
import random
from statistics import fmean

import multifact
from multifact import fitted
from multifact.analysis.intervals import estimate_mean
from multifact.records import Result
from training.common import DATA, FOREIGN_LANGUAGES, read_lines
from training.labelled import english_answers

PADDING_WORDS = 10_000
LARGEST_GAP, MOST_FALSELY_SUPPORTED = 0.04, 0.05


def padding() -> None:
    """The labelled answers on a sample of topics, with other people's articles added to their own."""
    articles = {row["title"]: row["text"] for row in read_lines(DATA / "factscore/articles.jsonl")}
    shuffler = random.Random(0)
    labelled = english_answers()
    topics = shuffler.sample(sorted({answer.document.topic for answer in labelled}), 12)
    answers = [
        {"topic": a.document.topic, "output": a.document.text} for a in labelled if a.document.topic in topics
    ]
    padded = {}
    for topic in topics:
        others = "\n".join(shuffler.sample([text for title, text in articles.items() if title != topic], 60))
        padded[topic] = f"{articles[topic]}\n{' '.join(others.split(' ')[:PADDING_WORDS])}"
    plain, long = (
        fmean(r.score for r in multifact.score(answers, source).results if r.score is not None)
        for source in (
            [{"title": t, "text": texts[t], "lang": "en"} for t in topics] for texts in (articles, padded)
        )
    )
    print(f"{len(answers)} answers: {plain:.3f} plain, {long:.3f} padded, a change of {long - plain:+.3f}")


def leaders(models: list[str], languages: tuple[str, ...]) -> tuple[list[dict], list[dict]]:
    articles = [row for row in read_lines(DATA / "leaders/articles.jsonl") if row["lang"] == "en"]
    titles = {article["title"] for article in articles}
    files = [DATA / f"leaders/answers/{model}.{language}.jsonl" for model in models for language in languages]
    return [row for path in files for row in read_lines(path) if row["topic"] in titles], articles


def on_subject(result: Result) -> bool:
    return result.score is not None and "off_subject" not in result.flags


def translations() -> set[str]:
    """Returns the languages that miss the target."""
    answers, articles = leaders(["gpt-3.5", "gpt-4"], FOREIGN_LANGUAGES)
    texts = multifact.score(answers, articles).results
    kept = [(answer, text) for answer, text in zip(answers, texts, strict=True) if on_subject(text)]
    english = multifact.score([answer for answer, _ in kept], articles, translate=True).results
    missed = set()
    for language in FOREIGN_LANGUAGES:
        pairs = [
            (t, e) for (_, t), e in zip(kept, english, strict=True) if t.language == language and e.n_facts
        ]
        gap = estimate_mean((text.topic, text.score - translated.score) for text, translated in pairs)
        ratio = sum(text.n_facts for text, _ in pairs) / sum(translated.n_facts for _, translated in pairs)
        print(
            f"{language}: {len(pairs)} answers score {fmean(text.score for text, _ in pairs):.3f}, "
            f"{gap.mean:+.3f} [{gap.interval[0]:+.3f}, {gap.interval[1]:+.3f}] on their translations, "
            f"with {ratio:.2f} times the facts"
        )
        missed |= {language} if abs(gap.mean) > LARGEST_GAP else set()
    return missed


def wrong_article() -> set[str]:
    """GPT-4's answers against the next leader's article. Returns the languages that miss the target."""
    answers, articles = leaders(["gpt-4"], ("en", *FOREIGN_LANGUAGES))
    swapped = [a | {"entity": b["title"]} for a, b in zip(articles, articles[1:] + articles[:1], strict=True)]
    results = multifact.score(answers, swapped).results
    assert all(reference.title != result.topic for result in results for reference in result.references)
    missed = set()
    for language in ("en", *FOREIGN_LANGUAGES):
        own = [result for result in results if result.language == language]
        share = sum(result.n_supported for result in own) / sum(result.n_facts for result in own)
        print(f"{language}: {share:.3f} of the facts supported by another leader's article")
        missed |= {language} if share > MOST_FALSELY_SUPPORTED else set()
    return missed


def mark_missed(languages: set[str]) -> None:
    path = fitted.FOLDER / "language-bias.json"
    shipped = json.loads(path.read_text())
    for language in languages & shipped["languages"].keys():
        shipped["languages"][language]["meets_targets"] = False
    path.write_text(json.dumps(shipped, indent=2) + "\n")


def main() -> None:
    parts = {part.__name__: part for part in (padding, wrong_article, translations)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts)
    parser.add_argument(
        "--save", action="store_true", help="mark in the package the languages that miss a target"
    )
    arguments = parser.parse_args()
    for name in [arguments.only] if arguments.only else parts:
        if (missed := parts[name]()) and arguments.save:
            mark_missed(missed)


if __name__ == "__main__":
    main()
