"""No screening: every answer is scored as it stands."""

from collections.abc import Sequence

from multifact.stages.protocols import Document, Screening


class NoScreener:
    signature = "none"

    def screen(self, documents: Sequence[Document]) -> list[Screening]:
        return [Screening() for _ in documents]
