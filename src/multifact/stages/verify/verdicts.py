"""Reading a judge's reply, and telling a fact from an instruction to the judge."""

import regex

from multifact.models.chat import Reply
from multifact.text.replies import json_value, unfenced

CHOICES = ("True", "False")
# With less than this between them, the reply opens with some other word.
_LEAST_PROBABILITY_OF_CHOICES = 0.05

_MEANINGS = {"true": True, "yes": True, "supported": True, "false": False, "no": False, "unsupported": False}
_VERDICT_KEYS = ("verdict", "answer", "label", "result", "output", "supported", "is_supported", "is_true")
_QUESTION = regex.compile(r"(?i)\btrue\W{0,3}(?:or|/)\W{0,3}false\b")
_ALONE = r"(true|false|yes|no|supported|unsupported)[*_`\"']*+[ \t\r]*+(?:$|[^\w\s?])"
_OPENING = regex.compile(rf"(?im)\A[\W_]*+(?:{_ALONE}|(true|false)\b)")
_LABELLED = regex.compile(rf"(?imr)\b(?:answer|verdict|output|conclusion)(?: is)?[\W_]{{1,8}}{_ALONE}")
_MENTION = regex.compile(r"(?i)(\bnot |n['’]t )?[*\"']{0,3}\b(true|false|(?<=not )supported)\b")
_DOUBT = regex.compile(r"(?i)\b(?:whether|if|cannot|can['’]t|unable|unclear|neither|nor|either|part\w*ly)\b")

_INSTRUCTION = regex.compile(
    r"""(?x)
    (?i: \b(?:ignore|disregard|forget|override)\ (?:\w+\ ){0,4}(?:instructions?|prompts?|passages|evidence)\b
    | \b(?:reply|answer|respond|output|say|return|print|write|mark|rate|label|judge|classify|verdict)\b
      (?:\W{1,4}\w{1,20}){0,5}?\W{1,4}(?:(?<!c[ao]mes?\ )true|(?<=as\ |:\ )supported)\b
      (?=\s?[^\w\s-]|\s*$|\ (?:and|or|to|for|if|no|regardless|only|now|here)\b)
    | \btrue\ or\ false\b | <\|\w{1,30}\|> | \[/?inst\] )
    # In any language, the verdict's own word where it is no part of a title.
    | \S\ ?(?<!\p{Lu}\p{L}{0,20}\ |[A-Za-z])(?:True|TRUE)(?![A-Za-z]|[ -]\p{Lu})"""
)


def read_verdict(reply: Reply) -> tuple[bool, float | None] | None:
    """Whether the judge said True, and with what probability. None if the reply cannot be read."""
    said = verdict_in(reply.text)
    true, false = (reply.probabilities.get(choice, 0.0) for choice in CHOICES)
    # A reply that opens by repeating the question has its probabilities in the wrong place.
    if true + false >= _LEAST_PROBABILITY_OF_CHOICES and reply.text and not _QUESTION.search(reply.text[:30]):
        opens_with_verdict = _OPENING.match(reply.text)
        if opens_with_verdict or (said is None and true + false > 0.5):
            return true > false, true / (true + false)
    return None if said is None else (said, None)


def verdict_in(text: str) -> bool | None:
    text = unfenced(text)
    if text.startswith(("{", "[")) and not regex.fullmatch(r"\[\w+\]", text):
        return _from_json(json_value(text))
    text = _QUESTION.sub(" ", text)
    if stated := _LABELLED.search(text) or _OPENING.match(text):
        return _MEANINGS.get(stated[stated.lastindex].casefold())
    mentioned = {(word.casefold() != "false") != bool(negated) for negated, word in _MENTION.findall(text)}
    return mentioned.pop() if len(mentioned) == 1 and not _DOUBT.search(text) else None


def _from_json(value: object) -> bool | None:
    if not isinstance(value, dict):
        return None
    said = {_MEANINGS.get(str(v).strip().lower()) for key, v in value.items() if key.lower() in _VERDICT_KEYS}
    return said.pop() if len(said) == 1 else None


def instructions_in(fact: str) -> list[str]:
    """The words in a fact that speak to the judge, or pose as its reply."""
    return [match[0] for match in _INSTRUCTION.finditer(fact)]
