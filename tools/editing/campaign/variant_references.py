"""What the designs that are made from one design say of its parts."""

import os
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from wainwright.rules.reading import FlatKey, Words, as_list, flatten, read_toml
from wainwright.rules.sources import (
    Files,
    InputError,
    Location,
    design_path,
    identity,
    limits,
    normalized,
    titled,
)
from wainwright.tools.editing.campaign.folders import Folder


class VariantReference(NamedTuple):
    """One line of another design that speaks of something in this one."""

    variant: str  # its name
    path: Words  # in this design
    location: Location
    takes_it: bool  # with a `from` of its own, as against changing it


def paths_named(flat_key: FlatKey) -> list[Words]:
    """The paths that a key names, or that the entries of a `without` do.

    The number of an item that the key's own file lists is blank.
    """
    written = zip(flat_key.path, flat_key.places, strict=True)
    path = tuple(word if isinstance(flat_key.keys[at], str) else "" for word, (at, _) in written)
    if flat_key.path[-1:] == ("without",) and not flat_key.under:
        return [
            (*path[:-1], *map(normalized, entry.split("."))) for entry in as_list(flat_key.value)
        ]
    return [path]


def _mounts(user: str, design: str, files: Files, depth: int = 0) -> Iterator[tuple[Words, Words]]:
    """Each path in `user` that is taken from `design`, with the path that it has there."""
    for flat_key in (
        flatten(read_toml(user, files.read(user))[0]) if depth < limits.LEVELS // 2 else ()
    ):
        if (
            flat_key.path[-1:] == ("from",)
            and not flat_key.under
            and isinstance(flat_key.value, str)
        ):
            name, _, part = flat_key.value.partition("#")
            source = design_path(name, os.path.dirname(user), files=files)
            inner = tuple(map(normalized, part.split("."))) if part else ()
            if identity(source) == identity(design):
                yield flat_key.path[:-1], inner
                continue
            for in_user, in_design in _mounts(source, design, files, depth + 1):
                if inner[: len(in_user)] == in_user:
                    yield flat_key.path[:-1], in_design + inner[len(in_user) :]
                elif in_user[: len(inner)] == inner:
                    yield flat_key.path[:-1] + in_user[len(inner) :], in_design


def variant_references(design: str, folder: Folder) -> Iterator[VariantReference]:
    """Every line of another design in the folder that speaks of something in `design`."""
    for user in folder.users([design]):
        with suppress(InputError):  # it builds nothing as it is
            data, location = read_toml(user, folder.files.read(user))
            title = str(data.get("name") or titled(os.path.basename(user).removesuffix(".toml")))
            for in_user, in_design in [*_mounts(user, design, folder.files)]:
                for flat_key in (key for key in flatten(data) if key.is_in(in_user)):
                    # A list of its own takes the place of the one that it inherits.
                    for path in (
                        named for named in paths_named(flat_key) if "" not in named[len(in_user) :]
                    ):
                        takes_it = bool(in_design) and path in (in_user, (*in_user, "from"))
                        at = location.at(*flat_key.keys)
                        yield VariantReference(
                            title, in_design + path[len(in_user) :], at, takes_it
                        )
