"""All that the verifier is fitted and cross-validated on, with its evidence found."""

from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np

from multifact.stages.matching.matcher import without_subject
from multifact.stages.verify.weighing import Check
from training.common import FOREIGN_LANGUAGES
from training.labelled import (
    TRAINING_PAIRS,
    Labelled,
    LabelledAnswer,
    english_answers,
    facts_of,
    minimal_pairs,
    translated,
)
from training.readings import STAGES, checked, split

LEAST_LIKENESS = 0.7


@dataclass
class Example:
    check: Check
    supported: bool
    group: str


@dataclass
class SplitAnswer:
    labelled: LabelledAnswer
    checks: list[Check]


@dataclass
class Corpus:
    facts: list[Example] = field(default_factory=list)
    """With human labels, in English and translated."""
    pairs: list[Example] = field(default_factory=list)
    translated_answers: list[SplitAnswer] = field(default_factory=list)
    """The same answers in every language, English too."""
    parallel: list[tuple[Check, Check]] = field(default_factory=list)
    """A fact of a translated answer, and the same fact of the English one."""


def examples(labelled: list[Labelled]) -> list[Example]:
    checks = checked([fact.claim for fact in labelled])
    return [Example(check, fact.supported, fact.group) for check, fact in zip(checks, labelled, strict=True)]


def split_answer(answer: LabelledAnswer) -> SplitAnswer:
    return SplitAnswer(answer, [check for check in checked(split(answer.document)) if check.cover])


def same_facts(foreign: list[Check], english: list[Check]) -> list[tuple[Check, Check]]:
    """Facts that are each other's nearest."""
    if not foreign or not english:
        return []
    queries = STAGES.matcher().across.queries([check.claim.text for check in english], "en")
    gists = np.array([without_subject(query, english[0].claim.document).gist for query in queries])
    likeness = np.array([check.cover.gist for check in foreign]) @ gists.T
    return [
        (foreign[row], english[column])
        for row, column in enumerate(likeness.argmax(1))
        if likeness[:, column].argmax() == row and likeness[row, column] > LEAST_LIKENESS
    ]


def load_corpus() -> Corpus:
    """Goes topic by topic, so that each article is indexed once."""
    facts, pairs, answers = defaultdict(list), defaultdict(list), defaultdict(list)
    foreign = [answer for language in FOREIGN_LANGUAGES for answer in translated("facts", language)]
    for fact in facts_of(english_answers() + foreign):
        facts[fact.claim.document.topic].append(fact)
    for language in ("en", *FOREIGN_LANGUAGES):
        for fact in minimal_pairs(TRAINING_PAIRS, language):
            pairs[fact.claim.document.topic].append(fact)
        for answer in translated("answers", language):
            answers[answer.document.topic].append(answer)
    corpus = Corpus(pairs=[example for group in pairs.values() for example in examples(group)])
    for topic, group in facts.items():
        corpus.facts += examples(group)
        versions = [split_answer(answer) for answer in answers[topic]]
        corpus.translated_answers += versions
        corpus.parallel += [
            pair for other in versions[1:] for pair in same_facts(other.checks, versions[0].checks)
        ]
    return corpus
