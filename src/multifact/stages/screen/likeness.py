"""Signs that an answer and an article are about the same subject, whatever their languages."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import regex
from numpy.typing import NDArray

from multifact.records import Article
from multifact.stages.protocols import Document
from multifact.text.languages import UNDETERMINED, base_language
from multifact.text.markup import prose_sentences

if TYPE_CHECKING:
    from multifact.models.encoder import TextEncoder

_OPENING_SENTENCES = 2
_EARLY_SENTENCES = 5
_LEAD_SENTENCES = 3
_LEAD_CHARACTERS = 1500
_YEAR = regex.compile(r"(?<!\d)\d{4}(?!\d)")


class Likeness(NamedTuple):
    opening: float
    """The closest pair among the answer's opening sentences and the article's."""
    gist: float
    """How close the two openings are as wholes."""
    words: float
    """The mean closeness of the answer's tokens to the article's: the baseline for the next two."""
    lead_covered: float
    opening_covered: float
    years_shared: float
    years_foreign: float
    same_language: float
    """Texts in one language look more alike whatever they say, which this lets the model discount."""
    same_script: float
    """So do names in one script."""
    same_first_year: float
    """1, -1, or 0 where either has no year. For a person this is mostly the year of birth."""


def years_in(text: str) -> list[int]:
    return [year for year in map(int, _YEAR.findall(text)) if 1000 <= year < 2100]


def likeness(
    encoder: "TextEncoder", document: Document, claims: Sequence[str], article: Article
) -> Likeness | None:
    """None for an article without prose, which gives nothing to compare."""
    start = article.text[:_LEAD_CHARACTERS]
    lead = [sentence.text for sentence in prose_sentences(start, article.lang or UNDETERMINED)]
    if not lead:
        return None
    ours = encoder.sentence_vectors(claims[:_OPENING_SENTENCES])
    theirs = encoder.sentence_vectors(lead[:_LEAD_SENTENCES])
    our_gist, their_gist = ours.sum(axis=0), theirs.sum(axis=0)
    closeness = (
        _unit_tokens(encoder, claims[:_EARLY_SENTENCES]) @ _unit_tokens(encoder, lead[:_LEAD_SENTENCES]).T
    )
    if not closeness.size:
        return None
    words, opening_tokens = float(closeness.mean()), len(encoder.tokens(claims[:1])[0].offsets)
    text = " ".join(claims)
    said, early, known = years_in(text), years_in(start), set(years_in(article.text))
    shared, foreign = set(said) & set(early), set(said) - known
    return Likeness(
        opening=float((ours @ theirs.T).max()),
        gist=float(our_gist @ their_gist / np.linalg.norm(our_gist) / np.linalg.norm(their_gist)),
        words=words,
        lead_covered=float(closeness.max(axis=0).mean()) - words,
        opening_covered=float(closeness[: opening_tokens or None].max(axis=1).mean()) - words,
        # The added constants keep one or two years from counting as much as ten.
        years_shared=len(shared) / (min(len(set(said)), len(set(early))) + 2),
        years_foreign=len(foreign) / (len(set(said)) + 2) * len(known) / (len(known) + 5),
        same_language=base_language(document.language) == base_language(article.lang),
        same_script=_script(claims[0]) == _script(lead[0]),
        same_first_year=(1 if min(said) in known or min(early) in said else -1) if said and early else 0,
    )


def _unit_tokens(encoder: "TextEncoder", sentences: Sequence[str]) -> NDArray[np.float32]:
    states = np.concatenate([tokens.states.numpy() for tokens in encoder.tokens(sentences)])
    units: NDArray[np.float32] = states / np.linalg.norm(states, axis=1, keepdims=True)
    return units


def _script(text: str) -> str | None:
    scripts = Counter(unicodedata.name(letter, "").partition(" ")[0] for letter in text if letter.isalpha())
    return max(scripts, key=scripts.__getitem__, default=None)
