"""What common templates print, since dropping them from a dump would lose its dates and numbers."""

import datetime
import re
from collections.abc import Callable, Mapping

from babel import UnknownLocaleError
from babel.dates import format_date, format_skeleton

from multifact.text.languages import base_language

_DATE = re.compile(
    r"(birth|death|start|end|film|release)[ -]?(date|year).*|bda|dob|dda|dts|date|date de (naissance|décès).*"
    r"|date(-| sport|table.*)|fecha.*|datum|дата|др|дс|(출생|사망)(일|년).*|(시작|종료) ?(일|날짜).*"
    r"|(生年月日|死亡年月日|生年|没年)と.*|(出生|逝世|死亡)日期.*"
    r"|تاريخ (ال)?(ميلاد|ولادة|وفاة).*|(জন্ম|মৃত্যু) তারিখ.*"
)
_BIRTH = re.compile("birth|bda|dob|naissance|출생|生年|出生")
_RANGE_WORDS = {"to", "to(-)", "and", "and(-)", "or", "by", "x", "-", "–", "+/-"}
_FIXED = {
    **dict.fromkeys(("nbsp", "sp", "spaces", "space", "thinsp"), " "),
    **dict.fromkeys(("ndash", "snd", "spnd", "spaced ndash", "spaced en dash", "–"), " – "),
    **dict.fromkeys(("·", "dot", "•", "br", "break"), "<br>"),
    **{"mdash": "—", "'": "'", "'s": "'s", "=": "=", "!": "|", "1er": "1er", "e": "e"},
}
_PRINT_THEIR_FIRST = """
    nowrap, nobr, nobold, noitalic, small, smaller, big, larger, sc, smallcaps, em, strong, sup,
    sub, abbr, tooltip, center, longitem, vanchor, visible anchor, ill, illm, interlanguage link,
    interlanguage link multi, lien, 仮リンク, 임시링크, link-en, le, flag, flagcountry, flagu,
    nts, ntsh, formatnum, format price, formatprice, nombre, esd, quote, cquote, blockquote,
    citation bloc, cita, zitat, plainlist, plain list, flatlist, flat list, official url, en,
    math, mvar, ruby, 読み仮名, nq, angbr"""

Render = Callable[[list[str]], str]


def _converted(values: list[str]) -> str:
    """The quantity as its source gave it: `5|to|7|km|mi`, or `6|ft|1|in|m`."""
    end = 1
    while end + 1 < len(values) and values[end] in _RANGE_WORDS:
        end += 2
    if end + 2 < len(values) and values[end + 1][:1].isdigit() and values[end + 2][:1].isalpha():
        end += 2
    return " ".join(values[: end + 1]).replace("(-)", "")


def _fraction(values: list[str]) -> str:
    return f"1/{values[0]}" if len(values) == 1 else " ".join([*values[:-2], "/".join(values[-2:])])


def _with_asides(values: list[str], between: str) -> str:
    return f"{values[0]} ({between.join(values[1:3])})"


def _currency(symbol: str) -> Render:
    return lambda values: symbol + values[0]


_RENDERERS: dict[str, Render] = {
    name: render
    for names, render in {
        _PRINT_THEIR_FIRST: lambda values: values[0],
        "lang,langx,langue,transl,transliteration,native name,llang,color,resize,sort,script": lambda v: v[
            -1
        ],
        "hlist,ubl,ubil,unbulleted list,bulleted list,collapsible list": "<br>".join,
        "sortname": lambda values: " ".join(values[:2]),
        "unité,val,nobreak,siècle": " ".join,
        "oldstyledate": lambda values: ", ".join(values[:2]),
        "chem": "".join,
        "convert,cvt": _converted,
        "frac,sfrac,fraction": _fraction,
        "marriage,married": lambda values: _with_asides(values, "–"),
        "nihongo": lambda values: _with_asides(values, ", "),
        "circa,c.": lambda values: f"c. {values[0]}",
        "us$,usd": _currency("US$"),
        "gbp,£": _currency("£"),
        "euro,€": _currency("€"),
        "inr,inrconvert": _currency("₹"),
    }.items()
    for name in map(str.strip, names.split(","))
}


def printed(name: str, values: list[str], named: Mapping[str, str], language: str) -> str:
    """The template's text, from its lower-case name and its arguments. An unknown one prints nothing."""
    if name in _FIXED:
        return _FIXED[name]
    if name == "height":
        return " ".join(f"{named[unit]} {unit}" for unit in ("m", "cm", "ft", "in") if unit in named)
    if name == "as of":
        return f"{'as' if 'lc' in named else 'As'} of {_date(name, values, language)}"
    if _DATE.fullmatch(name):
        return _date(name, values or [named[k] for k in ("year", "month", "day") if k in named], language)
    if name == "native name":
        values = values[:2]
    render = _RENDERERS.get("nowrap" if name.startswith("lang-") else name)
    values = values or [named[key] for key in ("text", "quote") if key in named]
    return render(values) if render and values else ""


def _date(name: str, values: list[str], language: str) -> str:
    numbers = [int(value) for value in values if value.isdecimal() and len(value) <= 4]
    if not numbers or not all(value.isdecimal() for value in values[:2]):
        return " ".join(values[:3]) if not values or len(values[0]) <= 4 else values[0]
    if len(numbers) >= 3 and numbers[0] <= 31 < numbers[2]:
        numbers = numbers[2::-1]
    # With an age come two dates, in an order that differs between editions.
    dates = [numbers[:3], numbers[3:6]] if len(numbers) >= 6 else [numbers[:3]]
    year, *rest = min(dates) if _BIRTH.search(name) else max(dates)
    try:
        locale = base_language(language)
        if len(rest) == 2:
            return format_date(datetime.date(year, rest[0], rest[1]), "long", locale).replace("\u202f", " ")
        return format_skeleton("yMMMM", datetime.date(year, rest[0], 1), locale=locale) if rest else str(year)
    except UnknownLocaleError:
        return "-".join(map(str, [year, *rest]))
    except ValueError:
        return str(year)
