"""One design in the workbench: what it is now, and the edits to try, save and undo."""

import functools
import hashlib
import os
from collections import Counter
from collections.abc import Iterable

from wainwright.engine.audit.first_printing import SinceFirstPrinting
from wainwright.engine.binding.graph import Graph
from wainwright.engine.loading.evaluator import Evaluator
from wainwright.engine.loading.request import Request, typed_rules
from wainwright.rules.definitions.records import Mention
from wainwright.rules.sources import shipped
from wainwright.rules.sources.files import Files, Seen
from wainwright.rules.sources.locations import is_shipped
from wainwright.rules.sources.problems import InputError, Problem, refuse_any
from wainwright.rules.sources.readings import as_question
from wainwright.tools.editing.designs import DesignFile
from wainwright.tools.editing.folders import Built, Folder
from wainwright.tools.editing.saving import (
    ChangedOnDisk,
    Changes,
    drafted,
    reversed_changes,
    save_all,
)
from wainwright.tools.workbench.offers import Offers

_UNDOS = 200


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
        self.stamp = f"{_digest(sources)}-{_digest(self.seen)}"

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
    def offers(self) -> Offers:
        model = self.required().model
        return Offers(model.graph.book.ruleset, model.files.fork())

    def doubts(self) -> list[Problem]:
        notices = self.built.model.compiled.notices if self.built else []
        return [notice for notice in notices if notice.ambiguity]


def _digest(seen: Seen) -> str:
    own = [sorted(item for item in record.items() if not is_shipped(item[0])) for record in seen]
    return hashlib.sha256(ascii(own).encode()).hexdigest()[:24]


class OpenDesign:
    def __init__(self, folder: str, path: str) -> None:
        self.path = path
        self.name = os.path.relpath(path, folder).replace(os.sep, "/")
        self.undos: list[Changes] = []
        self.redos: list[Changes] = []
        self.is_current = False  # whether the disk has been looked at for this request
        self._folder = folder
        self._known: Reading | None = None
        self._last: Graph | None = None

    def now(self) -> Reading:
        """As it is on disk. It is not built again if nothing has changed."""
        if not (self._known and (self.is_current or Files(self._folder).are_as(self._known.seen))):
            self._known = self._read({})
        self.is_current = True
        return self._known

    def built(self) -> Built:
        return self.now().required()

    def _read(self, changes: Changes) -> Reading:
        reading = Reading(self.path, drafted(Files(self._folder), changes), self._last)
        self._last = reading.built.model.graph if reading.built else self._last
        return reading

    def refuse_if_stale(self, stamp: str, with_rules: bool = True) -> None:
        """`stamp` is that of the page from which an edit comes."""
        now = self.now().stamp
        if stamp != now and (with_rules or stamp.partition("-")[0] != now.partition("-")[0]):
            raise ChangedOnDisk(Problem("the file had changed on disk, and has been loaded again"))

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

    def users_tried(self, changes: Changes) -> dict[str, Built]:
        return Folder(Files(self._folder), self._folder).tried(changes, but_for=self.path)

    def save(self, changes: Changes, after: Reading) -> None:
        """All that one action changes is one step to undo."""
        save_all(changes)
        self._known = after
        if changes:
            self.undos = [*self.undos[-_UNDOS:], changes]
            self.redos = []

    def undo(self, backwards: bool = True) -> Changes:
        source, target = (self.undos, self.redos) if backwards else (self.redos, self.undos)
        if not source:
            return {}
        changes, files = reversed_changes(source[-1]), Files(self._folder)
        for path, (now, _) in changes.items():
            if (files.read(path) if files.is_file(path) else None) != now:
                source.clear()
                name = os.path.basename(path)
                raise ChangedOnDisk(
                    Problem(f"that cannot be taken back, since {name} has been changed elsewhere")
                )
        self.users_tried(changes)
        save_all(changes)
        self.is_current = False
        source.pop()
        target.append(changes)
        return changes

    def rules_typed(self, entries: str | list[str]) -> list[Mention]:
        """Paths start from the design's own folder, as they would in its file."""
        found = []
        for entry in typed_rules(entries):
            name = entry.name.lstrip("+-")
            if shipped.is_path(name):
                sign = entry.name[: len(entry.name) - len(name)]
                entry = entry._replace(
                    name=sign + shipped.absolute(name, os.path.dirname(self.path))
                )
            found.append(entry)
        return found


def _new_among(problems: list[Problem], earlier: list[Problem]) -> Iterable[Problem]:
    """Known by what is written, since an edit may move the others to other lines."""
    known = Counter(each.location and each.location.written() for each in earlier)
    for problem in problems:
        known[text := problem.location and problem.location.written()] -= 1
        yield from [problem] if known[text] < 0 else []
