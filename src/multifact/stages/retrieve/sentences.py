"""For each edition, the few sentences that together cover a fact's words."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from multifact import fitted
from multifact.models.hub import LABSE
from multifact.records import Evidence
from multifact.stages.protocols import Claim

if TYPE_CHECKING:
    from multifact.stages.matching.matcher import Matcher


class SentenceRetriever:
    def __init__(self, matcher: Callable[[], "Matcher"]) -> None:
        self._matcher = matcher

    @property
    def signature(self) -> str:
        return f"sentences({LABSE},{fitted.digest(fitted.ALIGNER)})"

    def retrieve(self, claims: Sequence[Claim]) -> list[tuple[Evidence, ...]]:
        wanted = [(claim, article) for claim in claims for article in claim.document.articles]
        covers = iter(self._matcher().covers(wanted))
        return [
            tuple(
                Evidence(title=article.title, language=article.lang, revision=article.revision, text=sentence)
                for article in claim.document.articles
                if (cover := next(covers))
                for sentence in cover.sentences
            )
            for claim in claims
        ]
