"""Edits to a GM's own catalog."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import tomli_w

from wainwright.engine.audit.history import history_of
from wainwright.engine.opening import checked_rulebook
from wainwright.engine.request import typed_rules
from wainwright.rules import shipped
from wainwright.rules.files import Files
from wainwright.rules.names import reads_earlier, titled
from wainwright.rules.problems import refusal
from wainwright.rules.reading.shapes import as_list
from wainwright.rules.records import Mention
from wainwright.rules.rulebook import Rulebook
from wainwright.rules.selection import select
from wainwright.rules.sources import Location
from wainwright.tools.editing.saving import TomlFile, refuse_shipped
from wainwright.tools.editing.schema import SCHEMA_FILE, write_schema_beside


def slug(text: str) -> str:
    return re.sub(r"[\W_]+", "-", text.lower()).strip("-")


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


def catalog_heading(path: str, requires: Iterable[Mention]) -> str:
    name = slug(os.path.splitext(os.path.basename(path))[0]) or "house-rules"
    heading = {
        "id": f"my-{name}" if name in shipped.catalogs() else name,
        "title": titled(name.replace("-", " ")),
        "requires": [entry_from(os.path.dirname(path), entry) for entry in requires],
    }
    return f"#:schema ./{SCHEMA_FILE}\n\n{tomli_w.dumps({'catalog': heading})}"


def current_text(book: Rulebook, address: str) -> str:
    """What to start from, so that an amendment which says just this changes nothing."""
    history = history_of(book, address)
    owner, _, name = address.partition(".")
    if member := book.kinds[owner].members.get(name) if owner in book.kinds else None:
        history = [v for v in history if member.stages[v.stage].entry.action != "wrap"]
        formula = member.stages[history[-1].stage].formula if history else None
        if formula and formula.is_template:
            return "previous"
    text = history[-1].text if history else ""
    return "previous" if reads_earlier(text) else text


def _as_toml(address: str, text: str) -> str | float:
    if not text.strip():
        message = f'give the new formula or figure for "{address}"'
        raise refusal(message, Location.typed("VALUE", text))
    is_number = re.fullmatch(r"-?\d{1,15}(\.\d+)?", text.strip())
    return (float(text) if is_number[1] else int(text)) if is_number else text


class CatalogFile(TomlFile):
    @classmethod
    def opened_or_begun(cls, path: str, requires: Iterable[Mention], files: Files) -> Self:
        refuse_shipped(path)
        files.permit(path)
        if not os.path.lexists(path):
            return cls(path, catalog_heading(path, requires).encode(), is_saved=False)
        file = cls.opened(path, files)
        if "catalog" not in file.document:
            raise refusal(f"{path} is not a catalog: it has no [catalog]", None)
        return file

    def require(self, entries: Iterable[Mention]) -> None:
        heading: Any = self.document["catalog"]
        known = as_list(heading.get("requires", []))
        names = (entry_from(os.path.dirname(self.path), entry) for entry in entries)
        if missing := [name for name in names if name not in known]:
            heading["requires"] = [*known, *missing]

    def add_amendment(self, name: str, keys: Mapping[str, Any]) -> str:
        """Its id is `name`, with a number if that is taken."""
        taken = {str(key).lower() for key in self.document.get("amendment", {})}
        stem = slug(name) or "rule"
        free = next(
            n for n in (stem, *(f"{stem}-{n}" for n in range(2, len(taken) + 3))) if n not in taken
        )
        self.append(tomli_w.dumps({"amendment": {free: keys}}))
        return free

    def override(self, address: str, text: str, summary: str = "", name: str = "") -> str:
        value = _as_toml(address, text)
        return self.add_amendment(
            name or address, {"summary": summary or f"Changes {address}.", "set": {address: value}}
        )

    def revise(self, keys: Sequence[str | int], address: str, text: str, summary: str) -> None:
        """Rewrite the `set` that stands at `keys`, in an amendment that is already here."""
        table: Any = self.document
        for key in keys[:-1]:
            table = table[key]
        table[keys[-1]] = _as_toml(address, text)
        if summary:
            amendments: Any = self.document[str(keys[0])]
            amendments[keys[1]]["summary"] = summary

    def remove_amendment(self, keys: Sequence[str | int]) -> None:
        amendments: Any = self.document[str(keys[0])]
        del amendments[keys[1]]

    def checked(self, files: Files) -> Rulebook:
        """The rules as they would be if this were saved. Raises InputError."""
        return checked_rulebook(
            select(typed_rules([Path(self.path)]), files.with_draft(self.path, self.data()))
        )

    def save(self) -> None:
        is_new = not os.path.lexists(self.path)
        super().save()
        if is_new:
            write_schema_beside(self.path)
