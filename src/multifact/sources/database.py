"""Looking topics up in a source database, which is also the index behind every flat file."""

import logging
import sqlite3
import zlib
from collections.abc import Sequence
from typing import NamedTuple

from multifact.errors import InputError
from multifact.records import Article
from multifact.sources.pages import NoArticleError, Page, check_size, prose_of
from multifact.sources.protocol import Found, Request
from multifact.sources.schema import UNSTATED, Kind, reading
from multifact.sources.titles import NEIGHBOURS, capitalised, clean_title, listed, section_only, title_key
from multifact.text.languages import detect_language

_log = logging.getLogger(__name__)

MAX_REDIRECTS = 4
_ENOUGH_TO_TELL_LANGUAGE = 60


class _Match(NamedTuple):
    """A row that goes by some name. Rows that repeat a title, as in a file of passages, are one article."""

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


class SourceDatabase:
    def __init__(self, db: sqlite3.Connection, name: str) -> None:
        self._db, self._name = db, name
        self.sizes: dict[str, int] = dict(db.execute("SELECT lang, sum(articles) FROM sizes GROUP BY lang"))
        self.editions = self.sizes.keys() - {UNSTATED}
        checksum = 0
        imports = db.execute("SELECT name, checksum, finished, cut_off FROM imports ORDER BY id")
        for file, part, finished, cut_off in imports.fetchall():
            if not finished:
                raise InputError(
                    f"{name}: the import of {file} did not finish. Run the same import again to resume."
                )
            if cut_off:
                _log.warning("%s", cut_off)
            checksum = zlib.crc32(part.to_bytes(4), checksum)
        if not self.sizes:
            raise InputError(f"{name} holds no articles")
        self.signature = f"{name}@{checksum:08x}"

    def size(self, edition: str) -> int | None:
        return self.sizes.get(edition, None if UNSTATED in self.sizes else 0)

    def prepare(self, requests: Sequence[Request]) -> None:
        """Nothing is slow here."""

    def find(self, request: Request) -> Found:
        named, why_not = self._named(request.topic)
        # English titles go first, as a word may mean one thing in English and another in German.
        leads = sorted(
            (rows[0] for rows in named.values()), key=lambda m: (m.kind != Kind.ENTITY, m.lang != "en")
        )
        entity = next(filter(None, (lead.english_title for lead in leads)), None)
        linked = self._named(entity)[0] if entity and entity != request.topic else {}
        articles = []
        for lang in (*request.editions, UNSTATED):
            for rows in filter(None, (linked.get(lang), named.get(lang))):
                if not entity or title_key(rows[0].entity or entity) == title_key(entity):
                    try:
                        articles += self._articles(rows)
                    except NoArticleError as error:
                        why_not = str(error)
                    break
        if leads and not articles and not why_not:
            why_not = f'"{request.topic}" has an article only in {", ".join(sorted(named | linked))}'
        searched = bool(leads) and all(lead.kind == Kind.SEARCH for lead in leads)
        return Found(tuple(articles), searched, entity, why_not)

    def titles_around(self, topic: str) -> list[str]:
        queries = (
            f"SELECT name FROM names WHERE {side} LIMIT {NEIGHBOURS}"
            for side in ("key >= ? ORDER BY key", "key < ? ORDER BY key DESC")
        )
        with reading(self._name):
            return [name for query in queries for (name,) in self._db.execute(query, (title_key(topic),))]

    def close(self) -> None:
        self._db.close()

    def _named(self, name: str) -> tuple[dict[str, list[_Match]], str | None]:
        """Each edition's article of that name, and why some edition has none though it knows the name."""
        matches = self._matches(name)
        found, why_not = {}, None
        for lang in dict.fromkeys(match.lang for match in matches):
            try:
                if rows := self._choose(name, [m for m in matches if m.lang == lang], MAX_REDIRECTS):
                    found[lang] = rows
            except NoArticleError as error:
                why_not = str(error)
        return found, why_not

    def _matches(self, name: str) -> list[_Match]:
        with reading(self._name):
            rows = self._db.execute(
                "SELECT name, kind, page, import, title, lang, entity, redirect "
                "FROM names JOIN pages ON pages.id = page WHERE key = ? ORDER BY page",
                (title_key(name),),
            )
            return [_Match(*row) for row in rows]

    def _choose(self, name: str, matches: list[_Match], redirects_left: int) -> list[_Match]:
        """The article that a name means in one edition: as written, else whatever its case."""
        written = clean_title(name)

        def rank(match: _Match) -> tuple[bool, bool, int, int]:
            return match.name != written, match.name != capitalised(written), match.kind, -match.import_id

        best = min(map(rank, matches), default=None)
        rows: dict[int, _Match] = {}
        for match in (m for m in matches if rank(m) == best):
            if match.redirect is None:
                rows[match.page] = match
            elif redirects_left:
                target, _, section = match.redirect.partition("#")
                if section:
                    raise NoArticleError(section_only(match.title, target, section))
                onward = [m for m in self._matches(target) if m.lang == match.lang]
                if not onward:
                    raise NoArticleError(f'"{match.title}" redirects to "{target}", which {self._name} lacks')
                rows |= {m.page: m for m in self._choose(target, onward, redirects_left - 1)}
        titles = {match.title for match in rows.values()}
        if len(titles) > 1:
            raise NoArticleError(f'"{name}" could be any of {listed(sorted(titles))}')
        return list(rows.values())

    def _articles(self, rows: list[_Match]) -> list[Article]:
        """One article or, where the rows state no language, one for each that they are written in."""
        pages = list({page.text: page for page in map(self._page, rows) if page.text.strip()}.values())
        first = pages[0] if pages else self._page(rows[0])
        check_size(sum(len(page.text) for page in pages[1:]), f'{self._name}: "{first.title}"')
        by_language: dict[str, list[str]] = {}
        language = ""
        for text in map(prose_of, pages or [first]):
            if pages[1:] and not first.lang and (not language or len(text) >= _ENOUGH_TO_TELL_LANGUAGE):
                language = detect_language(text)
            by_language.setdefault(language, []).append(text)
        about = {"title": first.title, "lang": first.lang, "entity": first.entity, "url": first.url}
        return [
            Article(text="\n".join(texts), revision=first.revision, **about) for texts in by_language.values()
        ]

    def _page(self, row: _Match) -> Page:
        with reading(self._name):
            revision, url, markup, deflated = self._db.execute(
                "SELECT revision, url, markup, deflated_text FROM pages WHERE id = ?", (row.page,)
            ).fetchone()
            text = zlib.decompress(deflated).decode()
        return Page(row.title, text, row.lang or None, row.entity, revision=revision, url=url, markup=markup)
