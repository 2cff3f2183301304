"""Whether a sentence is a claim, or the model talking about itself and its task."""

import enum
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from multifact.models.encoder import TextEncoder

# Dropping a claim hides a possible error, so it takes more than even odds.
ASIDE_PROBABILITY = 0.7


class Kind(enum.IntEnum):
    CLAIM = 0
    REMARK = 1
    """A preamble, disclaimer, sign-off or instruction."""
    DECLINE = 2
    """The model will not or cannot answer, or asks who is meant."""


def sentence_features(encoder: "TextEncoder", sentences: Sequence[str]) -> NDArray[np.float32]:
    """Each sentence's mean token state, which the splitter needs computed anyway."""
    means = np.stack([tokens.padded_states.float().mean(0).numpy() for tokens in encoder.tokens(sentences)])
    features: NDArray[np.float32] = means / np.linalg.norm(means, axis=1, keepdims=True)
    return features


def kinds_from_logits(logits: NDArray[np.float32]) -> list[Kind]:
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    probabilities = odds / odds.sum(axis=1, keepdims=True)
    return [
        Kind.CLAIM if 1 - claim < ASIDE_PROBABILITY else Kind.DECLINE if decline > remark else Kind.REMARK
        for claim, remark, decline in probabilities
    ]
