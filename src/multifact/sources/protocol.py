"""What a run asks of its sources."""

from collections.abc import Collection, Sequence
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


@dataclass(frozen=True)
class Request:
    """A topic and the editions in which it is wanted."""

    topic: str
    editions: tuple[str, ...]
    language: str
    """The answer's. A topic that is no English title may be a title in that edition."""


@dataclass(frozen=True)
class Found:
    """What one source has on a topic. An article's `lang` is None where the source does not state it."""

    articles: tuple[Article, ...] = ()
    searched: bool = False
    """The topic is no title, and a search chose the articles."""
    entity: str | None = None
    """The topic's English title, by which other sources may know it."""
    why_not: str | None = None
    """Why there is no article, where there is more to say than that it is missing."""


class Source(Protocol):
    """One kind of place where articles are kept. Any method may raise SourceError."""

    @property
    def signature(self) -> str: ...

    @property
    def editions(self) -> Collection[str]:
        """Those that it is known to have."""

    def size(self, edition: str) -> int | None:
        """How many articles the edition has here, if that is known."""

    def prepare(self, requests: Sequence[Request]) -> None:
        """Do for many requests at once what would be slow one by one."""

    def find(self, request: Request) -> Found: ...

    def titles_around(self, topic: str) -> Sequence[str]:
        """Titles among which a misspelt topic's is likely to be."""

    def close(self) -> None: ...
