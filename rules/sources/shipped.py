"""The catalogs and sample designs that come with the program, and how a name finds a file."""

import functools
import os
import re
from collections.abc import Mapping

from wainwright.rules.sources.files import SAMPLES, Files, toml_files
from wainwright.rules.sources.locations import SHIPPED, Location
from wainwright.rules.sources.names import find, suggest
from wainwright.rules.sources.problems import refusal

_PATH = re.compile(r"[.~/\\]|[A-Za-z]:|.*\\|.*\.toml$", re.IGNORECASE)
_PICKED = re.compile(r"(.*\.toml)/([\w-]+)|(\W.*|[A-Za-z]:.*)/#([\w-]*)", re.IGNORECASE)


@functools.cache
def shipped_catalog_paths() -> Mapping[str, str]:
    return {
        entry.name: entry.path
        for entry in sorted(os.scandir(SHIPPED), key=lambda entry: entry.name)
        if entry.is_dir() and not entry.name.startswith(("_", "."))
    }


@functools.cache
def sample_paths() -> Mapping[str, str]:
    return {
        os.path.basename(path).removesuffix(".toml"): path
        for folder in shipped_catalog_paths().values()
        for path in toml_files(os.path.join(folder, SAMPLES))
    }


def is_a_file_path(name: str) -> bool:
    return bool(_PATH.match(name))


def picked_from_file(entry: str) -> tuple[str, str] | None:
    """The path and the amendment in `./file.toml/ID` or `./folder/#ID`. The last may have no ID."""
    picked = _PICKED.fullmatch(entry)
    return (picked[1] or picked[3], picked[2] or picked[4]) if picked else None


def absolute_path(path: str, folder: str) -> str:
    """`path`, taken from `folder`. Backslashes count as slashes, so Windows paths work anywhere."""
    if "\0" in path:
        return path
    return os.path.abspath(os.path.join(folder, os.path.expanduser(path.replace("\\", "/"))))


def design_path(
    name: str, folder: str, named_at: Location | None = None, files: Files | None = None
) -> str:
    """The file that a path or a sample's name stands for."""
    path = absolute_path(name, folder)
    if is_a_file_path(name) or "/" in name or (files or Files()).is_file(path):
        return path
    samples = sample_paths()
    if sample := find(name, samples):
        return samples[sample]
    beside = f'did you mean "{name}.toml"?' if os.path.isfile(f"{path}.toml") else ""
    message = f'"{name}" is neither a file nor a sample design'
    raise refusal(message, named_at, beside or suggest(name, samples))
