"""What is said of a figure that could have been meant another way."""

import re

from wainwright.rules.sources.locations import Location
from wainwright.rules.sources.problems import FileNote, Problem
from wainwright.units.ambiguity import ambiguity
from wainwright.units.dimensions import MONEY
from wainwright.units.unit import Unit

EATEN_DOLLAR = FileNote(
    'a shell drops some or all of "$250"; write 250 USD, which is safe in every shell'
)


def is_money(unit: Unit) -> bool:
    return MONEY[0] in unit.dimension


def may_have_lost_a_dollar(text: str) -> bool:
    """Whether a text has what a shell leaves of a price: a number with no unit, or a gap."""
    leftover = r"\d(?![\d.,]* +[A-Za-z])|(?:^|[-+*/(,])\s*(?:[KMB]?$|[-+*/),])"
    return "$" not in text and "%" not in text and bool(re.search(leftover, text))


def warnings_for_unit(
    unit: Unit, location: Location | None, span: tuple[int, int] | None = None
) -> list[Problem]:
    """A warning that says how the unit was read, if there is another way."""
    if not (doubt := ambiguity(unit)):
        return []
    message = f'"{doubt.word}" is read as {doubt.read_as}, not {doubt.other}'
    fix = f"to leave no doubt, write {' or '.join(doubt.spellings)}"
    return [Problem(message, location, (fix,), span, level="warning", ambiguity=doubt)]


def as_question(reading: Problem) -> Problem:
    """A unit's warning as an error, for where someone is there to say which was meant."""
    if not (doubt := reading.ambiguity):
        return reading
    return reading._replace(
        message=f'"{doubt.word}" could mean {doubt.read_as}, or {doubt.other}',
        notes=(f"write {' or '.join(doubt.spellings)}",),
        level="error",
    )
