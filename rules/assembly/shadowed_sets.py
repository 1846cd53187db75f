"""A `set` that no design could feel means the finished figure, as a `wrap` does."""

import itertools
from collections.abc import Iterator

from wainwright.rules.assembly.assembled import Assembly
from wainwright.rules.assembly.members import Member
from wainwright.rules.definitions.catalogs import AmendmentEdit, Entry


def sets_always_overridden(book: Assembly) -> frozenset[AmendmentEdit]:
    """The `set` edits on a family whose every kind writes the member afresh."""
    edits = set()
    for *_, entry, edit in itertools.chain(*book.touches.values()):
        if entry and edit and entry.action.overwrites and book.kinds[entry.kind].abstract:
            members = [member for _, member in members_under(book, entry.kind, entry.name)]
            if members and all(is_overridden(entry, member) for member in members):
                edits.add(edit)
    return frozenset(edits)


def members_under(book: Assembly, family: str, name: str) -> Iterator[tuple[str, Member]]:
    """The member called `name`, in each kind of the family that a design can have."""
    for kind in map(
        book.kinds.__getitem__, sorted(book.hierarchy.descendants(frozenset([family])))
    ):
        if not kind.abstract and (member := kind.member(name)):
            yield kind.name, member


def is_overridden(entry: Entry, member: Member) -> bool:
    """Whether a descendant's own definition keeps `entry` from the member's figure."""
    after = member.entries[member.entries.index(entry) + 1 :] if entry in member.entries else None
    return after is None or any(
        successor.action.defines
        and any(stage.entry is successor for stage in member.stages)
        and not (successor.reads("previous") or successor.reads("inherited"))
        and not any(later.kind == successor.kind and later.reads("inherited") for later in after)
        for successor in after
    )
