"""The order in which nodes are worked out, and which of them form loops."""

import heapq
from collections.abc import Collection, Iterable, Mapping

from wainwright.engine.binding.bundles import GraphNode
from wainwright.engine.binding.components import strong_components
from wainwright.engine.binding.symbols import Symbols
from wainwright.engine.running.code import JUMPS
from wainwright.engine.running.loops import Loop
from wainwright.engine.running.steps import Assignment, Step


class Ordering:
    """The steps of a graph, each with a level above the levels of all that it reads.

    After a change, it is mostly enough to lift a few steps.
    """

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
        self._readers: dict[int, tuple[int, ...]] = dict(earlier._readers) if earlier else {}
        self.step_of: dict[int, Step] = dict(earlier.step_of) if earlier else {}
        self.level_of: dict[int, int] = dict(earlier.level_of) if earlier else {}
        self.rebuilt: set[int] = set()  # the nodes of steps that the earlier graph did not have
        rewired = self._update_readers(touched)
        breaks_a_loop = any(self.step_of[number].loop for number in self.step_of.keys() & rewired)
        for number in touched:
            if not _figure_assignment(nodes.get(number)):
                self.step_of.pop(number, None)
                self.level_of.pop(number, None)
            elif number not in self.rebuilt:
                step = None if breaks_a_loop else self.step_of.get(number)
                self._make_step(step.numbers if step else [number])
        if not earlier:
            self._regroup(self.step_of)
        elif breaks_a_loop or not self._lift(touched):
            self._regroup(self._downstream(touched))

    @property
    def steps(self) -> list[Step]:
        """Each step once, in an order to run them: by level, and then by number."""
        firsts = [
            number for number, step in self.step_of.items() if step.assignments[0].number == number
        ]
        firsts.sort()
        firsts.sort(key=self.level_of.__getitem__)
        return [self.step_of[number] for number in firsts]

    def readers_of(self, number: int) -> Collection[int]:
        return self._readers.get(number, ())

    def _update_readers(self, touched: Mapping[int, GraphNode | None]) -> list[int]:
        """Bring the readers up to date, and return the nodes whose reads are not what they were."""
        rewired = []
        flipped: dict[int, list[int]] = {}  # by node: the readers that it has gained or lost
        for number, old_node in touched.items():
            old_reads, new_reads = _reads(old_node), _reads(self._nodes.get(number))
            if old_reads != new_reads:
                rewired.append(number)
                difference = (
                    old_reads ^ new_reads if old_reads and new_reads else old_reads or new_reads
                )
                for read in difference or ():
                    flipped.setdefault(read, []).append(number)
        for read, readers in flipped.items():
            earlier = self._readers.get(read)
            self._readers[read] = tuple(set(earlier) ^ set(readers) if earlier else readers)
        return rewired

    def _make_step(self, group: list[int]) -> None:
        """Make one step for a group of nodes. It is a loop if it has several, or reads itself."""
        assignments = tuple(
            [assignment for number in group if (assignment := self._nodes[number].assignment)]
        )
        is_loop = group[1:] or group[0] in assignments[0].symbols
        loop = self._symbols.constant(self._loop(assignments)).source if is_loop else ""
        step = Step(assignments, loop)
        for number in group:
            self.step_of[number] = step
        self.rebuilt.update(group)

    def _loop(self, assignments: tuple[Assignment, ...]) -> Loop:
        slots = {
            assignment.number: self._nodes[assignment.number].slot for assignment in assignments
        }
        shown = (number for number, slot in slots.items() if slot.is_shown)
        first = next(shown, assignments[0].number)
        is_smooth = not any(assignment.traits & JUMPS for assignment in assignments)
        keys, types = zip(*((slot.key, slot.type) for slot in slots.values()), strict=True)
        return Loop(keys, types, first, is_smooth)

    def _least_level(self, step: Step) -> int:
        """The level just above all that a step reads. Parameters and constants are at level 0."""
        outside: Iterable[int] = step.assignments[0].symbols
        if step.loop:
            reads = (assignment.reads for assignment in step.assignments)
            outside = frozenset().union(*reads).difference(step.numbers)
        return 1 + max([self.level_of.get(symbol, 0) for symbol in outside], default=0)

    def _lift(self, starts: Iterable[int]) -> bool:
        """Lift steps above what they read. Returns False if it gives up, as on a new loop."""
        waiting = [
            (self.level_of.get(start, 0), start) for start in starts if start in self.step_of
        ]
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

    def _downstream(self, starts: Collection[int]) -> set[int]:
        """The steps that a change reaches. No new loop can go beyond them."""
        reached, frontier = set(starts), set(starts)
        while frontier := set().union(*map(self.readers_of, frontier)) - reached:
            reached |= frontier
        return reached & self.step_of.keys()

    def _regroup(self, region: Iterable[int]) -> None:
        """Find the loops among these nodes, and give every step there its level."""
        reads = {
            number: assignment.symbols
            for number in sorted(region)
            if (assignment := self._nodes[number].assignment)
        }
        for group in strong_components(reads):
            if group[1:]:
                group.sort(key=self._symbols.keys.__getitem__)
            step = self.step_of[group[0]]
            involves_a_loop = group[1:] or step.loop
            if involves_a_loop and any(self.step_of[number].numbers != group for number in group):
                self._make_step(group)
            level = self._least_level(self.step_of[group[0]])
            for number in group:
                self.level_of[number] = level


def _figure_assignment(node: GraphNode | None) -> Assignment | None:
    """The node's assignment, or None if the node is gone, a parameter or only displayed."""
    return node.assignment if node and node.slot.role != "display" else None


def _reads(node: GraphNode | None) -> frozenset[int] | None:
    assignment = _figure_assignment(node)
    return assignment.reads if assignment else None
