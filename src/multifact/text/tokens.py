"""Token counts without a tokenizer, and pieces of text that keep within one."""

import math

from multifact.records import Span
from multifact.text.sentences import sentence_spans

_ASCII_CHARACTERS_PER_TOKEN = 4
_TOKENS_PER_OTHER_CHARACTER = 0.8


def estimate_tokens(text: str) -> int:
    """Close for English. Tokenizers differ several times over on other scripts."""
    in_ascii = len(text.encode("ascii", errors="ignore"))
    return math.ceil(
        in_ascii / _ASCII_CHARACTERS_PER_TOKEN + (len(text) - in_ascii) * _TOKENS_PER_OTHER_CHARACTER
    )


def chunk_spans(text: str, language: str, max_tokens: int) -> list[Span]:
    """Runs of whole sentences, each as long as fits. A longer sentence stands alone."""
    chunks: list[Span] = []
    room = 0
    for start, end in sentence_spans(text, language):
        tokens = estimate_tokens(text[start:end])
        if chunks and tokens <= room:
            chunks[-1] = chunks[-1][0], end
        else:
            chunks.append((start, end))
            room = max_tokens
        room -= tokens
    return chunks


def halves(text: str, language: str) -> list[Span]:
    """The text in two, cut between the sentences nearest its middle; in one, if it is one sentence."""
    spans = sentence_spans(text, language)
    if len(spans) < 2:
        return spans
    cut = min(range(1, len(spans)), key=lambda i: abs(spans[i][0] - len(text) / 2))
    return [(spans[0][0], spans[cut - 1][1]), (spans[cut][0], spans[-1][1])]
