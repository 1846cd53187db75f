"""What the designs that are made from this one say of its parts, which an edit must not upset."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from wainwright.engine.binding.parts import Part
from wainwright.rules.reading.leaves import Leaf, Words, leaves
from wainwright.rules.reading.shapes import as_list
from wainwright.rules.reading.toml import read_toml
from wainwright.rules.sources import limits, shipped
from wainwright.rules.sources.files import Files, identity
from wainwright.rules.sources.locations import Location
from wainwright.rules.sources.names import normalized, titled
from wainwright.rules.sources.problems import InputError, refusal
from wainwright.tools.editing.campaign.folders import Folder
from wainwright.tools.editing.intentions.subjects import Editing, picks_by_number, rest_of


class Naming(NamedTuple):
    """One line of another design that speaks of something in this one."""

    variant: str  # its name
    path: Words  # in this design
    location: Location


def paths_named(leaf: Leaf) -> list[Words]:
    """By a key, or by the entries of a `without`. An item that its own file lists is blank."""
    written = zip(leaf.path, leaf.places, strict=True)
    path = tuple(word if isinstance(leaf.keys[at], str) else "" for word, (at, _) in written)
    if leaf.path[-1:] == ("without",) and not leaf.under:
        return [(*path[:-1], *map(normalized, each.split("."))) for each in as_list(leaf.value)]
    return [path]


def _mounts(user: str, design: str, files: Files, depth: int = 0) -> Iterator[tuple[Words, Words]]:
    """Each path in `user` that is taken from `design`, with the path that it has there."""
    for leaf in leaves(read_toml(user, files.read(user))[0]) if depth < limits.LEVELS // 2 else ():
        if leaf.path[-1:] == ("from",) and not leaf.under and isinstance(leaf.value, str):
            name, _, part = leaf.value.partition("#")
            source = shipped.design_path(name, os.path.dirname(user), files=files)
            inner = tuple(map(normalized, part.split("."))) if part else ()
            if identity(source) == identity(design):
                yield leaf.path[:-1], inner
                continue
            for own, theirs in _mounts(source, design, files, depth + 1):
                if inner[: len(own)] == own:
                    yield leaf.path[:-1], theirs + inner[len(own) :]
                elif own[: len(inner)] == inner:
                    yield leaf.path[:-1] + own[len(inner) :], theirs


def namings(design: str, folder: Folder) -> Iterator[Naming]:
    for user in folder.users([design]):
        with suppress(InputError):  # it builds nothing as it is
            data, location = read_toml(user, folder.files.read(user))
            title = str(data.get("name") or titled(os.path.basename(user).removesuffix(".toml")))
            for own, theirs in [*_mounts(user, design, folder.files)]:
                for leaf in (each for each in leaves(data) if each.is_in(own)):
                    # A list of its own takes the place of the one that it inherits.
                    for path in (e for e in paths_named(leaf) if "" not in e[len(own) :]):
                        yield Naming(title, theirs + path[len(own) :], location.at(*leaf.keys))


def refuse_if_named(editing: Editing, parts: Sequence[Part], by_number: bool = False) -> None:
    """The parts are to go; or if only `by_number` counts, to take other numbers."""
    for naming in namings(editing.file.path, editing.draft.folder) if parts else ():
        for part in parts:
            kin = part.parent.lists.get(part.group, []) if part.parent else []
            # What is said of all the copies still holds for those that stay.
            is_all_going = not by_number and set(kin) <= set(parts)
            is_named = is_all_going and rest_of(naming.path, part) is not None
            if is_named or picks_by_number(naming.path, part):
                message = (
                    f'"{naming.variant}" is made from this design, '
                    f"and changes or leaves out {part.describe()}"
                )
                fix = "take back that change there first, and make it again after"
                raise refusal(message, None, fix, f"it is at {naming.location}")


def names_taken(editing: Editing, holders: Sequence[Part]) -> set[str]:
    """A new part by one of these names would be merged with a part of some variant."""
    found = namings(editing.file.path, editing.draft.folder)
    rests = (rest_of(each.path, holder) for each in found for holder in holders)
    return {rest[0] for rest in rests if rest}
