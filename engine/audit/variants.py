"""One design, worked out under many rulesets that differ by little."""

from dataclasses import replace
from typing import Any, NamedTuple

from wainwright.engine.binding.compiling import compile_graph
from wainwright.engine.binding.graph import Graph
from wainwright.engine.results.result import Result
from wainwright.engine.running.gaps import Failure
from wainwright.rules.checking.rulebook import assemble
from wainwright.rules.definitions.ruleset import Ruleset
from wainwright.rules.selection.needs import plain_needs
from wainwright.rules.sources.problems import InputError, refusal, refuse_any


class Outcome(NamedTuple):
    """With no graph and result if the design could not be bound at all."""

    graph: Graph | None
    result: Result | None
    reason: str = ""

    def value(self, path: str) -> Any:
        """A Failure if it cannot be computed; ABSENT if there is no such value."""
        return Failure(self.reason, 0, 0) if self.result is None else self.result.comparable(path)


class Variants:
    """Keys of the design that a ruleset does not know are ignored, and what it names is kept."""

    def __init__(self, *graphs: Graph) -> None:
        self._named = set().union(*(graph.needed for graph in graphs))
        self._design = graphs[0].design
        self._last = graphs[0]
        self._outcomes: dict[Ruleset, Outcome] = {}

    def needed(self, ruleset: Ruleset) -> frozenset[str]:
        """Those whose additions the design, or a definition outside any amendment, is built on."""
        return ruleset.with_needs(self._named | plain_needs(ruleset.catalogs))

    def under(self, ruleset: Ruleset, on: frozenset[str]) -> Outcome:
        """With the catalogs of `ruleset`, and just these amendments on."""
        variant = replace(ruleset, on=on, kept=self.needed(ruleset) - on, notices=())
        if variant not in self._outcomes:
            self._outcomes[variant] = self._work_out(variant)
        return self._outcomes[variant]

    def _work_out(self, ruleset: Ruleset) -> Outcome:
        try:
            book = assemble(ruleset)
            refuse_any(book.problems)
            self._last = Graph(self._design, book, earlier=self._last, lenient=True)
        except InputError as error:
            return Outcome(None, None, error.problems[0].message)
        return Outcome(self._last, Result(compile_graph(self._last, with_sheet=False)))


def switched(graph: Graph, ruleset: Ruleset) -> Result:
    """The design as it would really be, sheet and all, with other amendments on.

    Raises InputError wherever saving that switch would.
    """
    own = graph.book.ruleset
    if wanted := own.in_order(plain_needs(own.catalogs) & (own.on - ruleset.on)):
        raise refusal(f"other rules use what {wanted[0]} adds", None)
    book = assemble(ruleset)
    refuse_any(book.problems)
    result = Result(compile_graph(Graph(graph.design, book, earlier=graph)))
    refuse_any(result.failures())
    return result
