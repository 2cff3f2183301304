"""When two titles are the same, and when they are nearly so."""

import unicodedata
from collections.abc import Iterable

from rapidfuzz import fuzz, process

MAX_CANDIDATES = 10
NEIGHBOURS = 500
"""How many titles on either side of a missing one, in index order, are searched for near ones."""
_NEAR_SCORE = 75
# Word processors curl apostrophes, and copying from a right-to-left page brings direction marks along.
_IGNORED_DIFFERENCES = str.maketrans({"’": "'", "\u200e": None, "\u200f": None, "\u200b": None})


def clean_title(title: str) -> str:
    """The title as MediaWiki writes it: composed, with single spaces."""
    return " ".join(unicodedata.normalize("NFC", title).replace("_", " ").split())


def title_key(title: str) -> str:
    """The same for titles that differ only in case, underscores or Unicode form."""
    if not title.isascii():
        title = unicodedata.normalize("NFKC", title).translate(_IGNORED_DIFFERENCES)
    return clean_title(title.casefold())


def capitalised(title: str) -> str:
    return title[:1].upper() + title[1:]


def near_titles(topic: str, titles: Iterable[str]) -> list[str]:
    """Up to three titles that the topic may be a slip for, the closest first."""
    wanted = title_key(topic)
    lowered = {title: title.casefold() for title in titles}
    near = process.extract(wanted, lowered, scorer=fuzz.token_set_ratio, score_cutoff=_NEAR_SCORE, limit=50)
    near.sort(key=lambda match: -fuzz.ratio(wanted, match[0]))
    return [str(title) for _, _, title in near[:3]]


def listed(titles: Iterable[str]) -> str:
    return ", ".join(f'"{title}"' for title in list(dict.fromkeys(titles))[:MAX_CANDIDATES])


def ambiguity(title: str, candidates: Iterable[str]) -> str:
    """The reason given for a disambiguation page."""
    name = title_key(title.split(" (")[0])
    likeliest_first = sorted(candidates, key=lambda candidate: name not in title_key(candidate))
    advice = f"; use one of {listed(likeliest_first)}" if likeliest_first else ""
    return f'"{title}" is a disambiguation page{advice}'


def section_only(title: str, target: str, section: str) -> str:
    """The reason given for a redirect into another subject's article, which could support the wrong facts."""
    return f'"{title}" has no article of its own, only the section "{section}" of "{target}"'
