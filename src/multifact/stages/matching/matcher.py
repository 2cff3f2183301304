"""Covers for batches of claims, with each article indexed once."""

import functools
from collections import OrderedDict, defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from multifact.models.encoder import TextEncoder
from multifact.records import Article
from multifact.stages.matching.cover import Cover, find_cover
from multifact.stages.matching.index import Comparer, CrossLanguageComparer, EnglishComparer, Index, Query
from multifact.stages.protocols import Claim, Document
from multifact.text.languages import UNDETERMINED, is_english
from multifact.text.subject import NamePattern

_REMEMBERED_WORDS = 100_000
_REMEMBERED_COVERS = 20_000
_CLAIMS_AT_ONCE = 500
_LONGEST_FACT_CHARACTERS = 1_500


def article_language(document: Document, article: Article) -> str:
    return "en" if document.articles_in_english else article.lang or UNDETERMINED


def in_english(document: Document, article: Article) -> bool:
    return is_english(document.language) and is_english(article_language(document, article))


class Matcher:
    def __init__(self, encoder: TextEncoder) -> None:
        self._encoder = encoder
        self._english = EnglishComparer(encoder)
        self._indexes: OrderedDict[tuple[Article, bool], Index] = OrderedDict()
        self._covers: OrderedDict[tuple[object, ...], Cover | None] = OrderedDict()

    @functools.cached_property
    def across(self) -> Comparer:
        return CrossLanguageComparer(self._encoder)

    def covers(self, wanted: Sequence[tuple[Claim, Article]]) -> list[Cover | None]:
        """None where the fact or the article has no words. The verifier asks again, so answers are kept."""
        keys = [
            (
                c.text,
                c.document.language,
                c.document.name,
                c.document.topic,
                c.document.articles_in_english,
                article,
            )
            for c, article in wanted
        ]
        groups = defaultdict(list)
        for key, (claim, article) in dict(zip(keys, wanted, strict=True)).items():
            if key not in self._covers:
                groups[article, claim.document.language, in_english(claim.document, article)].append(
                    (key, claim)
                )
        for (article, language, english), group in groups.items():
            comparer = self._english if english else self.across
            index = self._index(article, article_language(group[0][1].document, article), english, comparer)
            for first in range(0, len(group), _CLAIMS_AT_ONCE):
                part = group[first : first + _CLAIMS_AT_ONCE]
                queries = comparer.queries(
                    [claim.text[:_LONGEST_FACT_CHARACTERS] for _, claim in part], language
                )
                for (key, claim), query in zip(part, queries, strict=True):
                    self._covers[key] = _cover(without_subject(query, claim.document), index, comparer)
        covers = [self._covers[key] for key in keys]
        while len(self._covers) > min(_REMEMBERED_COVERS, 2 * len(keys)):
            self._covers.popitem(last=False)
        return covers

    def _index(self, article: Article, language: str, english: bool, comparer: Comparer) -> Index:
        index = self._indexes.pop((article, english), None)
        if index is None:
            index = Index(article.text, language, NamePattern(article.title, article.entity or ""))
            if index.sentences:
                index.vectors = comparer.vectors(index)
        while sum(len(kept.word_ids) + 1_000 for kept in self._indexes.values()) > _REMEMBERED_WORDS:
            self._indexes.popitem(last=False)
        self._indexes[article, english] = index
        return index


def _cover(query: Query, index: Index, comparer: Comparer) -> Cover | None:
    if not index.sentences or not query.terms:
        return None
    return find_cover(query, index, comparer.likeness(query, index))


def without_subject(query: Query, document: Document) -> Query:
    """The whole article is about the subject, so the name is no evidence, unless the fact has little else."""
    pattern = NamePattern(document.name, document.topic)
    kept = (query.weights > 0.05) & ~np.array(pattern.among(query.terms), dtype=bool)
    if query.weights[kept].sum() < 0.3:
        kept = query.weights > 0.05
    return replace(
        query,
        terms=[term for term, keep in zip(query.terms, kept, strict=True) if keep],
        weights=query.weights[kept],
        names=query.names[kept],
        vectors=query.vectors[kept],
        offsets=query.offsets[kept],
    )
