"""Tests of a difference between means, and what they could have detected."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import special

from multifact.analysis.intervals import ALPHA, Interval, t_quantile

POWER = 0.8

_DRAWS = 4999
_DRAWS_AT_ONCE = 500
_EXACT_UP_TO = 12
_ROUNDING = 1e-12


@dataclass(frozen=True)
class Difference:
    """An estimated difference whose error follows Student's t."""

    value: float
    error: float
    degrees: float

    @classmethod
    def of_mean(cls, values: Sequence[float]) -> "Difference":
        """The mean of two or more values, such as the differences within pairs."""
        return cls(
            float(np.mean(values)), float(np.std(values, ddof=1)) / len(values) ** 0.5, len(values) - 1
        )

    def minus(self, other: "Difference") -> "Difference":
        """Less an independent estimate, with Welch and Satterthwaite's degrees of freedom."""
        error = math.hypot(self.error, other.error)
        if not error:
            return Difference(self.value - other.value, 0.0, self.degrees)
        degrees = 1 / sum((part.error / error) ** 4 / part.degrees for part in (self, other))
        return Difference(self.value - other.value, error, degrees)

    @property
    def p(self) -> float:
        if abs(self.value) < _ROUNDING:
            return 1.0
        return float(2 * special.stdtr(self.degrees, -abs(self.value) / self.error)) if self.error else 0.0

    @property
    def interval(self) -> Interval:
        """Kept within what two scores can differ by."""
        margin = t_quantile(1 - ALPHA / 2, self.degrees) * self.error
        return max(self.value - margin, -1.0), min(self.value + margin, 1.0)

    def detectable(self, alpha: float) -> float:
        """The smallest true difference that a test at this level finds four times in five."""
        critical = t_quantile(1 - alpha / 2, self.degrees)
        return float(special.nctdtrinc(self.degrees, 1 - POWER, critical)) * self.error


def holm(p_values: Sequence[float]) -> list[float]:
    """P-values corrected so that the chance of any false finding among them stays at the level."""
    corrected, floor = [1.0] * len(p_values), 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        floor = max(floor, min(1.0, (len(p_values) - rank) * p_values[index]))
        corrected[index] = floor
    return corrected


def sign_flip_p(differences: Sequence[float], seed: int) -> float:
    """The paired permutation test: how often swapping within pairs gives a difference as large."""
    values, n = np.array(differences), len(differences)
    if n <= _EXACT_UP_TO:
        signs = (np.arange(2**n)[:, None] >> np.arange(n) & 1) * 2 - 1
        return _n_as_large(signs @ values, values.sum()) / len(signs)
    random = np.random.default_rng(seed)
    sums = [(random.integers(2, size=(size, n), dtype=np.int8) * 2 - 1) @ values for size in _batches()]
    return (_n_as_large(np.concatenate(sums), values.sum()) + 1) / (_DRAWS + 1)


def shuffle_p(first: Sequence[float], second: Sequence[float], seed: int) -> float:
    """The unpaired permutation test: how often dealing the topics anew gives a difference as large."""
    values = np.array([*first, *second])
    values -= values.mean()
    random = np.random.default_rng(seed)
    sums = [
        random.permuted(np.tile(values, (size, 1)), axis=1)[:, : len(first)].sum(1) for size in _batches()
    ]
    return (_n_as_large(np.concatenate(sums), values[: len(first)].sum()) + 1) / (_DRAWS + 1)


def _batches() -> list[int]:
    return [min(_DRAWS_AT_ONCE, _DRAWS - done) for done in range(0, _DRAWS, _DRAWS_AT_ONCE)]


def _n_as_large(draws: NDArray[np.float64], observed: float) -> int:
    return int(np.count_nonzero(np.abs(draws) >= abs(observed) - _ROUNDING))
