"""What a change of rules does to a design's figures and broken rules."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from wainwright.engine.results import Result, Slot, changes_on, sheet_figures
from wainwright.tools.formats.figures import Printer

_SHOWN = {True: "shown", False: "not shown"}


class Effect(NamedTuple):
    path: str
    label: str
    before: str
    after: str
    change: str  # empty unless both are figures


def effects(before: Result, after: Result, metric: bool) -> list[Effect]:
    """On the sheet: the headlines, then the rules and cautions, then all the rest."""
    labels = {path: str(title) for path, title in sheet_figures([before, after]).items()}
    headlines = {path: labels[path] for path in before.headlines() if path in labels}
    checks = {f.address: f.message for result in (before, after) for f in result.findings(metric)}
    return [
        *effects_on(headlines | checks | labels, before, after, metric),
        *_columns(before, after),
    ]


def _columns(before: Result, after: Result) -> Iterator[Effect]:
    """Those that a table of the sheet gains or loses."""
    earlier = {each.name: each.headings for each in before.compiled.sections if each.rows}
    for section in (e for e in after.compiled.sections if e.rows and e.name in earlier):
        was, now = earlier[section.name], section.headings
        for heading in (each for each in (*was, *now) if (each in was) != (each in now)):
            path, label = (
                f"sheet.{section.name}.{heading}",
                f"{section.title}: the column {heading}",
            )
            yield Effect(path, label, _SHOWN[heading in was], _SHOWN[heading in now], "")


def effects_on(
    labels: Mapping[str, str], before: Result, after: Result, metric: bool
) -> list[Effect]:
    """For each of these paths that differs."""
    return [effect_of(*shift, metric) for shift in changes_on(labels, before, after)]


def effect_of(slot: Slot, label: str, was: Any, now: Any, metric: bool) -> Effect:
    printer = Printer(slot, metric)
    change = printer.change(was, now) if printer.difference(was, now) else ""
    return Effect(slot.key, label, *printer.told_apart(was, now), change)
