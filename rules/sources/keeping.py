"""What is kept between runs, in the user's cache folder. It is only ever a speed-up.

Everything is kept under all that it was made from, and under the program's own source and its
libraries' versions, so nothing here can be out of date.
Time stamps play no part. What cannot be read is made again.
"""

import atexit
import functools
import hashlib
import io
import itertools
import os
import pickle
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, TypeVar, cast

from wainwright.rules.sources.locations import SHIPPED
from wainwright.units import known

Kept = TypeVar("Kept")
MOST_BYTES = 64 * 1024 * 1024
_MOST_NOTED_BYTES = 4 * 1024 * 1024
_DIGEST_BYTES = 32
_NOTEBOOK = "the notebook"
_LIBRARIES = ("lark", "msgspec", "networkx", "pint", "sympy")


def folder() -> str:
    """Empty if WAIN_CACHE is set to nothing, which switches the cache off."""
    return os.environ["WAIN_CACHE"] if "WAIN_CACHE" in os.environ else _usual_folder()


@functools.cache
def _usual_folder() -> str:
    import platformdirs

    return platformdirs.user_cache_dir("wainwright", appauthor=False)


def digest(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()


def _libraries() -> list[str]:
    """Their names and versions, as installed. importlib.metadata would take longer than a build."""
    listed = (name for each in sys.path if os.path.isdir(each) for name in os.listdir(each))
    return sorted(
        n for n in listed if n.endswith(".dist-info") and n.lower().startswith(_LIBRARIES)
    )


@functools.cache
def _engine() -> bytes:
    whole = hashlib.sha256(f"{sys.version} {SHIPPED}".encode(errors="replace"))
    whole.update(" ".join(_libraries()).encode(errors="replace"))
    for package in ("units", "rules", "engine"):
        for parent, folders, names in os.walk(os.path.join(os.path.dirname(SHIPPED), package)):
            folders[:] = sorted(set(folders) - {"__pycache__"})
            for name in sorted(names):
                with open(os.path.join(parent, name), "rb") as file:
                    whole.update(file.read())
    return whole.digest()


class _Packer(pickle.Pickler):
    def reducer_override(self, value: object) -> Any:
        """A named tuple is made again in C, without a call to its own `__new__`."""
        if isinstance(value, tuple) and type(value).__reduce__ is tuple.__reduce__:
            return tuple.__new__, (type(value), tuple(value))
        return NotImplemented


def packed(value: object) -> bytes:
    """Slower to make than a plain pickle, and quicker to load."""
    _Packer(body := io.BytesIO()).dump(value)
    return body.getvalue()


class LazySequence(Sequence[Kept]):
    """Things that few runs want. Once kept, they stay packed until they are asked for."""

    def __init__(self, items: tuple[Kept, ...] | bytes) -> None:
        self._held = items

    def _items(self) -> tuple[Kept, ...]:
        if isinstance(self._held, bytes):
            self._held = cast(tuple[Kept, ...], pickle.loads(self._held))
        return self._held

    def __getitem__(self, index: Any) -> Any:
        return self._items()[index]

    def __len__(self) -> int:
        return len(self._items())

    def __reduce__(self) -> tuple[Any, ...]:
        return LazySequence, (packed(self._items()),)


def _entry(home: str, key: str) -> str:
    return os.path.join(
        home, digest(_engine() + key.encode(errors="backslashreplace")).hex() + ".wain"
    )


def _is_ours(descriptor: int) -> bool:
    """An entry holds code, so one that somebody else put in a shared folder is never loaded."""
    return not hasattr(os, "getuid") or os.fstat(descriptor).st_uid == os.getuid()


def recall(key: str) -> Any:
    """None if nothing is kept under `key`."""
    if not folder():
        return None
    try:
        with open(entry := _entry(folder(), key), "rb") as file:
            seal, body = file.read(_DIGEST_BYTES), file.read()
            if seal != digest(body) or not _is_ours(file.fileno()):
                return None
    except OSError:
        return None
    with suppress(OSError):
        os.utime(entry)
    try:
        return pickle.loads(body)
    except Exception:  # loading runs other classes' code, which may raise anything
        return None


def keep(key: str, value: object, home: str = "") -> None:
    if not (home := home or folder()):
        return
    body = packed(value)
    with suppress(OSError):
        os.makedirs(home, mode=0o700, exist_ok=True)
        entry = _entry(home, key)
        draft = f"{entry}.{os.urandom(8).hex()}.wain"
        with open(draft, "xb") as file:
            file.write(digest(body) + body)
        os.replace(draft, entry)
        _trim(home)


def kept(key: str, make: Callable[[], Kept]) -> Kept:
    """For something large, in a file of its own."""
    found: Kept | None = recall(key)
    if found is None:
        keep(key, found := make())
    return found


def _trim(home: str) -> None:
    """Drop the entries that were used longest ago, until the rest fit."""
    entries = [(each.stat(), each.path) for each in os.scandir(home) if each.name.endswith(".wain")]
    size = 0
    for status, path in sorted(entries, key=lambda entry: -entry[0].st_mtime):
        size += status.st_size
        if size > MOST_BYTES:
            os.remove(path)


class _Notebook:
    """Many small things in one file, with the units measured so far. It is written at exit."""

    def __init__(self, home: str) -> None:
        self.home = home
        self.notes: dict[str, bytes]
        self.notes, units = recall(_NOTEBOOK) or ({}, [])
        self.is_changed = False
        self._unit_count = len(units)
        known.remember(units)
        atexit.register(self.close)

    def close(self) -> None:
        if (self.is_changed or len(known.measured()) > self._unit_count) and os.path.isdir(
            self.home
        ):
            sizes = itertools.accumulate(map(len, reversed(self.notes.values())))
            too_old = sum(size > _MOST_NOTED_BYTES for size in sizes)
            latest = dict(itertools.islice(self.notes.items(), too_old, None))
            keep(_NOTEBOOK, (latest, known.measured()), self.home)


_notebook = functools.cache(_Notebook)


def open_notebook() -> None:
    """Call before any unit is read."""
    if home := folder():
        _notebook(home)


def noted(key: str, make: Callable[[], Kept]) -> Kept:
    """For something small, which would take a slow import or a compilation to make again."""
    if not (home := folder()):
        return make()
    notebook = _notebook(home)
    if (note := notebook.notes.pop(key, None)) is None:
        found = make()
        note, notebook.is_changed = pickle.dumps(found), True
    else:
        found = pickle.loads(note)
    notebook.notes[key] = note
    return found
