"""The prose in an answer: its sentences without Markdown, headings, code or citation marks."""

from dataclasses import dataclass

import regex

from multifact.records import Span
from multifact.text.sentences import sentence_spans

_LONGEST_HEADING_WORDS = 8
_LONGEST_PLAIN_HEADING_WORDS = 5
_LINE = regex.compile(r"[^\n\r]+")
_CODE_FENCE = regex.compile(r"\s*(```|~~~)")
_TABLE_RULE = regex.compile(r"\s*\|?(\s*:?-{2,}:?\s*\|)+[\s:-]*$")
_LIST_MARK = regex.compile(
    r"[\s>]*(?:[-*+]\s+|[•·▪●–]\s*|\(?\d{1,2}[.)]\s+|\d{1,2}、|\d{1,2}\.(?=[\p{Han}*]))"
)
_NOISE = regex.compile(
    r"""\s?\[\^?\d{1,3}(?:\s?[,–-]\s?\d{1,3})*\](?:\(http[^)\s]{0,500}\))?   # citation marks
    | \s?\[citation\ needed\] | 【\d[^】]{0,40}】
    | \[(?=[^\[\]]{1,200}\]\([^)\s]{1,500}\)) | \]\([^)\s]{1,500}\)           # a link, but for its text
    | \s?\(?https?://\S+ | </?(?:b|i|p|em|strong|br|li|ul|s)\s?/?>
    | \*+ | `+ | (?<!\w)_+ | _++(?!\w) | ^[\s>\#|]+ | [\s|]++$ | [\u200b\u200e\u200f\ufeff]""",
    regex.VERBOSE,
)
_ENDS_A_SENTENCE = regex.compile(r"[\p{Sentence_Terminal}][\p{Pe}\p{Pf}\"']*$")
_WORD = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]{1,2}|\w+")
_SOURCES_HEADING = regex.compile(r"(?i)(references?|sources?|citations?|external links|see also)\W*")


@dataclass(frozen=True)
class Sentence:
    text: str
    positions: tuple[int, ...]
    """Where each character of `text` stands in the answer."""
    lead_in: str = ""
    """For a list item, the line that introduces the list."""

    @property
    def span(self) -> Span:
        return self.positions[0], self.positions[-1] + 1


def prose_sentences(text: str, language: str) -> list[Sentence]:
    """The sentences that may hold claims, in order."""
    lines = _content_lines(text)
    found: list[Sentence] = []
    lead_in = ""
    for number, line in enumerate(lines):
        mark = _LIST_MARK.match(line[0])
        plain, positions = _without_noise(line[0], line.start(), mark.end() if mark else 0)
        if _is_heading(line[0], plain, listed=bool(mark), last=number == len(lines) - 1):
            lead_in = plain.rstrip(":： ")
            continue
        if _SOURCES_HEADING.fullmatch(lead_in):
            continue
        for start, end in sentence_spans(plain, language):
            if _WORD.search(plain, start, end):
                found.append(Sentence(plain[start:end], positions[start:end], lead_in if mark else ""))
        if not mark:
            lead_in = found[-1].text[:-1] if found and plain.endswith((":", "：")) else ""
            if lead_in and len(_WORD.findall(lead_in)) <= _LONGEST_HEADING_WORDS:
                found.pop()
    return found


def _content_lines(text: str) -> list[regex.Match[str]]:
    lines: list[regex.Match[str]] = []
    fences = 0
    # Some models put a whole answer in a code block.
    keep_code = text.lstrip().startswith("```")
    for line in _LINE.finditer(text):
        if _CODE_FENCE.match(line[0]):
            fences += 1
        elif _TABLE_RULE.match(line[0]):
            del lines[-1:]
        elif (keep_code or fences % 2 == 0) and _WORD.search(line[0]):
            lines.append(line)
    return lines


def _without_noise(line: str, offset: int, skipped: int) -> tuple[str, tuple[int, ...]]:
    noise = {i for match in _NOISE.finditer(line, skipped) for i in range(*match.span())}
    kept = [i for i in range(skipped, len(line)) if i not in noise]
    plain = "".join(line[i] for i in kept)
    if line.lstrip().startswith("|"):
        plain = plain.replace("|", ":", 1).replace("|", ",")
    return plain, tuple(offset + i for i in kept)


def _is_heading(line: str, plain: str, *, listed: bool, last: bool) -> bool:
    line, plain = line.strip(), plain.strip()
    if regex.match(r"#{1,6}\s|#{2,6}|={2,6}", line):
        return True
    if _ENDS_A_SENTENCE.search(plain) or len(_WORD.findall(plain)) > _LONGEST_HEADING_WORDS:
        return False
    if plain.endswith((":", "：")):
        return not regex.search(r"\w\w\p{Sentence_Terminal}", plain)
    if last or line.startswith("|"):
        return False
    if regex.search(r"^[^*]{0,4}\*\*[^*]+\*\*$", line):
        return True
    words = _WORD.findall(plain)
    title_case = all(word[0].isupper() for word in words if len(word) > 3)
    brief = len(words) <= _LONGEST_PLAIN_HEADING_WORDS or (title_case and words[-1][0].isupper())
    return brief and not listed and not regex.search(r"[:：\d\p{Sentence_Terminal}]", plain)
