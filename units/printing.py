"""Figures as a sheet prints them, in their own units or in metric."""

import math
import re
from typing import TypeAlias

from wainwright.units.dice import notation_of
from wainwright.units.dimensions import DICE
from wainwright.units.known import unit_named
from wainwright.units.unit import Unit
from wainwright.units.unlimited import is_unlimited

SHEET_DIGITS = 4
_FEWEST_DIGITS = 2

# For some units' names, the ratio of what a game takes the unit to be, to what it is.
RoundMetric: TypeAlias = dict[str, float]
Metric: TypeAlias = bool | RoundMetric

_METRIC = {
    "lb": "kg", "oz": "g", "ton": "t", "in": "cm", "ft": "m", "yd": "m", "mi": "km", "sf": "m^2",
    "cf": "m^3", "gal": "L", "mph": "km/h", "knot": "km/h", "gph": "L/h", "mpg": "km/L", "lbf": "N",
    "psi": "kPa", "hp": "kW", "F": "C", "dF": "dC",
}  # fmt: skip
_SPELLED_OUT = {
    "pound": "lb", "ounce": "oz", "inch": "in", "inche": "in", "foot": "ft", "feet": "ft",
    "yard": "yd", "mile": "mi", "gallon": "gal",
}  # fmt: skip
_FACTOR = re.compile(r"(?P<joint>[*/]?)(?P<word>[A-Za-z_$%]+)(?:\^(?P<power>-?[\d.]+))?")
_RAISED = {"^2": "²", "^3": "³"}


def _short_word(word: str) -> str:
    """The abbreviation for a unit that a catalog has spelled out, or put in the plural."""
    single = word.removesuffix("s")
    short = _SPELLED_OUT.get(single, single)
    return short if short in _METRIC and word not in _METRIC else word


def _power(factor: re.Match[str]) -> float:
    return float(factor["power"] or 1) * (-1 if factor["joint"] == "/" else 1)


def in_metric(unit: Unit) -> Unit:
    """The metric counterpart of a unit, such as kg/m^2 for lb/sf."""

    def swap(factor: re.Match[str]) -> str:
        word, pieces = _short_word(factor["word"]), []
        for inner in _FACTOR.finditer(_METRIC.get(word, word)):
            raised = _power(factor) * _power(inner)
            pieces.append(f"{'/' if raised < 0 else '*'}{inner['word']}^{abs(raised):g}")
        return "".join(piece.removesuffix("^1") for piece in pieces)

    return unit_named(_FACTOR.sub(swap, unit.text).removeprefix("*"), unit.declared)


def print_number(number: float, digits: int = SHEET_DIGITS) -> str:
    """A number with all of its whole digits, and decimals up to `digits` significant ones."""
    if not number:
        return "0"
    if not 1e-7 <= abs(number) < 1e15:
        return f"{number:.{digits}g}"
    decimals = max(0, digits - 1 - math.floor(math.log10(abs(number))))
    # The nudge sends exact halves away from zero, as the rules round.
    text = f"{number * (1 + 1e-15):,.{decimals}f}"
    return text.rstrip("0").rstrip(".") if decimals else text


def print_figure(
    base: float, unit: Unit, metric: Metric = False, digits: int = SHEET_DIGITS
) -> str:
    """A figure held in base units, as in `2,300 lb`, `$6/sf` or `10%`."""
    if is_unlimited(base):
        return "no limit"
    if unit.dimension == DICE:
        return str(notation_of(base))
    number = unit.from_base(base)
    if metric:
        own, unit = unit, in_metric(unit)
        ratio = 1.0 if metric is True else _ratio(own, metric)
        source, number = number, unit.from_base(base * ratio)
        if unit != own and digits <= SHEET_DIGITS:  # more are asked for only to tell two apart
            step = ratio * own.factor / unit.factor
            digits = min(digits, _justified_digits(print_number(source, digits), step, number))
    name = re.sub(r"\^[23](?![\d.])", lambda power: _RAISED[power[0]], unit.text)
    if name.startswith("$"):
        return f"{'-' if number < 0 else ''}${_money(abs(number), digits)}{name[1:]}"
    space = "" if name in ("", "%") else " "
    return f"{print_number(number, digits)}{space}{name}"


def _ratio(unit: Unit, ratios: RoundMetric) -> float:
    """The ratio of what a game takes a whole unit to be, to what it is."""
    return math.prod(
        ratios.get(_short_word(factor["word"]), 1.0) ** _power(factor)
        for factor in _FACTOR.finditer(unit.text)
    )


def _justified_digits(source: str, step: float, converted: float) -> int:
    """How many digits leave `converted` no more exact than the printed figure `source`.

    One of the source's unit converts to `step`.
    """
    if not converted or "e" in source:
        return SHEET_DIGITS
    last_place = round(math.log10(step)) - len(source.partition(".")[2])
    return max(_FEWEST_DIGITS, math.floor(math.log10(abs(converted))) - last_place + 1)


def _money(amount: float, digits: int) -> str:
    text = print_number(amount, digits - 1 if amount >= 100 else digits)
    return f"{text}0" if text[-2:-1] == "." else text


def round_step(least: float) -> float:
    """The smallest of 1, 2, 5, 10, 20, ... that is at least `least`."""
    power = 10.0 ** math.floor(math.log10(least))
    return next(power * size for size in (1, 2, 5, 10) if power * size >= least)
