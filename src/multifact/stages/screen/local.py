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
from multifact.text.subject import Subject
from multifact.text.words import WORD

if TYPE_CHECKING:
    from multifact.models.encoder import TextEncoder

WEIGHTS = fitted.FOLDER / "screener.safetensors"
REFUSAL_REASON = "the answer declines, or does not know the subject"

# Probabilities that the text is about another subject.
_SURELY_ON_SUBJECT, _OFF_SUBJECT, _SURELY_OFF_SUBJECT = 0.25, 0.45, 0.9
# Counts of sentences that make claims.
_FEWEST_TO_COMPARE, _WHOLE_BIOGRAPHY = 3, 5
_LONGEST_TITLE = 30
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
        kinds = self._kinds(document, sentences)
        claims = [s.text for s, kind in zip(sentences, kinds, strict=True) if kind is Kind.CLAIM]
        strangeness = self._strangeness(document, claims)
        refused = _is_refusal(document, kinds, claims, strangeness)
        raised = {
            "refusal": refused and self._flags_only,
            "off_subject": not refused and _is_off_subject(claims, strangeness),
            "wrong_language": is_in_another_language(document.text, document.language),
        }
        flags = tuple(flag for flag, applies in raised.items() if applies)
        if self._flags_only:
            return Screening(flags=flags)
        asides = tuple(s.span for s, kind in zip(sentences, kinds, strict=True) if kind is not Kind.CLAIM)
        return Screening(REFUSAL_REASON if refused else None, flags, asides)

    def _kinds(self, document: Document, sentences: Sequence[Sentence]) -> list[Kind]:
        doubtful = list(dict.fromkeys(s.text for s in sentences if not _is_plainly_a_claim(s, document)))
        found: dict[str, Kind] = {}
        if doubtful:
            logits = _linear("kind", sentence_features(self._encoder(), doubtful))
            found = dict(zip(doubtful, kinds_from_logits(logits), strict=True))
        return [found.get(sentence.text, Kind.CLAIM) for sentence in sentences]

    def _strangeness(self, document: Document, claims: Sequence[str]) -> float | None:
        """The probability that the claims are about another subject than even the closest article."""
        found = [
            likeness(self._encoder(), document, claims, article) for article in document.articles if claims
        ]
        if not any(found):
            return None
        logit = _linear("subject", np.array([signs for signs in found if signs], dtype=np.float32)).min()
        return float(1 / (1 + np.exp(-logit)))


def _linear(model: str, features: NDArray[np.float32]) -> NDArray[np.float32]:
    return features @ _weights()[f"{model}.weight"].T + _weights()[f"{model}.bias"]


@functools.cache
def _weights() -> dict[str, NDArray[np.float32]]:
    return load_file(WEIGHTS)


def _is_plainly_a_claim(sentence: Sentence, document: Document) -> bool:
    # A title in a list of works can read like anything: "Hello, Goodbye".
    listed_title = bool(sentence.lead_in) and len(sentence.text) <= _LONGEST_TITLE
    return listed_title or _is_dated(sentence.text.replace(document.name, ""))


def _is_dated(sentence: str) -> bool:
    return any(year < _EARLIEST_CUTOFF for year in years_in(sentence))


def _is_off_subject(claims: Sequence[str], strangeness: float | None) -> bool:
    """A few sentences about the right subject may well share nothing with the article's opening."""
    if strangeness is None or len(claims) < _FEWEST_TO_COMPARE:
        return False
    return strangeness > (_OFF_SUBJECT if len(claims) >= _WHOLE_BIOGRAPHY else _SURELY_OFF_SUBJECT)


def _is_refusal(
    document: Document, kinds: Sequence[Kind], claims: Sequence[str], strangeness: float | None
) -> bool:
    """An answer that starts by declining is a refusal, unless a biography follows after all."""
    if Kind.DECLINE not in kinds or kinds[: kinds.index(Kind.DECLINE)].count(Kind.CLAIM) > 1:
        return False
    if not claims or (len(claims) == 1 and kinds[-1] is Kind.DECLINE):
        return True
    if not any(map(_is_dated, claims)):
        # Advice and blank templates hold no dates, so without one only the article can vouch for the text.
        return strangeness is None or strangeness > _SURELY_ON_SUBJECT
    if len(claims) >= _WHOLE_BIOGRAPHY:
        return False
    return (strangeness or 0) > _OFF_SUBJECT or _turns_to_others(document, claims)


def _turns_to_others(document: Document, claims: Sequence[str]) -> bool:
    """Whether the answer finds nothing on the subject and tells of namesakes instead."""
    subject = Subject.of(document.text, document.name, document.language)
    if subject.pronoun is None or subject.name not in document.text:
        return False
    words = WORD.findall(claims[0])
    stays = subject.pronoun in map(str.lower, words) or subject.pattern.found_in(" ".join(words[:3]))
    return not stays and not any(subject.name in claim for claim in claims)
