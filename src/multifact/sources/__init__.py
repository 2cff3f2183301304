"""Where articles come from: Wikipedia, or files on disk."""

import sqlite3
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from multifact.errors import InputError
from multifact.options.sources import SourceOptions
from multifact.records import Article
from multifact.sources.database import SourceDatabase
from multifact.sources.library import Library
from multifact.sources.table import read_table
from multifact.sources.writer import write_pages


def open_references(sources: Sequence[Any], options: SourceOptions) -> Library:
    if isinstance(sources, str | Path | Mapping | Article):
        sources = [sources]
    paths = [Path(source) for source in sources if isinstance(source, str | Path)]
    records = [dict(source) for source in sources if not isinstance(source, str | Path)]
    if missing := [path for path in paths if not path.is_file()]:
        raise InputError(f"{missing[0]}: no such file")
    opened = []
    for name, table in [(path.name, path) for path in paths] + ([("records", records)] if records else []):
        db = sqlite3.connect(":memory:", check_same_thread=False)
        write_pages(db, name, name, read_table(table))
        opened.append(SourceDatabase(db, name))
    return Library(opened, options.reference_languages)
