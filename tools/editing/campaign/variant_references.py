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
    """By a key, or by the entries of a `without`. An item that its own file lists is blank."""
    written = zip(flat_key.path, flat_key.places, strict=True)
    path = tuple(word if isinstance(flat_key.keys[at], str) else "" for word, (at, _) in written)
    if flat_key.path[-1:] == ("without",) and not flat_key.under:
        return [(*path[:-1], *map(normalized, each.split("."))) for each in as_list(flat_key.value)]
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
            for own, theirs in _mounts(source, design, files, depth + 1):
                if inner[: len(own)] == own:
                    yield flat_key.path[:-1], theirs + inner[len(own) :]
                elif own[: len(inner)] == inner:
                    yield flat_key.path[:-1] + own[len(inner) :], theirs


def variant_references(design: str, folder: Folder) -> Iterator[VariantReference]:
    for user in folder.users([design]):
        with suppress(InputError):  # it builds nothing as it is
            data, location = read_toml(user, folder.files.read(user))
            title = str(data.get("name") or titled(os.path.basename(user).removesuffix(".toml")))
            for own, theirs in [*_mounts(user, design, folder.files)]:
                for flat_key in (each for each in flatten(data) if each.is_in(own)):
                    # A list of its own takes the place of the one that it inherits.
                    for path in (e for e in paths_named(flat_key) if "" not in e[len(own) :]):
                        takes_it = bool(theirs) and path in (own, (*own, "from"))
                        at = location.at(*flat_key.keys)
                        yield VariantReference(title, theirs + path[len(own) :], at, takes_it)
