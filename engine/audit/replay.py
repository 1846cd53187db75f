"""Running a formula's terms again, with the build's own generated code and on its values."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from wainwright.engine.binding.emitter import Site
from wainwright.engine.binding.graph import Graph
from wainwright.engine.binding.path_resolver import Scope
from wainwright.engine.running.code import Code
from wainwright.engine.running.steps import Assignment
from wainwright.rules.checking import terms
from wainwright.rules.checking.terms import Term
from wainwright.rules.definitions.gaps import Gap, NotThere
from wainwright.rules.sources.locations import Location


class CellAddress(NamedTuple):
    table: str
    row: str
    column: str


class Replay:
    """Gives the value of any term of one formula."""

    def __init__(
        self,
        graph: Graph,
        location: Location,
        stage_values: Mapping[int, Any],
        earlier_stage: Callable[[str], int],
    ) -> None:
        """`earlier_stage` says which of `stage_values` is read by "previous" or "inherited"."""
        self.earlier_stage = earlier_stage
        self._graph = graph
        self._emitter = graph.emitter
        self._temporaries = {_temporary(number): value for number, value in stage_values.items()}
        self._site = Site("", location, earlier=lambda word: Code(_temporary(earlier_stage(word))))

    def value(self, term: Term, scope: Scope) -> Any:
        return self._run(self._emitter.emit(term, scope, self._site))

    def items(self, term: terms.Each, scope: Scope, function: str) -> list[tuple[Scope, Any]]:
        """The scope and value of each item of a total. A skipped item's value is ABSENT."""
        codes = self._emitter.at_site(self._site, self._emitter.item_codes, term, scope, function)
        return [(item_scope, self._run(code)) for item_scope, code in codes]

    def cell(
        self, term: terms.LookUp | terms.CellAt | terms.Earliest, scope: Scope, keys: list[Any]
    ) -> CellAddress | None:
        """The cell that `term` reads when its keys have these values, or None if there is none."""
        if isinstance(term, terms.CellAt):
            fixed = self._emitter.fixed_cell(term, scope)
            return CellAddress(term.table, *fixed) if fixed else None
        if isinstance(term, terms.Earliest):
            index = self._emitter.earliest_lookup(term.table)
            keys = [*keys, self.value(term, scope)]
        else:
            index = self._emitter.tables.index(term.table, term.column)
        if any(isinstance(key, Gap) for key in keys):
            return None
        try:
            return CellAddress(term.table, *index.cells[index.descend(tuple(keys))])
        except NotThere:
            return None

    def _run(self, code: Code) -> Any:
        namespace = self._graph.figures.namespace
        return Assignment.of(0, {0: code}).value(namespace, dict(self._temporaries))


def stage_values(graph: Graph, path: str) -> dict[int, Any]:
    """By number, the value of each stage that the build ran. Empty for a plain input or a pin."""
    node = graph.node(path)
    if not (node and node.assignment):
        return {}
    temporaries: dict[str, Any] = {}
    node.assignment.value(graph.figures.namespace, temporaries)
    return {stage: temporaries[_temporary(stage)] for stage, _ in node.assignment.templates}


def _temporary(stage: int) -> str:
    """The name that generated code has for a stage's value."""
    return f"t{stage}"
