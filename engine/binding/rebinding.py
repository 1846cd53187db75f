"""Binding every part's members, and using again each bundle that a change leaves good."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from wainwright.engine.binding.bundles import Binder, Bundle, GraphNode
from wainwright.engine.binding.emitter import Emitter, gate_key
from wainwright.engine.binding.members import bind_member
from wainwright.engine.binding.parts import FormulaInput, Part
from wainwright.engine.results.slots import Question
from wainwright.rules.assembly.kinds import Kind
from wainwright.rules.definitions.types import YES_NO
from wainwright.rules.sources.problems import InputError, Problem


class PartBundles(NamedTuple):
    """All the bundles of one part."""

    basis: tuple[Any, ...]
    bundles: dict[str, Bundle]
    uses: frozenset[object]
    tables: frozenset[str]  # those among its uses


class Rebinder:
    def __init__(
        self,
        emitter: Emitter,
        earlier: Mapping[str | None, PartBundles],
        changed: set[object],
        problems: list[Problem],
    ) -> None:
        """`changed` has the names and the facts about parts that are not as they were."""
        self._emitter = emitter
        self._book = emitter.resolver.book
        self._left = dict(earlier)
        self._changed = changed
        self._problems = problems
        self._gone: list[Bundle] = []
        self._made: list[Bundle] = []
        self._ungated: dict[Kind, set[str]] = {}

    def bind(
        self, parts: list[Part], questions: Iterable[Question]
    ) -> dict[str | None, PartBundles]:
        """By each part's path; the questions are under None."""
        bounds: dict[str | None, PartBundles] = {part.path: self._part(part) for part in parts}
        made = len(self._made)
        asked = {
            question.key: self._filled(parts[0], (), Binder.question, question)
            for question in questions
        }
        bounds[None] = self._bound((), asked, frozenset(), made)
        self._gone += [bundle for bound in self._left.values() for bundle in bound.bundles.values()]
        return bounds

    def still_good(self, bundles: Mapping[str, Bundle]) -> dict[str, Bundle]:
        return {
            key: bundle for key, bundle in bundles.items() if self._changed.isdisjoint(bundle.uses)
        }

    def update(self, nodes: dict[int, GraphNode]) -> dict[int, GraphNode | None]:
        """Bring the earlier graph's nodes up to date. Returns each that differs, as it was."""
        gone = {node.number: node for bundle in self._gone for node in bundle.nodes}
        for number in gone:
            del nodes[number]
        made = {node.number: node for bundle in self._made for node in bundle.nodes}
        nodes |= made
        return {n: gone.get(n) for n in gone | made if gone.get(n) != made.get(n)}

    def _part(self, part: Part) -> PartBundles:
        gate, outer_gate = self._emitter.gate(part), self._emitter.gate(part.parent)
        ungated = self._decides_gate(part.kind) if part.kind.conditions else set()
        # The design's own formulas are always checked again, which is how `needed` learns of them.
        given = {
            name: object() if isinstance(each, FormulaInput) and not each.by_holder else each
            for name, each in part.given.items()
        }
        basis = (part.kind, gate, outer_gate, ungated, given, part.pins, part.waivers, part.unread)
        was = self._left.pop(part.path, None)
        if was and was.basis == basis and self._changed.isdisjoint(was.uses):
            return was
        earlier, bundles, made = dict(was.bundles) if was else {}, {}, len(self._made)
        if part.kind.conditions:
            said: tuple[Any, ...] = (part.kind.conditions, outer_gate)
            bundles[gate_key(part)] = self._reused(earlier, gate_key(part), said) or self._filled(
                part, said, Binder.gate
            )
        for name, member in part.kind.members.items():
            if member.type.sort != "part" and name not in part.unread:
                key, own_gate = part.key(name), outer_gate if name in ungated else gate
                said = (
                    member,
                    own_gate,
                    given.get(name),
                    part.pins.get(name),
                    name in part.waivers,
                )
                bundles[key] = self._reused(earlier, key, said) or self._filled(
                    part, said, bind_member, member, own_gate
                )
        self._gone += earlier.values()
        return self._bound(basis, bundles, was.uses if was else frozenset(), made)

    def _reused(
        self, earlier: dict[str, Bundle], key: str, basis: tuple[Any, ...]
    ) -> Bundle | None:
        was = earlier.get(key)
        is_good = was and was.basis == basis and self._changed.isdisjoint(was.uses)
        return earlier.pop(key) if is_good else None

    def _filled(
        self, part: Part, basis: tuple[Any, ...], fill: Callable[..., None], *arguments: object
    ) -> Bundle:
        binder = Binder(self._emitter, part)
        try:
            fill(binder, *arguments)
        except InputError as error:
            self._problems += error.problems
        self._made.append(bundle := binder.bundle(basis))
        return bundle

    def _bound(
        self,
        basis: tuple[Any, ...],
        bundles: dict[str, Bundle],
        used: frozenset[object],
        since: int,
    ) -> PartBundles:
        """It keeps what it once `used`: that costs a second look at worst, and saves a recount."""
        uses = used.union(*[bundle.uses for bundle in self._made[since:]])
        return PartBundles(basis, bundles, uses, frozenset(self._book.tables.keys() & uses))

    def _decides_gate(self, kind: Kind) -> set[str]:
        """The kind's own members that its `when` is worked out from. It cannot wait on them too."""
        if kind not in self._ungated:
            book = self._book
            names = [
                n for condition in kind.conditions for n in book.check(condition, YES_NO).own_reads
            ]
            for member in (kind.members[name] for name in names if name in kind.members):
                checks = [book.check(condition, YES_NO) for condition in member.conditions]
                checks += filter(None, book.stages_in_use(member).values())
                names += {name for check in checks for name in check.own_reads}.difference(names)
            self._ungated[kind] = set(names)
        return self._ungated[kind]
