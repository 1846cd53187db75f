"""The units that a ruleset declares: each is a new dimension, or a multiple of another unit."""

import re
from collections.abc import Mapping
from typing import TypeAlias

from wainwright.units.dimensions import DECLARED, DICE, TEMPERATURE
from wainwright.units.reading import read_figure
from wainwright.units.registry import built_in_name
from wainwright.units.spelling import spellings_of
from wainwright.units.unit import DeclaredUnits, Unit, UnitError, UnknownWord

_NAME = re.compile(r"[A-Za-z]+(?:_[A-Za-z]+)*")
_LONGEST_NAME = 40
# Words that mean something else to pint, or to the reader of figures.
_SPECIAL = re.compile(
    r"nan|inf|infinity|dimensionless|delta_.*|per|sq|square|squared|cu|cubic|cubed|to|by|inches?",
    re.IGNORECASE,
)
_SMALLEST, _LARGEST = 1e-30, 1e30

Faults: TypeAlias = dict[str, tuple[str, str]]  # a cause and a fix, by the unit's name


def measure_declared(worths: Mapping[str, str | None]) -> tuple[DeclaredUnits, Faults, Faults]:
    """The units that are sound, the faults of names, and the faults of worths.

    Each name is worth a figure, or None if it is a new dimension. Their order does not matter.
    """
    bad_names = {name: fault for name in worths if (fault := _name_fault(name, worths))}
    bad_worths: Faults = {}
    units = [
        Unit(name, dimension=((DECLARED + name, 1.0),))
        for name, worth in worths.items()
        if worth is None and name not in bad_names
    ]
    waiting = {
        name: worth for name, worth in worths.items() if worth is not None and name not in bad_names
    }
    awaited: dict[str, str] = {}
    while waiting:
        so_far, count = tuple(units), len(waiting)
        for name, worth in list(waiting.items()):
            try:
                units.append(_multiple(name, worth, so_far))
            except UnitError as error:
                word = error.word.lower() if isinstance(error, UnknownWord) else ""
                if other := next((other for other in worths if word in spellings_of(other)), ""):
                    awaited[name] = other
                    if other in waiting or other in (unit.text for unit in units[len(so_far) :]):
                        continue
                bad_worths[name] = error.cause, error.fix
            del waiting[name]
        if len(waiting) == count:
            bad_worths |= {name: _circle(name, awaited) for name in waiting}
            break
    return tuple(sorted(units)), bad_names, bad_worths


def _name_fault(name: str, names: Mapping[str, object]) -> tuple[str, str] | None:
    if not _NAME.fullmatch(name) or len(name) > _LONGEST_NAME:
        return f'"{name}" cannot be the name of a unit', "use one word, of the letters A to Z"
    if existing := built_in_name(name.lower()) or built_in_name(name.removesuffix("s")):
        meaning = existing.replace("_", " ")
        return f'"{name}" is already a unit: it is read as {meaning}', "choose another name"
    if _SPECIAL.fullmatch(name):
        return f'"{name}" is a word of the language', "choose another name"
    for other in names:
        if other != name and name.lower() in spellings_of(other):
            fix = "capitals and plurals do not tell units apart, so choose another name"
            return f'"{name}" could be taken for the unit "{other}"', fix
    return None


def _multiple(name: str, worth: str, declared: DeclaredUnits) -> Unit:
    figure = read_figure(worth, declared)
    if figure is None:
        raise UnitError(f'"{worth}" is not a figure', 'give a number and a unit, as in "14 lb"')
    if figure.unit.dimension in (TEMPERATURE, DICE):
        raise UnitError("a unit cannot be a multiple of a temperature, or of dice")
    if figure.base <= 0:
        raise UnitError(f'"{name}" must be worth more than zero')
    if not _SMALLEST <= figure.base <= _LARGEST:
        raise UnitError(f'"{name}" is too {"large" if figure.base > 1 else "small"} a unit')
    return Unit(name, figure.base, dimension=figure.unit.dimension)


def _circle(name: str, awaited: Mapping[str, str]) -> tuple[str, str]:
    chain = [name]
    while chain[-1] not in chain[:-1]:
        chain.append(awaited[chain[-1]])
    fix = 'leave out "is" for the one that the others are multiples of'
    return f"units are defined by each other in a circle: {', '.join(chain)}", fix
