"""The cache in the user's cache folder, which lasts between runs.

An entry's key has all that it was made from, the program's own source and its libraries' versions,
so no entry can be out of date. Time stamps play no part. What cannot be read is made again.
"""

import atexit
import functools
import hashlib
import itertools
import os
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any, ParamSpec, TypeVar

from wainwright.rules.cache.packing import packed
from wainwright.rules.sources.locations import SHIPPED
from wainwright.units import known

Parameters = ParamSpec("Parameters")
Value = TypeVar("Value")
MOST_BYTES = 128 * 1024 * 1024
_MOST_SMALL_BYTES = 4 * 1024 * 1024
_DIGEST_BYTES = 32
_LONGEST_KEY = 1000
_SMALL_ENTRIES = "small entries"
_LIBRARIES = ("lark", "msgspec", "networkx", "pint", "sympy")
# Each is told an entry's file name before it is read, and may put a ready-made one in the folder.
suppliers: list[Callable[[str], object]] = []


def folder() -> str:
    """The cache's folder. It is "" if WAIN_CACHE is set to nothing, which turns the cache off."""
    return os.environ["WAIN_CACHE"] if "WAIN_CACHE" in os.environ else _usual_folder()


@functools.cache
def _usual_folder() -> str:
    import platformdirs

    return platformdirs.user_cache_dir("wainwright", appauthor=False)


def digest(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()


def _libraries() -> list[str]:
    """The installed libraries' names and versions. importlib.metadata is slower than a build."""
    listed = (name for path in sys.path if os.path.isdir(path) for name in os.listdir(path))
    return sorted(
        name
        for name in listed
        if name.endswith(".dist-info") and name.lower().startswith(_LIBRARIES)
    )


@functools.cache
def _engine() -> bytes:
    """A digest of the program's own source, and of the versions of Python and its libraries."""
    hasher = hashlib.sha256(f"{sys.version} {SHIPPED}".encode(errors="replace"))
    hasher.update(" ".join(_libraries()).encode(errors="replace"))
    for package in ("units", "rules", "engine"):
        for parent, folders, names in os.walk(os.path.join(os.path.dirname(SHIPPED), package)):
            folders[:] = sorted(set(folders) - {"__pycache__"})
            for name in sorted(names):
                with open(os.path.join(parent, name), "rb") as file:
                    hasher.update(file.read())
    return hasher.digest()


def _entry_path(home: str, key: str) -> str:
    name = digest(_engine() + key.encode(errors="backslashreplace")).hex()
    return os.path.join(home, f"{name}.wain")


def _is_ours(descriptor: int) -> bool:
    """Whether this user owns the file. An entry holds code, so nobody else's is ever loaded."""
    return not hasattr(os, "getuid") or os.fstat(descriptor).st_uid == os.getuid()


def get(key: str) -> Any:
    """The value cached under `key`, or None if there is none or it cannot be trusted or loaded."""
    if not folder():
        return None
    entry = _entry_path(folder(), key)
    try:
        for supply in suppliers:
            supply(os.path.basename(entry))
        with open(entry, "rb") as file:
            checksum, body = file.read(_DIGEST_BYTES), file.read()
            if checksum != digest(body) or not _is_ours(file.fileno()):
                return None
    except OSError:
        return None
    with suppress(OSError):
        os.utime(entry)
    try:
        return pickle.loads(body)
    except Exception:  # loading runs other classes' code, which may raise anything
        return None


def put(key: str, value: object, home: str = "") -> None:
    """Cache a value, replacing its file atomically. A failure to write is ignored."""
    if not (home := home or folder()):
        return
    body = packed(value)
    with suppress(OSError):
        os.makedirs(home, mode=0o700, exist_ok=True)
        entry = _entry_path(home, key)
        temporary = f"{entry}.{os.urandom(8).hex()}.wain"
        with open(temporary, "xb") as file:
            file.write(digest(body) + body)
        os.replace(temporary, entry)
        _trim(home)


def key_for(*arguments: Any) -> str:
    """The key for texts, numbers, bytes, None, things with a `digest`, and sequences of those."""
    return " ".join(map(_fingerprint, arguments))


def _fingerprint(argument: Any) -> str:
    if isinstance(argument, bytes):
        return digest(argument).hex()
    if isinstance(argument, str | int | float | None):
        return repr(argument)
    return getattr(argument, "digest", None) or f"({key_for(*argument)})"


def cached(function: Callable[Parameters, Value]) -> Callable[Parameters, Value]:
    """Cache each result in a file of its own. The result may depend only on the arguments."""

    @functools.wraps(function)
    def caching(*arguments: Parameters.args, **named: Parameters.kwargs) -> Value:
        key = key_for(function.__module__, function.__name__, arguments, [*named.items()])
        value: Value | None = get(key)
        if value is None:
            put(key, value := function(*arguments, **named))
        return value

    return caching


def _trim(home: str) -> None:
    """Drop the entries that were used longest ago, until the rest fit."""
    entries = [(file.stat(), file.path) for file in os.scandir(home) if file.name.endswith(".wain")]
    size = 0
    for status, path in sorted(entries, key=lambda entry: -entry[0].st_mtime):
        size += status.st_size
        if size > MOST_BYTES:
            os.remove(path)


class _SmallEntries:
    """Many small entries in one file, with the units measured so far. It is written at exit."""

    def __init__(self, home: str) -> None:
        self.home = home
        self.entries: dict[str, bytes]
        self.entries, units = get(_SMALL_ENTRIES) or ({}, {})
        self.is_changed = False
        self._unit_count = len(units)
        known.remember(units)
        atexit.register(self.close)

    def close(self) -> None:
        has_more = self.is_changed or len(known.measured()) > self._unit_count
        if has_more and os.path.isdir(self.home):
            sizes = itertools.accumulate(map(len, reversed(self.entries.values())))
            too_old = sum(size > _MOST_SMALL_BYTES for size in sizes)
            latest = dict(itertools.islice(self.entries.items(), too_old, None))
            put(_SMALL_ENTRIES, (latest, known.measured()), self.home)


_small_entries = functools.cache(_SmallEntries)


def load_units() -> None:
    """Load the units measured in earlier runs. Call it before any unit is read, to spare pint."""
    if home := folder():
        _small_entries(home)


def cached_small(function: Callable[Parameters, Value]) -> Callable[Parameters, Value]:
    """As `cached`, for a small result that would take a slow import or a compilation."""
    name = f"{function.__module__}.{function.__name__}"

    @functools.wraps(function)
    def caching(*arguments: Parameters.args, **named: Parameters.kwargs) -> Value:
        if not (home := folder()):
            return function(*arguments, **named)
        small, key = _small_entries(home), f"{name}{arguments!r}{named or ''}"
        key = key if len(key) < _LONGEST_KEY else digest(key.encode(errors="replace")).hex()
        if (entry := small.entries.pop(key, None)) is None:
            value = function(*arguments, **named)
            entry, small.is_changed = pickle.dumps(value), True
        else:
            value = pickle.loads(entry)
        small.entries[key] = entry
        return value

    return caching
