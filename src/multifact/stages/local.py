"""The stages of the local preset, which share their models."""

from multifact.models.device import Compute
from multifact.stages.protocols import Retriever, Screener, Splitter, Verifier
from multifact.stages.retrieve.none import NoRetriever
from multifact.stages.screen.none import NoScreener
from multifact.stages.split.sentences import SentenceSplitter
from multifact.stages.verify.overlap import OverlapVerifier


class LocalStages:
    def __init__(self, compute: Compute) -> None:
        self._compute = compute

    def screener(self, *, flags_only: bool) -> Screener:
        return NoScreener()

    def splitter(self) -> Splitter:
        return SentenceSplitter()

    def retriever(self) -> Retriever:
        return NoRetriever()

    def verifier(self) -> Verifier:
        return OverlapVerifier()
