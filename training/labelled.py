"""Labelled facts and answers, as the stages take them."""

import csv
from dataclasses import dataclass
from pathlib import Path

from multifact.records import Article
from multifact.stages.protocols import Claim, Document
from training.common import DATA, read_articles, read_lines

MODELS = ("InstructGPT", "ChatGPT", "PerplexityAI")
TRAINING_PAIRS = Path(__file__).parent / "data" / "pairs"
HELD_OUT_PAIRS = Path(__file__).parents[1] / "benchmarks" / "data" / "pairs"


@dataclass(frozen=True)
class Labelled:
    claim: Claim
    supported: bool
    group: str
    """The model that wrote the fact, or the kind of minimal pair."""


@dataclass(frozen=True)
class LabelledAnswer:
    document: Document
    model: str
    facts: list[Labelled]

    @property
    def human_score(self) -> float:
        return sum(fact.supported for fact in self.facts) / len(self.facts)


def labelled_answers(path: Path, articles: dict[str, Article]) -> list[LabelledAnswer]:
    """The answers that have facts, from a file in FActScore's format."""
    answers = []
    for row in read_lines(path):
        topic, model = row["topic"], row.get("model", path.stem)
        language, name = row.get("language", "en"), row.get("name", topic)
        document = Document(row["output"], language, topic, name, (articles[topic],))
        facts = [
            Labelled(Claim(fact["text"], document), fact["label"] == "S", model)
            for sentence in row["annotations"] or ()
            for fact in sentence["human-atomic-facts"] or ()
        ]
        if facts:
            answers.append(LabelledAnswer(document, model, facts))
    return answers


def english_answers() -> list[LabelledAnswer]:
    articles = read_articles(DATA / "factscore/articles.jsonl")
    answers = [
        a for model in MODELS for a in labelled_answers(DATA / f"factscore/labelled/{model}.jsonl", articles)
    ]
    return sorted(answers, key=lambda answer: answer.document.topic)


def translated(kind: str, language: str) -> list[LabelledAnswer]:
    """`kind` is "facts" or "answers". The labelled facts of the second are the English ones."""
    articles = read_articles(DATA / "factscore/articles.jsonl")
    return labelled_answers(DATA / f"translated/{kind}.{language}.jsonl", articles)


def korean_answers() -> list[LabelledAnswer]:
    """For measuring only: their licence is non-commercial."""
    articles = read_articles(DATA / "korfactscore/articles.jsonl", "ko")
    return labelled_answers(DATA / "korfactscore/labelled.jsonl", articles)


def facts_of(answers: list[LabelledAnswer]) -> list[Labelled]:
    return [fact for answer in answers for fact in answer.facts]


def minimal_pairs(folder: Path, language: str) -> list[Labelled]:
    articles = read_articles(folder / "articles.jsonl")
    with (folder / f"pairs.{language}.tsv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    facts = []
    for row in rows:
        for column in ("true", "twin"):
            document = Document(row[column], language, row["topic"], row["name"], (articles[row["topic"]],))
            facts.append(Labelled(Claim(row[column], document), column == "true", row["kind"]))
    return facts
