"""The units measured so far. pint is loaded only for one that is new."""

from collections.abc import Iterable

from wainwright.units.unit import PLAIN, Unit

_known = {"": PLAIN}


def unit_named(text: str) -> Unit:
    """The unit written as `text`, such as `lb/sf`. Raises UnitError."""
    if text not in _known:
        from wainwright.units.registry import measure

        _known[text] = measure(text)
    return _known[text]


def remember(units: Iterable[Unit]) -> None:
    """Take units that an earlier run measured, so that this one need not load pint."""
    _known.update((unit.text, unit) for unit in units if unit.text)


def measured() -> list[Unit]:
    """Every unit measured so far, for a later run to `remember`."""
    return list(_known.values())
