"""The folder being served, and the designs open in it. The files on disk are the only truth."""

import os
from collections import OrderedDict
from collections.abc import Callable
from typing import Any

from wainwright.engine.binding import Graph
from wainwright.engine.loading import Build, Built
from wainwright.rules.sources import Files, absolute_path, is_within, refusal
from wainwright.tools.editing.campaign.file_names import file_for
from wainwright.tools.editing.campaign.folders import Folder
from wainwright.tools.editing.history import History
from wainwright.tools.workbench.editions import Edition
from wainwright.tools.workbench.open_design import OpenDesign, OpenExcerpt
from wainwright.tools.workbench.stamps import OpenCampaign

_ANSWERS_KEPT = 100


class Workspace:
    def __init__(self, folder: str, edition: Edition) -> None:
        self.folder = folder
        self.edition = edition
        self.campaign = OpenCampaign(folder)
        self.history = History()
        self._cache: dict[str, tuple[object, Any]] = {}
        self._open: dict[tuple[str, bool], OpenDesign] = {}
        self.wants_excerpts = False  # of long records, as the page for the table does
        self._answers: OrderedDict[str, Any] = OrderedDict()

    def files(self) -> Files:
        return Files(self.folder)

    def contents(self) -> Folder:
        return Folder(self.files(), self.folder, builds=self._build, build_with=self._build_with)

    def path(self, name: str) -> str:
        path = absolute_path(name, self.folder)
        if "\0" in path or not (path.lower().endswith(".toml") and is_within(path, self.folder)):
            raise refusal(f'"{name}" is not a design or a set of rules in this folder', None)
        return path

    def new_path(self, title: str) -> str:
        return self.path(file_for(title, self.folder))

    def name(self, path: str) -> str:
        return os.path.relpath(path, self.folder).replace(os.sep, "/")

    def design(self, name: str) -> OpenDesign:
        """The design that has this name, or once had it."""
        return self._opened(self.history.current_path(self.path(name)))

    def _opened(self, path: str) -> OpenDesign:
        sort = OpenExcerpt if self.wants_excerpts else OpenDesign
        return self._open.setdefault((path, self.wants_excerpts), sort(self.folder, path))

    def _build(self, path: str) -> Build:
        return self._opened(path).current().build

    def _build_with(self, path: str, files: Files, earlier: Graph | None) -> Build:
        return self._opened(path).build_with(files, earlier)

    def built(self, path: str) -> Built | None:
        """The built design, or None if it does not build or some figure of it fails."""
        return self._build(path).sound

    def title(self, path: str) -> str:
        """A design's name, from its build if it has one."""
        built = self._build(path).built
        return built.model.compiled.name if built else self.contents().title(path)

    def cached(self, what: str, key: object, make: Callable[[], Any]) -> Any:
        """`make()`, remembered under `what` for as long as `key` stays the same."""
        if what not in self._cache or self._cache[what][0] != key:
            self._cache[what] = key, make()
        return self._cache[what][1]

    def invalidate(self) -> None:
        """Has the files checked before their next use, since they may be changed elsewhere."""
        for open_files in (self.campaign, *self._open.values()):
            open_files.is_current = False

    def recorded_answer(self, edit: str) -> Any:
        """The answer already given to an edit, or None.

        A page that missed an edit's answer sends it again, and it must not be done twice.
        """
        return self._answers.get(edit)

    def record_answer(self, edit: str, answer: Any) -> None:
        self._answers[edit] = answer
        if len(self._answers) > _ANSWERS_KEPT:
            self._answers.popitem(last=False)

    def forget_answers(self) -> None:
        """Forgets what edits were answered, since the last has been taken back."""
        self._answers.clear()
