"""A TOML file open for editing, with its comments, layout, byte-order mark and line ends kept."""

import codecs
import json
import re
from collections.abc import Mapping, MutableMapping
from typing import Any, Self

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import InlineTable

from wainwright.rules.reading.toml import read_toml
from wainwright.rules.sources.files import Files
from wainwright.rules.sources.names import find
from wainwright.rules.sources.positions import Keys, key_places
from wainwright.rules.sources.problems import InputError, refusal
from wainwright.tools.editing.headings import CommentedDocument
from wainwright.tools.editing.saving import Rewrite, refuse_shipped, save_all


def as_toml(text: str) -> str | float:
    """A plain number goes without quotes."""
    is_number = re.fullmatch(r"-?(?:0|[1-9]\d{0,14})(\.\d+)?", text.strip())
    return (float(text) if is_number[1] else int(text)) if is_number else text


def encoded_like(text: str, original: bytes) -> bytes:
    mark = codecs.BOM_UTF8 if original.startswith(codecs.BOM_UTF8) else b""
    line_end = "\r\n" if b"\r\n" in original else "\n"
    return mark + text.replace("\n", line_end).encode("utf-8", "replace")


def blank_table(holder: MutableMapping[str, Any], is_only_a_way: bool = False) -> Any:
    if isinstance(holder, InlineTable):
        return tomlkit.inline_table()
    return tomlkit.table(None if is_only_a_way else False)


class TomlFile:
    def __init__(self, path: str, data: bytes, is_saved: bool = True) -> None:
        self.path = path
        self.on_disk = data if is_saved else None
        self._original = data
        self._load(read_toml(path, data)[1].source.text)

    @classmethod
    def opened(cls, path: str, files: Files) -> Self:
        refuse_shipped(path)
        return cls(path, files.read(path))

    def _load(self, text: str) -> None:
        try:
            self._written = CommentedDocument(text)
        except TOMLKitError:
            raise self._beyond_editing() from None

    def _beyond_editing(self) -> InputError:
        message = f"{self.path} is laid out in a way that cannot be edited safely"
        return refusal(message, None, "make this change in the file itself")

    @property
    def document(self) -> tomlkit.TOMLDocument:
        return self._written.root

    def at(self, keys: Keys) -> Any:
        """Capitals are forgiven, as the readers forgive them."""
        found: Any = self.document
        for key in keys:
            found = found[_spelled(key, found)]
        return found

    def has(self, keys: Keys) -> bool:
        try:
            return self.at(keys) is not None
        except (KeyError, IndexError, TypeError):
            return False

    def reread(self) -> None:
        """tomlkit loses track of dotted keys as they come and go."""
        self._load(self._written.text())

    def put(self, keys: Keys, value: object) -> None:
        holder = self.at(keys[:-1])
        holder[_spelled(keys[-1], holder)] = value

    def drop(self, keys: Keys) -> None:
        holder = self.at(keys[:-1])
        del holder[_spelled(keys[-1], holder)]

    def rename(self, new_names: Mapping[Keys, str]) -> None:
        """Give the last of each of these keys another name, wherever it is written."""
        text = self._written.text()
        for keys, (start, end) in reversed(key_places(text) if new_names else []):
            if keys in new_names:
                name = new_names[keys]
                is_bare = text[start] not in "\"'" and re.fullmatch(r"[\w-]+", name, re.ASCII)
                text = (
                    text[:start]
                    + (name if is_bare else json.dumps(name, ensure_ascii=False))
                    + text[end:]
                )
        self._load(text)

    @property
    def text(self) -> str:
        return self._written.text()

    @text.setter
    def text(self, text: str) -> None:
        self._load(text)

    def append(self, text: str) -> None:
        self._load(f"{self._written.text().rstrip()}\n\n{text}".lstrip("\n"))

    def data(self) -> bytes:
        """What would not read back as it was meant is never saved."""
        data = encoded_like(self._written.text() or "\n", self._original)
        if repr(_contents(read_toml(self.path, data)[0])) != repr(
            _contents(self.document.unwrap())
        ):
            raise self._beyond_editing()
        return data

    def changes(self) -> dict[str, Rewrite]:
        data = self.data()
        return {} if data == self.on_disk else {self.path: Rewrite(self.on_disk, data)}

    def save(self) -> None:
        save_all(self.changes())
        self.on_disk = self.data()


def _spelled(key: str | int, holder: Any) -> str | int:
    return key if isinstance(key, int) or len(key) == 1 else find(key, holder) or key


def _contents(value: object) -> object:
    """In order of keys, and without the empty tables that a file need not spell out."""
    if isinstance(value, dict):
        return sorted((key, inner) for key in value if (inner := _contents(value[key])) != [])
    return ("list", list(map(_contents, value))) if isinstance(value, list) else value
