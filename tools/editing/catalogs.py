"""Edits to a GM's own catalog."""

import os
import re
from collections.abc import Collection, Iterable, Mapping
from typing import Any

import tomli_w
import tomlkit
from tomlkit.items import InlineTable

from wainwright.rules.definitions.catalogs import Amendment, Edit
from wainwright.rules.definitions.records import Mention
from wainwright.rules.reading.shapes import as_list
from wainwright.rules.sources import shipped
from wainwright.rules.sources.names import find, titled
from wainwright.rules.sources.positions import Keys
from wainwright.tools.editing.documents import TomlFile
from wainwright.tools.editing.saving import Rewrite
from wainwright.tools.editing.schema import SCHEMA_FILE, schema_beside


def slug(text: str) -> str:
    return re.sub(r"[\W_]+", "-", text.lower()).strip("-")


def free_name(name: str, taken: Collection[str]) -> str:
    """As an id, with a number if it is taken."""
    stem = slug(name) or "rule"
    names = (stem, *(f"{stem}-{number}" for number in range(2, len(taken) + 3)))
    return next(each for each in names if each not in taken)


def entry_from(folder: str, entry: Mention) -> str:
    """A ruleset entry, as a file in `folder` would write it."""
    sign, name = (
        ("-", entry.name[1:]) if entry.name[:1] == "-" else ("", entry.name.removeprefix("+"))
    )
    if not shipped.is_path(name):
        return sign + name
    path = shipped.absolute(name, entry.location.source.folder)
    if os.path.splitdrive(path)[0].lower() == os.path.splitdrive(folder)[0].lower():
        path = os.path.relpath(path, folder)
        path = path if path.startswith("..") else f"./{path}"
    return sign + path.replace(os.sep, "/")


def catalog_heading(path: str, requires: Iterable[Mention], taken: Collection[str] = ()) -> str:
    name = slug(os.path.splitext(os.path.basename(path))[0]) or "house-rules"
    heading = {
        "id": free_name(f"my-{name}" if name in shipped.catalogs() else name, taken),
        "title": titled(name.replace("-", " ")),
        "requires": [entry_from(os.path.dirname(path), entry) for entry in requires],
    }
    return f"#:schema ./{SCHEMA_FILE}\n\n{tomli_w.dumps({'catalog': heading})}"


class CatalogFile(TomlFile):
    def list_under(self, table: Keys, key: str, names: Iterable[str]) -> None:
        """Add to a list such as `requires` those names that it lacks."""
        holder = self.at(table)
        known = as_list(holder.get(find(key, holder) or key, []))
        if missing := [name for name in dict.fromkeys(names) if name not in known]:
            self.put((*table, key), [*known, *missing])

    def add_amendment(self, name: str, keys: Mapping[str, Any]) -> None:
        word = find("amendment", self.document) or "amendment"
        if isinstance(self.document.get(word), InlineTable):
            self.put((word, name), _inline(keys))
        else:
            self.append(tomli_w.dumps({word: {name: keys}}))

    def revise(self, amendment: Amendment, edit: Edit, action: str, value: object) -> bool:
        """Rewrite one edit where it stands. If it cannot stay there, take it out and say False."""
        keys = edit.location.as_written()
        if action != edit.action and amendment.edits[1:]:
            self.drop(keys)
            while len(keys := keys[:-1]) > 2 and not self.at(keys):
                self.drop(keys)
            return False
        self.put(keys, value)
        if action != edit.action:
            self.rename({keys[:3]: action})
        return True

    def changes(self) -> dict[str, Rewrite]:
        is_begun = self.on_disk is None and "catalog" in self.document
        return super().changes() | (schema_beside(self.path) if is_begun else {})


def _inline(value: object) -> Any:
    if not isinstance(value, Mapping):
        return value
    table = tomlkit.inline_table()
    table.update({key: _inline(inner) for key, inner in value.items()})
    return table
