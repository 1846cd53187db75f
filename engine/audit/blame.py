"""Which amendment changed a value, and by how much.

Amendments are switched one at a time and the design is worked out afresh after each, so the changes
add up exactly, through any chain or loop.
"""

from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from wainwright.engine.audit.routes import Revision, differ, edits_behind, routes
from wainwright.engine.audit.variants import Outcome, Variants
from wainwright.engine.binding.graph import Graph
from wainwright.engine.results.slots import Slot
from wainwright.engine.running.gaps import Failure, Unknown
from wainwright.rules.definitions.catalogs import Amendment, Catalog
from wainwright.rules.definitions.ruleset import Ruleset
from wainwright.rules.selection.needs import plain_needs
from wainwright.rules.sources.names import normalized


class Switch(NamedTuple):
    name: str  # an amendment's id, with a - if it goes off; or the catalogs that come or go
    amendment: Amendment | None
    outcome: Outcome


@dataclass
class Change:
    name: str
    amendment: Amendment | None
    before: Any
    after: Any
    joined: list[tuple[str, str]]  # earlier steps that could not be computed alone, and why
    between: tuple[Outcome, Outcome]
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
        self, variants: Variants, start: Ruleset, start_on: frozenset[str], end: Ruleset
    ) -> None:
        self._variants = variants
        self._end = end
        on = start_on
        self.first = variants.under(start, on)
        self.switches: list[Switch] = []
        for name in reversed(start.in_order(on - end.on)):
            on -= {name}
            self._switch(f"-{name}", start.amendments[name], start, on)
        self._change_catalogs(start, end, on)
        for name in end.in_order(end.on - on):
            on |= {name}
            self._switch(name, end.amendments[name], end, on)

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
            self.switches.append(Switch("the catalogs' order", None, self._variants.under(end, on)))

    def _with_catalogs(
        self, name: str, moved: Catalog, ruleset: Ruleset, on: frozenset[str]
    ) -> None:
        if moved.definitions:
            self.switches.append(Switch(name, None, self._variants.under(ruleset, on)))

    def _switch(
        self, name: str, amendment: Amendment, ruleset: Ruleset, on: frozenset[str]
    ) -> None:
        last = self.switches[-1].outcome if self.switches else self.first
        if last.graph is None or may_matter(amendment, last.graph):
            self.switches.append(Switch(name, amendment, self._variants.under(ruleset, on)))

    def blame(self, slot: Slot) -> Blame:
        path = slot.key
        known, value = self.first, self.first.value(path)
        before = value
        changes: list[Change] = []
        joined: list[tuple[str, str]] = []
        for name, amendment, outcome in self.switches:
            now = outcome.value(path)
            is_stuck = (
                isinstance(value, Failure) and isinstance(now, Failure) and now.cause == value.cause
            )
            if isinstance(now, Failure) and outcome is not self.switches[-1].outcome:
                joined += [] if is_stuck and outcome.graph else [(name, now.cause)]
                continue
            if joined or differs(slot, value, now):
                changes.append(Change(name, amendment, value, now, joined, (known, outcome)))
                value, joined = now, []
            known = outcome
        return Blame(slot, before, value, changes)

    def explain(self, blame: Blame) -> Blame:
        """Add each change's routes, and what the amendment does alone. This takes more builds."""
        for change in blame.changes:
            change.routes = routes(blame.slot.key, *change.between)
            if change.amendment and change.name in self._end.on:
                starts = [route[0] for route in change.routes if route]
                change.edits = edits_behind(change.name, starts, change.between[1])
                on = self._end.on - self._end.with_dependents([change.name])
                change.without = self._variants.under(self._end, on).value(blame.slot.key)
        return blame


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
    is_built_on = amendment.id in plain_needs(graph.book.ruleset.catalogs)
    return bool(lays_out) or is_built_on or may_matter(amendment, graph)


def first_printing(graph: Graph, variants: Variants | None = None) -> tuple[Trail, list[str]]:
    """The trail from every amendment off, and those that the design cannot do without."""
    ruleset = graph.book.ruleset
    variants = variants or Variants(graph)
    return Trail(variants, ruleset, frozenset(), ruleset), ruleset.in_order(
        variants.needed(ruleset)
    )


def changed_checks(trail: Trail) -> list[Slot]:
    """The rules and cautions that start or stop being broken somewhere along the trail."""
    results = [o.result for o in (trail.first, *(s.outcome for s in trail.switches)) if o.result]
    broken = [
        {
            c.key: r.compiled.slot(c.key)
            for c in r.compiled.checks
            if c.level != "note" and r.raw(c.key) is False
        }
        for r in results
    ]
    every = {key: slot for found in broken for key, slot in found.items()}
    return [slot for key, slot in every.items() if not all(key in found for found in broken)]
