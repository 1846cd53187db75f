"""The one door to the disk. It records what was read, so that a cache can tell what changed."""

import os
from collections.abc import Mapping

from wainwright.rules import limits
from wainwright.rules.names import natural_order
from wainwright.rules.problems import refusal
from wainwright.rules.sources import SHIPPED, Location

SAMPLES = "samples"


def is_within(path: str, folder: str) -> bool:
    """Whether `path`, with every link followed, lies in `folder`."""
    inside = os.path.join(os.path.realpath(folder), "")
    return os.path.normcase(os.path.join(os.path.realpath(path), "")).startswith(
        os.path.normcase(inside)
    )


class Files:
    """Reads anywhere, or only in `confined_to` and the shipped catalogs.

    `drafts` stand in for files that are not saved yet.
    """

    def __init__(self, confined_to: str = "", drafts: Mapping[str, bytes] | None = None) -> None:
        self._confined_to = confined_to
        self._drafts = drafts or {}
        self.contents: dict[str, bytes] = {}
        self.listings: dict[str, tuple[str, ...]] = {}

    def fork(self) -> "Files":
        """Sees the same contents, but keeps its own record of what it reads."""
        return Files(self._confined_to, {**self._drafts, **self.contents})

    def absorb(self, fork: "Files") -> None:
        self.contents |= fork.contents
        self.listings |= fork.listings

    def with_draft(self, path: str, data: bytes) -> "Files":
        return Files(self._confined_to, {**self._drafts, path: data})

    def permit(self, path: str, named_at: Location | None = None) -> None:
        if "\0" in path:
            raise refusal("a path cannot have a null character in it", named_at)
        folder = self._confined_to
        if folder and not (
            os.path.abspath(path).startswith(SHIPPED + os.sep) or is_within(path, folder)
        ):
            raise refusal("this file lies outside the folder being served", named_at)

    def read(self, path: str, named_at: Location | None = None) -> bytes:
        if path not in self.contents:
            self.permit(path, named_at)
            data = self._drafts[path] if path in self._drafts else _read(path, named_at)
            if len(data) > limits.FILE_BYTES:
                raise refusal(f"{path} is over the limit of 5 MB for a file", named_at)
            self.contents[path] = data
        return self.contents[path]

    def catalog_files(self, path: str, named_at: Location | None = None) -> tuple[str, ...]:
        """The file `path`, or the TOML files in and below that folder, other than its samples."""
        if path not in self.listings:
            self.permit(path, named_at)
            self.listings[path] = toml_files(path) if os.path.isdir(path) else (path,)
        return self.listings[path]


def _read(path: str, named_at: Location | None) -> bytes:
    if os.path.exists(path) and not os.path.isfile(path):
        raise refusal(f"{path} is not a file", named_at)
    try:
        with open(path, "rb") as file:
            return file.read(limits.FILE_BYTES + 1)
    except OSError as error:
        raise refusal(f"cannot read {path}: {error.strerror}", named_at) from None


def toml_files(folder: str) -> tuple[str, ...]:
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name != SAMPLES and not name.startswith(".")]
        found += [
            os.path.join(parent, name)
            for name in names
            if name.lower().endswith(".toml") and not name.startswith(".")
        ]
    return tuple(sorted(found, key=lambda path: natural_order(path.replace(os.sep, "/"))))
