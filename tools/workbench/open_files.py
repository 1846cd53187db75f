"""What is open in the workbench, be it a design or the whole campaign: edits to save and undo."""

import hashlib
import itertools
import os
from typing import NamedTuple

from wainwright.rules.sources.files import Files, Seen
from wainwright.rules.sources.locations import is_shipped
from wainwright.rules.sources.problems import Problem
from wainwright.tools.editing.folders import Built, Folder
from wainwright.tools.editing.saving import ChangedOnDisk, Changes, reversed_changes, save_all

_UNDOS = 200


class Step(NamedTuple):
    changes: Changes
    when: int  # of all the steps taken, or taken back, in this workbench
    is_of_whole_designs: bool = False  # as copying or deleting one is


_clock = itertools.count()


class OpenFiles:
    def __init__(self, folder: str, path: str) -> None:
        self.path = path
        self.undos: list[Step] = []
        self.redos: list[Step] = []
        self.is_current = False  # whether the disk has been looked at for this request
        self._folder = folder

    @property
    def stamp(self) -> str:
        """It changes when the files do."""
        raise NotImplementedError

    def refuse_if_stale(self, stamp: str, with_rules: bool = True) -> None:
        """`stamp` is that of the page from which an edit comes."""
        now = self.stamp
        if stamp != now and (with_rules or stamp.partition("-")[0] != now.partition("-")[0]):
            raise ChangedOnDisk(Problem("the file had changed on disk, and has been loaded again"))

    def users_tried(self, changes: Changes) -> dict[str, Built]:
        return Folder(Files(self._folder), self._folder).tried(changes, but_for=self.path)

    def save(self, changes: Changes, is_of_whole_designs: bool = False) -> None:
        """All that one action changes is one step to undo."""
        save_all(changes)
        self.is_current = False
        if changes:
            self.undos = [*self.undos[-_UNDOS:], Step(changes, next(_clock), is_of_whole_designs)]
            self.redos = []

    def undo(self, backwards: bool = True) -> Changes:
        source, target = (self.undos, self.redos) if backwards else (self.redos, self.undos)
        if not source:
            return {}
        changes, files = reversed_changes(source[-1].changes), Files(self._folder)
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
        target.append(source.pop()._replace(changes=changes, when=next(_clock)))
        return changes


class OpenCampaign(OpenFiles):
    def __init__(self, folder: str) -> None:
        super().__init__(folder, "")
        self._stamp = ""

    @property
    def stamp(self) -> str:
        if not self.is_current:
            files = Files(self._folder)
            Folder(files, self._folder).read_all()
            self._stamp, self.is_current = digest_of(files.seen()), True
        return self._stamp


def digest_of(seen: Seen) -> str:
    own = [sorted(item for item in record.items() if not is_shipped(item[0])) for record in seen]
    return hashlib.sha256(ascii(own).encode()).hexdigest()[:24]
