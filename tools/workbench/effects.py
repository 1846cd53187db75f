"""What a change of rules would do to a design's headline figures and broken rules."""

from typing import NamedTuple

from wainwright.engine.audit.blame import differs
from wainwright.engine.result import Result
from wainwright.tools.formats.figures import Printer


class Effect(NamedTuple):
    path: str
    before: str
    after: str
    change: str


def effects(before: Result, after: Result, metric: bool, every_value: bool = False) -> list[Effect]:
    both = (before.compiled, after.compiled)
    slots = {p: c.slot(p) for c in both for p in (c.paths() if every_value else c.headlines())}
    slots |= {k.key: c.slot(k.key) for c in both for k in c.checks if k.level != "note"}
    found = []
    for path, slot in slots.items():
        was, now = before.comparable(path), after.comparable(path)
        if not slot.stands_for and differs(slot, was, now):
            printer = Printer(slot, metric)
            found.append(
                Effect(path, printer.shown(was), printer.shown(now), printer.change(was, now))
            )
    return found
