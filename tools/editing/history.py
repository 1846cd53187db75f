"""Undo and redo: one order for everything that is done to a campaign."""

import os
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from wainwright.rules.sources import Files, Problem
from wainwright.tools.editing.campaign.folders import Folder
from wainwright.tools.editing.check.effects import Trial
from wainwright.tools.editing.edits import ChangedFolder
from wainwright.tools.editing.writer.saving import ChangedOnDisk, Changes, reversed_changes

_MOST_STEPS = 200


class UndoStep(NamedTuple):
    """One saved edit, with all that is needed to undo or redo it."""

    message: str
    design: str  # the name of the design that was edited, if any
    changes: Changes  # as they were last made, forwards or backwards
    renames: Mapping[str, str] = {}  # each design's new path, by its old one
    mended: Collection[str] = ()  # designs that did not build before it

    @property
    def in_full(self) -> str:
        return f"{self.message} ({self.design})" if self.design else self.message

    def reversed(self) -> "UndoStep":
        renames = {new: old for old, new in self.renames.items()}
        return self._replace(changes=reversed_changes(self.changes), renames=renames)


class History:
    """The undo and redo stacks of one campaign."""

    def __init__(self) -> None:
        self.undos: list[UndoStep] = []
        self.redos: list[UndoStep] = []
        self._renames: dict[str, str] = {}

    def copy(self) -> "History":
        other = History()
        other.undos, other.redos, other._renames = [*self.undos], [*self.redos], {**self._renames}
        return other

    def record(self, step: UndoStep) -> None:
        if step.changes:
            self.undos = [*self.undos, step][-_MOST_STEPS:]
            self.redos = []
            self._renames |= step.renames

    def undo_or_redo(
        self, backwards: bool, folder: Folder, metric: bool
    ) -> tuple[UndoStep, list[Trial]] | None:
        """Undo or redo one step, if there is one."""
        source, target = (self.undos, self.redos) if backwards else (self.redos, self.undos)
        if not source:
            return None
        step = source[-1].reversed()
        if stale := [*_changed_elsewhere(step.changes, folder.files)]:
            # The other files' steps can still be taken.
            source[:] = [other for other in source if other.changes.keys().isdisjoint(stale)]
            verb, name = "undone" if backwards else "redone", folder.title(stale[0])
            message = f'"{step.message}" cannot be {verb}, since {name} has been changed elsewhere'
            raise ChangedOnDisk(Problem(message))
        changed = ChangedFolder(folder, step.changes, may_break=step.mended)
        trials = changed.save(metric)
        source.pop()
        target.append(step._replace(mended=changed.mended))
        self._renames |= step.renames
        return step, trials

    def current_path(self, design: str) -> str:
        """A design's path after any renamings, so that an older link still leads to it."""
        visited = [design]
        while not os.path.lexists(visited[-1]) and (new := self._renames.get(visited[-1])):
            if new in visited:
                break
            visited.append(new)
        return visited[-1] if os.path.lexists(visited[-1]) else design


def _changed_elsewhere(changes: Changes, files: Files) -> Iterable[str]:
    """The paths of the files that no longer hold what `changes` start from."""
    for path, rewrite in changes.items():
        contents = files.read(path) if files.is_file(path) else None
        if contents != rewrite.before:
            yield path
