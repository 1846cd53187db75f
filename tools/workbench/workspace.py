"""The folder being served, and the designs open in it. The files on disk are the only truth."""

import hashlib
import os
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from wainwright.engine.audit.bench import Bench
from wainwright.engine.binding.graph import Graph
from wainwright.engine.checkup import is_catalog
from wainwright.engine.model import Model
from wainwright.engine.request import Request, typed_rules
from wainwright.engine.result import Result
from wainwright.rules import shipped
from wainwright.rules.files import Files, is_within
from wainwright.rules.problems import InputError, Problem, refusal
from wainwright.rules.records import Mention
from wainwright.rules.sources import SHIPPED
from wainwright.tools.editing.catalogs import slug
from wainwright.tools.editing.designs import DesignFile
from wainwright.tools.editing.saving import ChangedOnDisk, TomlFile, save

_FOLDERS_DEEP = 2
_UNDOS = 200


class Built(NamedTuple):
    model: Model
    result: Result

    def given_inputs(self) -> dict[str, str]:
        """The sort of each input that is given, by path, outside the rules' own tables."""
        return {
            part.key(name): part.kind.members[name].type.sort
            for part in self.model.graph.parts
            if not (part.is_automatic and part.is_listed)
            for name in part.given
        }


class _Edit(NamedTuple):
    label: str  # edits in a row to one field are undone as one
    files: dict[str, tuple[bytes, bytes]]  # before and after


class Workspace:
    def __init__(self, folder: str) -> None:
        self.folder = folder
        self._open: dict[str, OpenDesign] = {}

    def files(self) -> Files:
        return Files(self.folder)

    def path(self, name: str) -> str:
        path = shipped.absolute(name, self.folder)
        if "\0" in path or not (path.lower().endswith(".toml") and is_within(path, self.folder)):
            raise refusal(f'"{name}" is not a TOML file in the folder being served', None)
        return path

    def new_path(self, title: str) -> str:
        if not (stem := slug(title.removesuffix(".toml"))[:80]):
            raise refusal("give it a name", None)
        return self.path(f"{stem}.toml")

    def name(self, path: str) -> str:
        return os.path.relpath(path, self.folder).replace(os.sep, "/")

    def contents(self) -> tuple[list[str], list[str]]:
        """The names of the designs, and of the catalogs."""
        found: tuple[list[str], list[str]] = ([], [])
        for path in sorted(_toml_files(self.folder, _FOLDERS_DEEP)):
            if is_within(path, self.folder):
                try:
                    found[is_catalog(path, self.files())].append(self.name(path))
                except InputError:
                    found[0].append(self.name(path))  # opening it says what is wrong
        return found

    def design(self, name: str) -> "OpenDesign":
        path = self.path(name)
        return self._open.setdefault(path, OpenDesign(self, path))


def _toml_files(folder: str, depth: int) -> Iterator[str]:
    try:
        entries = [entry for entry in os.scandir(folder) if not entry.name.startswith(".")]
    except OSError:
        return
    for entry in entries:
        if entry.is_dir(follow_symlinks=False) and depth:
            yield from _toml_files(entry.path, depth - 1)
        elif entry.name.lower().endswith(".toml"):
            yield entry.path


class OpenDesign:
    def __init__(self, workspace: Workspace, path: str) -> None:
        self.workspace = workspace
        self.path = path
        self.name = workspace.name(path)
        self.undos: list[_Edit] = []
        self.redos: list[_Edit] = []
        self._last: Graph | None = None
        self._known: tuple[str, Built, Bench] | None = None
        self._own_files = [path]

    def built(self, files: Files | None = None) -> Built:
        """As it is on disk, or with the drafts in `files`. Raises InputError."""
        reading = files or self.workspace.files()
        try:
            model = Model.bound(Request(self.path), reading, self._last)
        finally:
            if files is None:
                self._watch(reading)
        self._last = model.graph
        built = Built(model, model.evaluate())
        if files is None:
            self._remember(built)
        return built

    def _remember(self, built: Built) -> None:
        stamp = self.stamp(built.model.files)
        if not self._known or self._known[0] != stamp:
            self._known = stamp, built, Bench(built.model.graph)

    def last_built(self) -> Built:
        """As it is on disk, without building again if nothing has changed."""
        return self._known[1] if self._known and self._known[0] == self.stamp() else self.built()

    def bench(self) -> Bench:
        """It keeps every variant worked out since the files last changed."""
        built = self.last_built()
        return self._known[2] if self._known else Bench(built.model.graph)

    def _watch(self, files: Files) -> None:
        self._own_files = sorted(
            {self.path, *(p for p in files.contents if not p.startswith(SHIPPED))}
        )

    def stamp(self, files: Files | None = None) -> str:
        """Changes whenever the design does, or any file of the GM's that it uses."""
        whole, files = hashlib.sha256(), files or self.workspace.files()
        for path in self._own_files:
            try:
                whole.update(hashlib.sha256(files.read(path)).digest())
            except InputError:
                whole.update(b"unreadable")
        return whole.hexdigest()

    def for_editing(self, stamp: str) -> DesignFile:
        """`stamp` is that of the page from which the edit comes."""
        file = DesignFile.opened(self.path, self.workspace.files())
        if stamp != self.stamp():
            raise ChangedOnDisk(Problem("the file has changed on disk since this page was shown"))
        return file

    def drafted(self, edited: Sequence[TomlFile]) -> Files:
        files = self.workspace.files()
        for file in edited:
            files = files.with_draft(file.path, file.data())
        return files

    def commit(self, *edited: TomlFile, label: str = "") -> Built:
        """Save the edits, but only if the design can still be built with them."""
        files = self.drafted(edited)
        built = self.built(files)
        changes = {f.path: (f.on_disk, files.read(f.path)) for f in edited if f.on_disk is not None}
        for file in edited:
            file.save()
        self._watch(files)
        self._remember(built)
        if label and self.undos and self.undos[-1].label == label and not self.redos:
            earlier = self.undos.pop().files
            changes = {
                p: (earlier[p][0] if earlier[p][1] == was else was, now)
                for p, (was, now) in changes.items()
            }
        if any(was != now for was, now in changes.values()):
            self.undos = [*self.undos[-_UNDOS:], _Edit(label, changes)]
            self.redos = []
        return built

    def undo(self, backwards: bool = True) -> None:
        source, target = (self.undos, self.redos) if backwards else (self.redos, self.undos)
        if not source:
            return
        edit = source.pop()
        files = self.workspace.files()
        if any(files.read(path) != now for path, (_, now) in edit.files.items()):
            source.clear()
            raise ChangedOnDisk(Problem("the file has changed on disk since that edit"))
        for path, (was, now) in edit.files.items():
            save(path, was, now)
        target.append(_Edit("", {path: (now, was) for path, (was, now) in edit.files.items()}))

    def rules_typed(self, text: str) -> list[Mention]:
        """Paths start from the design's own folder, as they would in its file."""
        entries = []
        for entry in typed_rules(text):
            name = entry.name.lstrip("+-")
            if shipped.is_path(name):
                sign = entry.name[: len(entry.name) - len(name)]
                entry = entry._replace(
                    name=sign + shipped.absolute(name, os.path.dirname(self.path))
                )
            entries.append(entry)
        return entries
