"""A text translated in pieces, and put together again with its own line breaks."""

from collections.abc import Mapping

from babel import Locale

from multifact.records import Span
from multifact.stages.protocols import Failure
from multifact.text.languages import base_language


def assemble(text: str, translations: Mapping[Span, str | Failure]) -> str | Failure:
    parts: list[str] = []
    previous_end = 0
    for (start, end), translation in sorted(translations.items(), key=lambda item: item[0]):
        if isinstance(translation, Failure):
            return translation
        parts += ["\n" * text.count("\n", previous_end, start) or " ", translation]
        previous_end = end
    return "".join(parts).strip()


def language_name(tag: str) -> str | None:
    """In English. None where the language is undetermined or has no name."""
    english, language = Locale("en"), base_language(tag)
    name = english.languages.get(tag.replace("-", "_")) or english.languages.get(language)
    return None if language == "und" else name
