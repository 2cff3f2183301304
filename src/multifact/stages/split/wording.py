"""Joining a sentence's segments into a fact that reads well. Only grammar is added, never content."""

from collections.abc import Sequence

import regex

from multifact.records import Span
from multifact.text.languages import is_english

_PAUSES = ",;:，、；：،؛—– "
_BRACKETS = tuple(zip("(（[“«《「", ")）]”»》」", strict=True))
_FINAL_STOP = regex.compile(r"\p{Sentence_Terminal}(?=[\p{Pe}\p{Pf}\"']*$)")
_COMMA_IN_QUOTES = regex.compile(r"[,;]([\"”'’])$")
_UNSPACED_END = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}》」]$")
_IRREGULAR_PAST = dict(
    pair.split(":")
    for pair in regex.findall(
        r"\S+",
        """becoming:became beginning:began being:was bringing:brought building:built buying:bought
        choosing:chose coming:came cutting:cut doing:did drawing:drew driving:drove dying:died falling:fell
        fighting:fought finding:found fleeing:fled flying:flew getting:got giving:gave going:went growing:grew
        hitting:hit holding:held keeping:kept leading:led leaving:left losing:lost making:made meeting:met
        overcoming:overcame overseeing:oversaw paying:paid putting:put reading:read rising:rose running:ran
        saying:said seeing:saw seeking:sought selling:sold sending:sent setting:set singing:sang sitting:sat
        speaking:spoke spending:spent standing:stood taking:took teaching:taught telling:told
        undergoing:underwent winning:won writing:wrote having:had bearing:bore breaking:broke
        shooting:shot striking:struck throwing:threw wearing:wore withdrawing:withdrew""",
    )
)
_PASSIVE = regex.compile(
    r"(?i)(born|raised|educated|(?:best |also |widely |commonly |better |popularly )?known"
    r"|nicknamed|located|situated|\w+ed by)\b"
)
_PRONOUN = regex.compile(r"(?i)s?he|they|it")
_NAME = regex.compile(
    r"(?:\p{Lu}[\w.'’-]*\s?|(?:de|da|dos|del|van|von|bin|al-|el-)\s?|(?<= )(?:of|for) ){1,6}"
)
_KIN_OR_THING = regex.compile(r"(?:The|[Hh]is|[Hh]er|[Tt]heir)(?: [a-z-]+(?<!ed|\bwas|\bis)){1,2}")
_ARTICLE = regex.compile(r"(?:an?|the) ")
_AUXILIARY = regex.compile(r"\b(?:is|was|has|had|are|were|have)\b")
_VERB = regex.compile(rf"{_AUXILIARY.pattern}|\b(?:[a-z]+ed|{'|'.join(_IRREGULAR_PAST.values())})\b")
_RELATIVE = regex.compile(r"(?r)\b(who|which|that) \G")
_PREPOSITION = regex.compile(r"^(?:in|at|to|of|for|with|by|from|on) ")


def join_segments(sentence: str, pieces: Sequence[Span], language: str) -> str:
    runs: list[Span] = []
    for start, end in pieces:
        runs.append((runs.pop()[0] if runs and runs[-1][1] == start else start, end))
    parts = [_trimmed(sentence[start:end]) for start, end in runs]
    if is_english(language):
        parts = _with_links(sentence, runs, parts)
        text = _english(parts, [sentence[start:end].strip() for start, end in pieces])
    else:
        text = parts[0]
        for (start, _), part in zip(runs[1:], parts[1:], strict=True):
            # A cut inside a word, as before a Korean particle, closes up again.
            suffix = sentence[start].isalpha() and sentence[start - 1] not in _PAUSES
            text += part if suffix or _UNSPACED_END.search(text) else f" {part}"
    stop = _FINAL_STOP.search(sentence)
    if stop and not _FINAL_STOP.search(text):
        text += stop[0]
    first_word = text.partition(" ")[0]
    return text[:1].upper() + text[1:] if first_word.islower() else text


def _trimmed(run: str) -> str:
    run = run.strip(_PAUSES)
    for opening, closing in _BRACKETS:
        if run.count(opening) != run.count(closing):
            run = run.replace(opening, "").replace(closing, "")
    if run.count('"') % 2:
        run = run.replace('"', "")
    return str(_COMMA_IN_QUOTES.sub(r"\1", run.strip(_PAUSES)))


def _with_links(sentence: str, runs: list[Span], parts: list[str]) -> list[str]:
    """Mends the places where words were left out: a lost "who", a doubled "as", a lost subject."""
    mended = parts[:1]
    for (start, _), part in zip(runs[1:], parts[1:], strict=True):
        relative = _RELATIVE.search(sentence, 0, start)
        if relative and _AUXILIARY.search(mended[-1]):
            part = f"{relative[1]} {part}"
        mended.append(part.removeprefix(f"{mended[-1].rpartition(' ')[2]} "))
    opening = sentence.partition(" ")[0]
    if _AUXILIARY.match(mended[0]) and _PRONOUN.fullmatch(opening):
        mended[0] = f"{opening} {mended[0]}"
    return mended


def _english(parts: list[str], written: list[str]) -> str:
    """Gives a verb to a phrase that lost its clause: "he / moving to Turin" is "he moved to Turin"."""
    segments = list(map(_trimmed, written))
    if len(segments) > 1 and not _VERB.search(" ".join(parts)):
        head = _PREPOSITION.sub("", segments[0])
        rest = " ".join(parts).removeprefix(segments[0]).strip(_PAUSES)
        described = written[0].endswith(",") and _ARTICLE.match(rest)
        if (described and _is_subject(head)) or (_KIN_OR_THING.fullmatch(head) and _NAME.fullmatch(rest)):
            return f"{head} is {rest}"
    if (
        len(segments) > 1
        and _is_subject(segments[-1])
        and (_PASSIVE.match(segments[0]) or _past(segments[0]))
    ):
        parts = segments = [segments[-1], segments[0][0].lower() + segments[0][1:], *segments[1:-1]]
    if len(segments) > 1 and _is_subject(segments[0]):
        rest = " ".join(parts).removeprefix(segments[0]).strip(_PAUSES)
        rest = _trimmed(rest[1:]) if rest.startswith("(") and _PASSIVE.match(rest[1:]) else rest
        if _PASSIVE.match(rest):
            rest = f"{'is' if 'known' in rest[:20] else 'was'} {rest}"
        parts = [segments[0], _past(rest) or rest]
    text = " ".join(parts)
    if len(parts) > 1:
        text = regex.sub(r"\ban (?=[bcdfgj-np-tv-z])", "a ", regex.sub(r"\ba (?=[aio]|e(?!u))", "an ", text))
    return text


def _is_subject(segment: str) -> bool:
    return any(pattern.fullmatch(segment) for pattern in (_PRONOUN, _NAME, _KIN_OR_THING))


def _past(phrase: str) -> str | None:
    """The phrase with its opening -ing form in the past tense."""
    verb, _, rest = phrase.partition(" ")
    verb = verb.lower()
    if not regex.fullmatch(r"[a-z-]*[aeiouy][a-z]*ing", verb) or verb in ("during", "including", "following"):
        return None
    if verb == "having" and regex.match(r"\w+ed\b|been\b|won\b|made\b|written\b|held\b", rest):
        return f"has {rest}"
    regular = regex.sub(r"(?<=[^aeiou])y$", "i", verb[:-3]).removesuffix("e") + "ed"
    return f"{_IRREGULAR_PAST.get(verb, regular)} {rest}".rstrip()
