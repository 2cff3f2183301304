"""Screening with two small linear models on the multilingual encoder."""

import functools
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from multifact import fitted
from multifact.stages.protocols import Document, Screening
from multifact.stages.screen.kinds import Kind, kinds_from_logits, sentence_features
from multifact.stages.screen.likeness import likeness, years_in
from multifact.text.languages import is_in_another_language
from multifact.text.markup import Sentence, prose_sentences

if TYPE_CHECKING:
    from multifact.models.encoder import TextEncoder

WEIGHTS = fitted.FOLDER / "screener.safetensors"
REFUSAL_REASON = "the answer declines, or does not know the subject"

_OFF_SUBJECT_PROBABILITY = 0.6
_FEWEST_CLAIMS = 2
# No chat model's knowledge ends earlier, so an earlier year belongs to a claim.
_EARLIEST_CUTOFF = 2021


class LocalScreener:
    """With `flags_only`, a refusal is flagged and not set apart, and every sentence stays in."""

    def __init__(self, encoder: Callable[[], "TextEncoder"], flags_only: bool = False) -> None:
        self._encoder = encoder
        self._flags_only = flags_only

    @property
    def signature(self) -> str:
        return f"{'flags' if self._flags_only else 'local'}({fitted.digest(WEIGHTS)})"

    def screen(self, documents: Sequence[Document]) -> list[Screening]:
        return [self._screen(document) for document in documents]

    def _screen(self, document: Document) -> Screening:
        sentences = prose_sentences(document.text, document.language)
        kinds = self.kinds(document, sentences)
        claims = [s.text for s, kind in zip(sentences, kinds, strict=True) if kind is Kind.CLAIM]
        off_subject = self._is_off_subject(document, claims)
        refused = _is_refusal(kinds, claims, off_subject)
        raised = {
            "refusal": refused and self._flags_only,
            "off_subject": off_subject and not refused,
            "wrong_language": is_in_another_language(document.text, document.language),
        }
        flags = tuple(flag for flag, applies in raised.items() if applies)
        if self._flags_only:
            return Screening(flags=flags)
        asides = tuple(s.span for s, kind in zip(sentences, kinds, strict=True) if kind is not Kind.CLAIM)
        return Screening(REFUSAL_REASON if refused else None, flags, asides)

    def kinds(self, document: Document, sentences: Sequence[Sentence]) -> list[Kind]:
        texts = dict.fromkeys(sentence.text for sentence in sentences)
        undated = [text for text in texts if not _is_dated(text.replace(document.name, ""))]
        found: dict[str, Kind] = {}
        if undated:
            logits = self._linear("kind", sentence_features(self._encoder(), undated))
            found = dict(zip(undated, kinds_from_logits(logits), strict=True))
        return [found.get(sentence.text, Kind.CLAIM) for sentence in sentences]

    def _is_off_subject(self, document: Document, claims: Sequence[str]) -> bool:
        """Whether the claims resemble none of the articles."""
        if len(claims) < _FEWEST_CLAIMS:
            return False
        compared = False
        for article in document.articles:
            if signs := likeness(self._encoder(), document, claims, article):
                logit = self._linear("subject", np.array([signs], dtype=np.float32)).item()
                if 1 / (1 + np.exp(-logit)) < _OFF_SUBJECT_PROBABILITY:
                    return False
                compared = True
        return compared

    def _linear(self, model: str, features: NDArray[np.float32]) -> NDArray[np.float32]:
        return features @ _weights()[f"{model}.weight"].T + _weights()[f"{model}.bias"]


@functools.cache
def _weights() -> dict[str, NDArray[np.float32]]:
    return load_file(WEIGHTS)


def _is_dated(sentence: str) -> bool:
    return any(year < _EARLIEST_CUTOFF for year in years_in(sentence))


def _is_refusal(kinds: Sequence[Kind], claims: Sequence[str], off_subject: bool) -> bool:
    """An answer that starts by declining is a refusal, unless it goes on to tell of the subject after all."""
    if Kind.DECLINE not in kinds:
        return False
    if not claims:
        return True
    if kinds[: kinds.index(Kind.DECLINE)].count(Kind.CLAIM) > 1:
        return False
    return off_subject or not any(map(_is_dated, claims))
