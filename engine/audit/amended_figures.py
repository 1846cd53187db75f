"""Which of a design's figures owe anything to an amendment."""

from wainwright.engine.audit.variants import Variants
from wainwright.engine.binding.graph import Graph
from wainwright.engine.results.changes import differ
from wainwright.engine.results.result import Result


def amended_paths(graph: Graph, result: Result) -> frozenset[str]:
    """The paths that would differ with every amendment off; none if it would then not bind."""
    unamended = Variants(graph).under(graph.book.ruleset, frozenset())
    if unamended.graph is None:
        return frozenset()
    return frozenset(path for path in result if differ(unamended.value(path), result.raw(path)))
