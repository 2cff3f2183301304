"""Each sentence as one fact: a baseline that needs no model."""

from collections.abc import Sequence

from multifact.stages.protocols import Claim, Document, Failure
from multifact.text.markup import Sentence, prose_sentences


def claiming_sentences(document: Document) -> list[Sentence]:
    """The document's prose without its asides."""
    aside = bytearray(len(document.text))
    for start, end in document.asides:
        aside[start:end] = b"\1" * (end - start)
    return [s for s in prose_sentences(document.text, document.language) if not aside[s.span[0]]]


class SentenceSplitter:
    signature = "sentences"

    def split(self, documents: Sequence[Document]) -> list[list[Claim] | Failure]:
        return [
            [Claim(s.text, document, s.span) for s in claiming_sentences(document)] for document in documents
        ]
