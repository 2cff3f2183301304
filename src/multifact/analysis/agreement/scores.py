"""How well whole answers' scores match a standard: people's, or those of the same content in English."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from multifact.analysis.agreement.bootstrap import Array, Figure, Terms, bootstrap

# Sums of squares leave about this much variance in a constant.
_ROUNDING = 1e-12


class ScorePair(NamedTuple):
    topic: str
    standard: float
    score: float
    standard_facts: int = 0
    facts: int = 0


def score_agreement(pairs: Iterable[ScorePair], seed: int = 0) -> dict[str, Figure]:
    """Both means and deviations, Pearson's correlation, the error, and the ratio of the fact counts.

    The error is the standard minus the score, as in the paper, so it is negative where the score is generous.
    """
    pairs = list(pairs)
    standard = np.array([pair.standard for pair in pairs], dtype=float)
    score = np.array([pair.score for pair in pairs], dtype=float)
    values = {"standard": standard, "score": score, "error": standard - score}
    terms = {
        **values,
        **{f"{name}_squared": value**2 for name, value in values.items()},
        "n": np.ones(len(pairs)),
        "product": standard * score,
        "absolute_error": np.abs(standard - score),
        "standard_facts": np.array([pair.standard_facts for pair in pairs], dtype=float),
        "facts": np.array([pair.facts for pair in pairs], dtype=float),
    }
    return bootstrap([pair.topic for pair in pairs], terms, _figures, seed)


def _figures(sums: Terms) -> Terms:
    n = sums["n"]

    def deviation(name: str) -> Array:
        variance = (sums[f"{name}_squared"] - sums[name] ** 2 / n) / np.where(n > 1, n - 1, np.nan)
        return np.sqrt(np.where(variance < _ROUNDING, 0, variance))

    covariance = (sums["product"] - sums["standard"] * sums["score"] / n) / (n - 1)
    spread = deviation("standard") * deviation("score")
    return {
        "standard": sums["standard"] / n,
        "standard_sd": deviation("standard"),
        "score": sums["score"] / n,
        "score_sd": deviation("score"),
        "correlation": np.clip(covariance / np.where(spread > 0, spread, np.nan), -1, 1),
        "mean_error": sums["error"] / n,
        "error_sd": deviation("error"),
        "mean_absolute_error": sums["absolute_error"] / n,
        "fact_ratio": sums["facts"] / sums["standard_facts"],
    }
