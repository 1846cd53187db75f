"""A ruleset: catalogs in order, and which of their amendments are on."""

import functools
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from wainwright.rules.definitions.aids import Aids
from wainwright.rules.definitions.catalogs import Amendment, AmendmentEdit, Catalog
from wainwright.rules.definitions.declared_units import measured_together
from wainwright.rules.sources.problems import Problem, refusal
from wainwright.units.printing import RoundMetric
from wainwright.units.unit import DeclaredUnits


class SwitchNotice(NamedTuple):
    """An amendment that was switched without being named, and why."""

    amendment: str
    is_on: bool
    cause: str  # the amendment that brought it about
    reason: str  # with `{}` for the cause

    def text(self, name_of: Callable[[str], str] = str) -> str:
        """The notice in words. Each amendment goes by its id, unless `name_of` names it."""
        state, reason = "on" if self.is_on else "off", self.reason.format(name_of(self.cause))
        return f"{name_of(self.amendment)} is switched {state}: {reason}"


@dataclass(frozen=True)
class Ruleset:
    catalogs: tuple[Catalog, ...]
    on: frozenset[str] = frozenset()
    kept: frozenset[str] = frozenset()  # off, but for what they add
    # For each amendment, the others that it needs directly; for each catalog, all that it requires.
    needs: Mapping[str, frozenset[str]] = field(default_factory=dict, compare=False)
    requires: Mapping[str, frozenset[str]] = field(default_factory=dict, compare=False)
    # The sets that are to act as wraps, since every kind that they could reach overrides them.
    always_overridden: frozenset[AmendmentEdit] = field(default=frozenset(), compare=False)
    notices: tuple[SwitchNotice, ...] = field(default=(), compare=False)
    problems: tuple[Problem, ...] = field(default=(), compare=False)

    def in_labels(self, notice: SwitchNotice) -> str:
        """A notice in words, with each amendment's label in place of its id."""
        known = self.amendments  # a catalog with nothing left on may have been dropped
        return notice.text(
            lambda name: f"\u201c{known[name].label}\u201d" if name in known else name
        )

    @functools.cached_property
    def amendments(self) -> dict[str, Amendment]:
        """Every amendment by its id, on or off, in the order that they apply."""
        return {
            amendment.id: amendment for catalog in self.catalogs for amendment in catalog.amendments
        }

    @functools.cached_property
    def aids(self) -> Aids:
        aids = Aids.none()
        for catalog in self.catalogs:
            aids.take(catalog.aids)
        return aids

    @functools.cached_property
    def units(self) -> DeclaredUnits:
        """The units that the catalogs declare."""
        declarations = tuple(unit for catalog in self.catalogs for unit in catalog.units)
        return measured_together(declarations)[0]

    @functools.cached_property
    def settled(self) -> frozenset[str]:
        """The addresses, and the ids of alternatives, that a GM has checked against the book."""
        named = {mention.name for name in self.on for mention in self.amendments[name].settles}
        rulings = (self.amendments[name].instead_of for name in named & self.amendments.keys())
        return frozenset(named).union(ruling.address for ruling in rulings if ruling)

    def is_listed(self, amendment: Amendment) -> bool:
        """Whether lists show an amendment. A ruling's alternative is shown only when it is on."""
        return not amendment.instead_of or amendment.id in self.on

    def round_metric(self) -> RoundMetric:
        if not self.aids.round_metric:
            raise refusal("these rules have no round conversion to metric", None)
        return self.aids.round_metric

    def summary(self) -> tuple[str, ...]:
        """The shortest list that says which rules these are."""
        entries: list[str] = []
        for catalog in self.catalogs:
            on = [amendment.id for amendment in catalog.amendments if amendment.id in self.on]
            unusual = [
                amendment.id if amendment.optional else f"-{amendment.id}"
                for amendment in catalog.amendments
                if amendment.optional == (amendment.id in self.on)
            ]
            is_picked = len(on) < len(unusual) and not catalog.defines_anything
            entries += on if is_picked else [catalog.id, *unusual]
        return tuple(entries)

    def in_words(self, summary: Iterable[str]) -> str:
        """A `summary` by its labels: `First printing, Errata, without "Chemical warheads"`."""
        labels = {catalog.id: catalog.label for catalog in self.catalogs}

        def switch(entry: str) -> str:
            label = self.amendments[entry.removeprefix("-")].label
            return f'{"without" if entry.startswith("-") else "with"} "{label}"'

        return ", ".join(labels.get(entry) or switch(entry) for entry in summary)

    def in_order(self, ids: Iterable[str]) -> list[str]:
        wanted = set(ids)
        return [name for name in self.amendments if name in wanted]

    def with_needs(self, ids: Iterable[str]) -> frozenset[str]:
        """These amendments, and all that they need."""
        closure = list(dict.fromkeys(ids))
        for name in closure:
            closure += self.needs.get(name, frozenset()).difference(closure)
        return frozenset(closure)

    def with_dependents(self, ids: Iterable[str]) -> frozenset[str]:
        """These amendments, and all that need them."""
        closure = set(ids)
        while more := {name for name, needs in self.needs.items() if needs & closure} - closure:
            closure |= more
        return frozenset(closure)
