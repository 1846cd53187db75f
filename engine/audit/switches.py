"""What switching an amendment would do to a design's sheet."""

from wainwright.engine.audit.variants import Move, changed, moves
from wainwright.engine.binding import layout
from wainwright.engine.binding.bundles import Bundle
from wainwright.engine.binding.compiling import compile_graph, result_of
from wainwright.engine.binding.graph import Graph
from wainwright.engine.results.result import Result
from wainwright.engine.running.gaps import Failure
from wainwright.rules.definitions.ruleset import Ruleset
from wainwright.rules.selection.needs import ties_of
from wainwright.rules.sources.problems import refusal, refuse_any


def switched(graph: Graph, ruleset: Ruleset) -> Result | None:
    """The design as it would really be, sheet and all, with other amendments on.

    None if no figure on its sheet would change. Raises InputError wherever saving that would.
    """
    own = graph.book.ruleset
    if wanted := own.in_order(ties_of(own.catalogs).plain_needs & (own.on - ruleset.on)):
        raise refusal(f"other rules use what {wanted[0]} adds", None)
    after = changed(graph, ruleset, lenient=False)
    moved = {key: move for key, move in moves(graph, after).items() if _differs(move)}
    if not any(map(_always_shows, moved.values())) and not (
        moved and _is_on_sheet(set(moved), graph, after)
    ):
        return None
    result = result_of(after, compile_graph(after, as_it_stands=True))
    refuse_any(result.failures())
    return result


def _differs(move: Move) -> bool:
    was, now = (node and (node.slot.type, node.slot.level) for node in (move.was, move.now))
    is_redeclared = bool(was and now and was != now)
    return is_redeclared or type(move.before) is not type(move.after) or move.before != move.after


def _always_shows(move: Move) -> bool:
    return isinstance(move.after, Failure) or any(
        node and (node.slot.headline or (node.slot.role == "check" and value is False))
        for node, value in ((move.was, move.before), (move.now, move.after))
    )


def _is_on_sheet(keys: set[str], *graphs: Graph) -> bool:
    for graph in graphs:
        cells: dict[str, Bundle] = {}
        sections = layout.sections(graph, cells)
        nodes = (node for bundle in cells.values() for node in bundle.nodes)
        shown = {
            graph.symbols.keys[n]
            for node in nodes
            if node.assignment
            for n in node.assignment.reads
        }
        shown.update(line.key for section in sections for line in section.lines)
        # With no layout, a sheet lists every value; and with no headline, the top part's lead it.
        if not sections or not shown.isdisjoint(keys) or not _has_headline(graph):
            return True
    return False


def _has_headline(graph: Graph) -> bool:
    return any(node.slot.headline for node in graph.nodes.values())
