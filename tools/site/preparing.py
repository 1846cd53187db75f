"""Making the assets: Python, the libraries and the workbench, compiled and warmed in Pyodide."""

import io
import json
import shutil
import zipfile
from collections.abc import Callable, Mapping
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple, TypeAlias

from wainwright.rules.sources import SHIPPED
from wainwright.tools.site.packages import program, run

Contents: TypeAlias = Mapping[str, bytes]  # of files, by their paths with / between folders

STANDARD_LIBRARY = "python_stdlib.zip"
_CACHE = "wainwright-cache"
_WORKBENCH = "wainwright.zip"
_HERE = Path(__file__).parent
_PACKAGES = ("units", "rules", "engine", "tools", "catalogs")
_NEVER_RUN = {"tests", "benchmarks", "benchmark", "cli", "__pycache__"}
_NEVER_READ = (".pyi", ".c", ".h", ".a", ".pxd", "-linux-gnu.so")


class Asset(NamedTuple):
    file: str
    holds: list[str]  # top-level modules, or an entry of the cache
    is_unpacked: bool  # whether it must be real files, and cannot be imported from its zip
    is_first: bool = False  # whether a first design needs it, so that it is fetched at once


class Prepared(NamedTuple):
    files: dict[str, bytes]
    assets: list[Asset]
    answers: dict[str, Any]  # that need no Python, by group and then by address


def unzipped(source: Path | bytes) -> dict[str, bytes]:
    with zipfile.ZipFile(io.BytesIO(source) if isinstance(source, bytes) else source) as archive:
        names = (name for name in archive.namelist() if not name.endswith("/"))
        return {name: archive.read(name) for name in names}


def _zipped(contents: Contents, compression: int = zipfile.ZIP_STORED) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name in sorted(contents):
            archive.writestr(zipfile.ZipInfo(name), contents[name], compression)
    return packed.getvalue()


def _contents_of(folder: Path, under: str) -> dict[str, bytes]:
    paths = (path for path in folder.rglob("*") if path.is_file())
    return {f"{under}/{path.relative_to(folder).as_posix()}": path.read_bytes() for path in paths}


def _own_source() -> dict[str, bytes]:
    source = {"wainwright/__init__.py": b""}
    for package in _PACKAGES:
        source |= _contents_of(Path(SHIPPED).parent / package, f"wainwright/{package}")
    return source


def _wanted(contents: Contents) -> dict[str, bytes]:
    """The files that are run or read in a browser."""
    return {
        name: data
        for name, data in contents.items()
        if _NEVER_RUN.isdisjoint(name.split("/")) and not name.endswith(_NEVER_READ)
        if ".dist-info/" not in name
    }


def _module_of(name: str) -> str:
    return PurePosixPath(name).parts[0].partition(".")[0]


def _asset(file: str, contents: Contents) -> Asset:
    modules = {_module_of(name) for name in contents if name.endswith((".py", ".pyc"))}
    has_extensions = any(name.endswith(".so") for name in contents)
    return Asset(file, sorted(modules), is_unpacked=has_extensions or file == _WORKBENCH)


class _BuildFolder:
    """The folder in which the assets are made, and which Pyodide shares."""

    def __init__(self, folder: Path, pyodide: Contents) -> None:
        self.folder = folder
        self.assets: list[Asset] = []
        for name in ("pyodide", "sources", "assets"):
            (folder / name).mkdir()
        for name, contents in pyodide.items():
            (folder / "pyodide" / name).write_bytes(contents)
        for script in ("assets.py", "compiling.py"):
            shutil.copyfile(_HERE / script, folder / script)

    def _in_pyodide(self, step: str) -> None:
        index = json.dumps([asset._asdict() for asset in self.assets])
        (self.folder / "assets.json").write_text(index, "utf-8")
        script = str(_HERE / "static" / "preparing.mjs")
        run(f"{step} the site in Pyodide", [program("node"), script, step], self.folder)

    def _write(self, file: str, contents: Contents) -> None:
        (self.folder / "assets" / file).write_bytes(_zipped(contents))

    def compile(self, sources: Mapping[str, Contents], standard_library: bytes) -> None:
        self.assets = [_asset(file, contents) for file, contents in sources.items()]
        for file, contents in sources.items():
            (self.folder / "sources" / file).write_bytes(_zipped(contents))
        (self.folder / "sources" / STANDARD_LIBRARY).write_bytes(standard_library)
        self._in_pyodide("compile")
        (self.folder / "assets" / STANDARD_LIBRARY).rename(self.folder / "whole_stdlib.zip")

    def warm(self) -> Any:
        """Makes an asset of each entry of the cache, and returns the prepared answers."""
        self._in_pyodide("warm")
        workbench = unzipped(self.folder / "assets" / _WORKBENCH)
        for name, contents in _contents_of(self.folder / "cache", _CACHE).items():
            if (entry := PurePosixPath(name)).suffix == ".wain":
                self.assets.append(Asset(f"cache-{entry.stem[:12]}.zip", [entry.name], True))
                self._write(self.assets[-1].file, {name: contents})
            else:
                workbench[name] = contents  # a compiled template
        self._write(_WORKBENCH, workbench)
        return json.loads((self.folder / "answers.json").read_bytes())

    def mark_what_is_first(self) -> bytes:
        """Splits the standard library too, and returns the part that Pyodide itself starts on."""
        self._in_pyodide("try")
        needed = json.loads((self.folder / "needed.json").read_bytes())
        self.assets = [
            asset._replace(is_first=asset.file in needed["assets"]) for asset in self.assets
        ]
        rest = unzipped(self.folder / "whole_stdlib.zip")
        at_start, first = (_take(rest, needed[when]) for when in ("at_start", "modules"))
        for file, contents in {"stdlib-first.zip": first, "stdlib-rest.zip": rest}.items():
            self._write(file, contents)
            self.assets.append(_asset(file, contents)._replace(is_first=contents is first))
        return _zipped(at_start, zipfile.ZIP_DEFLATED)

    def compress(self) -> dict[str, bytes]:
        self._in_pyodide("compress")
        self.assets = [asset._replace(file=f"{asset.file}.zst") for asset in self.assets]
        files = (asset.file for asset in self.assets)
        return {file: (self.folder / "assets" / file).read_bytes() for file in files}


def _take(contents: dict[str, bytes], modules: list[str]) -> dict[str, bytes]:
    """Takes out the whole of each package that has one of these modules."""
    packages = {module.partition(".")[0] for module in modules}
    return {name: contents.pop(name) for name in [*contents] if _module_of(name) in packages}


def prepare(
    pyodide: Contents, wheels: list[Path], folder: Path, tell: Callable[[str], None]
) -> Prepared:
    """Compiles and warms everything, in a folder that is for the purpose."""
    sources = {f"{wheel.name.partition('-')[0]}.zip": _wanted(unzipped(wheel)) for wheel in wheels}
    build = _BuildFolder(folder, pyodide)
    tell("Compiling Python, the libraries and the workbench")
    build.compile(sources | {_WORKBENCH: _wanted(_own_source())}, pyodide[STANDARD_LIBRARY])
    tell("Working out the samples")
    answers = build.warm()
    standard_library = build.mark_what_is_first()
    tell("Compressing")
    files = build.compress() | {STANDARD_LIBRARY: standard_library}
    return Prepared(files, build.assets, answers)
