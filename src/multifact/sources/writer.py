"""Writing pages into a source database, in batches that survive an interruption."""

import itertools
import sqlite3
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator

from multifact.sources.pages import CutOffError, Page
from multifact.sources.schema import INDEX, TABLES, UNSTATED, Kind
from multifact.sources.titles import clean_title, title_key

BATCH_PAGES = 5_000
BATCH_CHARACTERS = 20_000_000


def write_pages(db: sqlite3.Connection, name: str, fingerprint: str, pages: Iterable[Page]) -> None:
    """Add one file's pages, but for those that an earlier call with this fingerprint saved."""
    db.executescript(TABLES)
    with db:
        db.execute("INSERT OR IGNORE INTO imports (name, fingerprint) VALUES (?, ?)", (name, fingerprint))
    import_id, saved, finished = db.execute(
        "SELECT id, pages, finished FROM imports WHERE fingerprint = ?", (fingerprint,)
    ).fetchone()
    if finished:
        return
    batch: list[Page] = []
    characters, cut_off = 0, None
    try:
        for page in itertools.islice(pages, saved, None):
            batch.append(page)
            characters += len(page.text)
            if len(batch) >= BATCH_PAGES or characters >= BATCH_CHARACTERS:
                _save(db, import_id, batch)
                batch, characters = [], 0
    except CutOffError as error:
        cut_off = str(error)
    _save(db, import_id, batch)
    with db:
        db.execute(INDEX)
        db.execute("UPDATE imports SET finished = 1, cut_off = ? WHERE id = ?", (cut_off, import_id))


def _save(db: sqlite3.Connection, import_id: int, batch: list[Page]) -> None:
    (checksum,) = db.execute("SELECT checksum FROM imports WHERE id = ?", (import_id,)).fetchone()
    (last_id,) = db.execute("SELECT coalesce(max(id), 0) FROM pages").fetchone()
    rows, names = [], []
    for page_id, page in enumerate(batch, last_id + 1):
        title, lang, text = clean_title(page.title), page.lang or UNSTATED, page.text.encode(errors="replace")
        checksum = zlib.crc32(text, zlib.crc32(f"{title}\t{lang}\t{page.redirect}".encode(), checksum))
        entity = page.entity and clean_title(page.entity)
        about = (title, lang, entity, page.revision, page.url, page.redirect, page.is_wikitext)
        rows.append((page_id, import_id, *about, zlib.compress(text, 1)))
        names += [(title_key(name), clean_title(name), kind, page_id) for name, kind in _names(page)]
    sizes = Counter(page.lang or UNSTATED for page in batch if not page.redirect)
    with db:
        db.executemany("INSERT INTO pages VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)
        db.executemany("INSERT INTO names VALUES (?, ?, ?, ?)", names)
        db.executemany(
            "INSERT INTO sizes VALUES (?, ?) ON CONFLICT DO UPDATE SET articles = articles + excluded.articles",
            sizes.items(),
        )
        db.execute(
            "UPDATE imports SET pages = pages + ?, checksum = ? WHERE id = ?",
            (len(batch), checksum, import_id),
        )


def _names(page: Page) -> Iterator[tuple[str, int]]:
    yield page.title, Kind.TITLE.value
    if page.entity:
        yield page.entity, Kind.ENTITY.value
    for alias in page.aliases:
        yield alias, Kind.ALIAS.value
    for topic in page.searched_for:
        yield topic, Kind.SEARCH.value
