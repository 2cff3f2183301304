"""Means and their 95% intervals, with topics as the unit.

Answers on one topic share its article and its fame, so they count as one observation between them.
"""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass

Interval = tuple[float, float]

ALPHA = 0.05


@dataclass(frozen=True)
class Estimate:
    """A mean over `n` values on `n_topics` topics. What cannot be estimated from so few is None."""

    mean: float | None
    interval: Interval | None
    sd: float | None
    n: int
    n_topics: int


def t_quantile(probability: float, degrees: float) -> float:
    from scipy.special import stdtrit  # scipy.stats takes several times as long to import.

    return float(stdtrit(degrees, probability))


def estimate_mean(values: Iterable[tuple[Hashable, float]]) -> Estimate:
    """Student's interval for the mean of (topic, value) pairs, for values such as errors and counts."""
    mean, error, sd, n, n_topics = _moments(values)
    if mean is None or error is None:
        return Estimate(mean, None, sd, n, n_topics)
    margin = t_quantile(1 - ALPHA / 2, n_topics - 1) * error
    return Estimate(mean, (mean - margin, mean + margin), sd, n, n_topics)


def estimate_score(values: Iterable[tuple[Hashable, float]]) -> Estimate:
    """The same for values from 0 to 1. The interval leans away from the nearer bound, as such values do."""
    mean, error, sd, n, n_topics = _moments(values)
    if mean is None or error is None:
        return Estimate(mean, None, sd, n, n_topics)
    return Estimate(mean, _bounded_interval(mean, error, n_topics), sd, n, n_topics)


def _bounded_interval(mean: float, error: float, n_topics: int) -> Interval:
    if mean in (0, 1):
        # No spread to go by: this is the largest share of other topics that so many could all have missed.
        unseen = 1 - (ALPHA / 2) ** (1 / n_topics)
        return (0.0, unseen) if mean == 0 else (1 - unseen, 1.0)
    margin = t_quantile(1 - ALPHA / 2, n_topics - 1) * error / (mean * (1 - mean))
    log_odds = math.log(mean / (1 - mean))
    low, high = ((1 + math.tanh((log_odds + side * margin) / 2)) / 2 for side in (-1, 1))
    return min(low, mean), max(high, mean)


def _moments(
    values: Iterable[tuple[Hashable, float]],
) -> tuple[float | None, float | None, float | None, int, int]:
    """The mean, its standard error clustered by topic, the values' deviation, and the two counts."""
    by_topic: defaultdict[Hashable, list[float]] = defaultdict(list)
    for topic, value in values:
        by_topic[topic].append(value)
    every = [value for topic in by_topic.values() for value in topic]
    n, n_topics = len(every), len(by_topic)
    if not n:
        return None, None, None, 0, 0
    mean = math.fsum(every) / n
    sd = math.sqrt(math.fsum((value - mean) ** 2 for value in every) / (n - 1)) if n > 1 else None
    if n_topics < 2:
        return mean, None, sd, n, n_topics
    # Bell and McCaffrey's correction, which keeps a topic with many answers from hiding its own residual.
    squares = math.fsum(
        (math.fsum(topic) - mean * len(topic)) ** 2 / (1 - len(topic) / n) for topic in by_topic.values()
    )
    return mean, math.sqrt(squares) / n, sd, n, n_topics
