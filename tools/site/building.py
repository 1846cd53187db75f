"""Writing the site. All of a version is in a folder of its own, so two versions never mix."""

import base64
import hashlib
import json
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

from wainwright.rules.sources import refusal
from wainwright.tools.site import licences, packages
from wainwright.tools.site.preparing import Contents, Prepared, prepare

_HERE = Path(__file__).parent
_STATIC = _HERE / "static"
_SERVICE_WORKER, _INDEX, _VERSIONS = "service-worker.js", "index.html", "versions"
_AT_THE_TOP = ("manifest.webmanifest", "icon.svg", "icon.png")
_IN_A_VERSION = ("*.css", "shell*.js", "python.js", "store.js")
_OF_PYODIDE = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm")


def write_site(folder: Path, tell: Callable[[str], None]) -> None:
    """Writes the site into a folder that is new or empty, or over an earlier site."""
    _refuse_unless_free(folder)
    packages.program("npm"), packages.program("node")
    with tempfile.TemporaryDirectory() as temporary:
        work = Path(temporary)
        tell(f"Fetching Pyodide {packages.PYODIDE.version} and the libraries")
        pyodide = packages.from_npm(packages.PYODIDE, work)
        texts = packages.from_npm(packages.LICENCE_TEXTS, work)
        wheels = packages.from_pypi(work / "wheels")
        files = _version_files(pyodide, prepare(pyodide, wheels, work, tell))
        notices = licences.notices(texts, wheels).encode()
    try:
        write_version(folder, files, notices)
    except OSError as error:
        raise refusal(f"cannot write {error.filename}: {error.strerror}", None) from None


def _refuse_unless_free(folder: Path) -> None:
    is_a_site = (folder / _SERVICE_WORKER).is_file() and (folder / _VERSIONS).is_dir()
    # A hidden file, such as a repository's folder, is left alone.
    if not is_a_site and any(not path.name.startswith(".") for path in folder.glob("*")):
        raise refusal(f"{folder} has other files in it", None, "name a new or empty folder")


def _version_files(pyodide: Contents, prepared: Prepared) -> dict[str, bytes]:
    scripts = (path for pattern in _IN_A_VERSION for path in _STATIC.glob(pattern))
    files = {path.name: path.read_bytes() for path in (*scripts, _HERE / "assets.py")}
    files |= {name: pyodide[name] for name in _OF_PYODIDE} | prepared.files
    lock = json.loads(pyodide["pyodide-lock.json"]) | {"packages": {}}
    groups = {address: group for group, own in prepared.answers.items() for address in own}
    documents = {
        "pyodide-lock.json": lock,
        "assets.json": [asset._asdict() for asset in prepared.assets],
        "answers.json": groups,
        **{f"answers-{group}.json": own for group, own in prepared.answers.items()},
    }
    return files | {name: json.dumps(document).encode() for name, document in documents.items()}


def _integrity(contents: bytes) -> str:
    return f"sha256-{base64.b64encode(hashlib.sha256(contents).digest()).decode()}"


def write_version(folder: Path, files: Contents, notices: bytes) -> None:
    """Makes these files the site's one version. What leads to them is written last."""
    at_the_top = {path.name: path.read_bytes() for path in map(_STATIC.joinpath, _AT_THE_TOP)}
    at_the_top["licences.txt"] = notices
    index, worker = ((_STATIC / name).read_text("utf-8") for name in (_INDEX, _SERVICE_WORKER))
    hashes = {name: _integrity(contents) for name, contents in {**files, **at_the_top}.items()}
    whole = json.dumps([hashes, index, worker], sort_keys=True)
    version = f"{_VERSIONS}/{hashlib.sha256(whole.encode()).hexdigest()[:16]}"
    index = index.replace("{version}", version)
    site = {f"{version}/{name}": contents for name, contents in files.items()} | at_the_top
    integrities = {path: hashes[path.removeprefix(f"{version}/")] for path in site}
    facts = json.dumps({"version": version, "index": index, "files": integrities})
    site |= {_INDEX: index.encode(), _SERVICE_WORKER: f"const SITE = {facts};\n\n{worker}".encode()}
    (folder / version).mkdir(parents=True, exist_ok=True)
    for name, contents in site.items():
        (folder / name).write_bytes(contents)
    for earlier in (folder / _VERSIONS).iterdir():
        if earlier != folder / version:
            shutil.rmtree(earlier)
