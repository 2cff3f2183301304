"""A small network on LaBSE's token states that cuts a sentence into segments and groups them into facts.

It marks where segments begin, which of them hold a claim, and which others each claim needs to be read.
Nothing in it knows word order, so it serves any language that LaBSE does.
"""

import unicodedata
from collections.abc import Sequence
from itertools import pairwise

import regex
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from multifact.models.encoder import Tokens
from multifact.models.layers import WIDTH
from multifact.records import Span

_HIDDEN = 128
_SHAPES = 6
_FARTHEST = 6
_MOST_SEGMENTS = 40
_SENTENCES_AT_ONCE = 32

# Below one half: a missed claim is never checked, and a fact reads worse with too little than too much.
CUT_THRESHOLD = 0.4
CLAIM_THRESHOLD = 0.35
NEED_THRESHOLD = 0.2
_UNSPACED = regex.compile(
    r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Khmer}\p{Myanmar}\p{Lao}，、；：（《“「]"
)


def token_inputs(text: str, tokens: Tokens) -> tuple[Tensor, Tensor]:
    """The network's input for each token, and whether a segment may begin there."""
    shapes, may_cut = [], []
    for start, _ in tokens.offsets:
        first, before = text[start], text[start - 1] if start else " "
        kind = unicodedata.category(first)
        shapes.append(
            [before.isspace(), first.isupper(), first.isdigit(), kind[0] == "P", kind == "Ps", not start]
        )
        unspaced = bool(_UNSPACED.match(first) or _UNSPACED.match(before))
        may_cut.append(before.isspace() or unspaced or before in "(—;" or first in "(—")
    return torch.cat([tokens.states, torch.tensor(shapes).view(-1, _SHAPES)], 1), torch.tensor(may_cut)


class _BothWays(nn.Module):
    """A bidirectional LSTM over padded rows, several times quicker on a CPU than one over packed rows."""

    def __init__(self, inputs: int, hidden: int) -> None:
        super().__init__()
        self.forwards = nn.LSTM(inputs, hidden, batch_first=True)
        self.backwards = nn.LSTM(inputs, hidden, batch_first=True)

    def forward(self, rows: Tensor, lengths: Tensor) -> Tensor:
        mirror = (lengths[:, None] - 1 - torch.arange(rows.shape[1])) % rows.shape[1]
        row = torch.arange(len(rows))[:, None]
        return torch.cat([self.forwards(rows)[0], self.backwards(rows[row, mirror])[0][row, mirror]], 2)


class Segmenter(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.drop = nn.Dropout(0.3)
        self.project = nn.Linear(WIDTH + _SHAPES, 2 * _HIDDEN)
        self.over_tokens = _BothWays(2 * _HIDDEN, _HIDDEN)
        self.cut = nn.Sequential(nn.Linear(4 * _HIDDEN, _HIDDEN), nn.GELU(), nn.Linear(_HIDDEN, 1))
        self.gather = nn.Linear(6 * _HIDDEN, 2 * _HIDDEN)
        self.over_segments = _BothWays(2 * _HIDDEN, _HIDDEN)
        self.claim = nn.Linear(2 * _HIDDEN, 1)
        self.as_claim = nn.Linear(2 * _HIDDEN, _HIDDEN)
        self.as_context = nn.Linear(2 * _HIDDEN, _HIDDEN)
        self.distance = nn.Embedding(2 * _FARTHEST + 1, _HIDDEN)
        self.over_context = _BothWays(2 * _HIDDEN, _HIDDEN // 2)
        self.need = nn.Linear(_HIDDEN, 1)

    def read_tokens(self, inputs: Sequence[Tensor]) -> tuple[Tensor, Tensor]:
        """Token states, and the logit of a cut before each token."""
        states = self.project(self.drop(pad_sequence(list(inputs), batch_first=True)))
        states = self.drop(
            states + self.over_tokens(self.drop(states), torch.tensor([len(i) for i in inputs]))
        )
        return states, self.cut(torch.cat([states, states.roll(1, 1)], 2))[..., 0]

    def read_segments(self, states: Tensor, edges: Sequence[Sequence[int]]) -> tuple[Tensor, Tensor]:
        """Segment states, and the logit of each holding a claim. `edges` run from 0 to the token count."""
        starts = pad_sequence([torch.tensor(row[:-1]) for row in edges], batch_first=True)
        ends = pad_sequence([torch.tensor(row[1:]) for row in edges], batch_first=True, padding_value=1)
        token = torch.arange(states.shape[1])
        inside = ((token >= starts[..., None]) & (token < ends[..., None])).float()
        row = torch.arange(len(edges))[:, None]
        mean = inside @ states / (ends - starts)[..., None]
        segments = nn.functional.gelu(
            self.gather(torch.cat([states[row, starts], states[row, ends - 1], mean], 2))
        )
        counts = torch.tensor([len(row) - 1 for row in edges])
        segments = self.drop(segments + self.over_segments(self.drop(segments), counts))
        return segments, self.claim(segments)[..., 0]

    def read_needs(self, segments: Tensor, counts: Tensor, sentence: Tensor, claim: Tensor) -> Tensor:
        """For each claim, given as its sentence and segment, the logit of its needing each other segment."""
        anchor = self.as_claim(segments[sentence, claim])[:, None]
        context = self.as_context(segments)[sentence]
        distance = (torch.arange(segments.shape[1]) - claim[:, None]).clamp(-_FARTHEST, _FARTHEST) + _FARTHEST
        pairs = torch.cat(
            [nn.functional.gelu(anchor + context + self.distance(distance)), anchor * context], 2
        )
        needs: Tensor = self.need(self.over_context(pairs, counts[sentence]))[..., 0]
        return needs

    def facts(self, texts: Sequence[str], tokens: Sequence[Tokens]) -> list[list[tuple[Span, list[Span]]]]:
        """For each sentence, its facts: the span of the claim, and the spans that make up the fact."""
        return [
            facts
            for start in range(0, len(texts), _SENTENCES_AT_ONCE)
            for facts in self._decode(
                texts[start : start + _SENTENCES_AT_ONCE], tokens[start:][:_SENTENCES_AT_ONCE]
            )
        ]

    @torch.no_grad()
    def _decode(self, texts: Sequence[str], tokens: Sequence[Tokens]) -> list[list[tuple[Span, list[Span]]]]:
        inputs, may_cut = zip(*map(token_inputs, texts, tokens), strict=True)
        states, cut_logits = self.read_tokens(inputs)
        edges = [_edges(logits, allowed) for logits, allowed in zip(cut_logits, may_cut, strict=True)]
        segments, claim_logits = self.read_segments(states, edges)
        counts = torch.tensor([len(row) - 1 for row in edges])
        claim_logits[torch.arange(segments.shape[1]) >= counts[:, None]] = -torch.inf
        best = claim_logits == claim_logits.amax(1, keepdim=True)
        sentence, claim = (best | (claim_logits.sigmoid() > CLAIM_THRESHOLD)).nonzero(as_tuple=True)
        needs = self.read_needs(segments, counts, sentence, claim).sigmoid() > NEED_THRESHOLD
        spans = [
            list(pairwise([0, *(found.offsets[edge][0] for edge in row[1:-1]), len(text)]))
            for text, found, row in zip(texts, tokens, edges, strict=True)
        ]
        facts: list[list[tuple[Span, list[Span]]]] = [[] for _ in texts]
        for row, anchor, needed in zip(sentence.tolist(), claim.tolist(), needs.tolist(), strict=True):
            pieces = [span for index, span in enumerate(spans[row]) if needed[index] or index == anchor]
            facts[row].append((spans[row][anchor], pieces))
        return facts


def _edges(cut_logits: Tensor, may_cut: Tensor) -> list[int]:
    likelihood = cut_logits[: len(may_cut)].sigmoid() * may_cut
    likeliest = likelihood.argsort(descending=True)[:_MOST_SEGMENTS]
    return sorted({0, len(may_cut), *likeliest[likelihood[likeliest] > CUT_THRESHOLD].tolist()})
