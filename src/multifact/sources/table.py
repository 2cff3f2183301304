"""Articles as rows."""

import json
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from multifact.errors import InputError
from multifact.sources.editions import edition_of
from multifact.sources.pages import Page, check_size


def read_table(table: Path | Iterable[Mapping[str, Any]]) -> Iterator[Page]:
    rows = table
    if isinstance(table, Path):
        rows = (json.loads(line) for line in table.open(encoding="utf-8-sig") if line.strip())
    for number, row in enumerate(rows, 1):
        if "title" not in row or "text" not in row:
            raise InputError(f"article {number} needs a title and a text")
        text = row["text"] if isinstance(row["text"], str) else "\n".join(row["text"])
        check_size(len(text), f"article {number}")
        lang = edition_of(row["lang"]) if row.get("lang") else None
        aliases = tuple(row.get("aliases") or ())
        yield Page(row["title"], text, lang, row.get("entity"), aliases, row.get("revision"), row.get("url"))
