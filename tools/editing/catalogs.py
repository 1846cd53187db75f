"""Edits to a GM's own catalog."""

import os
import re
from collections.abc import Collection, Iterable, Mapping

import tomlkit
from tomlkit.items import InlineTable

from wainwright.engine.loading.request import typed_rules
from wainwright.rules.definitions.catalogs import Amendment, Catalog, Edit
from wainwright.rules.definitions.records import Mention
from wainwright.rules.reading.shapes import as_list
from wainwright.rules.sources import shipped
from wainwright.rules.sources.names import find, titled
from wainwright.rules.sources.positions import Keys
from wainwright.tools.editing.documents import TomlFile
from wainwright.tools.editing.lines import Lines, as_text, inline, put_line, without_blanks
from wainwright.tools.editing.saving import Rewrite
from wainwright.tools.editing.schema import SCHEMA_FILE, schema_beside


def slug(text: str) -> str:
    return re.sub(r"[\W_]+", "-", text.lower()).strip("-")


def free_name(name: str, taken: Collection[str]) -> str:
    """As an id, with a number if it is taken."""
    stem = slug(name) or "rule"
    names = (stem, *(f"{stem}-{number}" for number in range(2, len(taken) + 3)))
    return next(each for each in names if each not in taken)


def entry_for(path: str) -> Mention:
    return typed_rules([os.path.abspath(path)])[0]


def entry_naming(catalog: Catalog, amendment: str = "") -> Mention:
    """For the whole catalog; or if it can be picked out of its file, for just that amendment."""
    can_pick = amendment and catalog.path.lower().endswith(".toml")
    path = f"{catalog.path}/{amendment.partition('/')[2]}" if can_pick else catalog.path
    return typed_rules([catalog.id if catalog.location.source.is_shipped else path])[0]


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


def entries_in(folder: str, names: Iterable[str]) -> list[Mention]:
    """The reverse: paths start from `folder`."""
    found = []
    for entry in typed_rules(list(names)):
        name = entry.name.lstrip("+-")
        sign = entry.name.removesuffix(name)
        is_path = shipped.is_path(name)
        found.append(
            entry._replace(name=sign + shipped.absolute(name, folder)) if is_path else entry
        )
    return found


def catalog_heading(path: str, requires: Iterable[Mention], taken: Collection[str] = ()) -> str:
    name = slug(os.path.splitext(os.path.basename(path))[0]) or "house-rules"
    heading = {
        "id": free_name(f"my-{name}" if name in shipped.catalogs() else name, taken),
        "title": titled(name.replace("-", " ")),
        "requires": [entry_from(os.path.dirname(path), entry) for entry in requires],
    }
    lines = as_text({(key,): value for key, value in heading.items()})
    return f"#:schema ./{SCHEMA_FILE}\n\n[catalog]\n{lines}"


class CatalogFile(TomlFile):
    def list_under(self, table: Keys, key: str, names: Iterable[str]) -> None:
        """Add to a list such as `requires` those names that it lacks."""
        holder = self.at(table)
        known = as_list(holder.get(find(key, holder) or key, []))
        if missing := [name for name in dict.fromkeys(names) if name not in known]:
            self.write_in(table, {(key,): [*known, *missing]})

    def add_amendment(self, name: str, lines: Lines) -> None:
        word = find("amendment", self.document) or "amendment"
        if isinstance(self.document.get(word), InlineTable):
            self.write_in((word, name), lines)
        else:
            self.append(f"[{tomlkit.key([word, name]).as_string().strip()}]\n{as_text(lines)}")

    def write_in(self, table: Keys, lines: Lines) -> None:
        """A line that is there already keeps its place, and its comment."""
        for keys, value in lines.items():
            whole = (*map(str, table), *keys)
            if self.has(whole):
                self.put(whole, inline(value))
            else:
                put_line(self.document, whole, value)
                self.reread()

    def write_over(
        self, table: Keys, keys: tuple[str, ...], value: object, keeps_other_keys: bool
    ) -> None:
        """What is spread over several lines is changed line by line, so that comments stay."""
        was = self.at((*table, *keys)) if self.has((*table, *keys)) else None
        if not (isinstance(was, Mapping) and isinstance(value, Mapping)):
            self.write_in(table, {keys: without_blanks(value)})
            return
        whole = {key: was[key] if keeps_other_keys else "" for key in was} | dict(value)
        if isinstance(was, InlineTable):
            self.write_in(table, {keys: without_blanks(whole if keeps_other_keys else value)})
            return
        self.write_in(
            (*table, *keys), {(key,): each for key, each in without_blanks(value).items()}
        )
        for gone in ((*table, *keys, key) for key, each in whole.items() if each == ""):
            if self.has(gone):
                self.take_out(gone, table)

    def take_out(self, keys: Keys, within: Keys) -> None:
        """With it goes each table or list that it leaves empty, as far up as `within`."""
        self.drop(keys)
        while len(keys := keys[:-1]) > len(within) and self.has(keys) and not self.at(keys):
            self.drop(keys)
        self.reread()

    def revise(self, amendment: Amendment, edit: Edit, action: str, value: object) -> bool:
        """Rewrite one edit where it stands. If it cannot stay there, take it out and say False."""
        keys = edit.location.as_written()
        if action != edit.action and amendment.edits[1:]:
            self.take_out(keys, keys[:2])
            return False
        self.put(keys, value)
        if action != edit.action:
            self.rename({keys[:3]: action})
        return True

    def changes(self) -> dict[str, Rewrite]:
        is_begun = self.on_disk is None and "catalog" in self.document
        return super().changes() | (schema_beside(self.path) if is_begun else {})
