"""Compiled designs, kept between runs in the user's cache folder. It is only ever a speed-up.

An entry is named for the request and the engine, and lists the contents of every file that went
into it. Time stamps play no part. An entry that cannot be read, or fails its seal, is a miss.
"""

import functools
import hashlib
import os
import pickle
import sys
from contextlib import suppress
from typing import Any

from wainwright.rules.sources.files import Files
from wainwright.rules.sources.locations import SHIPPED
from wainwright.units import known

MOST_BYTES = 64 * 1024 * 1024
_DIGEST_BYTES = 32


def folder() -> str:
    """Empty if WAIN_CACHE is set to nothing, which switches the cache off."""
    if "WAIN_CACHE" in os.environ:
        return os.environ["WAIN_CACHE"]
    import platformdirs

    return platformdirs.user_cache_dir("wainwright", appauthor=False)


def _digest(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()


@functools.cache
def _engine() -> bytes:
    whole = hashlib.sha256(f"{sys.version} {SHIPPED}".encode(errors="replace"))
    for package in ("units", "rules", "engine"):
        for parent, folders, names in os.walk(os.path.join(os.path.dirname(SHIPPED), package)):
            folders[:] = sorted(set(folders) - {"__pycache__"})
            for name in sorted(names):
                with open(os.path.join(parent, name), "rb") as file:
                    whole.update(file.read())
    return whole.digest()


def _entry(key: str) -> str:
    return os.path.join(
        folder(), _digest(_engine() + key.encode(errors="backslashreplace")).hex() + ".wain"
    )


def _is_ours(descriptor: int) -> bool:
    """An entry holds code, so one that somebody else put in a shared folder is never loaded."""
    return not hasattr(os, "getuid") or os.fstat(descriptor).st_uid == os.getuid()


def recall(key: str, files: Files) -> Any:
    """What was stored under `key`, if every file that it came from is unchanged; or else None."""
    if not folder():
        return None
    try:
        with open(entry := _entry(key), "rb") as file:
            seal, body = file.read(_DIGEST_BYTES), file.read()
            if seal != _digest(body) or not _is_ours(file.fileno()):
                return None
    except OSError:
        return None
    seen, units, payload = pickle.loads(body)
    if not files.are_as(seen):
        return None
    with suppress(OSError):
        os.utime(entry)
    known.remember(units)
    return pickle.loads(payload)


def keep(key: str, files: Files, value: object) -> None:
    if not folder():
        return
    body = pickle.dumps((files.seen(), known.measured(), pickle.dumps(value)))
    with suppress(OSError):
        os.makedirs(folder(), mode=0o700, exist_ok=True)
        entry = _entry(key)
        draft = f"{entry}.{os.urandom(8).hex()}.wain"
        with open(draft, "xb") as file:
            file.write(_digest(body) + body)
        os.replace(draft, entry)
        _trim()


def _trim() -> None:
    """Drop the entries that were used longest ago, until the rest fit."""
    entries = [
        (each.stat(), each.path) for each in os.scandir(folder()) if each.name.endswith(".wain")
    ]
    size = 0
    for status, path in sorted(entries, key=lambda entry: -entry[0].st_mtime):
        size += status.st_size
        if size > MOST_BYTES:
            os.remove(path)
