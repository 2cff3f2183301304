"""Finished work, kept in SQLite under a key made of everything that shapes it."""

import hashlib
import json
import os
import sqlite3
import threading
from collections.abc import Mapping
from pathlib import Path

import platformdirs

FORMAT_VERSION = 1


def cache_folder() -> Path:
    return Path(os.environ.get("MULTIFACT_CACHE") or platformdirs.user_cache_dir("multifact"))


def content_key(*parts: object) -> str:
    """A digest of JSON-serialisable parts."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


class Cache:
    """Strings by kind and key. Threads and processes may share one."""

    def __init__(self, folder: Path | None = None) -> None:
        folder = folder or cache_folder()
        folder.mkdir(parents=True, exist_ok=True)
        self._lock = threading.Lock()
        self._db = sqlite3.connect(folder / "cache.sqlite", timeout=60, check_same_thread=False)
        self._db.execute(
            "CREATE TABLE IF NOT EXISTS entries (kind TEXT, key TEXT, value TEXT, PRIMARY KEY (kind, key))"
        )

    def get(self, kind: str, key: str) -> str | None:
        with self._lock:
            row = self._db.execute(
                "SELECT value FROM entries WHERE kind = ? AND key = ?", (kind, key)
            ).fetchone()
        return row[0] if row else None

    def put(self, kind: str, entries: Mapping[str, str]) -> None:
        with self._lock, self._db:
            self._db.executemany(
                "INSERT OR REPLACE INTO entries VALUES (?, ?, ?)",
                [(kind, key, value) for key, value in entries.items()],
            )

    def close(self) -> None:
        self._db.close()
