"""Changing a few keys of a file that is held as bytes, with the checks that every edit has."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from wainwright.engine.loading import Build
from wainwright.rules.sources import Files, Keys
from wainwright.tools.editing.check.meaning import Pairs
from wainwright.tools.editing.drafts.toml_file import TomlFile
from wainwright.tools.editing.sharing.references import Reference
from wainwright.tools.editing.writer.operations import value_at


class _ReadBack(NamedTuple):
    files: Files

    def build(self, design: str) -> Build:
        return Build.of(design, self.files)


def revised(path: str, contents: bytes, values: Mapping[Keys, Any]) -> bytes:
    """The contents with these values, and all else as it was. A value of None drops its key."""
    if not values:
        return contents
    file, meaning = TomlFile(path, contents), Pairs(path, contents)
    for keys, value in values.items():
        meaning.removing(keys)
        if value is not None:
            meaning.adding(keys, value)
            file.assign(keys, value)
        elif file.has(keys):
            file.drop(keys)
    meaning.check(_ReadBack(Files().with_drafts({path: file.contents()})))
    return file.contents()


def renamings(
    data: Mapping[str, Any], references: Iterable[Reference], name_for: Callable[[Reference], str]
) -> dict[Keys, Any]:
    """The values that make each reference give the name that `name_for` has for it."""
    values: dict[Keys, Any] = {}
    for reference in references:
        keys, name = reference.keys, name_for(reference)
        if name != reference.name and reference.is_the_key:
            values |= {(*keys[:-1], reference.naming(name)): value_at(data, keys), keys: None}
        elif name != reference.name:
            values[keys] = reference.naming(name)
    return values
