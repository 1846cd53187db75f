"""The order in which nodes are worked out, and which of them form loops."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from wainwright.engine.binding.bundles import Node
from wainwright.engine.binding.symbols import Symbols
from wainwright.engine.running.loops import Loop
from wainwright.engine.running.program import Assignment, Step

_WORD = re.compile(r"[a-z_]{2,}")
_SMOOTH = {"power", "sqrt", "cbrt", "log", "total", "product", "blend", "need"}


class Ordering(NamedTuple):
    reads: Mapping[int, frozenset[int]]
    groups: list[list[int]]  # each one node, or a loop
    steps: list[Step]


def strong_components(reads: Mapping[int, frozenset[int]]) -> list[list[int]]:
    """Nodes that reach each other go together, and each group comes after all that it reads."""
    import networkx

    graph: networkx.DiGraph[int] = networkx.DiGraph()
    graph.add_nodes_from(reads)
    graph.add_edges_from((read, node) for node in reads for read in reads[node] if read in reads)
    groups = networkx.condensation(graph)
    return [list(groups.nodes[group]["members"]) for group in networkx.topological_sort(groups)]


def order(nodes: Mapping[int, Node], symbols: Symbols, earlier: Ordering | None) -> Ordering:
    assignments = {
        number: node.assignment
        for number, node in nodes.items()
        if node.assignment and node.slot.role != "display"
    }
    reads = {number: assignment.reads for number, assignment in assignments.items()}
    groups = (earlier and _still_in_order(reads, earlier)) or strong_components(reads)
    steps = [
        Step((assignments[group[0]],))
        if len(group) == 1 and group[0] not in reads[group[0]]
        else _loop(
            sorted((assignments[n] for n in group), key=lambda a: symbols.keys[a.number]),
            nodes,
            symbols,
        )
        for group in groups
    ]
    return Ordering(reads, groups, steps)


def _still_in_order(
    reads: Mapping[int, frozenset[int]], earlier: Ordering
) -> list[list[int]] | None:
    """The earlier order, if the change leaves it good. Finding a new one takes far longer."""
    if reads == earlier.reads:
        return earlier.groups
    groups = [group for group in earlier.groups if group[0] in reads or group[1:]]
    rank = {number: index for index, group in enumerate(groups) for number in group}
    for number, index in rank.items():
        now = reads.get(number)
        if now is None or (now != earlier.reads[number] and groups[index][1:]):
            return None
        if any(rank.get(read, len(groups)) > index for read in now if read in reads):
            return None
    return groups + strong_components({n: now for n, now in reads.items() if n not in rank})


def _loop(assignments: list[Assignment], nodes: Mapping[int, Node], symbols: Symbols) -> Step:
    slots = [nodes[each.number].slot for each in assignments]
    words = {
        word for each in assignments for _, code in each.stages for word in _WORD.findall(code)
    }
    first = next(
        (each for each, slot in zip(assignments, slots, strict=True) if slot.is_shown),
        assignments[0],
    )
    loop = Loop(
        tuple(s.key for s in slots), tuple(s.type for s in slots), first.number, words <= _SMOOTH
    )
    return Step(tuple(assignments), symbols.constant(loop))
