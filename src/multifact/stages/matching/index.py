"""An article made ready for matching, and the two ways of comparing words."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
import torch
from numpy.typing import NDArray
from rapidfuzz import fuzz, process
from rapidfuzz.distance import Prefix
from safetensors.torch import load_file
from scipy.special import expit

from multifact import fitted
from multifact.models.aligner import Aligner, word_states
from multifact.models.encoder import TextEncoder
from multifact.text.sentences import sentence_spans
from multifact.text.subject import NamePattern
from multifact.text.terms import Term, sound, terms

Floats = NDArray[np.float32]

_SENTENCES_AT_ONCE = 200
# Words after the last mention of the subject at which doubt begins, and is complete, that it is still meant.
_ON_SUBJECT_WORDS, _OFF_SUBJECT_WORDS = 150, 450


@dataclass(frozen=True)
class Query:
    """A fact's words."""

    terms: list[Term]
    weights: Floats
    """From 0 for grammar to 1 for content."""
    names: Floats
    """How surely each is part of a name."""
    vectors: Floats
    offsets: Floats

    @property
    def gist(self) -> Floats:
        total: Floats = self.weights @ self.vectors
        return total / max(float(np.linalg.norm(total)), 1e-6)


class Index:
    """An article's sentences, and their words end to end."""

    def __init__(self, text: str, language: str, subject: NamePattern) -> None:
        found = [
            (text[start:end], terms(text[start:end], language))
            for start, end in sentence_spans(text, language)
        ]
        found = [(sentence, [t for t in words if t.kind != "function"]) for sentence, words in found]
        self.sentences = [sentence for sentence, words in found if words]
        self.sentence_terms = [words for _, words in found if words]
        self.lengths = np.array([len(words) for words in self.sentence_terms], dtype=np.int64)
        self.starts = np.cumsum(self.lengths) - self.lengths
        vocabulary: dict[tuple[str, str], int] = {}
        flat = [term for words in self.sentence_terms for term in words]
        self.word_ids = np.array(
            [vocabulary.setdefault((t.text, t.key), len(vocabulary)) for t in flat], np.int64
        )
        self.words = [word for word, _ in vocabulary]
        self.ids_by_key: dict[str, list[int]] = {}
        for (_, key), word_id in vocabulary.items():
            self.ids_by_key.setdefault(key, []).append(word_id)
        self.exact_only = np.array(
            [word[0].isdigit() or key.startswith("month ") for word, key in vocabulary]
        )
        mentions = np.array([subject.found_in(sentence) for sentence in self.sentences], dtype=bool)
        # A text that never uses its title, as in a file named by a number, gives no cause for doubt.
        mentions |= not mentions.any()
        since_mention = self.starts - np.maximum.accumulate(np.where(mentions, self.starts + self.lengths, 0))
        self.on_subject = np.interp(since_mention, (_ON_SUBJECT_WORDS, _OFF_SUBJECT_WORDS), (1, 0))
        self.vectors: Floats = np.zeros((0, 0), np.float32)

    @functools.cached_property
    def lower_case_words(self) -> list[str]:
        return [word.lower() for word in self.words]

    @functools.cached_property
    def name_sounds(self) -> list[str]:
        return [sound(word) if not word[0].islower() else "" for word in self.words]


class Comparer(Protocol):
    def queries(self, texts: Sequence[str], language: str) -> list[Query]: ...

    def vectors(self, index: Index) -> Floats: ...

    def likeness(self, query: Query, index: Index) -> Floats:
        """From 0 to 1, for each of the fact's words against each word of the article."""


class EnglishComparer:
    """English against English, by stems and by word vectors that need no model run."""

    def __init__(self, encoder: TextEncoder) -> None:
        self._encoder = encoder

    def queries(self, texts: Sequence[str], language: str) -> list[Query]:
        queries = []
        for text in texts:
            words = terms(text, language)
            weights = np.array([word.kind != "function" for word in words], np.float32)
            names = np.array([word.kind == "name" for word in words], np.float32)
            vectors = self._encoder.word_vectors([word.text for word in words])
            queries.append(Query(words, weights, names, vectors, np.zeros_like(weights)))
        return queries

    def vectors(self, index: Index) -> Floats:
        return self._encoder.word_vectors(index.words)

    def likeness(self, query: Query, index: Index) -> Floats:
        near = np.interp(query.vectors @ index.vectors.T, (0.2, 0.7), (0, 0.9)).astype(np.float32)
        # Stemming leaves "Argentine" and "Argentinian" apart.
        words, known = [term.text.lower() for term in query.terms], index.lower_case_words
        same_root = (process.cdist(words, known, scorer=Prefix.similarity) >= 5) & (
            process.cdist(words, known, scorer=Prefix.normalized_similarity) >= 0.55
        )
        near[same_root] = np.maximum(near[same_root], 0.85)
        return _with_exact_matches(near[:, index.word_ids], query, index)


class CrossLanguageComparer:
    """Any language against any other, by words in their context and by the sound of names."""

    def __init__(self, encoder: TextEncoder) -> None:
        self._encoder = encoder
        self._aligner = Aligner().requires_grad_(False)
        self._aligner.load_state_dict(load_file(fitted.ALIGNER))

    def queries(self, texts: Sequence[str], language: str) -> list[Query]:
        queries = []
        for text, tokens in zip(texts, self._encoder.tokens(texts), strict=True):
            words = terms(text, language)
            traits = self._aligner(word_states(tokens, words))
            weights, names = traits.content_logits.sigmoid().numpy(), traits.name_logits.sigmoid().numpy()
            weights[[word.kind == "function" for word in words]] = 0
            exact = [word.kind in ("number", "month") for word in words]
            weights[exact], names[exact] = 1, 0
            queries.append(Query(words, weights, names, traits.vectors.numpy(), traits.offsets.numpy()))
        return queries

    def vectors(self, index: Index) -> Floats:
        parts = []
        for first in range(0, len(index.sentences), _SENTENCES_AT_ONCE):
            window = slice(first, first + _SENTENCES_AT_ONCE)
            states = map(
                word_states, self._encoder.tokens(index.sentences[window]), index.sentence_terms[window]
            )
            parts.append(self._aligner(torch.cat(list(states))).vectors.numpy())
        return np.concatenate(parts)

    def likeness(self, query: Query, index: Index) -> Floats:
        near = expit(query.vectors @ index.vectors.T + query.offsets[:, None])
        for row, term in enumerate(query.terms):
            if query.names[row] > 0.3 and len(heard := sound(term.text)) > 2:
                alike = process.cdist([heard], index.name_sounds, scorer=fuzz.ratio)[0]
                sureness = np.interp(alike, (75, 100), (0, 0.7 if len(heard) == 3 else 0.95))
                near[row] = np.maximum(near[row], sureness[index.word_ids])
        return _with_exact_matches(near, query, index)


def _with_exact_matches(near: Floats, query: Query, index: Index) -> Floats:
    """The same word always matches, and a number or month is never near another."""
    for row, term in enumerate(query.terms):
        if term.kind in ("number", "month"):
            near[row, index.exact_only[index.word_ids]] = 0
        for word_id in index.ids_by_key.get(term.key, ()):
            near[row, index.word_ids == word_id] = 1
    return near
