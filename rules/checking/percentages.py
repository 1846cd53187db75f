"""A change by a percentage, said as people say it, and how a formula says it."""

import re

from wainwright.rules.definitions.types import Type
from wainwright.units.naming import describe
from wainwright.units.printing import print_number

_LESS = "less|lighter|cheaper|smaller|slower|lower|fewer|off"
_MORE = "more|heavier|dearer|larger|bigger|faster|higher|extra"
_SHARE = r"(\d{1,9}(?:\.\d{1,9})?) *(?:%|percent)"
_SIGNED = re.compile(rf"=? *(?:previous *)?([-+\u2212\u2013]) *{_SHARE}", re.IGNORECASE)
_WORDED = re.compile(rf"{_SHARE} +(?:({_LESS})|{_MORE})", re.IGNORECASE)
_TIMES = re.compile(r"(?:[x*\xd7]|times) *(\d*\.\d+)|(?:[*\xd7]|times |x ) *(\d+)", re.IGNORECASE)
_WORDS = {"a mass": ("lighter", "heavier"), "a price": ("cheaper", "dearer")}


def percentage_advice(text: str, wanted: Type | None) -> str:
    """Empty unless `text` is such a change, and to a figure that is not itself a percentage."""
    if times := _TIMES.fullmatch(text.strip()):
        return f"to multiply it, write previous * {times[1] or times[2]}"
    if wanted is None or wanted.sort != "number" or wanted.unit.text == "%":
        return ""
    if signed := _SIGNED.fullmatch(text.strip()):
        share, is_more = float(signed[2]), signed[1] == "+"
    elif worded := _WORDED.fullmatch(text.strip()):
        share, is_more = float(worded[1]), not worded[2]
    else:
        return ""
    word = _WORDS.get(describe(wanted.unit), ("less", "more"))[is_more]
    factor = print_number(1 + share / 100 * (1 if is_more else -1), 9).replace(",", "")
    return f"{share:g}% {word} is previous * {factor}"
