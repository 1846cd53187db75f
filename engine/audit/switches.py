"""What switching an amendment would do to a design's sheet."""

from collections.abc import Iterable

from wainwright.engine.audit.variants import NodeChange, node_changes, rebound
from wainwright.engine.binding import layout
from wainwright.engine.binding.bundles import Bundle
from wainwright.engine.binding.compiling import evaluate_graph
from wainwright.engine.binding.graph import Graph
from wainwright.engine.results.changes import differ
from wainwright.engine.results.result import Result
from wainwright.rules.definitions.gaps import Failure
from wainwright.rules.definitions.ruleset import Ruleset
from wainwright.rules.selection.needs import dependencies_of
from wainwright.rules.sources.problems import refusal, refuse_any


def switched(graph: Graph, ruleset: Ruleset) -> Result | None:
    """The design as it would really be, sheet and all, with other amendments on.

    None if no figure on its sheet would change. Raises InputError wherever saving it would.
    """
    own = graph.book.ruleset
    if wanted := own.in_order(dependencies_of(own.catalogs).plain_needs & (own.on - ruleset.on)):
        raise refusal(f"other rules use what {wanted[0]} adds", None)
    after = rebound(graph, ruleset, lenient=False)
    moved = {key: move for key, move in node_changes(graph, after).items() if _is_changed(move)}
    is_seen = any(map(_always_shows, moved.values())) or (
        moved and any(_is_on_sheet(moved, side) for side in (graph, after))
    )
    if not is_seen and graph.book.sections == after.book.sections:
        return None
    result = evaluate_graph(after, with_sheet=True)
    refuse_any(result.failures())
    return result


def _is_changed(move: NodeChange) -> bool:
    was, now = (node and (node.slot.type, node.slot.level) for node in (move.was, move.now))
    is_redeclared = bool(was and now and was != now)
    return is_redeclared or differ(move.before, move.after)


def _always_shows(move: NodeChange) -> bool:
    return isinstance(move.after, Failure) or any(
        node and (node.slot.headline or (node.slot.role == "check" and value is False))
        for node, value in ((move.was, move.before), (move.now, move.after))
    )


def _is_on_sheet(keys: Iterable[str], graph: Graph) -> bool:
    if graph.keys_on_sheet is None:
        graph.keys_on_sheet = _keys_shown(graph)
    return not graph.keys_on_sheet.isdisjoint(keys)


def _keys_shown(graph: Graph) -> set[str]:
    cells: dict[str, Bundle] = {}
    sections, keys = layout.sections(graph, cells), graph.symbols.keys
    # With no layout, a sheet lists every value; and with no headline, the top part's lead it.
    if not sections or not any(node.slot.headline for node in graph.nodes.values()):
        return {node.slot.key for node in graph.nodes.values()}
    nodes = (node for bundle in cells.values() for node in bundle.nodes)
    read = {keys[number] for node in nodes if node.assignment for number in node.assignment.reads}
    return read | {line.key for section in sections for line in section.lines}
