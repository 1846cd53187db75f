"""The pint registry, and the step from a unit as people write it to one that pint knows."""

import difflib
import functools
import re
from pathlib import Path
from typing import Any

import pint

from wainwright.units.dimensions import TEMPERATURE, Dimension
from wainwright.units.unit import Unit, UnitError

_FACTOR = r"(?:[A-Za-z_]+|\$|%)(?:\^-?[1-9](?:\.\d{1,3})?)?"
_COMPOUND = re.compile(rf"(?:1/)?{_FACTOR}(?:[*/]{_FACTOR}){{0,7}}")
_WORD = re.compile(r"[A-Za-z_]+|\$|%")
_SCALES = {"kelvin", "degree_Fahrenheit", "degree_Celsius"}
# Forgiving their case would turn milli into mega.
_NEVER_FOLDED = {"mW", "mJ", "Mm", "mWs", "mWh"}


@functools.cache
def registry() -> "pint.UnitRegistry[float]":
    return pint.UnitRegistry(Path(__file__).with_name("definitions.txt"))


@functools.cache
def _spellings() -> dict[str, str]:
    """pint's name for each accepted spelling of a unit."""
    exact = {word: registry().get_name(word) for word in registry()}
    folded = {word.lower(): name for word, name in exact.items()}
    plurals = {f"{word}s": name for word, name in folded.items() if len(word) > 1}
    return plurals | folded | exact | {"$": "dollar", "%": "percent"}


def _pint_name(word: str) -> str:
    spellings = _spellings()
    name = spellings.get(word) or (word not in _NEVER_FOLDED and spellings.get(word.lower()))
    if not name:
        near = difflib.get_close_matches(word, list(registry()), n=1)
        raise UnitError(f'"{word}" is not a unit', f'did you mean "{near[0]}"?' if near else "")
    return name


def _pint_text(text: str) -> str:
    if not _COMPOUND.fullmatch(text):
        raise UnitError(
            f'"{text}" is not a unit', "units look like lb, ft^2 or $/sf, with no spaces"
        )
    return _WORD.sub(lambda word: _pint_name(word[0]), text)


def measure(text: str) -> Unit:
    """The factor, offset and dimension of the unit written as `text`. Raises UnitError."""
    spelled = _pint_text(text)
    if spelled in _SCALES:
        zero, one = (registry().Quantity(x, spelled).to_base_units().magnitude for x in (0.0, 1.0))
        return Unit(text, round(one - zero, 9), zero, TEMPERATURE)
    if _SCALES.intersection(_WORD.findall(spelled)):
        raise UnitError(f'"{text}" has a temperature in it', "use dF or dC, a difference")
    base = registry().Quantity(1.0, spelled).to_base_units()
    dimension: Dimension = tuple(
        sorted((name.strip("[]"), float(str(power))) for name, power in base.dimensionality.items())
    )
    return Unit(text, float(base.magnitude), 0.0, dimension)


@functools.cache
def _pint_unit(text: str) -> Any:
    return registry().parse_units(_pint_text(text))


def quantity(magnitude: Any, unit: Unit) -> Any:
    """A pint quantity of a number or an array."""
    return registry().Quantity(magnitude, _pint_unit(unit.text))


def unit_text(foreign: Any) -> str:
    """The unit of a pint quantity, from any registry, as it would be written here."""
    return "*".join(f"{name}^{power:g}" for name, power in foreign.unit_items()).removesuffix("^1")
