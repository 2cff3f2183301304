"""The stages of the local preset, which share one encoder and one index of each article."""

from typing import TYPE_CHECKING

from multifact.models.device import Compute
from multifact.stages.protocols import Retriever, Screener, Splitter, Verifier

if TYPE_CHECKING:
    from multifact.models.encoder import TextEncoder
    from multifact.stages.matching.matcher import Matcher


class LocalStages:
    def __init__(self, compute: Compute) -> None:
        self._compute = compute
        self._encoder: TextEncoder | None = None
        self._matcher: Matcher | None = None

    def encoder(self) -> "TextEncoder":
        from multifact.models.encoder import TextEncoder

        self._encoder = self._encoder or TextEncoder(self._compute)
        return self._encoder

    def matcher(self) -> "Matcher":
        from multifact.stages.matching.matcher import Matcher

        self._matcher = self._matcher or Matcher(self.encoder())
        return self._matcher

    def screener(self, *, flags_only: bool) -> Screener:
        from multifact.stages.screen.local import LocalScreener

        return LocalScreener(self.encoder, flags_only)

    def splitter(self) -> Splitter:
        from multifact.stages.split.tagger import TaggerSplitter

        return TaggerSplitter(self.encoder, self._compute)

    def retriever(self) -> Retriever:
        from multifact.stages.retrieve.sentences import SentenceRetriever

        return SentenceRetriever(self.matcher)

    def verifier(self) -> Verifier:
        from multifact.stages.verify.nli import NliVerifier

        return NliVerifier(self.matcher, self._compute)
