"""The order in which nodes are worked out, and which of them form loops."""

from collections.abc import Collection, Iterable, Iterator, Mapping

from wainwright.engine.binding.bundles import Node
from wainwright.engine.binding.symbols import Symbols
from wainwright.engine.running.code import JUMPS
from wainwright.engine.running.loops import Loop
from wainwright.engine.running.program import Assignment, Step


class Ordering:
    """Only what lies downstream of a touched node can move, so only that is put in order again."""

    def __init__(
        self,
        nodes: Mapping[int, Node],
        touched: Mapping[int, Node | None],
        symbols: Symbols,
        earlier: "Ordering | None",
    ) -> None:
        """`touched` has each node that differs from the earlier graph's, as it was there."""
        self._readers: dict[int, frozenset[int]] = dict(earlier._readers) if earlier else {}
        self._steps: dict[int, Step] = dict(earlier._steps) if earlier else {}  # by first node
        self._update_readers(nodes, touched)
        region = self._downstream(touched)
        former = {number: self._steps.pop(number, None) for number in region}
        assignments = {n: found for n in region if (found := _figure_of(nodes.get(n)))}
        self.affected: list[Step] = []  # each after all that it reads
        self.remade: set[int] = set()  # the nodes of steps that the earlier graph did not have
        for group in strong_components({n: each.reads for n, each in assignments.items()}):
            if group[1:]:
                group.sort(key=symbols.keys.__getitem__)
            step = former[group[0]]
            if not (step and _is_as_it_was(step, group, touched)):
                step = _step([assignments[number] for number in group], nodes, symbols)
                self.remade.update(group)
            self._steps[group[0]] = step
            self.affected.append(step)

    @property
    def steps(self) -> list[Step]:
        return list(self._steps.values())

    def readers_of(self, number: int) -> frozenset[int]:
        return self._readers.get(number, frozenset())

    def _update_readers(
        self, nodes: Mapping[int, Node], touched: Mapping[int, Node | None]
    ) -> None:
        flipped: dict[int, list[int]] = {}
        for number, was in touched.items():
            for read in _reads(was) ^ _reads(nodes.get(number)):
                flipped.setdefault(read, []).append(number)
        for read, readers in flipped.items():
            self._readers[read] = self.readers_of(read).symmetric_difference(readers)

    def _downstream(self, starts: Collection[int]) -> list[int]:
        found, edge = set(starts), set(starts)
        while edge := set().union(*map(self.readers_of, edge)) - found:
            found |= edge
        return sorted(found)


def _figure_of(node: Node | None) -> Assignment | None:
    return node.assignment if node and node.slot.role != "display" else None


def _reads(node: Node | None) -> frozenset[int]:
    assignment = _figure_of(node)
    return assignment.reads if assignment else frozenset()


def _is_as_it_was(step: Step, group: list[int], touched: Mapping[int, Node | None]) -> bool:
    return [each.number for each in step.assignments] == group and touched.keys().isdisjoint(group)


def _step(assignments: list[Assignment], nodes: Mapping[int, Node], symbols: Symbols) -> Step:
    if not assignments[1:] and assignments[0].number not in assignments[0].reads:
        return Step(tuple(assignments))
    slots = [nodes[each.number].slot for each in assignments]
    first = next((e for e in assignments if nodes[e.number].slot.is_shown), assignments[0])
    is_smooth = not any(each.traits & JUMPS for each in assignments)
    loop = Loop(tuple(s.key for s in slots), tuple(s.type for s in slots), first.number, is_smooth)
    return Step(tuple(assignments), symbols.constant(loop).source)


def strong_components(reads: Mapping[int, Iterable[int]]) -> Iterator[list[int]]:
    """Nodes that reach each other go together, and each group comes after all that it reads.

    This is Tarjan's algorithm. Importing networkx for it would add a quarter to every build.
    """
    done = len(reads)
    lowest: dict[int, int] = {}  # the lowest place on the stack that a node is known to reach
    stack: list[int] = []
    for start in reads:
        if start in lowest:
            continue
        lowest[start] = 0
        stack.append(start)
        route = [(start, 0, iter(reads[start]))]
        while route:
            node, place, unvisited = route[-1]
            for read in unvisited:
                if read in lowest:
                    lowest[node] = min(lowest[node], lowest[read])
                elif read in reads:
                    lowest[read] = len(stack)
                    route.append((read, len(stack), iter(reads[read])))
                    stack.append(read)
                    break
            else:
                route.pop()
                if lowest[node] < place:
                    lowest[route[-1][0]] = min(lowest[route[-1][0]], lowest[node])
                else:
                    group, stack[place:] = stack[place:], []
                    lowest.update(dict.fromkeys(group, done))
                    yield group
