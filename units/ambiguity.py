"""Units that people mean in two ways. A file gets one reading and is told so; a form asks."""

import re
from typing import NamedTuple

from wainwright.units.unit import Unit

_WORD = re.compile(r"[A-Za-z_]+")


class Ambiguity(NamedTuple):
    """A word in a unit that has two readings: the one taken, and the other."""

    word: str
    read_as: str
    other: str
    spellings: tuple[str, ...]  # spellings that leave no doubt, the reading taken first


_TONNES = "metric tonnes of 1,000 kg", "tons of 2,000 lb", ("tonnes", "tons")
_MEGAWATTS = "megawatts", "milliwatts", ("MW",)
_MEGAJOULES = "megajoules", "millijoules", ("MJ",)
_READINGS = {"t": _TONNES, "T": _TONNES, "mw": _MEGAWATTS, "mj": _MEGAJOULES}
_READINGS |= {"mws": _MEGAJOULES, "mwh": ("megawatt-hours", "milliwatt-hours", ("MWh",))}


def ambiguity(unit: Unit) -> Ambiguity | None:
    """The first word of `unit` that has two readings, if any has."""
    words = (word for word in _WORD.findall(unit.text) if word in _READINGS)
    return next((Ambiguity(word, *_READINGS[word]) for word in words), None)


def unambiguous_text(unit: Unit) -> str:
    """The unit's text with each ambiguous word spelled out, for writing in a file."""

    def spelled_out(match: re.Match[str]) -> str:
        word = match[0]
        return Ambiguity(word, *_READINGS[word]).spellings[0] if word in _READINGS else word

    return _WORD.sub(spelled_out, unit.text)


def retyped(figure: str, doubt: Ambiguity) -> list[str]:
    """The figure, with each spelling in place of the word in doubt."""
    word = re.compile(rf" ?(?<![A-Za-z_]){doubt.word}(?![A-Za-z_])")
    return [word.sub(f" {spelling}", figure) for spelling in doubt.spellings]
