"""A stack of catalogs, cut up by the kind, table or section that each piece is about.

What becomes of a kind depends only on the pieces about it and its ancestors, so switching an
amendment leaves most kinds exactly as they were.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

from wainwright.rules.cache.memory import LARGE, MEDIUM, memoized
from wainwright.rules.definitions.actions import RuleAction
from wainwright.rules.definitions.catalogs import AmendmentEdit, Catalog, Definitions
from wainwright.rules.definitions.ruleset import Ruleset
from wainwright.rules.sources.names import normalized


@dataclass(frozen=True, eq=False, slots=True)
class Layer:
    """What one catalog or amendment says about one kind, table, section or state."""

    owner: str  # normalized; a section's is "sheet.NAME", and a state's "state.NAME"
    amendment: str = ""  # empty outside any amendment
    adds: Definitions = field(default_factory=Definitions)
    edits: tuple[AmendmentEdit, ...] = ()
    is_kept: bool = False  # what an amendment leaves when it is off, but for what it adds


def _added(definitions: Definitions) -> Iterator[tuple[str, Definitions]]:
    """Each definition by itself, with the name of its owner."""
    for table in definitions.tables:
        yield table.name, Definitions(tables=[table])
    for kind in definitions.kinds:
        yield kind.name, Definitions(kinds=[kind])
    for addition in definitions.additions:
        yield addition.block.name, Definitions(additions=[addition])
    for section in definitions.sections:
        yield f"sheet.{section.name}", Definitions(sections=[section])
    for state in definitions.states:
        yield f"state.{state.name}", Definitions(states=[state])


@memoized(MEDIUM)
def _layers(catalog: Catalog) -> list[Layer]:
    layers = [Layer(normalized(owner), adds=adds) for owner, adds in _added(catalog.definitions)]
    for amendment in catalog.amendments:
        for owner, adds in _added(amendment.adds):
            layers += [
                Layer(normalized(owner), amendment.id, adds, is_kept=is_kept)
                for is_kept in (False, True)
            ]
        groups: dict[tuple[RuleAction, int, tuple[str, ...]], list[AmendmentEdit]] = {}
        for edit in amendment.edits:
            groups.setdefault((edit.action, edit.turn, edit.words[:2]), []).append(edit)
        for (_, _, (first, *rest)), edits in groups.items():
            owner = ".".join([first, *rest]) if first == "sheet" else first
            layers.append(Layer(normalized(owner), amendment.id, edits=tuple(edits)))
    return layers


class Stack:
    """The layers of some catalogs, in order, indexed by owner and by amendment."""

    def __init__(self, catalogs: tuple[Catalog, ...]) -> None:
        self.layers = [layer for catalog in catalogs for layer in _layers(catalog)]
        self.position = {layer: number for number, layer in enumerate(self.layers)}
        self._switched: dict[tuple[str, bool], list[Layer]] = {}
        own: dict[str, list[Layer]] = {}
        parents: dict[str, set[str]] = {}
        for layer in self.layers:
            self._switched.setdefault((layer.amendment, layer.is_kept), []).append(layer)
            own.setdefault(layer.owner, []).append(layer)
            for block in (
                *layer.adds.kinds,
                *(addition.block for addition in layer.adds.additions),
            ):
                parents.setdefault(layer.owner, set()).update(
                    normalized(parent.name) for parent in block.extends
                )
        # For each owner, its own layers and those of all that it could descend from, in order.
        self.families = {
            owner: sorted(
                (layer for ancestor in _lineage(owner, parents) for layer in own.get(ancestor, ())),
                key=self.position.__getitem__,
            )
            for owner in own
        }
        self.reaches: dict[str, list[str]] = {}  # for each owner, those whose family it is in
        for owner in own:
            for ancestor in _lineage(owner, parents):
                self.reaches.setdefault(ancestor, []).append(owner)

    def active(self, ruleset: Ruleset) -> set[Layer]:
        """The layers that are switched on in `ruleset`."""
        wanted = [("", False), *((name, False) for name in ruleset.on)]
        wanted += [(name, True) for name in ruleset.kept - ruleset.on]
        return {layer for key in wanted for layer in self._switched.get(key, ())}


def _lineage(start: str, parents: dict[str, set[str]]) -> set[str]:
    """`start` and all its ancestors."""
    reached, frontier = {start}, {start}
    while frontier := {parent for name in frontier for parent in parents.get(name, ())} - reached:
        reached |= frontier
    return reached


stack_of = memoized(LARGE)(Stack)
