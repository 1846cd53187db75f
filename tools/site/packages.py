"""What the web edition takes from npm and PyPI. Every version is pinned."""

import base64
import hashlib
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path
from typing import NamedTuple

from wainwright.rules.sources import refusal


class NpmPackage(NamedTuple):
    name: str
    version: str
    sha512: str


PYODIDE = NpmPackage(
    "pyodide",
    "314.0.8",
    "74Wq1kXOC+CCEzAfxuRAO701nAcCMLjf8NrwvWpu8S41dVMXwXmLQ05dYB+F4e46AdnGo0oq7YHSVUpHsoarLQ==",
)
LICENCE_TEXTS = NpmPackage(
    "spdx-license-list",
    "6.12.0",
    "+nUYqm3aZMSHbjsthK+i/HHI2okTElCvqwUd4k8QcSk+FTGgjq+fsdFj2wZOaX6XmR2JdWhf/NeflNnvKOjcnQ==",
)
REQUIREMENTS = Path(__file__).with_name("requirements.txt")
# MarkupSafe has no wheel for Pyodide, and works without the extension in its wheel for Linux.
_WHEELS_FOR = (
    *("--python-version", "3.14", "--only-binary", ":all:"),
    *("--platform", "pyemscripten_2026_0_wasm32", "--platform", "manylinux2014_x86_64"),
)
_LINES_OF_A_FAILURE = 8


def program(name: str) -> str:
    """The path of npm or node. Refuses if it is not installed."""
    if path := shutil.which(name):
        return path
    fix = "install Node.js, which has both npm and node, and try again"
    raise refusal(f"{name} is needed to build the site, and was not found", None, fix)


def run(job: str, command: list[str], folder: Path) -> None:
    """Runs a program. If it fails, refuses with the end of what it said."""
    ran = subprocess.run(
        command, cwd=folder, capture_output=True, encoding="utf-8", errors="replace", check=False
    )
    if ran.returncode:
        last_lines = ran.stderr.strip().splitlines()[-_LINES_OF_A_FAILURE:]
        raise refusal(f"could not {job}", None, *last_lines)


def from_npm(package: NpmPackage, folder: Path) -> dict[str, bytes]:
    """A package's files, by their paths within it."""
    name, version = package.name, package.version
    command = [program("npm"), "pack", "--prefer-offline", "--ignore-scripts", f"{name}@{version}"]
    run(f"fetch {name} {version} with npm", command, folder)
    tarball = folder / f"{name}-{version}.tgz"
    if base64.b64encode(hashlib.sha512(tarball.read_bytes()).digest()).decode() != package.sha512:
        raise refusal(f"what npm gave for {name} {version} is not what was published", None)
    with tarfile.open(tarball) as archive:
        files = ((member.name, archive.extractfile(member)) for member in archive)
        return {name.removeprefix("package/"): file.read() for name, file in files if file}


def from_pypi(folder: Path) -> list[Path]:
    """Fetches the libraries' wheels into a folder."""
    folder.mkdir()
    pip = [sys.executable, "-m", "pip", "download", "--quiet", "--disable-pip-version-check"]
    command = [*pip, "--no-deps", *_WHEELS_FOR, "--requirement", str(REQUIREMENTS)]
    run("fetch the libraries with pip", command, folder)
    return sorted(folder.glob("*.whl"))
