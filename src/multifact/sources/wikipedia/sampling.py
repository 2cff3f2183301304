"""People with long articles in an edition, drawn as in Appendix C.2 of Shafayat et al. (2024)."""

import re
from collections.abc import Iterator
from contextlib import closing
from typing import NamedTuple

from multifact.options.sources import ConnectionOptions
from multifact.sources.wikipedia.client import Client
from multifact.sources.wikipedia.wiki import TITLES_PER_REQUEST, expected_shape
from multifact.terminal import progress

# English Wikipedia files every biography under one of these, and the other editions share no such rule.
_BIOGRAPHY = re.compile(r"Category:(Living people|\d\S*( BC)? (births|deaths)|Year of birth .*)")


class Sampled(NamedTuple):
    topic: str
    """The English title."""
    edition: str
    local_title: str
    bytes: int


def sample_long_articles(edition: str, draw: int, keep: int, options: ConnectionOptions) -> list[Sampled]:
    """Of `draw` random articles, the `keep` longest that are about a person and also exist in English."""
    with closing(Client(options.wikipedia_url, options.contact)) as client, expected_shape():
        drawn = sorted(_draw(client, edition, draw), key=lambda page: -page.bytes)
        people: list[Sampled] = []
        for start in range(0, len(drawn), TITLES_PER_REQUEST):
            batch = drawn[start : start + TITLES_PER_REQUEST]
            biographies = set(_biographies(client, [page.topic for page in batch]))
            people += [page for page in batch if page.topic in biographies]
            if len(people) >= keep:
                break
        return people[:keep]


def _draw(client: Client, edition: str, count: int) -> list[Sampled]:
    lengths: dict[str, int] = {}
    english: dict[str, str] = {}
    parts = client.query(
        edition,
        generator="random",
        grnnamespace=0,
        grnlimit=min(count, 500),
        prop="info|langlinks",
        lllang="en",
        lllimit="max",
    )
    with progress("Drawing articles", count) as advance:
        for part in parts:
            before = len(lengths)
            for page in part.get("pages", ()):
                lengths[page["title"]] = page.get("length") or lengths.get(page["title"], 0)
                for link in [page] if edition == "en" else page.get("langlinks", ()):
                    english[page["title"]] = link["title"]
            advance(len(lengths) - before)
            if len(lengths) >= count:
                break
    return [
        Sampled(topic, edition, title, lengths[title]) for title, topic in english.items() if "#" not in topic
    ]


def _biographies(client: Client, titles: list[str]) -> Iterator[str]:
    for part in client.query("en", titles="|".join(titles), prop="categories", cllimit="max"):
        for page in part.get("pages", ()):
            if any(_BIOGRAPHY.fullmatch(category["title"]) for category in page.get("categories", ())):
                yield page["title"]
