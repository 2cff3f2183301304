"""A run's summary and a report's findings, as plain text."""

import shutil
import sys
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from rich.cells import cell_len

from multifact.report.formats import MARKS, decimal, interval, legend, percent, printable

_WIDTH = 80
_GAP = "  "
_NARROWEST_NAME = len("model")


def print_summary(summary: Mapping[str, Any]) -> None:
    """Scores, counts, warnings and the signature, on stdout. Plain, so that it reads the same piped."""
    groups = summary["groups"]
    width = max(_WIDTH, shutil.get_terminal_size().columns)
    notes = [
        *(f"Warning: {warning}" for warning in summary["warnings"]),
        summary["caveat"],
    ]
    blocks = [
        _table(groups, [_scores(group) for group in groups], width),
        "\n".join(legend(group["validation"] for group in groups)),
        _table(groups, [_counts(group) for group in groups], width),
        _flag_table(groups, width),
        "\n".join(_wrapped(note) for note in notes),
        f"Signature: {printable(summary['signature'])}",
    ]
    _print(filter(None, blocks))


def print_findings(sentences: Mapping[str, Sequence[str]]) -> None:
    """Each subject, with its sentences under it."""
    blocks = (
        [printable(subject), *(_wrapped(f"- {one}") for one in own)] for subject, own in sentences.items()
    )
    _print("\n".join(block) for block in blocks)


def _print(blocks: Iterable[str]) -> None:
    """A name that the output's encoding lacks is escaped, and does not cost a finished run its table."""
    encoding = sys.stdout.encoding or "utf-8"
    print("\n\n".join(blocks).encode(encoding, "backslashreplace").decode(encoding))


def _wrapped(text: str) -> str:
    return textwrap.fill(printable(text), _WIDTH, subsequent_indent="  ", break_on_hyphens=False)


def _scores(group: Mapping[str, Any]) -> dict[str, str]:
    return {
        "score": decimal(group["score"]),
        "95% interval": interval(group["interval"]),
        "respond\nratio": percent(group["respond_ratio"]),
        "supported\nfacts": decimal(group["mean_supported"], 1),
        "unsupported\nfacts": decimal(group["mean_unsupported"], 1),
    }


def _counts(group: Mapping[str, Any]) -> dict[str, str]:
    return {name: f"{n:,}" for name, n in {"answers": group["n_answers"], **group["counts"]}.items()}


def _flag_table(groups: Sequence[Mapping[str, Any]], width: int) -> str:
    flagged = [group for group in groups if any(group["flags"].values())]
    names = list(dict.fromkeys(name for group in flagged for name, n in group["flags"].items() if n))
    rows = [{printable(name): f"{group['flags'].get(name, 0):,}" for name in names} for group in flagged]
    if "off_subject" in names:
        for row, group in zip(rows, flagged, strict=True):
            row["score without\noff_subject"] = decimal(group["score_without_off_subject"])
    return _table(flagged, rows, width)


def _table(groups: Sequence[Mapping[str, Any]], rows: Sequence[Mapping[str, str]], width: int) -> str:
    """A line per group. A model whose name would push numbers off the screen gets a line to itself."""
    if not groups:
        return ""
    headings = [("\n" + name).split("\n")[-2:] for name in ("model", "lang", *rows[0])]
    lines = [list(line) for line in zip(*headings, strict=True) if any(line)]
    n_headings = len(lines)
    for group, row in zip(groups, rows, strict=True):
        language = printable(group["language"]) + MARKS.get(group["validation"], "")
        lines.append([printable(group["model"]), language, *row.values()])
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    room = width - sum(widths[1:]) - len(_GAP) * (len(widths) - 1)
    widths[0] = min(widths[0], max(room, _NARROWEST_NAME))
    lines.insert(n_headings, ["-" * n for n in widths])
    text = []
    for model, *cells in lines:
        if cell_len(model) > widths[0]:
            text.append(model)
            model = ""
        padded = [
            cell + " " * (n - cell_len(cell)) if column < 2 else " " * (n - cell_len(cell)) + cell
            for column, (cell, n) in enumerate(zip([model, *cells], widths, strict=True))
        ]
        text.append(_GAP.join(padded).rstrip())
    return "\n".join(text)
