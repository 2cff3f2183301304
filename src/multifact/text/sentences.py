"""Sentence boundaries in any script."""

from collections.abc import Iterator

import regex
import sentencex

from multifact.records import Span
from multifact.text.languages import base_language

MAX_SENTENCE_CHARACTERS = 600

_LINE = regex.compile(r"[^\n\r\u2028\u2029]+")
_ORDINAL_END = regex.compile(r"(?<![\d.,])\d{1,3}\.\s*$")
_WRITES_ORDINALS_WITH_A_STOP = {"cs", "da", "de", "et", "fi", "hr", "hu", "nb", "no", "pl", "sk", "sl", "tr"}
_LAST_PAUSE = regex.compile(r"(?r)[,;，；、،]\s*")
_LAST_SPACE = regex.compile(r"(?r)\s")


def sentence_spans(text: str, language: str) -> list[Span]:
    """Trimmed sentences. A line break always ends one, and a run-on is cut so that models can read it."""
    language = base_language(language)
    spans = (
        _trimmed(text, piece)
        for line in _LINE.finditer(text)
        for start, end in _within_line(line[0], language)
        for piece in _bounded(text, line.start() + start, line.start() + end)
    )
    return [(start, end) for start, end in spans if start < end]


def sentences(text: str, language: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text, language)]


def _within_line(line: str, language: str) -> Iterator[Span]:
    start = 0
    for boundary in sentencex.get_sentence_boundaries(language, line):
        if language in _WRITES_ORDINALS_WITH_A_STOP and _ORDINAL_END.search(boundary["text"][-12:]):
            continue
        yield start, boundary["end_index"]
        start = boundary["end_index"]
    yield start, len(line)


def _bounded(text: str, start: int, end: int) -> Iterator[Span]:
    while end - start > MAX_SENTENCE_CHARACTERS:
        earliest, latest = start + MAX_SENTENCE_CHARACTERS // 3, start + MAX_SENTENCE_CHARACTERS
        pause = _LAST_PAUSE.search(text, earliest, latest) or _LAST_SPACE.search(text, earliest, latest)
        cut = pause.end() if pause else latest
        yield start, cut
        start = cut
    yield start, end


def _trimmed(text: str, span: Span) -> Span:
    start, end = span
    piece = text[start:end]
    return start + len(piece) - len(piece.lstrip()), start + len(piece.rstrip())
