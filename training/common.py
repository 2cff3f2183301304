"""The place of the evaluation data, and its files."""

import json
import os
from pathlib import Path

from multifact.records import Article

DATA = Path(os.environ.get("MULTIFACT_DATA", "../shared/data"))
FOREIGN_LANGUAGES = ("de", "fr", "es", "ar", "sw", "zh", "ko", "bn")


def read_lines(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]


def read_articles(path: Path, language: str = "en") -> dict[str, Article]:
    rows = [row for row in read_lines(path) if row["lang"] == language]
    return {row["title"]: Article(title=row["title"], text=row["text"], lang=language) for row in rows}
