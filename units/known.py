"""The units measured so far. pint is loaded only for one that is new."""

from collections.abc import Mapping
from typing import TypeAlias

from wainwright.units.unit import PLAIN, DeclaredUnits, Unit, UnknownWord

# Each unit by its text, and by the declared units in force if it is no unit without those.
Measured: TypeAlias = Mapping[tuple[str, DeclaredUnits], Unit | UnknownWord]

_UNMEASURED = "unmeasured "
_known: dict[tuple[str, DeclaredUnits], Unit | UnknownWord] = {("", ()): PLAIN}


def unit_named(text: str, declared: DeclaredUnits | None = ()) -> Unit:
    """The unit written as `text`, such as `lb/sf`. Raises UnitError.

    `declared` is None where the rules are not known yet. Any word may then be a unit of theirs, so
    a unit with a strange word is left unmeasured, and is unlike every other.
    """
    unit = _measured(text, ())
    if declared and isinstance(unit, UnknownWord):
        unit = _measured(text, declared)
    if isinstance(unit, Unit):
        return unit
    if declared is None:
        return Unit(text, dimension=((_UNMEASURED + text, 1.0),))
    raise UnknownWord(unit.word, unit.fix)


def _measured(text: str, declared: DeclaredUnits) -> Unit | UnknownWord:
    if (text, declared) not in _known:
        from wainwright.units.registry import measure

        try:
            _known[text, declared] = measure(text, declared)
        except UnknownWord as error:
            _known[text, declared] = error.with_traceback(None)
    return _known[text, declared]


def is_unmeasured(unit: Unit) -> bool:
    return bool(unit.dimension) and unit.dimension[0][0].startswith(_UNMEASURED)


def remember(units: Measured) -> None:
    """Take units that an earlier run measured, so that this one need not load pint."""
    _known.update(units)


def measured() -> Measured:
    """Every unit measured so far, for a later run to `remember`."""
    return dict(_known)
