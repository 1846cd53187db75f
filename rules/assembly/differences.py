"""How the kinds and tables of one assembly differ from another's."""

from collections.abc import Mapping
from typing import NamedTuple

from wainwright.rules.assembly.kinds import Kind
from wainwright.rules.definitions.catalogs import RANK, Table
from wainwright.rules.sources.names import qualified

UNITS = "<units>"  # stands among names for all the units that a ruleset declares


class Difference(NamedTuple):
    """What differs between two assemblies, and so must be done again."""

    meanings: frozenset[str]  # names that a formula would have to be checked again for
    tables: frozenset[str]  # that differ at all, if only in a cell
    kinds: frozenset[str]  # likewise
    moves_parts: bool  # whether some kind now extends, holds or has other kinds


def table_outline(table: Table | None) -> object:
    """All that the check of a formula can tell of a table. Of the cells, that is only any ranks."""
    if table is None:
        return None
    rows = [(name, row.origin) for name, row in table.rows.items()]
    ranks = [row.cells[RANK] for row in table.rows.values()] if RANK in table.columns else []
    return table.all_keys, table.columns, table.labels, rows, ranks


def kinds_compared(
    names: set[str], our_kinds: Mapping[str, Kind], their_kinds: Mapping[str, Kind]
) -> tuple[set[str], bool]:
    """The `meanings` and `moves_parts` of a Difference, for the kinds in `names`."""
    meanings, moves_parts = set[str](), False
    memo: dict[tuple[Kind, Kind], set[str]] = {}
    for name in names:
        ours, theirs = our_kinds.get(name), their_kinds.get(name)
        if ours and theirs:
            changed = _changed_signatures(ours, theirs, _possibly_changed(ours, theirs, memo))
            meanings |= changed | {qualified(name, member) for member in changed}
            meanings |= {name for name, _ in ours.named_rows.items() ^ theirs.named_rows.items()}
            moves_parts |= ours.outline != theirs.outline
        elif new := ours or theirs:
            meanings |= {
                name,
                *_distinguishing_members(new),
                *(qualified(name, member) for member in new.names),
            }
            moves_parts |= not _is_plain_variant(new)
    return meanings, moves_parts


def _possibly_changed(
    ours: Kind, theirs: Kind, memo: dict[tuple[Kind, Kind], set[str]]
) -> set[str]:
    """The names of the members that may differ, found without loading any."""
    if ours is theirs:
        return set()
    if (ours, theirs) not in memo:
        if [parent.name for parent in ours.parents] != [parent.name for parent in theirs.parents]:
            names = {*ours.names, *theirs.names}
        else:
            unshared = (
                ours.own.items() ^ theirs.own.items(),
                ours.wraps.items() ^ theirs.wraps.items(),
            )
            names = {name for pairs in unshared for name, _ in pairs}
            for parents in zip(ours.parents, theirs.parents, strict=True):
                names |= _possibly_changed(*parents, memo)
        memo[ours, theirs] = names
    return memo[ours, theirs]


def _is_plain_variant(kind: Kind) -> bool:
    """Whether a kind goes just where its one parent does, and has just that parent's parts."""
    own = {entry.name for block in kind.blocks for entry in block.entries}
    return (
        sum(len(block.extends) for block in kind.blocks) == 1
        and not any(block.holds for block in kind.blocks)
        and own.isdisjoint(member.name for member in kind.parts)
    )


def _distinguishing_members(kind: Kind) -> set[str]:
    """The members that a formula could tell from those of one of the kind's parents."""
    if not kind.parents:
        return {*kind.names}
    names = {*kind.names} if kind.parents[1:] else {*kind.own, *kind.wraps}
    return set().union(*(_changed_signatures(kind, parent, names) for parent in kind.parents))


def _changed_signatures(ours: Kind, theirs: Kind, names: set[str]) -> set[str]:
    """The `names` that one kind lacks, or that formulas would see as another sort of thing."""
    changed = set()
    for name in names:
        our_member, their_member = ours.member(name), theirs.member(name)
        if our_member is their_member:
            continue
        if not (our_member and their_member) or our_member.signature != their_member.signature:
            changed.add(name)
    return changed
