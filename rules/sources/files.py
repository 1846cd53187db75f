"""The one door to the disk. It records what it saw, so that a cache can tell what changed."""

import functools
import hashlib
import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from wainwright.rules.sources import limits
from wainwright.rules.sources.locations import SHIPPED, Location, is_shipped
from wainwright.rules.sources.names import file_title, natural_order
from wainwright.rules.sources.problems import InputError, refusal

SAMPLES = "samples"


def is_within(path: str, folder: str) -> bool:
    """Whether `path`, with every link followed, lies in `folder`."""
    inside = os.path.join(os.path.realpath(folder), "")
    return os.path.normcase(os.path.join(os.path.realpath(path), "")).startswith(
        os.path.normcase(inside)
    )


def identity(path: str) -> str:
    """A key that is the same for any two paths to one file."""
    return os.path.normcase(_as_listed(os.path.realpath(path)))


def _as_listed(path: str) -> str:
    """`path` with the disk's own capitals. macOS finds a file by any, and does not correct them."""
    folder, name = os.path.split(path)
    if not name:
        return path
    if name != name.swapcase() and os.path.exists(os.path.join(folder, name.swapcase())):
        with suppress(OSError):
            listed = os.listdir(folder)
            alike = (entry for entry in listed if entry.casefold() == name.casefold())
            name = name if name in listed else next(alike, name)
    return os.path.join(_folder_as_listed(folder), name)


_folder_as_listed = functools.lru_cache(maxsize=256)(_as_listed)


class FileSnapshot(NamedTuple):
    """All that some answer took from the disk."""

    digests: dict[str, bytes]
    listings: dict[str, tuple[str, ...]]
    probes: dict[str, bool]  # whether there was a file at each of these paths

    def own(self) -> "FileSnapshot":
        """The snapshot without the shipped files, which do not change while the program runs."""
        kept: list[Any] = [
            {path: was for path, was in record.items() if not is_shipped(path)} for record in self
        ]
        return FileSnapshot(*kept)


class Files:
    """A reader of files: anywhere, or only in `confined_to` and the shipped catalogs."""

    def __init__(self, confined_to: str = "") -> None:
        self._confined_to = confined_to
        self._drafts: dict[str, bytes | None] = {}
        self._read_before: dict[str, bytes] = {}
        self._listed_before: dict[str, tuple[str, ...]] = {}
        self.contents: dict[str, bytes] = {}
        self.listings: dict[str, tuple[str, ...]] = {}
        self.probes: dict[str, bool] = {}

    def fork(self) -> "Files":
        """A reader that sees the same contents, but keeps its own record of what it reads."""
        fork = Files(self._confined_to)
        fork._drafts, fork._read_before = self._drafts, self._read_before
        fork._listed_before = self._listed_before
        return fork

    def with_drafts(self, drafts: Mapping[str, bytes | None]) -> "Files":
        """A reader that sees `drafts` as if they were saved; or for None, deleted."""
        fork = Files(self._confined_to)
        fork._drafts = self._drafts | {identity(path): data for path, data in drafts.items()}
        return fork

    def snapshot(self) -> FileSnapshot:
        """A snapshot of all that has been read so far."""
        digests = {path: hashlib.sha256(data).digest() for path, data in self.contents.items()}
        return FileSnapshot(digests, dict(self.listings), dict(self.probes))

    def still_match(self, snapshot: FileSnapshot) -> bool:
        """Whether the files are still as the snapshot has them."""
        try:
            return (
                all(self.is_file(path) == was for path, was in snapshot.probes.items())
                and all(self.catalog_files(path) == was for path, was in snapshot.listings.items())
                and all(
                    hashlib.sha256(self.read(path)).digest() == was
                    for path, was in snapshot.digests.items()
                )
            )
        except InputError:
            return False

    def permit(self, path: str, named_at: Location | None = None) -> None:
        """Refuse a path that may not be read."""
        if "\0" in path:
            raise refusal("a path cannot have a null character in it", named_at)
        folder = self._confined_to
        if folder and not (
            os.path.abspath(path).startswith(SHIPPED + os.sep) or is_within(path, folder)
        ):
            raise refusal("this file lies outside the folder being served", named_at)

    def is_file(self, path: str) -> bool:
        if "\0" in path:
            return False
        if path not in self.probes:
            is_drafted = self._is_drafted(path)
            self.probes[path] = (
                self._drafts[identity(path)] is not None if is_drafted else os.path.isfile(path)
            )
        return self.probes[path]

    def read(self, path: str, named_at: Location | None = None) -> bytes:
        if path not in self._read_before:
            self.permit(path, named_at)
            try:
                if self._is_drafted(path):
                    data = self._draft(path, named_at)
                else:
                    data = _shipped_data(path) if is_shipped(path) else _read(path, named_at)
            except InputError:
                self.is_file(path)  # so that its coming is noticed
                raise
            if len(data) > limits.FILE_BYTES:
                raise refusal(f"{path} is over the limit of 5 MB for a file", named_at)
            self._read_before[path] = data
        return self.contents.setdefault(path, self._read_before[path])

    def catalog_files(self, path: str, named_at: Location | None = None) -> tuple[str, ...]:
        """The file `path`, or the TOML files in and below that folder, other than its samples."""
        if path not in self._listed_before:
            self.permit(path, named_at)
            self._listed_before[path] = self._listed(path) if self._is_folder(path) else (path,)
        return self.listings.setdefault(path, self._listed_before[path])

    def _is_folder(self, path: str) -> bool:
        if os.path.isdir(path) or not self._drafts or self._is_drafted(path):
            return os.path.isdir(path)
        inside = os.path.join(identity(path), "")
        return any(draft.startswith(inside) for draft in self._drafts)

    def _is_drafted(self, path: str) -> bool:
        return (
            bool(self._drafts) and not path.startswith(SHIPPED) and identity(path) in self._drafts
        )

    def _draft(self, path: str, named_at: Location | None) -> bytes:
        if (data := self._drafts[identity(path)]) is None:
            raise refusal(f'it needs "{file_title(path)}", which would be gone', named_at)
        return data

    def _listed(self, folder: str) -> tuple[str, ...]:
        if is_shipped(folder):
            return _shipped_listing(folder)
        paths = [
            path for path in toml_files(folder) if not self._is_drafted(path) or self.is_file(path)
        ]
        for path, data in self._drafts.items():
            inner = os.path.relpath(path, identity(folder)) if is_within(path, folder) else SAMPLES
            is_new = data is not None and _is_toml(path) and not os.path.lexists(path)
            if is_new and SAMPLES not in inner.split(os.sep):
                paths.append(os.path.join(folder, inner))
        return _in_name_order(paths)


def _read(path: str, named_at: Location | None) -> bytes:
    if os.path.exists(path) and not os.path.isfile(path):
        raise refusal(f"{path} is not a file", named_at)
    try:
        with open(path, "rb") as file:
            return file.read(limits.FILE_BYTES + 1)
    except OSError as error:
        raise refusal(f"cannot read {path}: {error.strerror}", named_at) from None


# The shipped files are part of the program, and do not change while it runs.
@functools.cache
def _shipped_data(path: str) -> bytes:
    return _read(path, None)


@functools.cache
def _shipped_listing(folder: str) -> tuple[str, ...]:
    return toml_files(folder)


def toml_files(folder: str, levels: int | None = None) -> tuple[str, ...]:
    return _in_name_order(files_under(folder, levels, _is_toml))


def files_under(folder: str, levels: int | None, is_wanted: Callable[[str], bool]) -> list[str]:
    """The wanted files, to `levels` folders deep. Links are followed, but each folder once."""
    paths, visited = [], set()
    for parent, folders, names in os.walk(
        folder, onerror=_unlisted if levels is None else None, followlinks=True
    ):
        if (real := os.path.realpath(parent)) in visited:
            folders.clear()
            continue
        visited.add(real)
        is_deepest = levels is not None and parent[len(folder) :].count(os.sep) >= levels
        skipped = (SAMPLES,) if levels is None else ()
        folders[:] = sorted(
            name for name in folders if not (is_deepest or name in skipped or name.startswith("."))
        )
        paths += [os.path.join(parent, name) for name in names if is_wanted(name)]
    return paths


def _unlisted(error: OSError) -> None:
    """Refuse a folder that cannot be listed, since passing over it would leave its rules out."""
    if not isinstance(error, FileNotFoundError | NotADirectoryError):
        raise refusal(f"cannot read {error.filename}: {error.strerror}", None)


def _is_toml(path: str) -> bool:
    return path.lower().endswith(".toml") and not os.path.basename(path).startswith(".")


def _in_name_order(paths: list[str]) -> tuple[str, ...]:
    return tuple(sorted(paths, key=lambda path: natural_order(path.replace(os.sep, "/"))))
