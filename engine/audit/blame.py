"""Which amendment changed a value, and by how much.

Amendments are switched one at a time and the design is worked out again after each, so the changes
add up exactly, through any chain or loop.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from wainwright.engine.audit.routes import Revision, routes
from wainwright.engine.audit.variants import NodeChange, Variants, node_changes, value_in
from wainwright.engine.audit.walks import Switch, Walk, net_changes
from wainwright.engine.caching.rulebooks import rulebooks_of
from wainwright.engine.results.changes import differ
from wainwright.engine.results.slots import Slot
from wainwright.rules.checking.rulebook import Rulebook
from wainwright.rules.definitions.catalogs import Amendment
from wainwright.rules.definitions.gaps import Failure
from wainwright.rules.definitions.ruleset import Ruleset


@dataclass
class BlameStep:
    """One step of a trail that changed a value: an amendment, or a catalog's coming or going."""

    name: str
    amendment: Amendment | None
    before: Any
    after: Any
    joined: list[tuple[str, str]]  # earlier steps that could not be computed alone, and why
    steps: slice  # of the trail
    without: Any = None  # the final value with only this amendment, and what needs it, off
    routes: list[list[str]] = field(default_factory=list)
    edits: list[Revision] = field(default_factory=list)


class Blame(NamedTuple):
    """One value at both ends of a trail, and the steps that changed it."""

    slot: Slot
    before: Any
    after: Any
    changes: list[BlameStep]


class Trail:
    """The steps from one ruleset to another, for one design."""

    def __init__(self, variants: Variants, walk: Walk, end: Ruleset) -> None:
        self._variants = variants
        self._switches = walk.switches
        self._end = end
        self._withouts: dict[str, Switch] = {}

    def book_for(self, step: str, end: Rulebook) -> Rulebook:
        """The rulebook, at one end of the trail or the other, that has a step's catalog."""
        catalog = step.removeprefix("-").partition("/")[0]
        is_at_end = any(loaded.id == catalog for loaded in end.ruleset.catalogs)
        return end if is_at_end else self._variants.home.book

    def _values(self, path: str, switches: Iterable[Switch]) -> Iterator[Any]:
        """The value at `path` after each switch; a Failure where the design cannot be bound."""
        value = value_in(self._variants.home, path)
        for switch in switches:
            value = switch.moves[path].after if path in switch.moves else value
            yield Failure(switch.refusal, 0, 0) if switch.refusal else value

    def blame(self, slot: Slot) -> Blame:
        before, *later = self._values(slot.key, self._switches)
        value, last_computed = before, 0
        changes: list[BlameStep] = []
        joined: list[tuple[str, str]] = []
        for number, now in enumerate(later, 1):
            name, amendment, _, refusal, _ = self._switches[number]
            if isinstance(now, Failure) and number < len(later):
                is_stuck = isinstance(value, Failure) and now.cause == value.cause and not refusal
                if not is_stuck:
                    joined.append((name, now.cause))
                continue
            if joined or (now is not value and differ(value, now, slot)):
                changes.append(
                    BlameStep(
                        name, amendment, value, now, joined, slice(last_computed + 1, number + 1)
                    )
                )
                value, joined = now, []
            last_computed = number
        return Blame(slot, before, value, changes)

    def moves_over(self, change: BlameStep) -> dict[str, NodeChange]:
        return net_changes(switch.moves for switch in self._switches[change.steps])

    def edits_at(self, change: BlameStep) -> Mapping[str, list[Revision]]:
        """The amendment's edits that each rewritten value uses, by that value's path."""
        return self._switches[change.steps][-1].edits

    def explain(self, blame: Blame) -> Blame:
        """Add each change's routes, and what the amendment does alone. This takes more builds."""
        for change in blame.changes:
            switches = self._switches[change.steps]
            if not (self._switches[change.steps.start - 1].refusal or switches[-1].refusal):
                keys = self._variants.home.symbols.keys
                change.routes = routes(blame.slot.key, self.moves_over(change), keys)
            if change.amendment and change.name in self._end.on:
                starts = (route[0] for route in change.routes if route)
                edits = (edit for start in starts for edit in switches[-1].edits.get(start, ()))
                change.edits = list({edit.address: edit for edit in edits}.values())
                [change.without] = self._values(blame.slot.key, [self._without(change.name)])
        rulebooks_of(self._end.catalogs).save()
        return blame

    def _without(self, name: str) -> Switch:
        if name not in self._withouts:
            on = self._end.on - self._end.with_dependents([name])
            graph, reason = self._variants.under(self._end, on)
            moved = node_changes(self._variants.home, graph) if graph else {}
            self._withouts[name] = Switch(f"-{name}", None, moved, reason)
        return self._withouts[name]

    def changed_checks(self) -> list[Slot]:
        """The rules and cautions that start or stop being broken somewhere along the trail."""
        _, *later = (switch for switch in self._switches if not switch.refusal)
        slots: dict[str, Slot] = {}
        for was, now, before, after in (move for switch in later for move in switch.moves.values()):
            broken = [
                node.slot
                for node, value in ((was, before), (now, after))
                if node and node.slot.level not in ("", "note") and value is False
            ]
            if len(broken) == 1:
                slots[broken[0].key] = broken[0]
        return list(slots.values())
