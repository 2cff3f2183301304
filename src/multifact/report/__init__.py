"""Findings, tables, charts and the HTML page."""

import html
import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from multifact.records import Result


def write_report(results: Iterable[Result], summary: Mapping[str, Any], folder: Path) -> None:
    """Write a run's report.html."""
    page = f"<!doctype html><meta charset=utf-8><pre>{html.escape(json.dumps(summary, indent=2))}</pre>"
    (folder / "report.html").write_text(page, encoding="utf-8")
