"""The folder being served, and the designs open in it. The files on disk are the only truth."""

import os
from collections import OrderedDict
from typing import Any

from wainwright.rules.sources import shipped
from wainwright.rules.sources.files import Files, is_within
from wainwright.rules.sources.problems import refusal
from wainwright.tools.editing.catalogs import slug
from wainwright.tools.editing.folders import Folder
from wainwright.tools.workbench.open_design import OpenDesign

_ANSWERS_KEPT = 100


class Workspace:
    def __init__(self, folder: str) -> None:
        self.folder = folder
        self._open: dict[str, OpenDesign] = {}
        self._answers: OrderedDict[str, Any] = OrderedDict()

    def files(self) -> Files:
        return Files(self.folder)

    def contents(self) -> Folder:
        return Folder(self.files(), self.folder)

    def path(self, name: str) -> str:
        path = shipped.absolute(name, self.folder)
        if "\0" in path or not (path.lower().endswith(".toml") and is_within(path, self.folder)):
            raise refusal(f'"{name}" is not a design or a set of rules in this folder', None)
        return path

    def new_path(self, title: str) -> str:
        if not (stem := slug(title.removesuffix(".toml"))[:80]):
            raise refusal("give it a name", None)
        return self.path(f"{stem}.toml")

    def name(self, path: str) -> str:
        return os.path.relpath(path, self.folder).replace(os.sep, "/")

    def design(self, name: str) -> OpenDesign:
        path = self.path(name)
        return self._open.setdefault(path, OpenDesign(self.folder, path))

    def look_again(self) -> None:
        """At each request, since the files may have been changed elsewhere."""
        for each in self._open.values():
            each.is_current = False

    def answer_to(self, edit: str) -> Any:
        """A page that missed an edit's answer sends it again, and it must not be done twice."""
        return self._answers.get(edit)

    def remember(self, edit: str, answer: Any) -> None:
        self._answers[edit] = answer
        if len(self._answers) > _ANSWERS_KEPT:
            self._answers.popitem(last=False)
