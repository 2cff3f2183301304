"""Turning flat files into source databases: one that the user names, or an index kept out of sight."""

import logging
import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import closing
from pathlib import Path

from filelock import FileLock

from multifact.cache import cache_folder, content_key
from multifact.errors import InputError, StorageError
from multifact.sources.database import SourceDatabase
from multifact.sources.files.archive import Archive
from multifact.sources.files.formats import files_in, open_in_place, read_pages
from multifact.sources.pages import Page
from multifact.sources.schema import is_source_database
from multifact.sources.writer import Origin, write_pages

_log = logging.getLogger(__name__)

INDEXED_ON_DISK_FROM = 16_000_000
"""Bytes. A smaller source is read afresh on every run, in a moment."""


def import_files(paths: Sequence[Path], out: Path, edition: str | None = None) -> None:
    """Add the files to a source database, resuming any that an earlier call left half done."""
    origins = [_origin(path, edition) for path in paths]
    is_new = not out.exists()
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        with _lock(out), closing(sqlite3.connect(out, timeout=60)) as db:
            _refuse_other_file(db, out)
            for path, origin in zip(paths, origins, strict=True):
                pages = read_pages(path)
                write_pages(db, origin, (p._replace(lang=edition) for p in pages) if edition else pages)
                is_new = False
    except InputError:
        if is_new:
            out.unlink(missing_ok=True)
        raise
    except (sqlite3.Error, OSError) as error:
        raise StorageError(
            f"{out} cannot be written: {error}. Check for free space and permission, "
            "then run the same command again: it resumes."
        ) from error


def open_path(path: Path) -> SourceDatabase | Archive:
    if source := open_in_place(path):
        return source
    if sum(file.stat().st_size for file in files_in(path)) < INDEXED_ON_DISK_FROM:
        return in_memory(_name(path), read_pages(path))
    index = cache_folder() / "sources" / f"{_origin(path).place}.db"
    if not index.exists():
        _log.info("Indexing %s once, into %s", path, index)
    import_files([path], index)
    return SourceDatabase(sqlite3.connect(index, check_same_thread=False), _name(path))


def in_memory(name: str, pages: Iterable[Page]) -> SourceDatabase:
    # With no file name, SQLite spills to a temporary file what does not fit its cache.
    db = sqlite3.connect("", check_same_thread=False)
    try:
        write_pages(db, Origin(name), pages)
    except sqlite3.Error as error:
        raise StorageError(
            f"{name} cannot be indexed: {error}. Free some space in the temporary folder."
        ) from error
    return SourceDatabase(db, name)


def _name(path: Path) -> str:
    return path.absolute().name.encode(errors="replace").decode()


def _origin(path: Path, edition: str | None = None) -> Origin:
    """Digests, so that a database which is passed on does not tell its maker's folders."""
    try:
        stats = [
            (str(file.resolve()), file.stat().st_size, file.stat().st_mtime_ns) for file in files_in(path)
        ]
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    return Origin(_name(path), content_key(str(path.resolve()))[:32], content_key(stats, edition)[:32])


def _lock(database: Path) -> FileLock:
    """Two imports into one database take turns."""
    return FileLock(cache_folder() / "sources" / f"{content_key(str(database.resolve()))[:32]}.lock")


def _refuse_other_file(db: sqlite3.Connection, out: Path) -> None:
    try:
        if is_source_database(db, out) or not out.stat().st_size:
            return
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorname != "SQLITE_NOTADB":
            raise
    raise InputError(
        f"{out} exists and is not a source database, so it is left as it is. Name another --out."
    )
