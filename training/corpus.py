"""All that the verifier is fitted and cross-validated on, with its evidence found."""

from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np

from multifact.stages.matching.matcher import without_subject
from multifact.stages.protocols import Claim
from multifact.stages.verify.check import Check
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
    answers: list[SplitAnswer] = field(default_factory=list)
    """The labelled English answers, as the product splits them."""
    split_facts: list[Example] = field(default_factory=list)
    """Their facts, each with the label of the nearest human fact."""
    translated_answers: list[SplitAnswer] = field(default_factory=list)
    """The same answers in every language, English too."""
    parallel: list[tuple[Check, Check]] = field(default_factory=list)
    """A fact of a translated answer, and the same fact of the English one."""


def examples(labelled: list[Labelled]) -> list[Example]:
    checks = checked([fact.claim for fact in labelled])
    return [Example(check, fact.supported, fact.group) for check, fact in zip(checks, labelled, strict=True)]


def split_answer(answer: LabelledAnswer) -> SplitAnswer:
    return SplitAnswer(answer, [check for check in checked(split(answer.document)) if check.cover])


def gists(claims: list[Claim]) -> np.ndarray:
    """Of English facts, in the space that all languages share."""
    queries = STAGES.matcher().across.queries([claim.text for claim in claims], "en")
    return np.array([without_subject(query, claims[0].document).gist for query in queries])


def with_nearest_labels(answer: SplitAnswer) -> list[Example]:
    if not answer.checks:
        return []
    human = answer.labelled.facts
    likeness = gists([check.claim for check in answer.checks]) @ gists([fact.claim for fact in human]).T
    return [
        Example(check, human[nearest].supported, answer.labelled.model)
        for check, nearest in zip(answer.checks, likeness.argmax(1), strict=True)
    ]


def same_facts(foreign: list[Check], english: list[Check]) -> list[tuple[Check, Check]]:
    """Facts that are each other's nearest."""
    if not foreign or not english:
        return []
    likeness = np.array([check.cover.gist for check in foreign]) @ gists([check.claim for check in english]).T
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
    corpus.answers = [split_answer(answer) for answer in english_answers()]
    corpus.split_facts = [example for answer in corpus.answers for example in with_nearest_labels(answer)]
    for topic, group in facts.items():
        corpus.facts += examples(group)
        versions = [split_answer(answer) for answer in answers[topic]]
        corpus.translated_answers += versions
        corpus.parallel += [
            pair for other in versions[1:] for pair in same_facts(other.checks, versions[0].checks)
        ]
    return corpus
