"""The order in which nodes are worked out, and which of them form loops."""

import heapq
from collections.abc import Collection, Iterable, Mapping

from wainwright.engine.binding.bundles import GraphNode
from wainwright.engine.binding.symbols import Symbols
from wainwright.engine.running.code import JUMPS
from wainwright.engine.running.loops import Loop
from wainwright.engine.running.program import Assignment, Step
from wainwright.rules.cache import disk


class Ordering:
    """Each step has a level, above those of all that it reads. A change mostly just lifts a few."""

    def __init__(
        self,
        nodes: Mapping[int, GraphNode],
        touched: Mapping[int, GraphNode | None],
        symbols: Symbols,
        earlier: "Ordering | None",
    ) -> None:
        """`touched` has each node that differs from the earlier graph's, as it was there."""
        self._nodes = nodes
        self._symbols = symbols
        self._readers: dict[int, frozenset[int]] = dict(earlier._readers) if earlier else {}
        self.step_of: dict[int, Step] = dict(earlier.step_of) if earlier else {}
        self.level_of: dict[int, int] = dict(earlier.level_of) if earlier else {}
        self.remade: set[int] = set()  # the nodes of steps that the earlier graph did not have
        rewired = [n for n, was in touched.items() if _reads(was) != _reads(nodes.get(n))]
        self._update_readers({number: touched[number] for number in rewired})
        breaks_a_loop = any(self.step_of[n].loop for n in self.step_of.keys() & rewired)
        for number in touched:
            if not _figure_of(nodes.get(number)):
                self.step_of.pop(number, None)
                self.level_of.pop(number, None)
            elif number not in self.remade:
                step = None if breaks_a_loop else self.step_of.get(number)
                self._make(step.numbers if step else [number])
        if not earlier or breaks_a_loop or not self._lifted(touched):
            self._regroup(self._downstream(touched))

    @property
    def steps(self) -> list[Step]:
        firsts = [n for n, step in self.step_of.items() if step.assignments[0].number == n]
        return [self.step_of[n] for n in sorted(sorted(firsts), key=self.level_of.__getitem__)]

    def readers_of(self, number: int) -> frozenset[int]:
        return self._readers.get(number, frozenset())

    def _update_readers(self, rewired: Mapping[int, GraphNode | None]) -> None:
        flipped: dict[int, list[int]] = {}
        for number, was in rewired.items():
            for read in (_reads(was) or frozenset()) ^ (_reads(self._nodes.get(number)) or set()):
                flipped.setdefault(read, []).append(number)
        for read, readers in flipped.items():
            self._readers[read] = self.readers_of(read).symmetric_difference(readers)

    def _make(self, group: list[int]) -> None:
        assignments = tuple(
            [assignment for n in group if (assignment := self._nodes[n].assignment)]
        )
        is_loop = group[1:] or group[0] in assignments[0].reads
        loop = self._symbols.constant(self._loop(assignments)).source if is_loop else ""
        self.step_of |= dict.fromkeys(group, Step(assignments, loop))
        self.remade.update(group)

    def _loop(self, assignments: tuple[Assignment, ...]) -> Loop:
        slots = {
            assignment.number: self._nodes[assignment.number].slot for assignment in assignments
        }
        first = next((n for n, slot in slots.items() if slot.is_shown), assignments[0].number)
        is_smooth = not any(assignment.traits & JUMPS for assignment in assignments)
        keys, types = zip(*((slot.key, slot.type) for slot in slots.values()), strict=True)
        return Loop(keys, types, first, is_smooth)

    def _least_level(self, step: Step) -> int:
        reads = frozenset().union(*[assignment.reads for assignment in step.assignments])
        outside = reads.difference(step.numbers) if step.loop else reads
        return 1 + max([self.level_of.get(read, 0) for read in outside], default=0)

    def _lifted(self, starts: Iterable[int]) -> bool:
        """False if it goes on too long, as it would for ever round a new loop."""
        waiting = [(self.level_of.get(n, 0), n) for n in starts if n in self.step_of]
        heapq.heapify(waiting)
        for _ in range(len(waiting) + len(self.step_of)):
            if not waiting:
                break
            step = self.step_of[number := heapq.heappop(waiting)[1]]
            if (level := self._least_level(step)) > self.level_of.get(number, 0):
                self.level_of |= dict.fromkeys(step.numbers, level)
                for reader in frozenset().union(*map(self.readers_of, step.numbers)):
                    if self.level_of.get(reader, 0) <= level and self.step_of[reader] is not step:
                        heapq.heappush(waiting, (self.level_of.get(reader, 0), reader))
        return not waiting

    def _downstream(self, starts: Collection[int]) -> list[int]:
        found, edge = set(starts), set(starts)
        while edge := set().union(*map(self.readers_of, edge)) - found:
            found |= edge
        return sorted(found & self.step_of.keys())

    def _regroup(self, region: list[int]) -> None:
        """No loop can reach beyond all that lies downstream of a change."""
        for group in strong_components({n: _reads(self._nodes[n]) or () for n in region}):
            if group[1:]:
                group.sort(key=self._symbols.keys.__getitem__)
            if any(self.step_of[number].numbers != group for number in group):
                self._make(group)
            self.level_of |= dict.fromkeys(group, self._least_level(self.step_of[group[0]]))


def _figure_of(node: GraphNode | None) -> Assignment | None:
    return node.assignment if node and node.slot.role != "display" else None


def _reads(node: GraphNode | None) -> frozenset[int] | None:
    assignment = _figure_of(node)
    return assignment.reads if assignment else None


def strong_components(reads: Mapping[int, Iterable[int]]) -> list[list[int]]:
    """Nodes that reach each other go together, and each group comes after all that it reads."""
    edges = [(read, node) for node in reads for read in sorted(reads[node]) if read in reads]
    return _condensed(list(reads), edges)


# An edit to a figure leaves the edges as they were, and then networkx need not be loaded.
@disk.cached_small
def _condensed(nodes: list[int], edges: list[tuple[int, int]]) -> list[list[int]]:
    import networkx

    graph: networkx.DiGraph[int] = networkx.DiGraph()
    graph.add_nodes_from(nodes)
    graph.add_edges_from(edges)
    groups = networkx.condensation(graph)
    return [list(groups.nodes[group]["members"]) for group in networkx.topological_sort(groups)]
