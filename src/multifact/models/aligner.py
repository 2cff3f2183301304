"""Word vectors for matching across languages, from LaBSE's token states through one fitted layer.

The layer learnt, from texts and their English translations, to imitate matching the translation word for
word. So it also says how near a true match should be for each word, whether the word carries content, and
whether it is part of a name: this evens out the languages, with no list or constant for any of them.
"""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from multifact.models.encoder import Tokens
from multifact.models.layers import WIDTH
from multifact.text.terms import Term

DIMENSIONS = 384


class WordTraits(NamedTuple):
    vectors: Tensor
    """The logit of two words' matching is the product of their vectors plus the first one's offset."""
    offsets: Tensor
    content_logits: Tensor
    name_logits: Tensor


def word_states(tokens: Tokens, words: Sequence[Term]) -> Tensor:
    """The mean state of each word's tokens."""
    offsets = torch.tensor(tokens.offsets).view(-1, 2)
    spans = torch.tensor([(word.start, word.end) for word in words]).view(-1, 2)
    overlap = ((offsets[:, 0] < spans[:, 1:]) & (offsets[:, 1] > spans[:, :1])).float()
    return nn.functional.normalize(overlap @ tokens.states)


class Aligner(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.project = nn.Linear(WIDTH, DIMENSIONS)
        self.traits = nn.Sequential(nn.Linear(WIDTH, 64), nn.GELU(), nn.Linear(64, 3))
        self.sharpness = nn.Parameter(torch.tensor(4.0))

    def forward(self, states: Tensor) -> WordTraits:
        vectors = nn.functional.normalize(self.project(states), dim=-1) * self.sharpness
        offsets, content, name = self.traits(states * WIDTH**0.5).unbind(-1)
        return WordTraits(vectors, offsets - 8, content, name)
