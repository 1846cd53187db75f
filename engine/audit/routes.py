"""The way that a change took, from the formula or cell that was edited to the value that moved."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from wainwright.engine.audit.history import cell_history, member_history
from wainwright.engine.audit.trace import Trace, Tracer
from wainwright.engine.audit.variants import NodeChange
from wainwright.engine.binding.compiling import evaluate_graph
from wainwright.engine.binding.graph import Graph
from wainwright.engine.results.changes import differ
from wainwright.rules.checking.rulebook import Rulebook


class Revision(NamedTuple):
    """One amendment's edit of a formula or a cell."""

    address: str
    old: str
    new: str
    builds_on_old: bool


def is_rewritten(move: NodeChange) -> bool:
    """Whether a node's own rule or input changed, and not just what it reads."""
    was, now, _, _ = move
    return bool(was and (not now or (was.assignment, was.value) != (now.assignment, now.value)))


def routes(path: str, moves: Mapping[str, NodeChange], keys: Sequence[str]) -> list[list[str]]:
    """For each value whose own rule changed it, the shortest chain of changed values to `path`."""
    leads_to: dict[str, str | None] = {path: None}
    waiting, starts = [path] if path in moves else [], []
    for key in waiting:
        if is_rewritten(moves[key]):
            starts.append(key)
        for read in sorted(keys[number] for number in moves[key].reads):
            if read not in leads_to and read in moves and differ(*moves[read][2:]):
                leads_to[read] = key
                waiting.append(read)
    chains: list[list[str]] = []
    for start in reversed(starts or [path]):
        route: list[str] = []
        step: str | None = start
        while step is not None:
            if ":" not in step:
                route.append(step)
            step = leads_to[step]
        if not any(start in longer for longer in chains):
            chains.append(route)
    return chains


def edits_behind(
    amendment: str, moves: Mapping[str, NodeChange], after: Graph
) -> dict[str, list[Revision]]:
    """For each value that `amendment` rewrote and so changed, the edits which that value uses."""
    starts = [
        key
        for key, move in moves.items()
        if move.now and ":" not in key and is_rewritten(move) and differ(move.before, move.after)
    ]
    if not starts:
        return {}
    tracer = Tracer(after, evaluate_graph(after))
    return {path: list(_revisions(amendment, tracer.trace(path), after.book)) for path in starts}


def _revisions(amendment: str, trace: Trace, book: Rulebook) -> Iterator[Revision]:
    cells = [cell_history(book.tables[table], row, column) for table, row, column in trace.cells]
    for history in (member_history(book, trace.member), *cells):
        for old, new in itertools.pairwise(history):
            if new.origin.amendment == amendment:
                yield Revision(new.address, old.text, new.text, bool(new.previous_at))
