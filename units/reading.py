"""Figures as people type them: `1,200 lbs.`, `$1,200`, `1 1/2 ft`, `12 cu ft`, `50%`."""

import math
import re
import unicodedata
from typing import NamedTuple

from wainwright.units.unit import Unit, UnitError, unit_named

EATEN_DOLLAR = 'a shell drops $9 from "$900"; put a price in single quotes, or write 900 USD'

_FIGURE = re.compile(
    r"""(?P<sign>[-+]?)\s*(?P<dollar>\$?)\s*
        (?: (?:(?P<whole>\d{1,9})\ )? (?P<above>\d{1,9})/(?P<below>\d{1,9})
          | (?P<decimal>(?:\d(?:[\d,.]*\d)?\.?|\.\d+)(?:[eE][-+]?\d+)?) )
        \s*(?P<unit>(?:[A-Za-z$%/].*)?)""",
    re.VERBOSE | re.ASCII,
)
_DECIMAL = re.compile(r"(?:[1-9]\d{0,2}(?:,\d{3})+|\d*)(?:\.\d*)?(?:[eE][-+]?\d+)?")
_UNIT = re.compile(r"(?:[A-Za-z_$%]+(?:\^-?\d)?(?:[*/](?!$)|$))*")
_LONGEST = 200
_SIGNS = str.maketrans(
    {"²": "^2", "³": "^3", "\N{MINUS SIGN}": "-", "\N{EN DASH}": "-", "°": " deg "}
    | {fraction: f" {fraction}" for fraction in "¼½¾⅓⅔⅛"}
)
_LONG_FORMS = [
    (re.compile(pattern, re.IGNORECASE), short)
    for pattern, short in (
        (r"(?<=[a-z])\.(?![a-z])", ""),
        (r"\b(?:cu|cubic)[ .]+([a-z]+)", r"\1^3"),
        (r"\b(?:sq|square)[ .]+([a-z]+)", r"\1^2"),
        (r"(?<=[a-z])([23])\b", r"^\1"),
        (r"\b(?:deg|degrees?) ([fck])", r"\1"),
        (r"\b(metric|short|nautical|light) (?=[a-z])", r"\1_"),
        (r"\b(?:lbs?|pounds?)[ -]force", "lbf"),
        (r"(?:^| )per ", "/"),
    )
]


class Figure(NamedTuple):
    number: float
    unit: Unit

    @property
    def base(self) -> float:
        return self.unit.to_base(self.number)


def read_figure(text: str) -> Figure | None:
    """The figure that is all of `text`, or None if it is something else, such as a formula.

    Raises UnitError for what is meant as a figure but could be misread.
    """
    if len(text) > _LONGEST:
        return None
    plain = unicodedata.normalize("NFKC", text.translate(_SIGNS)).replace("\N{FRACTION SLASH}", "/")
    if re.fullmatch(r"\s*\d+-\d+/\d+[A-Za-z .]*", plain):
        fix = "write a mixed number as 1 1/2, and a subtraction with spaces"
        raise UnitError(f'"{text}" could be read in more than one way', fix)
    match = _FIGURE.fullmatch(" ".join(plain.split()))
    if not match:
        return None
    written = match["unit"]
    for pattern, short in _LONG_FORMS:
        written = pattern.sub(short, written)
    written = match["dollar"] + written
    if not _UNIT.fullmatch(written):
        return None
    number = _number(match)
    figure = Figure(-number if match["sign"] == "-" else number, unit_named(written))
    if not math.isfinite(figure.base):
        raise UnitError(f'"{text}" is too large a number')
    return figure


def _number(match: re.Match[str]) -> float:
    if decimal := match["decimal"]:
        if re.match(r"0\d", decimal):
            raise UnitError(f'"{decimal}" starts with a needless zero', EATEN_DOLLAR)
        if not _DECIMAL.fullmatch(decimal):
            raise UnitError(
                f'"{decimal}" could be read in more than one way',
                "write decimals with a point (1.5), and commas only between thousands (1,500)",
            )
        return float(decimal.replace(",", ""))
    if not int(match["below"]):
        raise UnitError(f'"{match["above"]}/{match["below"]}" divides by zero')
    return int(match["whole"] or 0) + int(match["above"]) / int(match["below"])
