"""Writing files whole or not at all, and only over what was read."""

import os
import re
import shutil
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple, TypeAlias

from wainwright.rules.sources import (
    SHIPPED,
    FileNote,
    Files,
    InputError,
    Problem,
    is_within,
    refusal,
)

# On Windows, a virus scanner or a syncing folder holds a file for a moment after each change.
_WAITS = (0.05, 0.1, 0.2, 0.4, 0.8)
_ABANDONED_AFTER = 600

# Windows takes these for devices, whatever their ending.
_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)[0-9¹²³]", re.IGNORECASE)


class ChangedOnDisk(InputError):
    """The refusal to write over a file that has changed since it was read."""


class Rewrite(NamedTuple):
    """A file's contents before and after a change; None where there is no such file."""

    before: bytes | None
    after: bytes | None


Changes: TypeAlias = Mapping[str, Rewrite]


def reversed_changes(changes: Changes) -> dict[str, Rewrite]:
    return {path: Rewrite(after, before) for path, (before, after) in reversed([*changes.items()])}


def combined_changes(first: Changes, second: Changes) -> dict[str, Rewrite]:
    """The changes that come of making `first` and then `second`."""
    later = {
        path: Rewrite(first.get(path, rewrite).before, rewrite.after)
        for path, rewrite in second.items()
    }
    return {**first, **later}


def drafted(files: Files, changes: Changes) -> Files:
    """`files` as they would read once the changes were saved."""
    return files.with_drafts({path: rewrite.after for path, rewrite in changes.items()})


def save_all(changes: Changes) -> None:
    """Save every change. If one file cannot be saved, those before it are put back."""
    saved: dict[str, Rewrite] = {}
    try:
        for path, rewrite in changes.items():
            save(path, rewrite.after, rewrite.before)
            saved[path] = rewrite
    except InputError:
        for path, rewrite in reversed_changes(saved).items():
            save(path, rewrite.after, rewrite.before)
        raise


@contextmanager
def folders_for(changes: Changes, top: str) -> Iterator[None]:
    """Make the folders that new files need. Afterwards, remove any under `top` left empty."""
    try:
        for path in (path for path, rewrite in changes.items() if rewrite.before is None):
            with _refusing_on_os_error(path):
                os.makedirs(os.path.dirname(path), exist_ok=True)
        yield
    finally:
        for path in (path for path in changes if not os.path.lexists(path)):
            with suppress(OSError):  # it is not empty
                for folder in (
                    folder for folder in Path(path).parents if Path(top) in folder.parents
                ):
                    folder.rmdir()


def save(path: str, data: bytes | None, replacing: bytes | None) -> None:
    """Write `data` to a file, or delete the file if `data` is None.

    `replacing` is what the file must still hold, or None if it must not exist.
    """
    refuse_shipped(path)
    if data is None:
        with _refusing_on_os_error(path):
            _refuse_unless_holding(path, replacing)
            os.remove(path)
        return
    if replacing is None and is_a_device(path):
        message = f"Windows cannot have a file called {os.path.basename(path)}"
        raise refusal(message, None, "choose another name")
    with atomic_write(path) as file:
        file.write(data)
        _refuse_unless_holding(path, replacing)
    if not data and replacing is None:
        with _refusing_on_os_error(path):
            Path(path).touch()


def is_a_device(path: str) -> bool:
    """Whether Windows would take this file name for a device, such as `con.toml`."""
    return bool(_DEVICE.fullmatch(os.path.basename(path).partition(".")[0].strip()))


def _refuse_unless_holding(path: str, contents: bytes | None) -> None:
    if contents is None and os.path.lexists(path):
        raise refusal(f"{path} already exists", None, "choose another name")
    if contents is not None and (not os.path.exists(path) or Files().read(path) != contents):
        raise ChangedOnDisk(
            Problem(f"{path} has changed since it was read, so it is left as it is")
        )


@contextmanager
def atomic_write(path: str) -> Iterator[BinaryIO]:
    """A temporary file that replaces `path` at the end, unless it is empty or there is an error."""
    target = Path(os.path.realpath(path))
    if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
        raise refusal(f"{path} is {'read-only' if target.is_file() else 'not a file'}", None)
    stem = f".wain-{target.name[:100]}-"
    temporary = target.with_name(f"{stem}{os.urandom(4).hex()}.tmp")
    with _refusing_on_os_error(path):
        _remove_abandoned_temporaries(target.parent, stem)
        try:
            with open(temporary, "xb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, temporary)
            if temporary.stat().st_size:
                _replace(temporary, target)
        finally:
            with suppress(OSError):
                temporary.unlink()


def _replace(temporary: Path, target: Path) -> None:
    for wait in _WAITS:
        with suppress(PermissionError):
            return os.replace(temporary, target)
        time.sleep(wait)
    return os.replace(temporary, target)


def _remove_abandoned_temporaries(folder: Path, stem: str) -> None:
    """Remove the temporary files that a killed run left: any for this file, and others if old."""
    for temporary in folder.glob(".wain-*.tmp"):
        with suppress(OSError):
            if (
                temporary.name.startswith(stem)
                or time.time() - temporary.stat().st_mtime > _ABANDONED_AFTER
            ):
                temporary.unlink()


@contextmanager
def _refusing_on_os_error(path: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        fix = (
            "if another program has it open, close it there"
            if isinstance(error, PermissionError)
            else ""
        )
        raise refusal(f"cannot write {path}: {error.strerror}", None, fix) from None


def refuse_shipped(path: str) -> None:
    if is_within(path, SHIPPED):
        fix = FileNote("make a copy of your own: wain new design mine.toml --from SAMPLE")
        raise refusal("the shipped catalogs and samples are never written", None, fix)
