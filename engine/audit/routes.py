"""The way that a change took, from the formula or cell that was edited to the value that moved."""

import itertools
import math
from typing import Any, NamedTuple

from wainwright.engine.audit.history import cell_history, member_history
from wainwright.engine.audit.trace import Tracer
from wainwright.engine.audit.variants import Outcome
from wainwright.engine.running.gaps import ABSENT, Failure, Gap
from wainwright.engine.running.phrases import Phrase

# Loops settle to a part in 10^13, so anything finer than this is not an amendment's doing.
_SAME = 1e-11


class Revision(NamedTuple):
    address: str
    old: str
    new: str
    builds_on_old: bool


def differ(one: Any, other: Any) -> bool:
    if isinstance(one, float) and isinstance(other, float):
        return not math.isclose(one, other, rel_tol=_SAME)
    if isinstance(one, Gap) or isinstance(other, Gap):
        return type(one) is not type(other) and not (
            isinstance(one, Failure) and isinstance(other, Failure)
        )
    if isinstance(one, Phrase) or isinstance(other, Phrase):
        return str(one) != str(other)
    return bool(one != other)


def _raw(outcome: Outcome, key: str) -> Any:
    result = outcome.result
    return result.raw(key) if result and key in result.compiled.positions else ABSENT


def routes(path: str, before: Outcome, after: Outcome) -> list[list[str]]:
    """For each value whose own rule changed it, the shortest chain of changed values to `path`."""
    old, new = before.graph, after.graph
    if old is None or new is None:
        return []
    leads_to: dict[str, str | None] = {path: None}
    waiting, starts = [path], []
    for key in waiting:
        was, now = old.node(key), new.node(key)
        if was and (not now or (was.assignment, was.value) != (now.assignment, now.value)):
            starts.append(key)
        reads = {
            n for node in (was, now) if node and node.assignment for n in node.assignment.reads
        }
        for read in sorted(new.symbols.keys[number] for number in reads):
            if read not in leads_to and differ(_raw(before, read), _raw(after, read)):
                leads_to[read] = key
                waiting.append(read)
    found: list[list[str]] = []
    for start in reversed(starts or [path]):
        route: list[str] = []
        step: str | None = start
        while step is not None:
            route += [step] if ":" not in step else []
            step = leads_to[step]
        if not any(start in longer for longer in found):
            found.append(route)
    return found


def edits_behind(amendment: str, starts: list[str], after: Outcome) -> list[Revision]:
    """Each edit by `amendment` that these values use."""
    if after.graph is None or after.result is None:
        return []
    tracer, book = Tracer(after.graph, after.result), after.graph.book
    found = {}
    for path in (start for start in starts if start in after.result.compiled.positions):
        trace = tracer.trace(path)
        cells = [
            cell_history(book.tables[table], row, column) for table, row, column in trace.cells
        ]
        for history in (member_history(book, trace.member), *cells):
            for old, new in itertools.pairwise(history):
                if new.origin.amendment == amendment:
                    found[new.address] = Revision(
                        new.address, old.text, new.text, bool(new.previous_at)
                    )
    return list(found.values())
