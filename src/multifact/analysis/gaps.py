"""A gap between two languages, taken apart."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from multifact.analysis.grouping import topic_means
from multifact.analysis.measures import Measure, factscore, is_refusal, on_subject_score
from multifact.records import Result


@dataclass(frozen=True)
class Gap:
    """First minus second. The three parts add up to `total`, the gap when a refusal scores 0."""

    n_topics: int
    total: float
    refusals: float
    wrong_person: float
    wrong_facts: float
    """The gap between answers that are both about the right person."""


def split_gap(first: Sequence[Result], second: Sequence[Result]) -> Gap | None:
    """Each part is how much the gap on shared topics shrinks when such answers are set aside.

    None if the two share no topic. Where a step leaves no shared topic, it takes all of the gap that is left.
    """

    def differences(measure: Measure) -> list[float]:
        ours, theirs = topic_means(first, measure), topic_means(second, measure)
        return [ours[topic] - theirs[topic] for topic in ours if topic in theirs]

    steps = [differences(measure) for measure in (_refusal_as_zero, _answered, _answered_on_subject)]
    if not steps[0]:
        return None
    total, answered, on_subject = (fmean(step) if step else 0.0 for step in steps)
    return Gap(len(steps[0]), total, total - answered, answered - on_subject, on_subject)


def _refusal_as_zero(result: Result) -> float | None:
    return 0.0 if is_refusal(result) else factscore(result)


def _answered(result: Result) -> float | None:
    return None if is_refusal(result) else factscore(result)


def _answered_on_subject(result: Result) -> float | None:
    return None if is_refusal(result) else on_subject_score(result)
