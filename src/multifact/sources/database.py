"""Looking topics up in a source database, which is also the index behind every flat file."""

import logging
import sqlite3
import zlib
from collections.abc import Sequence
from typing import NamedTuple

from multifact.errors import InputError
from multifact.records import Article
from multifact.sources.protocol import Found, Request
from multifact.sources.schema import UNSTATED, Kind
from multifact.sources.titles import ambiguity, capitalised, clean_title, listed, section_only, title_key

logger = logging.getLogger(__name__)

MAX_REDIRECTS = 4
NEIGHBOURS = 500


class _Match(NamedTuple):
    name: str
    kind: int
    page: int
    import_id: int
    title: str
    lang: str
    entity: str | None
    redirect: str | None

    @property
    def english_title(self) -> str | None:
        return self.entity or (self.title if self.lang == "en" else None)


class _NoArticleError(Exception):
    """The name is known, but stands for no single article."""


class SourceDatabase:
    def __init__(self, db: sqlite3.Connection, name: str) -> None:
        self._db = db
        self._sizes: dict[str, int] = dict(db.execute("SELECT lang, articles FROM sizes"))
        self.editions = self._sizes.keys() - {UNSTATED}
        checksum = 0
        for file, part, finished, cut_off in db.execute(
            "SELECT name, checksum, finished, cut_off FROM imports ORDER BY id"
        ):
            if not finished:
                raise InputError(
                    f"{name}: the import of {file} did not finish. Run `multifact sources import` again to resume."
                )
            if cut_off:
                logger.warning("%s", cut_off)
            checksum = zlib.crc32(part.to_bytes(4), checksum)
        if not self._sizes:
            raise InputError(f"{name} holds no articles")
        self.signature = f"{name}@{checksum:08x}"

    def size(self, edition: str) -> int:
        return self._sizes.get(edition, 0)

    def prepare(self, requests: Sequence[Request]) -> None:
        pass

    def find(self, request: Request) -> Found:
        named, why_not = self._named(request.topic)
        # English titles go first, as a word may mean one thing in English and another in German.
        leads = sorted(
            named.values(), key=lambda parts: (parts[0].kind != Kind.ENTITY, parts[0].lang != "en")
        )
        entity = next((parts[0].english_title for parts in leads if parts[0].english_title), None)
        linked = self._named(entity)[0] if entity and entity != request.topic else {}
        articles = []
        for lang in (*request.editions, UNSTATED):
            for parts in filter(None, (linked.get(lang), named.get(lang))):
                if title_key(parts[0].entity or entity or "") == title_key(entity or ""):
                    try:
                        articles.append(self._article(parts))
                    except _NoArticleError as error:
                        why_not = str(error)
                    break
        if leads and not articles and not why_not:
            why_not = f'"{request.topic}" has an article only in {", ".join(sorted(named | linked))}'
        searched = bool(leads) and all(parts[0].kind == Kind.SEARCH for parts in leads)
        return Found(tuple(articles), searched, entity, why_not)

    def titles_around(self, topic: str) -> list[str]:
        key = title_key(topic)
        return [
            name
            for side in ("key >= ? ORDER BY key", "key < ? ORDER BY key DESC")
            for (name,) in self._db.execute(f"SELECT name FROM names WHERE {side} LIMIT {NEIGHBOURS}", (key,))
        ]

    def close(self) -> None:
        self._db.close()

    def _named(self, name: str) -> tuple[dict[str, list[_Match]], str | None]:
        """Each edition's page of that name, as the one or more rows that make it up."""
        matches = self._matches(name)
        pages, why_not = {}, None
        for lang in dict.fromkeys(match.lang for match in matches):
            try:
                if parts := self._choose(name, [m for m in matches if m.lang == lang], MAX_REDIRECTS):
                    pages[lang] = parts
            except _NoArticleError as error:
                why_not = str(error)
        return pages, why_not

    def _matches(self, name: str) -> list[_Match]:
        rows = self._db.execute(
            "SELECT name, kind, page, import, title, lang, entity, redirect "
            "FROM names JOIN pages ON pages.id = page WHERE key = ? ORDER BY page",
            (title_key(name),),
        )
        return [_Match(*row) for row in rows]

    def _choose(self, name: str, matches: list[_Match], redirects_left: int) -> list[_Match]:
        """The page that a name means in one edition: as written, else whatever its case."""
        written = clean_title(name)

        def rank(match: _Match) -> tuple[bool, bool, int, int]:
            return match.name != written, match.name != capitalised(written), match.kind, -match.import_id

        best = min(map(rank, matches), default=None)
        pages: dict[int, _Match] = {}
        for match in (m for m in matches if rank(m) == best):
            if not match.redirect:
                pages[match.page] = match
            elif redirects_left:
                target, _, section = match.redirect.partition("#")
                if section:
                    raise _NoArticleError(section_only(match.title, target, section))
                onward = [m for m in self._matches(target) if m.lang == match.lang]
                pages |= {m.page: m for m in self._choose(target, onward, redirects_left - 1)}
        titles = {match.title for match in pages.values()}
        if len(titles) > 1:
            raise _NoArticleError(f'"{name}" could be any of {listed(sorted(titles))}')
        return list(pages.values())

    def _article(self, parts: list[_Match]) -> Article:
        """Rows that repeat a title, as in a file of passages, are one article."""
        first, texts = parts[0], {}
        for part in parts:
            revision, url, is_wikitext, deflated = self._db.execute(
                "SELECT revision, url, is_wikitext, deflated_text FROM pages WHERE id = ?", (part.page,)
            ).fetchone()
            text = zlib.decompress(deflated).decode()
            texts[_prose(first, text) if is_wikitext else text] = None
        text = "\n".join(texts)
        if not text.strip():
            raise _NoArticleError(f'the article "{first.title}" is empty')
        lang = first.lang or None
        return Article(
            title=first.title, text=text, lang=lang, entity=first.entity, revision=revision, url=url
        )


def _prose(page: _Match, wikitext: str) -> str:
    from multifact.sources.wikitext import disambiguated_titles, wikitext_to_prose

    if (candidates := disambiguated_titles(wikitext)) is not None:
        raise _NoArticleError(ambiguity(page.title, candidates))
    return wikitext_to_prose(wikitext, page.lang)
