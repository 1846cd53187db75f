"""Kinds with everything that they inherit."""

from collections.abc import Mapping
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter

from wainwright.rules.assembly.draft import Draft
from wainwright.rules.assembly.members import Member, member_from_history
from wainwright.rules.definitions.catalogs import Entry, KindBlock
from wainwright.rules.definitions.records import Formula, Mention, Origin
from wainwright.rules.sources import limits
from wainwright.rules.sources.locations import Location
from wainwright.rules.sources.names import spoken, suggest
from wainwright.rules.sources.problems import InputError, Problem


@dataclass(frozen=True, eq=False, slots=True)
class Kind:
    name: str
    label: str
    abstract: bool
    root: bool
    lineage: frozenset[str]  # itself and its ancestors
    holds: frozenset[str]
    conditions: tuple[Formula, ...]
    members: Mapping[str, Member]
    histories: Mapping[str, tuple[Entry, ...]]  # without wraps, which each descendant takes once
    blocks: tuple[KindBlock, ...]
    depth: int
    slots: frozenset[str]  # the kinds that it holds, or has as members
    parts: tuple[Member, ...]  # the members that are parts, automatic or not

    @property
    def outline(self) -> tuple[object, ...]:
        """All that decides where it can be, and what can be in it."""
        return self.name, self.lineage, self.slots, self.root

    @property
    def origin(self) -> Origin:
        return self.blocks[0].origin

    @property
    def location(self) -> Location:
        return self.blocks[0].location


def complete_kinds(draft: Draft, ready: Mapping[str, Kind]) -> tuple[dict[str, Kind], set[str]]:
    """All the draft's kinds, of which those in `ready` need no work; and which are faulty."""
    faulty: set[str] = set()
    parents = {}
    for name, kind in draft.kinds.items():
        mentions = [parent for block in kind.blocks for parent in block.extends]
        parents[name] = _known(draft, mentions)
        faulty |= {name for each in mentions if each.name not in draft.kinds}
    while True:
        try:
            order = list(TopologicalSorter(parents).static_order())
            break
        except CycleError as error:
            circle = error.args[1]
            message = f"these kinds extend each other in a circle: {', '.join(circle[1:])}"
            at = draft.kinds[circle[0]].blocks[0].location.at("extends")
            draft.problems.append(Problem(message, at))
            parents[circle[0]] = []
            faulty.update(circle)
    kinds: dict[str, Kind] = {}
    for name in order:
        faults = len(draft.problems)
        kinds[name] = ready.get(name) or _complete(draft, name, [kinds[p] for p in parents[name]])
        faulty |= {name} if len(draft.problems) > faults else set()
    return {name: kinds[name] for name in draft.kinds}, faulty


def _known(draft: Draft, mentions: list[Mention]) -> list[str]:
    draft.problems += [
        Problem(f'there is no kind "{name}"', location, (suggest(name, draft.kinds),))
        for name, location, _ in mentions
        if name not in draft.kinds
    ]
    return list(dict.fromkeys(name for name, _, _ in mentions if name in draft.kinds))


def _complete(draft: Draft, name: str, parents: list[Kind]) -> Kind:
    own = draft.kinds[name]
    first = own.blocks[0]
    depth = max([parent.depth + 1 for parent in parents], default=0)
    if depth > limits.LEVELS:
        message = f"kinds extend each other past the limit of {limits.LEVELS} levels"
        raise InputError(Problem(message, first.location, on_key=True))
    lineage = frozenset([name]).union(*(parent.lineage for parent in parents))
    histories = _inherited(draft, name, parents)
    for member, history in own.histories.items():
        histories[member] = histories.get(member, ()) + history
    wrapped = dict(histories)
    for wrap in draft.wraps:
        if wrap.kind in lineage and wrap.name in wrapped:
            wrapped[wrap.name] += (wrap,)
    members = {}
    for member, history in wrapped.items():
        try:
            if folded := member_from_history(history):
                members[member] = folded
        except InputError as error:
            draft.problems += error.problems
    held = frozenset(mention.name for block in own.blocks for mention in block.holds)
    holds = held.union(*(parent.holds for parent in parents))
    parts = tuple(member for member in members.values() if member.type.kinds)
    conditions = [condition for parent in parents for condition in parent.conditions]
    return Kind(
        name=name,
        label=first.label or spoken(name),
        abstract=first.abstract,
        root=first.root or any(parent.root for parent in parents),
        lineage=lineage,
        holds=holds,
        conditions=tuple(dict.fromkeys([*conditions, *([first.when] if first.when else [])])),
        members=members,
        histories=histories,
        blocks=tuple(own.blocks),
        depth=depth,
        slots=holds.union(*(member.type.kinds for member in parts)),
        parts=parts,
    )


def _inherited(draft: Draft, name: str, parents: list[Kind]) -> dict[str, tuple[Entry, ...]]:
    own = draft.kinds[name]
    merged = dict(parents[0].histories) if parents else {}
    for parent in parents[1:]:
        for member, theirs in parent.histories.items():
            ours = merged.setdefault(member, theirs)
            if _settles(ours, theirs):
                continue
            if _settles(theirs, ours):
                merged[member] = theirs
            elif not any(entry.action == "define" for entry in own.histories.get(member, ())):
                notes = (
                    *(f"one is {h[-1].address}, at {h[-1].location}" for h in (ours, theirs)),
                    f'define it in "{name}" to settle which holds',
                )
                message = f'"{name}" inherits two different definitions of "{member}"'
                draft.problems.append(Problem(message, own.blocks[0].location.at("extends"), notes))
    return merged


def _settles(history: tuple[Entry, ...], other: tuple[Entry, ...]) -> bool:
    """Whether `other` adds nothing: it is an earlier state of `history`, or only a declaration."""
    if history[: len(other)] == other:
        return True
    ours, theirs = member_from_history(history), member_from_history(other)
    return bool(
        ours
        and theirs
        and all(entry.sort == "value" and "body" not in entry.keys for entry in other)
        and ours.type.agrees_with(theirs.type)
    )
