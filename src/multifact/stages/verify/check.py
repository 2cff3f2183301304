"""One fact against one article, and the verdict that its weighing gives."""

import functools
from dataclasses import dataclass

from multifact.records import Article, Verdict
from multifact.stages.matching.cover import Cover
from multifact.stages.matching.matcher import in_english
from multifact.stages.protocols import Claim

THRESHOLD = 0.5
_SAME_MATTER_SHARE = 0.5
_SURE_CONTRADICTION = 0.8


@dataclass
class Check:
    claim: Claim
    article: Article
    cover: Cover
    logit: float = 0
    contradiction: float = 0
    probability: float = 0

    @functools.cached_property
    def in_english(self) -> bool:
        return in_english(self.claim.document, self.article)

    @property
    def same_matter(self) -> bool:
        """Whether a sentence is near enough to the fact to contradict it."""
        return self.cover.coverage.plain_share_in_first >= _SAME_MATTER_SHARE

    @property
    def verdict(self) -> Verdict:
        if self.probability >= THRESHOLD:
            return "supported"
        # NLI models also cry contradiction at a sentence about something else.
        contradicted = self.same_matter and self.contradiction > _SURE_CONTRADICTION
        return "contradicted" if contradicted else "unverified"
