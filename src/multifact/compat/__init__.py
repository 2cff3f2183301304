"""FActScore's interface, for code that was written against it."""

from multifact.compat.scorer import FactScorer

__all__ = ["FactScorer"]
