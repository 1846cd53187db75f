"""The folder being served, and the designs open in it. The files on disk are the only truth."""

import os
from collections import OrderedDict
from collections.abc import Callable
from typing import Any

from wainwright.rules.sources import shipped
from wainwright.rules.sources.files import Files, is_within
from wainwright.rules.sources.problems import refusal
from wainwright.tools.editing.folders import Built, Folder
from wainwright.tools.editing.library import file_for
from wainwright.tools.workbench.open_design import OpenDesign
from wainwright.tools.workbench.open_files import OpenCampaign, OpenFiles

_ANSWERS_KEPT = 100


class Workspace:
    def __init__(self, folder: str) -> None:
        self.folder = folder
        self.campaign = OpenCampaign(folder)
        self._kept: dict[str, tuple[object, Any]] = {}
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
        return self.path(file_for(title, self.folder))

    def name(self, path: str) -> str:
        return os.path.relpath(path, self.folder).replace(os.sep, "/")

    def design(self, name: str) -> OpenDesign:
        path = self.path(name)
        return self._open.setdefault(path, OpenDesign(self.folder, path))

    def built(self, path: str) -> Built | None:
        """None if it does not build, or some figure of it fails."""
        reading = self.design(self.name(path)).now()
        return None if reading.problems else reading.built

    def last_to_act(self, own: OpenFiles, backwards: bool) -> OpenFiles | None:
        """Whose step is next to undo or redo. What is done to the rules is every design's."""
        others = self._open.values() if own is self.campaign else [self.campaign]
        steps = {each: each.undos if backwards else each.redos for each in (own, *others)}
        shared = steps[self.campaign]
        if own is not self.campaign and shared and shared[-1].is_of_whole_designs:
            del steps[self.campaign]
        return max(filter(steps.get, steps), key=lambda each: steps[each][-1].when, default=None)

    def kept(self, what: str, key: object, make: Callable[[], Any]) -> Any:
        """The last answer of each sort, for as long as it is the same one that is asked for."""
        if what not in self._kept or self._kept[what][0] != key:
            self._kept[what] = key, make()
        return self._kept[what][1]

    def look_again(self) -> None:
        """At each request, since the files may have been changed elsewhere."""
        for each in (self.campaign, *self._open.values()):
            each.is_current = False

    def answer_to(self, edit: str) -> Any:
        """A page that missed an edit's answer sends it again, and it must not be done twice."""
        return self._answers.get(edit)

    def remember(self, edit: str, answer: Any) -> None:
        self._answers[edit] = answer
        if len(self._answers) > _ANSWERS_KEPT:
            self._answers.popitem(last=False)
