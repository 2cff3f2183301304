"""Counts, lists and languages as they stand in a sentence."""

import functools
from collections.abc import Iterable

_MOST_NAMED = 12
# CLDR says Bangla, and the paper Bengali.
_OWN_NAMES = {"bn": "Bengali", "simple": "Simple English"}


def counted(n: int, noun: str) -> str:
    return f"{n:,} {noun}{'' if n == 1 else 's'}"


def listed(names: Iterable[str]) -> str:
    """Each name once, as in "a, b and c"."""
    distinct = list(dict.fromkeys(names))
    if len(distinct) > _MOST_NAMED:
        distinct[_MOST_NAMED - 1 :] = [f"{len(distinct) - _MOST_NAMED + 1:,} more"]
    return " and ".join(filter(None, [", ".join(distinct[:-1]), *distinct[-1:]]))


@functools.cache
def language_name(tag: str) -> str:
    """In English, with any script or region left as written: "Chinese Hant"."""
    from babel import Locale

    base, _, rest = tag.partition("-")
    name = _OWN_NAMES.get(base) or Locale("en").languages.get(base)
    return f"{name} {rest}".strip() if name else tag
