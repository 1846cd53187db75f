"""A figure before and after some change, and the one test of whether it differs."""

import math
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from wainwright.engine.results.on_sheet import sheet_figures
from wainwright.engine.results.result import Result
from wainwright.engine.results.slots import Slot, Title
from wainwright.engine.running.phrases import Phrase
from wainwright.rules.definitions.gaps import Failure, Gap, Unknown
from wainwright.units.dice import Dice

# Loops are solved to a part in 10^13, so anything finer than this is not a change.
_SAME = 1e-11
_WORDING_ONLY = 1e-6  # the size of a change of words, which ranks below any of a figure


def differ(one: Any, other: Any, slot: Slot | None = None) -> bool:
    """Whether two values differ. For a check's `slot`, not applying counts as passing."""
    if slot and slot.role == "check":
        one, other = (
            value if value is False or isinstance(value, Failure | Unknown) else True
            for value in (one, other)
        )
    if isinstance(one, Dice) and isinstance(other, Dice):
        return one != other
    if isinstance(one, float) and isinstance(other, float):
        return not math.isclose(one, other, rel_tol=_SAME)
    if isinstance(one, Gap) or isinstance(other, Gap):
        if isinstance(one, Failure) and isinstance(other, Failure):
            return False
        return type(one) is not type(other)
    if isinstance(one, Phrase) or isinstance(other, Phrase):
        return str(one) != str(other)
    return bool(one != other)


class FigureChange(NamedTuple):
    """One figure or check, with its value before and after a change."""

    slot: Slot
    title: Title
    before: Any
    after: Any

    @property
    def size(self) -> float:
        """The relative size, from 0 to 1. It is 1 for a value that comes, goes or flips."""
        if isinstance(self.before, float) and isinstance(self.after, float):
            return abs(self.after - self.before) / (abs(self.before) + abs(self.after))
        is_wording = self.slot.type.sort == "text" and not self.slot.type.is_choice
        return _WORDING_ONLY if is_wording or self.slot.level == "note" else 1.0


def changes_on(titles: Mapping[str, str], before: Result, after: Result) -> Iterator[FigureChange]:
    """The change in each path of `titles` whose value differs."""
    for path, title in titles.items():
        slot = (after if path in after.compiled.positions else before).compiled.slot(path)
        if differ(was := before.comparable(path), now := after.comparable(path), slot):
            yield FigureChange(slot, Title("", title), was, now)


def changes_between(before: Result, after: Result) -> list[FigureChange]:
    """The changes on the sheet: the rules, then the headlines, then the rest, largest first."""
    titles = {path: str(title) for path, title in sheet_figures([before, after]).items()}
    for result in (before, after):
        titles |= {
            finding.address: str(result.compiled.title(finding.address))
            for finding in result.findings()
        }
    changes = changes_on(titles, before, after)
    return sorted(
        changes,
        key=lambda change: (change.slot.level != "rule", not change.slot.headline, -change.size),
    )


class ColumnChange(NamedTuple):
    """A column that a table of the sheet gains or loses."""

    path: str
    section_title: str
    heading: str
    is_gained: bool


def column_changes(before: Result, after: Result) -> Iterator[ColumnChange]:
    old_headings = {
        section.name: section.headings for section in before.compiled.sections if section.rows
    }
    for section in after.compiled.sections:
        if not (section.rows and section.name in old_headings):
            continue
        old, new = old_headings[section.name], section.headings
        for heading in (*old, *new):
            if (heading in old) != (heading in new):
                path = f"sheet.{section.name}.{heading}"
                yield ColumnChange(path, section.title, heading, is_gained=heading in new)
