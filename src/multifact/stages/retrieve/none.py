"""No evidence, for a verifier that needs none or reads the articles itself."""

from collections.abc import Sequence

from multifact.records import Evidence
from multifact.stages.protocols import Claim


class NoRetriever:
    signature = "none"

    def retrieve(self, claims: Sequence[Claim]) -> list[tuple[Evidence, ...]]:
        return [() for _ in claims]
