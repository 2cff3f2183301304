"""Atomic facts made of the answer's own words, chosen by a small network."""

import functools
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from multifact import fitted
from multifact.models.device import Compute
from multifact.models.hub import LABSE
from multifact.records import Span
from multifact.stages.protocols import Claim, Document, Failure
from multifact.stages.split.sentences import claiming_sentences
from multifact.stages.split.wording import join_segments
from multifact.text.markup import Sentence
from multifact.text.subject import Subject
from multifact.text.words import WORD

if TYPE_CHECKING:
    from multifact.models.encoder import TextEncoder
    from multifact.models.segmenter import Segmenter

_LONGEST_BARE_ITEM_WORDS = 8


class TaggerSplitter:
    def __init__(self, encoder: Callable[[], "TextEncoder"], compute: Compute) -> None:
        self._encoder, self._compute = encoder, compute

    @property
    def signature(self) -> str:
        return f"tagger({LABSE},{self._compute.resolved_precision},{fitted.digest(fitted.SPLITTER)})"

    @functools.cached_property
    def _segmenter(self) -> "Segmenter":
        from safetensors.torch import load_file

        from multifact.models.segmenter import Segmenter

        network = Segmenter()
        network.load_state_dict(load_file(fitted.SPLITTER))
        return network.eval()

    def split(self, documents: Sequence[Document]) -> list[list[Claim] | Failure]:
        sentences = [claiming_sentences(document) for document in documents]
        texts = list(dict.fromkeys(sentence.text for found in sentences for sentence in found))
        readable = {
            t: tokens
            for t, tokens in zip(texts, self._encoder().tokens(texts), strict=True)
            if tokens.offsets
        }
        facts = dict(
            zip(readable, self._segmenter.facts(list(readable), list(readable.values())), strict=True)
        )
        split: list[list[Claim] | Failure] = []
        for document, found in zip(documents, sentences, strict=True):
            subject = Subject.of(document.text, document.name, document.language)
            split.append([c for s in found for c in _claims(s, facts.get(s.text, []), subject, document)])
        return split


def _claims(
    sentence: Sentence, facts: list[tuple[Span, list[Span]]], subject: Subject, document: Document
) -> list[Claim]:
    # "Nobel Prize" in a list says nothing without the "Awards" above it.
    bare_item = sentence.lead_in and len(WORD.findall(sentence.text)) <= _LONGEST_BARE_ITEM_WORDS
    claims = {}
    for (start, end), pieces in facts:
        claimed = sentence.text[start:end].rstrip()
        if not WORD.search(claimed):
            continue
        text = join_segments(sentence.text, pieces, document.language)
        if bare_item and ":" not in text and subject.named_in(text).endswith(f": {text}"):
            text = f"{sentence.lead_in}: {text}"
        text = subject.named_in(text)
        span = sentence.positions[start], sentence.positions[start + len(claimed) - 1] + 1
        claims[text] = Claim(text, document, span, excerpt=len(facts) > 1)
    return list(claims.values())
