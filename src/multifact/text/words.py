"""Words and their stems, in any script."""

import functools
import unicodedata
from collections.abc import Callable

import regex
import Stemmer

from multifact.text.languages import base_language

# Scripts written without spaces give one word per character.
WORD = regex.compile(
    r"\d+(?:[.,]\d+)*|[\p{Han}\p{Hiragana}]|[[\p{L}\p{M}\u200c\u200d]--[\p{Han}\p{Hiragana}]]+",
    regex.V1,
)
ENGLISH_FUNCTION_WORDS = frozenset(
    regex.findall(
        r"\w+",
        """a an the and or but of in on at to for from by with as into is are was were be been being has have
        had having do does did he she it they him her them his hers its their this that these those who whom
        whose which what where when also s such than then there so some any both each very will would""",
    )
)


@functools.lru_cache(maxsize=200_000)
def fold(word: str) -> str:
    """One spelling whatever the case, the accents or the script of the digits."""
    if word[0].isdigit():
        return "".join(str(unicodedata.digit(c)) if c.isdigit() else c for c in word)
    decomposed = unicodedata.normalize("NFKD", word.casefold())
    return unicodedata.normalize("NFC", regex.sub(r"[\u0300-\u036f\u064b-\u0655\u0640]", "", decomposed))


@functools.cache
def _stemmer(language: str) -> Callable[[str], str]:
    try:
        stem_word: Callable[[str], str] = Stemmer.Stemmer(language).stemWord
    except KeyError:
        return str
    return stem_word


@functools.lru_cache(maxsize=200_000)
def stem(word: str, language: str | None) -> str:
    return _stemmer(base_language(language))(fold(word))


def content_stems(text: str, language: str | None) -> list[str]:
    """Search terms. Korean attaches particles to its words, so it gives pairs of syllables."""
    stems: list[str] = []
    for word in WORD.findall(text):
        if "가" <= word[0] <= "힣":
            stems += [word[i : i + 2] for i in range(max(1, len(word) - 1))]
        elif base_language(language) != "en" or word.lower() not in ENGLISH_FUNCTION_WORDS:
            stems.append(stem(word, language))
    return stems
