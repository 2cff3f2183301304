"""Precision and recall of screening: python -m benchmarks.screening"""

import csv
import functools
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from multifact.models.device import Compute
from multifact.models.encoder import TextEncoder
from multifact.records import Article
from multifact.stages.protocols import Document, Screening
from multifact.stages.screen.local import LocalScreener
from multifact.text.languages import PAPER_LANGUAGES
from training.common import DATA, read_lines

LABELS = Path(__file__).parent / "data" / "screening.csv"
LEADER_SOURCES = (("stand-in-articles.jsonl", "en"), ("articles.jsonl", "ko"), ("articles.jsonl", "simple"))
# These have null annotations, like the refusals, but are biographies.
NOT_REFUSALS = {"Jonathan Haagensen", "Malcolm Hedding", "Baltasar Corrada del Río"}


@functools.cache
def read_documents(
    answers: Path, articles: Path, edition: str = "en"
) -> list[tuple[Document, dict[str, Any]]]:
    pages = {
        page.get("entity", page["title"]): (Article(title=page["title"], text=page["text"], lang=edition),)
        for page in read_lines(articles)
        if page["lang"] == edition
    }
    return [
        (
            Document(
                r["output"],
                r.get("language", "en"),
                r["topic"],
                r.get("name", r["topic"]),
                pages.get(r["topic"], ()),
            ),
            r,
        )
        for r in read_lines(answers)
    ]


def labelled_leaders(
    data: Path, labels: Path, source: tuple[str, str]
) -> Iterator[tuple[Document, str, str]]:
    """The labelled answers that have an article in this source, with their English translations."""
    with labels.open(encoding="utf-8", newline="") as file:
        wanted = {(row["file"], row["topic"]): row["label"] for row in csv.DictReader(file)}
    for path in sorted((data / "leaders" / "answers").glob("*.jsonl")):
        for document, record in read_documents(path, data / "leaders" / source[0], source[1]):
            if document.articles and (label := wanted.get((path.stem, document.topic))):
                yield document, label, record.get("translation") or document.text


def human_score(record: dict[str, Any]) -> float | None:
    sentences = record["annotations"] or ()
    labels = [fact["label"] for sentence in sentences for fact in sentence["human-atomic-facts"] or ()]
    return labels.count("S") / len(labels) if labels else None


def findings(screening: Screening) -> set[str]:
    return {*screening.flags, *(["refusal"] if screening.refusal else [])}


def measure_leaders(screener: LocalScreener, data: Path) -> None:
    for source in LEADER_SOURCES:
        documents, labels, _ = zip(*labelled_leaders(data, LABELS, source), strict=True)
        found = [findings(screening) for screening in screener.screen(documents)]
        print(f"{len(documents)} labelled answers against {source[0]} ({source[1]})")
        for kind in ("refusal", "off_subject", "wrong_language"):
            hits = sum(label == kind and kind in kinds for label, kinds in zip(labels, found, strict=True))
            claimed = sum(kind in kinds for kinds in found)
            print(f"  {kind}: precision {hits}/{claimed}, recall {hits}/{labels.count(kind)}")


def measure_factscore(screener: LocalScreener, data: Path) -> None:
    for path in sorted((data / "factscore").glob("*/*.jsonl")):
        documents, records = zip(*read_documents(path, data / "factscore" / "articles.jsonl"), strict=True)
        refusals, others, flagged, dropped = [], [], [], []
        for document, record, screening in zip(documents, records, screener.screen(documents), strict=True):
            refusal = record["annotations"] is None and document.topic not in NOT_REFUSALS
            (refusals if refusal else others).append(screening.refusal is not None)
            if "off_subject" in screening.flags:
                flagged.append(round(human_score(record) or 0, 2))
            asides = [document.text[start:end] for start, end in screening.asides]
            for sentence in record["annotations"] or ():
                if any(fact["label"] == "S" for fact in sentence["human-atomic-facts"] or ()):
                    dropped.append(any(aside in sentence["text"] for aside in asides))
        print(
            f"{path.parent.name}/{path.stem}: abstained on {sum(refusals)}/{len(refusals)} refusals and "
            f"{sum(others)}/{len(others)} others; dropped {sum(dropped)}/{len(dropped)} sentences with a "
            f"supported fact; {len(flagged)} off subject, with human scores {sorted(flagged)}"
        )


def measure_languages(screener: LocalScreener, data: Path) -> None:
    for language in PAPER_LANGUAGES:
        path = data / "translated" / f"answers.{language}.jsonl"
        documents = [document for document, _ in read_documents(path, data / "factscore" / "articles.jsonl")]
        screenings = screener.screen(documents)
        print(
            f"{language}: of {len(documents)} answers, {sum(bool(findings(s)) for s in screenings)} "
            f"flagged or refused, "
            f"{sum(len(s.asides) for s in screenings)} asides"
        )


def main() -> None:
    encoder = TextEncoder(Compute())
    screener = LocalScreener(lambda: encoder)
    for measure in (measure_leaders, measure_factscore, measure_languages):
        measure(screener, DATA)


if __name__ == "__main__":
    main()
