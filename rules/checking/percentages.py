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
_BARE_TIMES = re.compile(r"x(\d{1,9})", re.IGNORECASE)  # in a formula, this could be a name
_MULTIPLES = {"double": 2.0, "twice": 2.0, "triple": 3.0, "half": 0.5}
_WORDS = {"a mass": ("lighter", "heavier"), "a price": ("cheaper", "dearer")}


def _share_in(text: str) -> tuple[float, bool] | None:
    """The number of percent in a change such as `20% less`, and whether the change is upward."""
    if signed := _SIGNED.fullmatch(text.strip()):
        return float(signed[2]), signed[1] == "+"
    worded = _WORDED.fullmatch(text.strip())
    return (float(worded[1]), not worded[2]) if worded else None


def factor_in(text: str) -> float | None:
    """The factor that `20% less`, `+5%` or `x2` would multiply by; None for any other text."""
    if times := _TIMES.fullmatch(text.strip()) or _BARE_TIMES.fullmatch(text.strip()):
        return float(times[times.lastindex or 0])
    if text.strip().lower() in _MULTIPLES:
        return _MULTIPLES[text.strip().lower()]
    share = _share_in(text)
    return share and 1 + share[0] / 100 * (1 if share[1] else -1)


def percentage_advice(text: str, wanted: Type | None) -> str:
    """The formula to write for such a change; empty for other text, or a figure in percent."""
    if times := _TIMES.fullmatch(text.strip()):
        return f"to multiply it, write previous * {times[1] or times[2]}"
    if wanted is None or wanted.sort != "number" or wanted.unit.text == "%":
        return ""
    if not (share := _share_in(text)):
        return ""
    word = _WORDS.get(describe(wanted.unit), ("less", "more"))[share[1]]
    factor = print_number(factor_in(text) or 0.0, 9).replace(",", "")
    return f"{share[0]:g}% {word} is previous * {factor}"
