"""One design in the workbench: what it is now, and the edits to try, save and undo."""

import functools
import os
from collections import Counter
from collections.abc import Iterable

from wainwright.engine.audit.first_printing import SinceFirstPrinting
from wainwright.engine.binding.graph import Graph
from wainwright.engine.certainty.rulings import Rulings
from wainwright.engine.loading.evaluator import Evaluator
from wainwright.engine.loading.request import Request
from wainwright.rules.sources.files import Files
from wainwright.rules.sources.problems import InputError, Problem, refuse_any
from wainwright.rules.sources.readings import as_question
from wainwright.tools.editing.designs import DesignFile
from wainwright.tools.editing.folders import Built, Folder
from wainwright.tools.editing.saving import (
    Changes,
    drafted,
)
from wainwright.tools.workbench.offers import Offers
from wainwright.tools.workbench.open_files import OpenFiles, digest_of


class Unbuilt(InputError):
    """The design cannot be matched with its rules, and must be mended first."""


class Reading:
    """What the files come to. `built` is None if the design cannot be matched with its rules."""

    def __init__(self, path: str, files: Files, earlier: Graph | None) -> None:
        self.built: Built | None = None
        try:
            model = Evaluator.bound(Request(path), files, earlier)
            self.built = Built(model, model.result())
            self.problems = tuple(self.built.result.failures())
        except InputError as error:
            self.problems = error.problems
        self.seen = files.seen()
        # The design's own files, and then all the GM's that it uses.
        sources = Folder.read_for(path, files.fork(), with_rules=False).seen()
        self.stamp = f"{digest_of(sources)}-{digest_of(self.seen)}"

    def required(self) -> Built:
        if self.built is None:
            raise Unbuilt(*self.problems)
        return self.built

    @functools.cached_property
    def since_first_printing(self) -> SinceFirstPrinting:
        """It serves every figure, until the files change."""
        model, result = self.required()
        return SinceFirstPrinting(model.graph, result)

    @functools.cached_property
    def rulings(self) -> Rulings:
        model, result = self.required()
        return Rulings(model.graph, result)

    @functools.cached_property
    def offers(self) -> Offers:
        model = self.required().model
        return Offers(model.graph.book.ruleset, model.files.fork())

    def doubts(self) -> list[Problem]:
        notices = self.built.model.compiled.notices if self.built else []
        return [notice for notice in notices if notice.ambiguity]


class OpenDesign(OpenFiles):
    def __init__(self, folder: str, path: str) -> None:
        super().__init__(folder, path)
        self.name = os.path.relpath(path, folder).replace(os.sep, "/")
        self._known: Reading | None = None
        self._last: Graph | None = None

    def now(self) -> Reading:
        """As it is on disk. It is not built again if nothing has changed."""
        if not (
            self._known and (self.is_current or Files(self._folder).are_as(self._known.seen.own()))
        ):
            self._known = self._read({})
        self.is_current = True
        return self._known

    def built(self) -> Built:
        return self.now().required()

    def _read(self, changes: Changes) -> Reading:
        reading = Reading(self.path, drafted(Files(self._folder), changes), self._last)
        self._last = reading.built.model.graph if reading.built else self._last
        return reading

    @property
    def stamp(self) -> str:
        return self.now().stamp

    def file(self) -> DesignFile:
        return DesignFile.opened(self.path, Files(self._folder))

    def tried(self, changes: Changes) -> Reading:
        """Refuses what would leave the design worse, or has a figure that could mean two things."""
        before, after = self.now(), self._read(changes)
        if not before.problems or (before.built and not after.built):
            refuse_any(after.problems)
        if before.built:
            refuse_any(map(as_question, _new_among(after.doubts(), before.doubts())))
        return after

    def remember(self, saved: Reading) -> None:
        self._known, self.is_current = saved, True


def _new_among(problems: list[Problem], earlier: list[Problem]) -> Iterable[Problem]:
    """Known by what is written, since an edit may move the others to other lines."""
    known = Counter(each.location and each.location.written() for each in earlier)
    for problem in problems:
        known[text := problem.location and problem.location.written()] -= 1
        yield from [problem] if known[text] < 0 else []
