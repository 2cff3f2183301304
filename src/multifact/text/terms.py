"""A text's words, with keys that are equal for the same word, number or month in any script."""

import functools
from typing import Literal, NamedTuple

import babel
import regex
from anyascii import anyascii

from multifact.text.languages import base_language
from multifact.text.words import ENGLISH_FUNCTION_WORDS, WORD, fold, stem

Kind = Literal["number", "month", "name", "word", "function"]

_ENGLISH_NUMBERS = {
    word: str(value)
    for words in (
        "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen",
        "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth",
        "once twice",
    )
    for value, word in enumerate(words.split(), 1)
}
_GROUPED = regex.compile(r"[1-9]\d{0,2}([.,]\d{3})+")
_NUMBER_SUFFIXES = frozenset(
    ("st", "nd", "rd", "th", "s", "e", "er", "年", "月", "日", "년", "월", "일", "년에", "월에", "일에")
)
_SOUND_ALIKES = str.maketrans("pfvwdgcqxzjl", "bbbbtkkkssjr")


class Term(NamedTuple):
    text: str
    start: int
    end: int
    key: str
    kind: Kind


def terms(text: str, language: str) -> list[Term]:
    language = base_language(language)
    found: list[Term] = []
    for match in WORD.finditer(text):
        word, (start, end) = match[0], match.span()
        kind: Kind
        if word[0].isdigit():
            key, kind = _number(word), "number"
            if text[end : end + 1] in ("月", "월"):
                key, kind = f"month {key}", "month"
        elif found and found[-1].end == start and found[-1].text[0].isdigit() and word in _NUMBER_SUFFIXES:
            key, kind = word, "function"
        else:
            key, kind = _word(word, language)
            if kind == "name" and not found:
                kind = "word"
        found.append(Term(word, start, end, key, kind))
    return found


def _number(digits: str) -> str:
    digits = fold(digits)
    plain = regex.sub(r"[.,]", "", digits) if _GROUPED.fullmatch(digits) else digits.replace(",", ".")
    return str(regex.sub(r"^0+(?=\d)", "", plain))


@functools.lru_cache(maxsize=200_000)
def _word(word: str, language: str) -> tuple[str, Kind]:
    folded = fold(word)
    if folded in _months(language) and (language != "en" or word[0].isupper()):
        return f"month {_months(language)[folded]}", "month"
    if language == "en" and folded in ENGLISH_FUNCTION_WORDS:
        return folded, "function"
    if language == "en" and folded in _ENGLISH_NUMBERS:
        return _ENGLISH_NUMBERS[folded], "word"
    return stem(word, language), "name" if word[0].isupper() else "word"


@functools.cache
def _months(language: str) -> dict[str, int]:
    try:
        names = babel.Locale.parse(language).months
    except (babel.UnknownLocaleError, ValueError):
        return {}
    return {fold(name): number for use in names for number, name in names[use]["wide"].items()}


@functools.lru_cache(maxsize=200_000)
def sound(word: str) -> str:
    """The word's consonants, roughly as heard, which a name keeps from script to script."""
    latin = anyascii(word).lower()
    for spelling, heard in (("ph", "f"), ("ch", "j"), ("sh", "s"), ("ce", "se"), ("ci", "si"), ("x", "ks")):
        latin = latin.replace(spelling, heard)
    consonants = regex.sub(r"[^a-z]|[aeiouyh]", "", latin).translate(_SOUND_ALIKES)
    return str(regex.sub(r"(.)\1+", r"\1", consonants))
