"""The few sentences that cover a fact's words, and measures of how well they do."""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from multifact.stages.matching.index import Floats, Index, Query

MAX_SENTENCES = 3
# A further sentence costs time and invites the model to join unrelated statements, so it must add this much.
_LEAST_GAIN = 0.13
_OFF_SUBJECT_DISCOUNT = 0.45


class Coverage(NamedTuple):
    """Shares are weighted by content. "First" is the one sentence that covers most."""

    share: float
    share_in_first: float
    share_around_first: float
    plain_share_in_first: float
    """Numbers and months aside: whether the sentence is about the same thing."""
    missing_words: float
    missing_words_in_first: float
    worst_word: float
    size: float
    has_number: float
    missing_number: float
    missing_number_in_first: float
    has_name: float
    missing_name: float
    missing_name_in_first: float
    side_by_side: float
    """Neighbours in the fact that are near each other in the evidence."""
    sentence_count: float
    on_subject: float
    """Falls to 0 far from any mention of the subject."""


@dataclass(frozen=True)
class Cover:
    sentences: tuple[str, ...]
    """In the article's order."""
    coverage: Coverage
    gist: Floats
    """The direction of the fact's words: praise and vague claims are less often upheld than plain ones."""
    words_searched: float
    """The article's content words that are about its subject."""


def find_cover(query: Query, index: Index, likeness: Floats) -> Cover:
    by_sentence = np.maximum.reduceat(likeness, index.starts, axis=1)
    by_sentence *= 1 - _OFF_SUBJECT_DISCOUNT * (1 - index.on_subject)
    chosen = _choose(query, index, by_sentence)
    sentences = tuple(index.sentences[number] for number in sorted(chosen))
    coverage = _measure(query, index, likeness, by_sentence, chosen)
    return Cover(sentences, coverage, query.gist, float(index.lengths @ index.on_subject))


def _choose(query: Query, index: Index, by_sentence: Floats) -> list[int]:
    count = len(index.sentences)
    rarity = 1 / (1 + 0.25 * np.log1p((by_sentence > 0.5).sum(1)))
    weights = query.weights * rarity * (1 + 0.3 * query.names)
    weights /= weights.sum()
    # Among equals, the lead and short sentences are the likeliest to state a fact outright.
    preference = 0.04 / (1 + np.arange(count)) - 0.0007 * index.lengths
    covered = np.zeros(len(weights))
    chosen: list[int] = []
    while len(chosen) < min(MAX_SENTENCES, count):
        gain = weights @ np.maximum(by_sentence - covered[:, None], 0)
        merit = gain + preference + (0.15 * weights @ by_sentence if chosen else 0)
        for number in chosen:
            merit[max(0, number - 1) : number + 2] += 0.06
        merit[chosen] = -np.inf
        best = int(merit.argmax())
        if chosen and gain[best] < _LEAST_GAIN:
            break
        chosen.append(best)
        covered = np.maximum(covered, by_sentence[:, best])
    return chosen


def _measure(
    query: Query, index: Index, likeness: Floats, by_sentence: Floats, chosen: list[int]
) -> Coverage:
    weights, first = query.weights, chosen[0]
    in_all, in_first = by_sentence[:, chosen].max(1), by_sentence[:, first]
    around_first = by_sentence[:, max(0, first - 1) : first + 2].max(1)
    numbers = np.array([term.kind in ("number", "month") for term in query.terms], np.float32)
    plain = weights * (1 - numbers)
    names = weights * query.names
    columns = np.concatenate([index.starts[number] + np.arange(index.lengths[number]) for number in chosen])
    content = likeness[weights > 0.5 * weights.max()][:, columns]
    close = np.abs(columns[:, None] - columns) <= 3
    pairs = [((a[:, None] * b) * close).max() for a, b in pairwise(content)]
    values = (
        weights @ in_all / weights.sum(),
        weights @ in_first / weights.sum(),
        weights @ around_first / weights.sum(),
        plain @ in_first / max(plain.sum(), 1e-6),
        np.log1p(weights @ (1 - in_all)),
        np.log1p(weights @ (1 - in_first)),
        (weights * (1 - in_all)).max(),
        np.log1p(weights.sum()),
        numbers.max(),
        (numbers * (1 - in_all)).max(),
        (numbers * (1 - in_first)).max(),
        names.max(),
        (names * (1 - in_all)).max(),
        (names * (1 - in_first)).max(),
        np.mean(pairs) if pairs else content.max(),
        len(chosen),
        index.on_subject[first],
    )
    return Coverage(*map(float, values))
