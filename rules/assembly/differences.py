"""How the kinds and tables of one assembly differ from another's."""

from collections.abc import Mapping
from typing import NamedTuple

from wainwright.rules.assembly.kinds import Kind
from wainwright.rules.definitions.catalogs import RANK, Table
from wainwright.rules.sources.names import qualified


class Difference(NamedTuple):
    meanings: frozenset[str]  # names that a formula would have to be checked again for
    tables: frozenset[str]  # that differ at all, if only in a cell
    kinds: frozenset[str]  # likewise
    moves_parts: bool  # whether some kind now extends, holds or has other kinds


def table_outline(table: Table | None) -> object:
    """All that the check of a formula can tell of a table. Of its cells, that is only any ranks."""
    if table is None:
        return None
    rows = [(name, row.origin) for name, row in table.rows.items()]
    ranks = [row.cells[RANK] for row in table.rows.values()] if RANK in table.columns else []
    return table.all_keys, table.columns, table.labels, rows, ranks


def kinds_compared(
    names: set[str], one: Mapping[str, Kind], other: Mapping[str, Kind]
) -> tuple[set[str], bool]:
    """For the kinds so named, the `meanings` and `moves_parts` of a Difference."""
    meanings, moves_parts = set[str](), False
    known: dict[tuple[Kind, Kind], set[str]] = {}
    for name in names:
        ours, theirs = one.get(name), other.get(name)
        if ours and theirs:
            resigned = _resigned(ours, theirs, _said_otherwise(ours, theirs, known))
            meanings |= resigned | {qualified(name, member) for member in resigned}
            meanings |= {name for name, _ in ours.named_rows.items() ^ theirs.named_rows.items()}
            moves_parts |= ours.outline != theirs.outline
        elif new := ours or theirs:
            meanings |= {name, *_novelties(new), *(qualified(name, each) for each in new.names)}
            moves_parts |= not _is_plain_variant(new)
    return meanings, moves_parts


def _said_otherwise(ours: Kind, theirs: Kind, known: dict[tuple[Kind, Kind], set[str]]) -> set[str]:
    """The members that may differ, found without loading any."""
    if ours is theirs:
        return set()
    if (ours, theirs) not in known:
        if [parent.name for parent in ours.parents] != [parent.name for parent in theirs.parents]:
            found = {*ours.names, *theirs.names}
        else:
            said = (
                ours.own.items() ^ theirs.own.items(),
                ours.wraps.items() ^ theirs.wraps.items(),
            )
            found = {name for pairs in said for name, _ in pairs}
            for parents in zip(ours.parents, theirs.parents, strict=True):
                found |= _said_otherwise(*parents, known)
        known[ours, theirs] = found
    return known[ours, theirs]


def _is_plain_variant(kind: Kind) -> bool:
    """Whether it goes just where its one parent does, and has just the parts that that has."""
    own = {entry.name for block in kind.blocks for entry in block.entries}
    return (
        sum(len(block.extends) for block in kind.blocks) == 1
        and not any(block.holds for block in kind.blocks)
        and own.isdisjoint(member.name for member in kind.parts)
    )


def _novelties(kind: Kind) -> set[str]:
    """The members that a formula could tell from those of one of the kind's parents."""
    if not kind.parents:
        return {*kind.names}
    names = {*kind.names} if kind.parents[1:] else {*kind.own, *kind.wraps}
    return set().union(*(_resigned(kind, parent, names) for parent in kind.parents))


def _resigned(ours: Kind, theirs: Kind, names: set[str]) -> set[str]:
    """Those that one lacks, or that other formulas would see as another sort of thing."""
    found = set()
    for name in names:
        one, other = ours.member(name), theirs.member(name)
        if one is not other and (one and one.signature) != (other and other.signature):
            found.add(name)
    return found
