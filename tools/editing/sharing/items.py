"""A parcel's files, sorted into the things that a GM would name: designs and catalogs."""

import hashlib
import os
import posixpath
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from wainwright.rules.sources import SAMPLES
from wainwright.tools.editing.sharing import parcels
from wainwright.tools.editing.sharing.references import Reference, data_of, references

# Paths within a parcel are worked out as if it were unpacked here. Nothing is read from there.
ROOT = os.path.abspath(os.path.join(os.sep, "parcel", "top"))


def as_text(contents: bytes) -> bytes:
    """A file's contents, whatever byte-order mark and line ends it was saved with."""
    return contents.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n").strip()


def digest_of(files: Mapping[str, bytes]) -> str:
    texts = sorted((name, as_text(contents)) for name, contents in files.items())
    return hashlib.sha256(repr(texts).encode()).hexdigest()[:24]


@dataclass(frozen=True, eq=False)
class Item:
    """One file of a parcel, or a folder that is one catalog."""

    name: str
    files: Mapping[str, bytes]  # by what follows `name` in their paths: nothing, for a lone file

    @property
    def is_a_folder(self) -> bool:
        return "" not in self.files

    def data(self, file: str) -> Mapping[str, Any]:
        return data_of(self.name + file, self.files[file])

    @cached_property
    def heading_file(self) -> str | None:
        """Which of its files has the [catalog]."""
        pieces = (file for file in self.files if f"{self.name}{file}".lower().endswith(".toml"))
        headed = (file for file in pieces if parcels.has_a_heading(self.name, self.files[file]))
        return next(headed, None)

    def heading(self, key: str) -> str:
        """What a catalog's heading gives for a key, or "" if it gives nothing."""
        heading = {} if self.heading_file is None else self.data(self.heading_file)["catalog"]
        return str(heading.get(key) or "")

    @property
    def id(self) -> str:
        return self.heading("id").lower()

    @property
    def sort(self) -> Literal["catalog", "design", "other"]:
        if self.heading_file is not None:
            return "catalog"
        is_toml = not self.is_a_folder and self.name.lower().endswith(".toml")
        is_a_design = is_toml and not parcels.is_a_catalog_file(self.name, self.files[""])
        return "design" if is_a_design else "other"

    def references(self, file: str) -> list[Reference]:
        is_a_catalog = parcels.is_a_catalog_file(self.name, self.files[file])
        return [*references(self.data(file), is_a_catalog)]

    def target(self, file: str, reference: Reference) -> str:
        """The name in the parcel that a reference leads to, or "" if it leads out of the parcel."""
        path, inside = reference.target(os.path.join(ROOT, self.name + file)), ROOT + os.sep
        return path.removeprefix(inside).replace(os.sep, "/") if path.startswith(inside) else ""

    def paths_named(self) -> Iterator[tuple[str, Reference]]:
        """Each of its references to a file, with which of its own files makes it."""
        for file in self.files:
            yield from ((file, named) for named in self.references(file) if named.is_a_path)

    def targets(self) -> Iterator[str]:
        return (self.target(file, reference) for file, reference in self.paths_named())


def items_of(files: Mapping[str, bytes]) -> list[Item]:
    lone = [Item(name, {"": files[name]}) for name in sorted(files)]
    named = {target for item in lone for target in item.targets()}
    folders: list[Item] = []
    holders = {name[:at] for name in files for at, mark in enumerate(name) if mark == "/"}
    for holder in sorted(holders):
        inside = {
            name.removeprefix(holder): contents
            for name, contents in files.items()
            if name.startswith(f"{holder}/")
        }
        is_in_another = any(holder.startswith(f"{folder.name}/") for folder in folders)
        is_likely = posixpath.basename(holder) != SAMPLES and parcels.is_one_catalog(inside)
        has_named_folder = any(name.startswith(f"{holder}/") for name in named & holders)
        if not is_in_another and (holder in named or (is_likely and not has_named_folder)):
            folders.append(Item(holder, inside))
    within = tuple(f"{folder.name}/" for folder in folders)
    return [*folders, *(item for item in lone if not item.name.startswith(within))]
