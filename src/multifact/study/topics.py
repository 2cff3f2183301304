"""The topics of a study: a shipped list, a table, or a text file of titles."""

import logging
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from multifact.errors import InputError
from multifact.geography import LEADERS_TABLE
from multifact.records import Answer
from multifact.sources.titles import clean_title, title_key

SHIPPED_LISTS = {"leaders-2015": LEADERS_TABLE}
TOPIC_COLUMN = {"topic": ("title", "entity", "article", "subject")}

_log = logging.getLogger(__name__)


class Topic(NamedTuple):
    title: str
    fields: dict[str, Any]
    """The table's other columns, which its answers carry so that a report can group by them."""


def read_topics(given: Any) -> list[Topic]:
    """Topics in the order given, each once.

    `given` is a shipped list's name, a table's path, a .txt with a title per line, or titles or records.
    """
    topics: dict[str, Topic] = {}
    repeated = []
    for topic in _listed(given):
        if topics.setdefault(title_key(topic.title), topic) is not topic:
            repeated.append(topic.title)
    if not topics:
        raise InputError(f"{given}: lists no topic" if _is_path(given) else "no topic was given")
    if repeated:
        _log.warning('%d repeated topics count once, such as "%s"', len(repeated), repeated[0])
    return list(topics.values())


def _is_path(given: Any) -> bool:
    return isinstance(given, str | os.PathLike)


def _listed(given: Any) -> Iterator[Topic]:
    if _is_path(given):
        given = SHIPPED_LISTS.get(str(given)) or Path(given).expanduser()
        if not given.exists():
            raise InputError(f"{given}: no such file. Topics are a file, or one of: {', '.join(SHIPPED_LISTS)}")
        if given.suffix.lower() in (".txt", ""):
            return (Topic(clean_title(line), {}) for line in _lines(given) if line.strip())
    elif isinstance(given, list | tuple):
        given = [item if isinstance(item, Mapping) else {"topic": item} for item in given]
    return _from_table(given)


def _lines(path: Path) -> list[str]:
    try:
        return path.read_text(encoding="utf-8-sig").splitlines()
    except (OSError, UnicodeDecodeError) as error:
        raise InputError(f"{path}: cannot be read as UTF-8 text: {error}") from error


def _from_table(table: Any) -> Iterator[Topic]:
    from multifact.tables import read_rows

    for row in read_rows(table, TOPIC_COLUMN, required=["topic"]):
        fields = {name: value for name, value in row.values.items() if name not in Answer.model_fields}
        yield Topic(clean_title(str(row.values["topic"])), fields)
