"""A kind with all that it inherits. Its members are put together only when they are wanted."""

import functools
from collections.abc import Mapping
from dataclasses import dataclass, field

from wainwright.rules.assembly.members import Member, member_from_history
from wainwright.rules.definitions.catalogs import Entry, KindBlock
from wainwright.rules.definitions.records import Formula, Origin
from wainwright.rules.sources.locations import Location
from wainwright.rules.sources.problems import InputError, Problem

History = tuple[Entry, ...]


@dataclass(frozen=True, eq=False)
class Kind:
    """A sort of part, with its ancestry and the histories of its members."""

    name: str
    label: str
    abstract: bool
    root: bool
    parents: "tuple[Kind, ...]"
    lineage: frozenset[str]  # itself and its ancestors
    holds: frozenset[str]
    conditions: tuple[Formula, ...]
    blocks: tuple[KindBlock, ...]
    depth: int
    own: Mapping[str, History]  # what is said of each member in this very kind
    wraps: Mapping[str, History]  # its ancestors' too, since each descendant takes them once
    _histories: dict[str, History] = field(default_factory=dict)
    _faults: list[Problem] = field(default_factory=list)

    @property
    def origin(self) -> Origin:
        return self.blocks[0].origin

    @property
    def location(self) -> Location:
        return self.blocks[0].location

    @property
    def aliases(self) -> tuple[str, ...]:
        return self.blocks[0].aliases

    @functools.cached_property
    def members(self) -> Mapping[str, Member]:
        return {name: member for name in self.names if (member := self.member(name))}

    @property
    def faults(self) -> list[Problem]:
        """The problems in the kind's members. Asking for them loads every member."""
        _ = self.members
        return list(dict.fromkeys(self._faults))

    @functools.cached_property
    def names(self) -> Mapping[str, object]:
        """The names of all the members that the kind has or had, its parents' first."""
        return {name: None for parent in self.parents for name in parent.names} | dict(self.own)

    def member(self, name: str) -> Member | None:
        """The member called `name`, or None. No other member is loaded."""
        history = self._history(name)
        try:
            return member_from_history(history + self.wraps.get(name, ())) if history else None
        except InputError as error:
            self._faults.extend(error.problems)
            return None

    @functools.cached_property
    def parts(self) -> tuple[Member, ...]:
        """The members that are parts, automatic or not."""
        names = [member.name for parent in self.parents for member in parent.parts]
        names += [name for name, history in self.own.items() if any(map(_is_of_a_part, history))]
        return tuple(
            member
            for member in map(self.member, dict.fromkeys(names))
            if member and member.type.kinds
        )

    @functools.cached_property
    def named_rows(self) -> Mapping[str, Formula]:
        declared = (
            *(parent.named_rows for parent in self.parents),
            *(block.named_rows for block in self.blocks),
        )
        return {name: row for rows in declared for name, row in rows.items()}

    @functools.cached_property
    def slots(self) -> frozenset[str]:
        """The kinds that this kind holds, or has as members."""
        return self.holds.union(*(member.type.kinds for member in self.parts))

    @property
    def outline(self) -> tuple[object, ...]:
        """All that decides where a part of this kind can be, and what can be in it."""
        return self.name, self.lineage, self.slots, self.root

    @functools.cached_property
    def catalogs(self) -> frozenset[str]:
        """The ids of the catalogs that define or amend this kind or an ancestor."""
        histories = (*self.own.values(), *self.wraps.values())
        own = frozenset(entry.origin.catalog for history in histories for entry in history)
        own |= {block.origin.catalog for block in self.blocks}
        return own.union(*(parent.catalogs for parent in self.parents))

    def _history(self, name: str) -> History:
        if not self.parents:
            return self.own.get(name, ())
        if name not in self._histories:
            self._histories[name] = self._inherited(name) + self.own.get(name, ())
        return self._histories[name]

    def _inherited(self, name: str) -> History:
        ours: History = ()
        for theirs in (parent._history(name) for parent in self.parents):
            if not ours or (theirs and not _subsumes(ours, theirs) and _subsumes(theirs, ours)):
                ours = theirs
            elif not _subsumes(ours, theirs) and not self._defines(name):
                notes = (
                    *(
                        f"one is {history[-1].address}, at {history[-1].location}"
                        for history in (ours, theirs)
                    ),
                    f'define it in "{self.name}" to settle which holds',
                )
                message = f'"{self.name}" inherits two different definitions of "{name}"'
                self._faults.append(Problem(message, self.location.at("extends"), notes))
        return ours

    def _defines(self, name: str) -> bool:
        return any(entry.action.defines for entry in self.own.get(name, ()))


def _is_of_a_part(entry: Entry) -> bool:
    return entry.sort == "part" or ("type" in entry.keys and bool(entry.keys["type"].kinds))


def _subsumes(history: History, other: History) -> bool:
    """Whether `other` adds nothing: it is an earlier state of `history`, or only a declaration."""
    if history[: len(other)] == other:
        return True
    if any(entry.sort != "value" or "body" in entry.keys for entry in other):
        return False
    try:
        ours, theirs = member_from_history(history), member_from_history(other)
    except InputError:
        return True  # the parent has that fault to report
    return bool(ours and theirs and ours.type.agrees_with(theirs.type))
