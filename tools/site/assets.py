"""Assets: the zips in which the web edition's Python comes. Each is loaded at its first import.

This module runs before any asset is there, its own included, so it imports nothing of ours.
"""

import json
import site
import sys
import zipfile
from collections.abc import Callable
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path

from compression import zstd


class AssetFinder:
    """Finds a top-level module that is not installed yet, by loading its asset."""

    def __init__(self, index: str, fetch: Callable[[str], str | None]) -> None:
        """`index` is JSON. `fetch` puts an asset on the disk if it can, and gives its path."""
        self._assets = {name: asset for asset in json.loads(index) for name in asset["holds"]}
        self._fetch = fetch
        self.loaded: list[str] = []

    def load(self, name: str) -> bool:
        """Loads the asset that holds a module or an entry of the cache, if one is waiting."""
        asset = self._assets.get(name)
        if asset is None or asset["file"] in self.loaded:
            return False
        if not (fetched := self._fetch(asset["file"])):
            raise ConnectionError(f"{asset['file']} could not be fetched")
        path = Path(fetched)
        if path.suffix == ".zst":
            path = path.rename(path.with_suffix(""))
            path.write_bytes(zstd.decompress(path.read_bytes()))
        if asset["is_unpacked"]:
            with zipfile.ZipFile(path) as archive:
                archive.extractall(folder := site.getsitepackages()[0])
            sys.path_importer_cache.pop(folder, None)
        else:
            sys.path.append(str(path))
        self.loaded.append(asset["file"])
        return True

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        is_loaded = not _is_only_a_probe(name) and self.load(name)
        return PathFinder.find_spec(name) if is_loaded else None


def _is_only_a_probe(name: str) -> bool:
    """Whether this is pint looking for numpy as it starts. It does as well without."""
    pint = sys.modules.get("pint")
    return name == "numpy" and pint is not None and not hasattr(pint, "UnitRegistry")


def install(index: str, fetch: Callable[[str], str | None]) -> AssetFinder:
    sys.meta_path.append(finder := AssetFinder(index, fetch))
    return finder
