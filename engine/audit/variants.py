"""One design, worked out under many rulesets that differ by little."""

from dataclasses import replace
from typing import Any, NamedTuple

from wainwright.engine.binding.bundles import Node
from wainwright.engine.binding.compiling import compile_graph, result_of
from wainwright.engine.binding.graph import Graph
from wainwright.engine.caching.rulebooks import rulebooks_of
from wainwright.engine.results.result import Result, comparable
from wainwright.engine.running.gaps import ABSENT, Failure
from wainwright.rules.definitions.ruleset import Ruleset
from wainwright.rules.selection.needs import ties_of
from wainwright.rules.sources.problems import InputError, refusal, refuse_any


class Move(NamedTuple):
    """One node on either side of a change of rules, and its values there."""

    was: Node | None
    now: Node | None
    before: Any
    after: Any


class Outcome(NamedTuple):
    graph: Graph | None  # None if the design could not be bound at all
    reason: str = ""

    def value(self, path: str) -> Any:
        """A Failure if it cannot be computed; ABSENT if there is no such value."""
        return Failure(self.reason, 0, 0) if self.graph is None else value_in(self.graph, path)


def value_in(graph: Graph, key: str) -> Any:
    node = graph.node(key)
    value = graph.figures.value(node.number) if node else ABSENT
    return comparable(value, key, lambda number: graph.nodes[number].slot)


def moves(earlier: Graph, graph: Graph) -> dict[str, Move]:
    """Each node whose rule or value differs, by key. `graph` was made from `earlier`."""
    keys = graph.symbols.keys
    return {
        keys[number]: Move(
            earlier.nodes.get(number),
            graph.nodes.get(number),
            *(value_in(each, keys[number]) for each in (earlier, graph)),
        )
        for number in graph.touched | graph.figures.moved
    }


class Variants:
    """Keys of the design that a ruleset does not know are ignored, and what it names is kept."""

    def __init__(self, *graphs: Graph) -> None:
        self.home = graphs[0]
        self._named = set().union(*(graph.needed for graph in graphs))
        self._needed: dict[object, frozenset[str]] = {}

    def needed(self, ruleset: Ruleset) -> frozenset[str]:
        """Those whose additions the design, or a definition outside any amendment, is built on."""
        if ruleset.catalogs not in self._needed:
            plain = ties_of(ruleset.catalogs).plain_needs
            self._needed[ruleset.catalogs] = ruleset.with_needs(self._named | plain)
        return self._needed[ruleset.catalogs]

    def under(self, ruleset: Ruleset, on: frozenset[str], near: Graph | None = None) -> Outcome:
        """With the catalogs of `ruleset` and just these amendments on, as a change from `near`."""
        variant = replace(ruleset, on=on, kept=self.needed(ruleset) - on, notices=())
        try:
            return Outcome(_changed(near or self.home, variant, lenient=True))
        except InputError as error:
            return Outcome(None, error.problems[0].message)


def _changed(graph: Graph, ruleset: Ruleset, lenient: bool) -> Graph:
    book = rulebooks_of(ruleset.catalogs).open(ruleset, graph.book)
    refuse_any(book.problems)
    graph.work_out()
    return Graph(graph.design, book, earlier=graph, lenient=lenient)


def switched(graph: Graph, ruleset: Ruleset) -> Result | None:
    """The design as it would really be, sheet and all, with other amendments on.

    None if none of its figures would change. Raises InputError wherever saving that switch would.
    """
    own = graph.book.ruleset
    if wanted := own.in_order(ties_of(own.catalogs).plain_needs & (own.on - ruleset.on)):
        raise refusal(f"other rules use what {wanted[0]} adds", None)
    after = _changed(graph, ruleset, lenient=False)
    if not any(map(_can_be_seen, moves(graph, after).values())):
        return None
    result = result_of(after, compile_graph(after))
    refuse_any(result.failures())
    return result


def _can_be_seen(move: Move) -> bool:
    """A rule that comes or goes, and is kept, shows on no sheet."""
    was, now = (node and (node.slot.type, node.slot.level) for node in (move.was, move.now))
    if was and now:
        return was != now or type(move.before) is not type(move.after) or move.before != move.after
    node, value = (move.was, move.before) if was else (move.now, move.after)
    return value is not ABSENT and not (node and node.slot.role == "check" and value is True)
