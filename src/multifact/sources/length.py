"""An article's length in the words that it would have in English."""

import functools
import json
from importlib import resources

import regex

from multifact.text.languages import base_language

# Where words are not spaced, a Chinese character, two kana or five other letters count as a unit.
_KANA = r"\p{Hiragana}\p{Katakana}"
_UNSPACED = r"\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
_UNIT = regex.compile(rf"\p{{Han}}|[{_KANA}]{{1,2}}|[{_UNSPACED}]{{1,5}}|\w[^\s\p{{Han}}{_KANA}{_UNSPACED}]*")
_WRITTEN_LIKE = {"ja": "zh", "yue": "zh", "wuu": "zh", "gan": "zh"}


def count_units(text: str) -> int:
    return len(_UNIT.findall(text))


@functools.cache
def _words_per_unit() -> dict[str, float]:
    """Rebuilt by training/length_ratios.py."""
    ratios: dict[str, float] = json.loads(
        (resources.files("multifact") / "data" / "length-ratios.json").read_bytes()
    )
    return ratios


def english_words(text: str, language: str) -> int:
    base = base_language(language)
    if base == "en":
        return len(text.split())
    return round(count_units(text) * _words_per_unit().get(_WRITTEN_LIKE.get(base, base), 1.0))
