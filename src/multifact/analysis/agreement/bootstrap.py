"""Intervals from resampling whole topics, for figures that are functions of sums."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from multifact.analysis.intervals import ALPHA, Interval, t_quantile

Array = NDArray[np.float64]
Terms = Mapping[str, Array]

RESAMPLES = 2000
_LEAST_SHARE_DEFINED = 0.9


@dataclass(frozen=True)
class Figure:
    """A value with its 95% interval. What the data cannot give, such as a constant's correlation, is None."""

    value: float | None = None
    interval: Interval | None = None


def bootstrap(
    topics: Sequence[str], terms: Terms, figures: Callable[[Terms], Terms], seed: int
) -> dict[str, Figure]:
    """`terms` hold a value per item, and `figures` works on their sums, for all resamples at once."""
    names, topic_of = np.unique(np.array(topics, dtype=object), return_inverse=True)
    n_topics = len(names)
    weights = np.ones((1, n_topics))
    if n_topics > 1:
        draws = np.random.default_rng(seed).multinomial(n_topics, [1 / n_topics] * n_topics, RESAMPLES)
        weights = np.vstack([weights, draws])
    sums = {name: weights @ np.bincount(topic_of, term, n_topics) for name, term in terms.items()}
    with np.errstate(divide="ignore", invalid="ignore"):
        return {name: _figure(values, n_topics) for name, values in figures(sums).items()}


def _figure(values: Array, n_topics: int) -> Figure:
    value, resampled = float(values[0]), values[1:][np.isfinite(values[1:])]
    if not math.isfinite(value):
        return Figure()
    if len(resampled) < _LEAST_SHARE_DEFINED * RESAMPLES:
        return Figure(value)
    # Plain percentiles are too narrow for few topics; these are widened as Student's interval is.
    tail = NormalDist().cdf(-math.sqrt(n_topics / (n_topics - 1)) * t_quantile(1 - ALPHA / 2, n_topics - 1))
    low, high = np.quantile(resampled, [tail, 1 - tail])
    if math.isclose(low, high, abs_tol=1e-9):
        return Figure(value)  # Topics that all agree say nothing of the spread, and are no certainty.
    return Figure(value, (min(float(low), value), max(float(high), value)))
