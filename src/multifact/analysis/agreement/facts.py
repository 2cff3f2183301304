"""How well verdicts match people's, fact by fact."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from multifact.analysis.agreement.bootstrap import Figure, Terms, bootstrap

CALIBRATION_BINS = 10


class JudgedFact(NamedTuple):
    topic: str
    human: bool
    accepted: float
    """1 for supported and 0 for not. 0.5 gives what a tossed coin is expected to reach."""
    probability: float | None = None


def fact_agreement(facts: Iterable[JudgedFact], seed: int = 0) -> dict[str, Figure]:
    """Balanced accuracy, each class's recall, F1 of Not-supported, false acceptance and calibration error.

    The last is the expected calibration error over ten equal bins, on the facts that have a probability.
    """
    facts = list(facts)
    human = np.array([fact.human for fact in facts], dtype=float)
    accepted = np.array([fact.accepted for fact in facts], dtype=float)
    has_probability = np.array([fact.probability is not None for fact in facts], dtype=float)
    probability = np.array([fact.probability or 0 for fact in facts], dtype=float)
    bins = np.minimum((probability * CALIBRATION_BINS).astype(int), CALIBRATION_BINS - 1)
    excess = has_probability * (probability - human)
    terms = {
        "true_accepted": human * accepted,
        "true_rejected": human * (1 - accepted),
        "false_accepted": (1 - human) * accepted,
        "false_rejected": (1 - human) * (1 - accepted),
        "has_probability": has_probability,
        **{f"excess_{index}": excess * (bins == index) for index in range(CALIBRATION_BINS)},
    }
    return bootstrap([fact.topic for fact in facts], terms, _figures, seed)


def _figures(sums: Terms) -> Terms:
    n_true = sums["true_accepted"] + sums["true_rejected"]
    n_false = sums["false_accepted"] + sums["false_rejected"]
    recall_supported, recall_not_supported = sums["true_accepted"] / n_true, sums["false_rejected"] / n_false
    n_rejected = sums["true_rejected"] + sums["false_rejected"]
    miscalibration = np.abs([sums[f"excess_{index}"] for index in range(CALIBRATION_BINS)]).sum(axis=0)
    return {
        "balanced_accuracy": (recall_supported + recall_not_supported) / 2,
        "f1_not_supported": 2 * sums["false_rejected"] / np.where(n_false > 0, n_false + n_rejected, np.nan),
        "recall_supported": recall_supported,
        "recall_not_supported": recall_not_supported,
        "false_acceptance": sums["false_accepted"] / n_false,
        "calibration_error": miscalibration / sums["has_probability"],
    }
