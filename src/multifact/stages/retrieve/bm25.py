"""The passages that share most of a fact's rarer words."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from multifact.stages.protocols import Claim
from multifact.stages.retrieve.passages import PASSAGE_TOKENS, PassageRetriever
from multifact.text.words import content_stems


class Bm25Retriever(PassageRetriever):
    @property
    def signature(self) -> str:
        return f"bm25({self._count}x{PASSAGE_TOKENS})"

    def _scores(
        self, passages: Sequence[tuple[str, str]], claims: Sequence[Claim]
    ) -> list[NDArray[np.float32]]:
        import bm25s

        index = bm25s.BM25()
        # The index refuses a passage with no words, and no query holds the empty one.
        index.index([content_stems(*passage) or [""] for passage in passages], show_progress=False)
        languages = {language for _, language in passages}
        scores = []
        for claim in claims:
            stems = sorted({stem for language in languages for stem in content_stems(claim.text, language)})
            scores.append(index.get_scores(stems) if stems else np.zeros(len(passages), np.float32))
        return scores
