import os
import sqlite3
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from multifact import StorageError
from multifact.cache import Cache, content_key


def test_entries_outlive_the_connection_and_kinds_are_apart():
    with closing(Cache()) as cache:
        cache.put("reply", {"a": "1", "b": "이"})
    with closing(Cache()) as cache:
        assert [cache.get("reply", "b"), cache.get("outcome", "b")] == ["이", None]


def test_keys_ignore_the_order_of_fields_but_not_the_boundaries_of_parts():
    assert content_key({"a": 1, "b": 2}) == content_key({"b": 2, "a": 1})
    assert content_key("ab", "c") != content_key("a", "bc")


def test_many_connections_create_and_fill_one_cache():
    def fill(number):
        with closing(Cache()) as cache:
            cache.put("kind", {str(number): "done"})

    with ThreadPoolExecutor(16) as pool:
        list(pool.map(fill, range(64)))
    with closing(Cache()) as cache:
        assert {cache.get("kind", str(number)) for number in range(64)} == {"done"}


@pytest.mark.parametrize("kept", [0, 100, 8192])
def test_a_corrupt_cache_is_named_and_left_as_it_is(cache_folder, kept):
    with closing(Cache()) as cache:
        cache.put("kind", {str(number): "x" * 1000 for number in range(100)})
    path = cache_folder / "cache.sqlite"
    damaged = path.read_bytes()[:kept].ljust(path.stat().st_size, b"?")
    path.write_bytes(damaged)
    with (
        pytest.raises(StorageError, match=r"cache\.sqlite.*damaged.*MULTIFACT_CACHE"),
        closing(Cache()) as cache,
    ):
        cache.get("kind", "50")
    assert path.read_bytes()[100:] == damaged[100:]


@contextmanager
def unprivileged():
    """Root can write to anything."""
    user = os.geteuid()
    os.seteuid(user or 65534)
    try:
        yield
    finally:
        os.seteuid(user)


@pytest.mark.parametrize("name", [".", "cache.sqlite"])
def test_a_read_only_cache_is_found_on_opening(name):
    Cache().close()  # Whatever it imports lazily may be out of another user's reach.
    with unprivileged(), tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        Cache(folder).close()
        (folder / name).chmod(0o500)
        with pytest.raises(StorageError, match=r"writable.*MULTIFACT_CACHE"):
            Cache(folder)


def test_a_cache_of_a_later_format_is_refused(cache_folder):
    with closing(sqlite3.connect(cache_folder / "cache.sqlite")) as db:
        db.execute("PRAGMA user_version = 2")
    with pytest.raises(StorageError, match="format version 2"):
        Cache()
