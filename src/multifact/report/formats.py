"""How numbers and marks are written, in the terminal and on the page alike."""

import re
from collections.abc import Iterable, Sequence

MISSING = "-"
MARKS = {"unmeasured": "*", "misses_targets": "!"}

_MEANINGS = {
    "unmeasured": "language unmeasured: the tool is not validated for it with these stages and articles",
    "misses_targets": "language misses the tool's accuracy targets",
}
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ufffe\uffff]")


def decimal(value: float | None, places: int = 3, signed: bool = False) -> str:
    return MISSING if value is None else f"{value:{'+' if signed else ''}z.{places}f}"


def interval(bounds: Sequence[float] | None, signed: bool = False) -> str:
    return f"[{', '.join(decimal(bound, signed=signed) for bound in bounds)}]" if bounds else MISSING


def legend(validations: Iterable[str]) -> list[str]:
    """What the marks that these groups carry mean."""
    present = set(validations)
    return [f"{mark} {_MEANINGS[name]}" for name, mark in MARKS.items() if name in present]


def printable(text: str) -> str:
    """One line in which users' text can neither move the cursor nor reorder what follows it."""
    return _CONTROLS.sub(lambda control: ascii(control[0])[1:-1], text)
