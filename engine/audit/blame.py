"""Which amendment changed a value, and by how much.

Amendments are switched one at a time and the design is worked out again after each, so the changes
add up exactly, through any chain or loop. Of each step, only what moved is kept.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from wainwright.engine.audit.routes import Revision, differ, edits_behind, routes
from wainwright.engine.audit.variants import Move, Variants, moves, value_in
from wainwright.engine.binding.graph import Graph
from wainwright.engine.caching.rulebooks import rulebooks_of
from wainwright.engine.results.slots import Slot
from wainwright.engine.running.gaps import Failure, Unknown
from wainwright.rules.definitions.catalogs import Amendment, Catalog
from wainwright.rules.definitions.ruleset import Ruleset
from wainwright.rules.selection.needs import ties_of
from wainwright.rules.sources.names import normalized


class Switch(NamedTuple):
    name: str  # an amendment's id, with a - if it goes off; or the catalogs that come or go
    amendment: Amendment | None
    moves: dict[str, Move]  # since the last step that the design could be bound at
    refusal: str = ""  # why it cannot be bound at this one
    edits: Mapping[str, list[Revision]] = {}


@dataclass
class Change:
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
    slot: Slot
    before: Any
    after: Any
    changes: list[Change]


class Trail:
    """The steps from one ruleset to another, for one design."""

    def __init__(
        self,
        variants: Variants,
        start: Ruleset,
        start_on: frozenset[str],
        end: Ruleset,
        with_edits: bool = False,
    ) -> None:
        self._variants = variants
        self._end = end
        self._with_edits = with_edits
        self.last = variants.home  # the graph at the latest step that could be bound
        self._withouts: dict[str, Switch] = {}
        self._switches: list[Switch] = []  # the first leads from the design as it is to the start
        on = start_on
        self._step("", None, start, on)
        for name in reversed(start.in_order(on - end.on)):
            on -= {name}
            self._switch(f"-{name}", start.amendments[name], start, on)
        self._change_catalogs(start, end, on)
        for name in end.in_order(end.on - on):
            on |= {name}
            self._switch(name, end.amendments[name], end, on)
        for catalogs in {start.catalogs, end.catalogs}:
            rulebooks_of(catalogs).keep()

    def _change_catalogs(self, start: Ruleset, end: Ruleset, on: frozenset[str]) -> None:
        """A step for each catalog whose own definitions go or come."""
        now = list(start.catalogs)
        for catalog in reversed([each for each in start.catalogs if each not in end.catalogs]):
            now.remove(catalog)
            self._with_catalogs(f"-{catalog.id}", catalog, replace(start, catalogs=tuple(now)), on)
        for catalog in [each for each in end.catalogs if each not in now]:
            now = [each for each in end.catalogs if each in now or each is catalog]
            self._with_catalogs(catalog.id, catalog, replace(end, catalogs=tuple(now)), on)
        if start.catalogs != end.catalogs:
            self._step("the catalogs' order", None, end, on)

    def _with_catalogs(
        self, name: str, moved: Catalog, ruleset: Ruleset, on: frozenset[str]
    ) -> None:
        if moved.definitions:
            self._step(name, None, ruleset, on)

    def _switch(
        self, name: str, amendment: Amendment, ruleset: Ruleset, on: frozenset[str]
    ) -> None:
        if self._switches[-1].refusal or may_matter(amendment, self.last):
            self._step(name, amendment, ruleset, on)

    def _step(
        self, name: str, amendment: Amendment | None, ruleset: Ruleset, on: frozenset[str]
    ) -> None:
        graph, reason = self._variants.under(ruleset, on, self.last)
        moved = moves(self.last, graph) if graph else {}
        edits = edits_behind(name, moved, graph) if graph and amendment and self._with_edits else {}
        self._switches.append(Switch(name, amendment, moved, reason, edits))
        self.last = graph or self.last

    def _values(self, path: str, switches: Iterable[Switch]) -> Iterator[Any]:
        value = value_in(self._variants.home, path)
        for switch in switches:
            value = switch.moves[path].after if path in switch.moves else value
            yield Failure(switch.refusal, 0, 0) if switch.refusal else value

    def blame(self, slot: Slot) -> Blame:
        before, *later = self._values(slot.key, self._switches)
        value, known = before, 0
        changes: list[Change] = []
        joined: list[tuple[str, str]] = []
        for number, now in enumerate(later, 1):
            name, amendment, _, refusal, _ = self._switches[number]
            if isinstance(now, Failure) and number < len(later):
                is_stuck = isinstance(value, Failure) and now.cause == value.cause and not refusal
                joined += [] if is_stuck else [(name, now.cause)]
                continue
            if joined or (now is not value and differs(slot, value, now)):
                changes.append(
                    Change(name, amendment, value, now, joined, slice(known + 1, number + 1))
                )
                value, joined = now, []
            known = number
        return Blame(slot, before, value, changes)

    def moves_over(self, change: Change) -> dict[str, Move]:
        return _together(self._switches[change.steps])

    def edits_at(self, change: Change) -> Mapping[str, list[Revision]]:
        """By each value that the amendment rewrote, the edits of it that that uses."""
        return self._switches[change.steps][-1].edits

    def explain(self, blame: Blame) -> Blame:
        """Add each change's routes, and what the amendment does alone. This takes more builds."""
        for change in blame.changes:
            switches = self._switches[change.steps]
            if not (self._switches[change.steps.start - 1].refusal or switches[-1].refusal):
                keys = self._variants.home.symbols.keys
                change.routes = routes(blame.slot.key, _together(switches), keys)
            if change.amendment and change.name in self._end.on:
                edits = (switches[-1].edits.get(route[0], ()) for route in change.routes if route)
                change.edits = list({e.address: e for each in edits for e in each}.values())
                [change.without] = self._values(blame.slot.key, [self._without(change.name)])
        rulebooks_of(self._end.catalogs).keep()
        return blame

    def _without(self, name: str) -> Switch:
        if name not in self._withouts:
            on = self._end.on - self._end.with_dependents([name])
            graph, reason = self._variants.under(self._end, on)
            moved = moves(self._variants.home, graph) if graph else {}
            self._withouts[name] = Switch(f"-{name}", None, moved, reason)
        return self._withouts[name]

    def changed_checks(self) -> list[Slot]:
        """The rules and cautions that start or stop being broken somewhere along the trail."""
        _, *later = (switch for switch in self._switches if not switch.refusal)
        found: dict[str, Slot] = {}
        for was, now, before, after in (move for each in later for move in each.moves.values()):
            broken = [
                node.slot
                for node, value in ((was, before), (now, after))
                if node and node.slot.level not in ("", "note") and value is False
            ]
            found |= {broken[0].key: broken[0]} if len(broken) == 1 else {}
        return list(found.values())


def _together(switches: list[Switch]) -> dict[str, Move]:
    found = dict(switches[0].moves)
    for key, move in (item for switch in switches[1:] for item in switch.moves.items()):
        found[key] = found.get(key, move)._replace(now=move.now, after=move.after)
    return found


def differs(slot: Slot, one: Any, other: Any) -> bool:
    if slot.role == "check":  # a rule that does not apply is not broken
        one, other = (
            value if value is False or isinstance(value, (Failure, Unknown)) else True
            for value in (one, other)
        )
    return differ(one, other)


def may_matter(amendment: Amendment, graph: Graph) -> bool:
    """False only if it edits, and adds to, nothing that the design is made of or reads."""
    owners = {normalized(edit.words[0]) for edit in amendment.edits}
    owners |= {normalized(addition.block.name) for addition in amendment.adds.additions}
    return not graph.names_in_use.isdisjoint(owners)


def may_show(amendment: Amendment, graph: Graph) -> bool:
    """As `may_matter`, for the whole sheet, and for the rules that are built on the amendment."""
    lays_out = amendment.adds.sections or any(edit.words[0] == "sheet" for edit in amendment.edits)
    is_built_on = amendment.id in ties_of(graph.book.ruleset.catalogs).plain_needs
    return bool(lays_out) or is_built_on or may_matter(amendment, graph)
