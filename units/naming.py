"""Words and units for a dimension, for messages and for figures that declare no unit."""

import functools

from wainwright.units.dimensions import Dimension, base_unit
from wainwright.units.known import unit_named
from wainwright.units.unit import PLAIN, Unit, declared_bases

_NAMED = {
    "lb": "a mass", "lbf": "a force", "ft": "a length", "sf": "an area", "cf": "a volume",
    "$": "a price", "h": "a time", "mph": "a speed", "G": "an acceleration", "kW": "a power",
    "kJ": "an energy", "F": "a temperature", "dF": "a difference of temperature", "deg": "an angle",
    "rpm": "a rate of turning", "gal/h": "a flow", "lbf/sf": "a pressure", "lb/cf": "a density",
    "dice": "a roll of dice", "lb/sf": "", "$/sf": "", "$/lb": "", "$/cf": "", "lb/kW": "",
    "lb/h": "", "kW/ton": "", "$/kW": "",
}  # fmt: skip
WHOLE_WORDS = ("ton", "day", "week", "month", "year", "knot")  # and so take a plural


@functools.cache
def _familiar_units() -> dict[Dimension, Unit]:
    return {unit.dimension: unit for unit in map(unit_named, _NAMED)}


def usual_unit(unit: Unit) -> Unit:
    """`unit` itself if it has a name, or else the one that people use for its dimension."""
    if unit.text or not unit.dimension:
        return unit
    if unit.dimension in _familiar_units():
        return _familiar_units()[unit.dimension]
    factors = sorted(unit.dimension, key=lambda factor: -factor[1])
    text = "".join(
        f"{'*' if power > 0 else '/'}{base_unit(base)}^{abs(power):.3g}".removesuffix("^1")
        for base, power in factors
    )
    text = text[1:] if text[0] == "*" else f"1{text}"
    return unit._replace(text=text, declared=declared_bases(unit.dimension))


def describe(unit: Unit) -> str:
    """What a figure in this unit is: `a volume`, `a plain number`, `a figure in lb/sf`."""
    if not unit.dimension:
        return "a plain number"
    familiar = _familiar_units().get(unit.dimension, PLAIN)
    return _NAMED.get(familiar.text) or f"a figure in {usual_unit(unit).text}"


def likely_fix(given: Unit, wanted: Unit) -> str:
    """Advice for one of the usual mix-ups between two units, or "" if this is none of them."""
    fixes = {
        ("a mass", "a force"): "lb is a mass: write lbf for pounds of force, or multiply by 1 G",
        ("a force", "a mass"): "lbf is a force: write lb for pounds of mass, or divide by 1 G",
        ("a mass", "an acceleration"): "g is a gram: write G for gravities",
        ("a temperature", "a difference of temperature"): "write dF or dC for a difference",
        ("a difference of temperature", "a temperature"): "write F or C for a temperature",
    }
    if any(not power.is_integer() for _, power in given.dimension):
        return "divide the units out before a root or power, as in (power / 1 kW)^1.5"
    return fixes.get((describe(given), describe(wanted)), "")
