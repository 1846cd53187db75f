"""Compiling and compressing the assets. It runs in Pyodide, whose bytecode the browser needs.

It runs before there is any asset, so it imports nothing of ours.
"""

import importlib.util
import json
import marshal
import zipfile
from pathlib import Path, PurePosixPath

from compression import zstd

_UNCHECKED_HEADER = importlib.util.MAGIC_NUMBER + (1).to_bytes(4, "little") + bytes(8)  # PEP 552
_HARDEST, _QUICK = 16, 7


def _bytecode(source: bytes, name: str) -> bytes:
    return _UNCHECKED_HEADER + marshal.dumps(compile(source, name, "exec", dont_inherit=True))


def _compiled(name: str, contents: bytes) -> dict[str, bytes]:
    """The files that stand for one file of source."""
    path = PurePosixPath(name)
    if path.suffix != ".py":
        return {name: contents}
    if path.parts[0] == "wainwright" and path.name == "__init__.py":
        # A front door reads its own source.
        return {name: contents, importlib.util.cache_from_source(name): _bytecode(contents, name)}
    return {f"{name}c": _bytecode(contents, name)}


def compile_all(sources: str, assets: str) -> None:
    """Compiles each zip of source in one folder into another folder."""
    for path in Path(sources).iterdir():
        with zipfile.ZipFile(path) as source, zipfile.ZipFile(Path(assets, path.name), "w") as out:
            for name in source.namelist():
                for compiled_name, contents in _compiled(name, source.read(name)).items():
                    out.writestr(compiled_name, contents)


def compress_all(index: str, assets: str) -> None:
    """Compresses each asset as a whole, which leaves it a third smaller than a zip does."""
    for asset in json.loads(index):
        path = Path(assets, asset["file"])
        level = _HARDEST if asset["is_first"] else _QUICK
        path.with_suffix(".zip.zst").write_bytes(zstd.compress(path.read_bytes(), level))
