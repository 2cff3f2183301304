"""What a run asks of its sources."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

from multifact.records import Article, Reference


@dataclass(frozen=True)
class Lookup:
    """The articles for one topic, each with its `lang` set, or the reason why there are none."""

    articles: tuple[Article, ...] = ()
    references: tuple[Reference, ...] = ()
    status: Literal["found", "no_reference", "failed"] = "found"
    reason: str | None = None
    """A whole message, near titles included."""


class References(Protocol):
    """The run's sources with its choice of editions. `multifact.sources.open_references` makes one."""

    @property
    def signature(self) -> str: ...

    def prepare(self, topics: Sequence[tuple[str, str]]) -> None:
        """Fetch what these pairs of topic and answer language need, so that `look_up` is local and quick."""

    def look_up(self, topic: str, language: str) -> Lookup: ...

    def close(self) -> None: ...
