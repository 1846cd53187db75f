"""The pint registry, and the step from a unit as people write it to one that pint knows."""

import difflib
import functools
import math
import re
from pathlib import Path
from typing import Any

import pint

from wainwright.units.dimensions import TEMPERATURE, Dimension, base_unit
from wainwright.units.spelling import spellings_of
from wainwright.units.unit import DeclaredUnits, Unit, UnitError, UnknownWord, declared_bases

_DEFINITIONS = Path(__file__).with_name("definitions.txt")
_FACTOR = r"(?:[A-Za-z_]+|\$|%)(?:\^-?[1-9](?:\.\d{1,3})?)?"
_COMPOUND = re.compile(rf"(?:1/)?{_FACTOR}(?:[*/]{_FACTOR}){{0,7}}")
_WORD = re.compile(r"[A-Za-z_]+|\$|%")
_SCALES = {"kelvin", "degree_Fahrenheit", "degree_Celsius"}
# Forgiving their case would turn milli into mega.
_NEVER_FOLDED = {"mW", "mJ", "Mm", "mWs", "mWh"}
_MILLI = re.compile(r"m[A-Z]")


@functools.cache
def registry() -> "pint.UnitRegistry[float]":
    return pint.UnitRegistry(_DEFINITIONS)


@functools.lru_cache(maxsize=64)
def _registry_with(declared: DeclaredUnits) -> "pint.UnitRegistry[float]":
    """A registry that has a ruleset's own units too, so that no other ruleset can see them.

    pint is given only their names, which have been checked, and numbers.
    """
    if not declared:
        return registry()
    own: pint.UnitRegistry[float] = pint.UnitRegistry(_DEFINITIONS)
    bases = {base for unit in declared for base in declared_bases(unit.dimension)}
    for base in sorted(bases):
        own.define(f"{base.text} = [{base.dimension[0][0]}]")
    for unit in (unit for unit in declared if unit not in bases):
        powers = (
            f" * {built_in_name(base_unit(base)) or base_unit(base)} ** {power!r}"
            for base, power in unit.dimension
        )
        own.define(f"{unit.text} = {unit.factor!r}{''.join(powers)}")
    return own


@functools.cache
def _spellings() -> dict[str, str]:
    """pint's name for each accepted spelling of a unit."""
    exact = {word: registry().get_name(word) for word in registry()}
    folded = {word.lower(): name for word, name in exact.items()}
    plurals = {f"{word}s": name for word, name in folded.items() if len(word) > 1}
    return plurals | folded | exact | {"$": "dollar", "%": "percent"}


def built_in_name(word: str) -> str:
    """pint's name for a unit that every ruleset has, or "" if `word` is not one."""
    spellings = _spellings()
    return spellings.get(word) or ("" if word in _NEVER_FOLDED else spellings.get(word.lower(), ""))


def _pint_name(word: str, declared: DeclaredUnits) -> str:
    if name := built_in_name(word):
        return name
    for name in (unit.text for unit in declared):
        is_milli_for_mega = bool(_MILLI.match(word)) and name[0] == "M"
        if word.lower() in spellings_of(name) and not is_milli_for_mega:
            return name
    near = difflib.get_close_matches(word, [*registry(), *(unit.text for unit in declared)], n=1)
    raise UnknownWord(word, f'did you mean "{near[0]}"?' if near else "")


def _pint_text(text: str, declared: DeclaredUnits) -> str:
    if not _COMPOUND.fullmatch(text):
        raise UnitError(
            f'"{text}" is not a unit', "units look like lb, ft^2 or $/sf, with no spaces"
        )
    return _WORD.sub(lambda word: _pint_name(word[0], declared), text)


def measure(text: str, declared: DeclaredUnits = ()) -> Unit:
    """The factor, offset and dimension of the unit written as `text`. Raises UnitError."""
    spelled = _pint_text(text, declared)
    if spelled in _SCALES:
        zero, one = (registry().Quantity(x, spelled).to_base_units().magnitude for x in (0.0, 1.0))
        return Unit(text, round(one - zero, 9), zero, TEMPERATURE)
    names = _WORD.findall(spelled)
    if _SCALES.intersection(names):
        raise UnitError(f'"{text}" has a temperature in it', "use dF or dC, a difference")
    used = tuple(unit for unit in declared if unit.text in names)
    try:
        base = _registry_with(used).Quantity(1.0, spelled).to_base_units()
    except OverflowError:
        base = None
    if base is None or not 0 < base.magnitude < math.inf:
        raise UnitError(f'"{text}" is too large or too small a unit')
    dimension: Dimension = tuple(
        sorted((name.strip("[]"), float(str(power))) for name, power in base.dimensionality.items())
    )
    return Unit(text, float(base.magnitude), 0.0, dimension, used)


@functools.lru_cache(maxsize=1024)
def _pint_unit(text: str, declared: DeclaredUnits) -> Any:
    return _registry_with(declared).parse_units(_pint_text(text, declared))


def quantity(magnitude: Any, unit: Unit, declared: DeclaredUnits = ()) -> Any:
    """A pint quantity of a number or an array. Those of one ruleset can be combined."""
    return _registry_with(declared).Quantity(magnitude, _pint_unit(unit.text, declared))


def unit_text(foreign: Any) -> str:
    """The unit of a pint quantity, from any registry, as it would be written here."""
    return "*".join(f"{name}^{power:g}" for name, power in foreign.unit_items()).removesuffix("^1")
