"""Writing a file whole or not at all, and only over what was read."""

import codecs
import os
import shutil
import tempfile
from contextlib import suppress
from typing import Self

import tomlkit

from wainwright.rules.files import Files, is_within
from wainwright.rules.problems import InputError, Problem, refusal
from wainwright.rules.reading.toml import read_toml
from wainwright.rules.sources import SHIPPED
from wainwright.tools.editing.headings import CommentedDocument


class ChangedOnDisk(InputError):
    pass


def save(path: str, data: bytes, replacing: bytes | None) -> None:
    """`replacing` is what the file must still hold, or None if it must not exist."""
    refuse_shipped(path)
    target = os.path.realpath(path)
    try:
        descriptor, draft = tempfile.mkstemp(".tmp", ".wain-", os.path.dirname(target))
        try:
            with os.fdopen(descriptor, "wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            if replacing is None:
                open(target, "xb").close()  # claims the name, with the usual permissions
            elif not os.path.exists(target) or Files().read(target) != replacing:
                raise ChangedOnDisk(
                    Problem(f"{path} has changed since it was read, so it is left as it is")
                )
            elif not os.access(target, os.W_OK):
                raise refusal(f"{path} is read-only", None)
            shutil.copymode(target, draft)
            os.replace(draft, target)
        finally:
            with suppress(FileNotFoundError):
                os.remove(draft)
    except FileExistsError:
        raise refusal(f"{path} already exists", None, "choose another name") from None
    except OSError as error:
        raise refusal(f"cannot write {path}: {error.strerror}", None) from None


def refuse_shipped(path: str) -> None:
    if is_within(path, SHIPPED):
        fix = "make a copy of your own: wain new design mine.toml --from SAMPLE"
        raise refusal("the shipped catalogs and samples are never written", None, fix)


class TomlFile:
    """A file open for editing. Its byte-order mark and line ends are kept as well."""

    def __init__(self, path: str, data: bytes, is_saved: bool = True) -> None:
        _, location = read_toml(path, data)
        self.path = path
        self._written = CommentedDocument(location.source.text)
        self._mark = codecs.BOM_UTF8 if data.startswith(codecs.BOM_UTF8) else b""
        self._line_end = "\r\n" if b"\r\n" in data else "\n"
        self.on_disk = data if is_saved else None

    @classmethod
    def opened(cls, path: str, files: Files) -> Self:
        refuse_shipped(path)
        return cls(path, files.read(path))

    @property
    def document(self) -> tomlkit.TOMLDocument:
        return self._written.root

    def data(self) -> bytes:
        text = self._written.text().replace("\n", self._line_end)
        data = self._mark + text.encode("utf-8", "replace")
        read_toml(self.path, data)  # what cannot be read back is never saved
        return data

    def append(self, text: str) -> None:
        self._written = CommentedDocument(f"{self._written.text().rstrip()}\n\n{text}")

    def save(self) -> None:
        data = self.data()
        save(self.path, data, self.on_disk)
        self.on_disk = data
