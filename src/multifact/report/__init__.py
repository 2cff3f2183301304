"""Findings, tables, charts and the HTML page."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from multifact.records import Result


def write_report(results: Iterable[Result], summary: Mapping[str, Any], folder: Path) -> None:
    """Write a run's report.html into the folder."""
    # Imported here, so that printing a summary does not wait for matplotlib.
    from multifact.options.report import ReportOptions
    from multifact.report.contents import Contents
    from multifact.report.explorer import Explorer
    from multifact.report.page import sections, write_page

    explorer = Explorer()
    contents = Contents(
        [explorer.take(result) for result in results], [summary["signature"]], ReportOptions()
    )
    write_page(folder / "report.html", contents, sections(contents), explorer)
