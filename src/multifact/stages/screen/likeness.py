"""Signs that an answer and an article are about the same subject, whatever their languages."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import regex
from anyascii import anyascii
from rapidfuzz import fuzz

from multifact.records import Article
from multifact.stages.protocols import Document
from multifact.text.languages import UNDETERMINED
from multifact.text.markup import prose_sentences
from multifact.text.subject import short_name

if TYPE_CHECKING:
    from multifact.models.encoder import TextEncoder

_OPENING_SENTENCES = 2
_LEAD_SENTENCES = 3
_LEAD_CHARACTERS = 1500
_NAMING_CHARACTERS = 300
_YEAR = regex.compile(r"(?<!\d)\d{4}(?!\d)")
_ALIKE_CONSONANTS = str.maketrans("pvfdcgqzjxl", "bbbtkkksssr", "aeiouyhw")


class Likeness(NamedTuple):
    opening: float
    """The closest pair among the answer's opening sentences and the article's."""
    gist: float
    """How close the two openings are as wholes."""
    name: float
    years_shared: float
    years_foreign: float
    same_first_year: float
    """1, -1, or 0 where either has no year. For a person this is mostly the year of birth."""


def years_in(text: str) -> list[int]:
    return [year for year in map(int, _YEAR.findall(text)) if 1000 <= year < 2100]


def likeness(
    encoder: "TextEncoder", document: Document, claims: Sequence[str], article: Article
) -> Likeness | None:
    """None for an article without prose."""
    start = article.text[:_LEAD_CHARACTERS]
    lead = [sentence.text for sentence in prose_sentences(start, article.lang or UNDETERMINED)]
    if not lead:
        return None
    ours = encoder.sentence_vectors(claims[:_OPENING_SENTENCES])
    theirs = encoder.sentence_vectors(lead[:_LEAD_SENTENCES])
    our_gist, their_gist = ours.sum(axis=0), theirs.sum(axis=0)
    text = " ".join(claims)
    said, early, known = years_in(text), years_in(start), set(years_in(article.text))
    shared, foreign = set(said) & set(early), set(said) - known
    return Likeness(
        opening=float((ours @ theirs.T).max()),
        gist=float(our_gist @ their_gist / np.linalg.norm(our_gist) / np.linalg.norm(their_gist)),
        name=name_match(text, (document.name, document.topic, article.title)),
        # The added constants keep one or two years from counting as much as ten.
        years_shared=len(shared) / (min(len(set(said)), len(set(early))) + 2),
        years_foreign=len(foreign) / (len(set(said)) + 2) * len(known) / (len(known) + 5),
        same_first_year=(1 if min(said) in known or min(early) in said else -1) if said and early else 0,
    )


def name_match(text: str, names: Sequence[str]) -> float:
    """From 0 to 1, how well the start of the text holds one of the names, in any script."""
    start = _skeleton(text[:_NAMING_CHARACTERS])
    return max(fuzz.partial_ratio(_skeleton(short_name(name)), start) for name in names) / 100


def _skeleton(text: str) -> str:
    """Roughly the consonants as they sound, which is what survives transliteration."""
    return regex.sub(
        r"(.)\1+", r"\1", regex.sub(r"[^a-z\d]", "", anyascii(text).lower()).translate(_ALIKE_CONSONANTS)
    )
