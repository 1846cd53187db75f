"""What some layers leave of each kind, table and section. Each is merged once, and remembered."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from wainwright.rules.assembly.draft import RulesDraft
from wainwright.rules.assembly.edits import Touch, apply_edits
from wainwright.rules.assembly.inheritance import complete_kinds
from wainwright.rules.assembly.kinds import Kind
from wainwright.rules.assembly.layers import Layer, Stack
from wainwright.rules.cache.memory import Memory
from wainwright.rules.definitions.catalogs import AmendmentEdit, Section, Table
from wainwright.rules.definitions.records import State
from wainwright.rules.sources.names import normalized
from wainwright.rules.sources.problems import Problem

_WEIGHT = 5  # of a memo of one owner


class MergeOptions(NamedTuple):
    """All that merging depends on, besides the layers."""

    always_overridden: frozenset[AmendmentEdit]
    with_removals: bool


@dataclass(eq=False, slots=True)
class MergedOwner:
    """One owner's merged layers. It may be two kinds or tables whose names differ in capitals."""

    kinds: dict[str, Kind] = field(default_factory=dict)
    tables: dict[str, Table] = field(default_factory=dict)
    sections: dict[str, Section] = field(default_factory=dict)
    states: dict[str, State] = field(default_factory=dict)
    touches: dict[Layer, list[Touch]] = field(default_factory=dict)
    is_sound: bool = True


class MergeResult(NamedTuple):
    """The merged owners, with all that they were merged from."""

    stack: Stack
    active: set[Layer]
    options: MergeOptions
    owners: dict[str, MergedOwner]


def merge(
    stack: Stack, active: set[Layer], options: MergeOptions, near: MergeResult | None
) -> MergeResult:
    """Merge the active layers. Given `near`, only owners that a switch reaches are redone."""
    if not near or (near.stack, near.options) != (stack, options):
        return MergeResult(stack, active, options, _merged(stack.families, stack, active, options))
    reached = {owner for layer in active ^ near.active for owner in stack.reaches[layer.owner]}
    with_ancestors = {layer.owner for owner in reached for layer in stack.families[owner]}
    return MergeResult(
        stack, active, options, near.owners | _merged(with_ancestors, stack, active, options)
    )


def _merged(
    owners: Iterable[str], stack: Stack, active: set[Layer], options: MergeOptions
) -> dict[str, MergedOwner]:
    families = {
        owner: tuple(filter(active.__contains__, stack.families[owner])) for owner in owners
    }
    keys = {owner: (owner, layers, options) for owner, layers in families.items()}
    memory = Memory.current()
    memos = {owner: memory.get(MergedOwner, key) for owner, key in keys.items()}
    merged: dict[str, MergedOwner] = {owner: memo for owner, memo in memos.items() if memo}
    if new := keys.keys() - merged.keys():
        layers = {layer for owner in new for layer in families[owner]}
        afresh = _apply_layers(sorted(layers, key=stack.position.__getitem__), options, merged)[0]
        for owner in new:
            merged[owner] = afresh.get(owner) or MergedOwner()
            memory.put(MergedOwner, keys[owner], merged[owner], _WEIGHT)
    return {owner: merged[owner] for owner in keys}


def all_faults(stack: Stack, active: set[Layer], options: MergeOptions) -> list[Problem]:
    """The problems of merging every layer at once, so that a message can suggest any name."""
    return _apply_layers(filter(active.__contains__, stack.layers), options, {})[1]


def _apply_layers(
    layers: Iterable[Layer], options: MergeOptions, merged: Mapping[str, MergedOwner]
) -> tuple[dict[str, MergedOwner], list[Problem]]:
    draft = RulesDraft(always_overridden=options.always_overridden)
    owners: dict[str, MergedOwner] = {}
    for layer in layers:
        own, faults = owners.setdefault(layer.owner, MergedOwner()), len(draft.problems)
        if layer.edits:
            own.touches[layer] = apply_edits(draft, layer.edits, options.with_removals)
        else:
            draft.define(layer.adds, with_checks=not layer.is_kept)
        own.is_sound &= len(draft.problems) == faults
    ready = {
        name: kind
        for owner in owners.keys() & merged.keys()
        for name, kind in merged[owner].kinds.items()
    }
    kinds, faulty = complete_kinds(draft, ready)
    for name, kind in kinds.items():
        own = owners[normalized(name)]
        own.kinds[name] = kind
        own.is_sound &= name not in faulty
    for name, table in draft.tables.items():
        owners[normalized(name)].tables[name] = table
    for name, section in draft.sections.items():
        owners[normalized(f"sheet.{name}")].sections[name] = section
    for name, state in draft.states.items():
        owners[normalized(f"state.{name}")].states[name] = state
    return owners, draft.problems
