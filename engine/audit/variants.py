"""One design, worked out under many rulesets that differ by little."""

from dataclasses import replace
from typing import Any, NamedTuple

from wainwright.engine.binding.bundles import GraphNode
from wainwright.engine.binding.graph import Graph
from wainwright.engine.caching.rulebooks import rulebooks_of
from wainwright.engine.results.result import comparable
from wainwright.rules.definitions.gaps import ABSENT, Failure
from wainwright.rules.definitions.ruleset import Ruleset
from wainwright.rules.selection.needs import dependencies_of
from wainwright.rules.sources.problems import InputError, refuse_any


class NodeChange(NamedTuple):
    """One node on either side of a change of rules, and its values there."""

    was: GraphNode | None
    now: GraphNode | None
    before: Any
    after: Any

    @property
    def reads(self) -> set[int]:
        """The numbers of the nodes that this one reads, on either side."""
        assignments = (node.assignment for node in (self.was, self.now) if node and node.assignment)
        return {number for assignment in assignments for number in assignment.reads}


class BindResult(NamedTuple):
    graph: Graph | None  # None if the design could not be bound at all
    reason: str = ""

    def value(self, path: str) -> Any:
        """The value at `path`: a Failure if it cannot be computed, or ABSENT if there is none."""
        return Failure(self.reason, 0, 0) if self.graph is None else value_in(self.graph, path)


def value_in(graph: Graph, key: str) -> Any:
    node = graph.node(key)
    value = graph.figures.value(node.number) if node else ABSENT
    return comparable(value, key, lambda number: graph.nodes[number].slot)


def node_changes(earlier: Graph, graph: Graph) -> dict[str, NodeChange]:
    """Each node whose rule or value differs, by key. `graph` was made from `earlier`."""
    keys = graph.symbols.keys
    return {
        keys[number]: NodeChange(
            earlier.nodes.get(number),
            graph.nodes.get(number),
            *(value_in(side, keys[number]) for side in (earlier, graph)),
        )
        for number in graph.touched | graph.figures.changed
    }


class Variants:
    """Binds one design under other rulesets.

    Keys of the design that a ruleset does not know are ignored, and what the design names is kept.
    """

    def __init__(self, *graphs: Graph) -> None:
        self.home = graphs[0]
        self._named = set().union(*(graph.needed_amendments for graph in graphs))
        self._needed: dict[object, frozenset[str]] = {}

    def needed(self, ruleset: Ruleset) -> frozenset[str]:
        """The amendments whose additions the design, or an unamended definition, is built on."""
        if ruleset.catalogs not in self._needed:
            plain = dependencies_of(ruleset.catalogs).plain_needs
            self._needed[ruleset.catalogs] = ruleset.with_needs(self._named | plain)
        return self._needed[ruleset.catalogs]

    def under(self, ruleset: Ruleset, on: frozenset[str], near: Graph | None = None) -> BindResult:
        """The design with just the amendments `on` of `ruleset`, bound as a change from `near`."""
        variant = replace(ruleset, on=on, kept=self.needed(ruleset) - on, notices=())
        try:
            return BindResult(rebound(near or self.home, variant, lenient=True))
        except InputError as error:
            return BindResult(None, error.problems[0].message)


def rebound(graph: Graph, ruleset: Ruleset, lenient: bool) -> Graph:
    """The same design under `ruleset`, bound as a change from `graph`. Raises InputError."""
    book = rulebooks_of(ruleset.catalogs).open(ruleset, graph.book)
    wanted = {name for kind in {part.kind for part in graph.parts} for name in kind.lineage}
    if not lenient:  # a GM's own rules may fit ill in a kind that this design does not use
        own = {catalog.id for catalog in ruleset.catalogs if not catalog.location.source.is_shipped}
        others = book.difference(graph.book).kinds & book.kinds.keys() if own else ()
        wanted.update(name for name in others if own & book.kinds[name].catalogs)
    refuse_any(book.problems(sorted(wanted)))
    graph.compute_figures()
    return Graph(graph.design, book, earlier=graph, lenient=lenient)
