"""All the files that one edit touches, as they would be if it were saved."""

import os
from typing import TypeVar

from wainwright.rules.sources import Files, identity
from wainwright.tools.editing.campaign.folders import Folder
from wainwright.tools.editing.check.meaning import Meaning, Pairs
from wainwright.tools.editing.drafts.toml_file import TomlFile
from wainwright.tools.editing.writer.saving import Rewrite, refuse_shipped

File = TypeVar("File", bound=TomlFile)


class Draft:
    """The files of one edit as they would be, and the meanings that they must have."""

    def __init__(self, folder: Folder) -> None:
        self.folder = folder
        self.meanings: list[Meaning] = []
        self.details: list[Meaning] = []
        self._pairs: dict[str, Pairs] = {}
        self._paths: dict[str, str] = {}  # by identity
        self._before: dict[str, bytes | None] = {}
        self._after: dict[str, TomlFile | bytes | None] = {}

    def fork(self) -> "Draft":
        """A copy on which to try something."""
        fork = Draft(self.folder)
        fork._paths, fork._before = dict(self._paths), dict(self._before)
        fork._after = {path: _contents(file) for path, file in self._after.items()}
        return fork

    def _touch(self, path: str, is_new: bool = False) -> str:
        """Bring a file into the draft. Returns the path by which the draft knows it."""
        if identity(path) not in self._paths:
            refuse_shipped(path)
            self.folder.files.permit(path)
            self._before[path] = self._after[path] = (
                None if is_new else self.folder.files.read(path)
            )
        return self._paths.setdefault(identity(path), path)

    def has(self, path: str) -> bool:
        own_path = self._paths.get(identity(path))
        return os.path.lexists(path) if own_path is None else self._after[own_path] is not None

    def open(self, sort: type[File], path: str) -> File:
        path = self._touch(path)
        if not isinstance(file := self._after[path], sort):
            file = self._after[path] = sort(path, _contents(file) or b"")
        return file

    def create(self, path: str, contents: bytes) -> None:
        """Add a new file. Saving is refused if there is such a file by then."""
        self._after[self._touch(path, is_new=True)] = contents

    def replace(self, path: str, contents: bytes | None) -> None:
        """Replace a file's whole contents, or delete the file if they are None."""
        self._after[self._touch(path)] = contents

    def expect(self, meaning: Meaning) -> None:
        """State the meaning of a whole file."""
        self.meanings.append(meaning)

    def expect_also(self, detail: Meaning) -> None:
        """State a further meaning, for something that the file's own meaning leaves open."""
        self.details.append(detail)

    def pairs(self, path: str) -> Pairs:
        """The file's `Pairs` meaning, which starts as all that it says as saved, or as created."""
        path = self._touch(path)
        if path not in self._pairs:
            start = self._before[path] or _contents(self._after[path])
            self._pairs[path] = Pairs(path, start or b"")
            self.expect(self._pairs[path])
        return self._pairs[path]

    def changes(self) -> dict[str, Rewrite]:
        """Each file that differs. Deletions come last, so a save cut short loses nothing."""
        rewrites = {
            path: Rewrite(self._before[path], _contents(file)) for path, file in self._after.items()
        }
        changed = (
            (path, rewrite) for path, rewrite in rewrites.items() if rewrite.before != rewrite.after
        )
        return dict(sorted(changed, key=lambda pair: pair[1].after is None))

    def files(self) -> Files:
        return self.folder.files.with_drafts(
            {path: rewrite.after for path, rewrite in self.changes().items()}
        )


def _contents(file: TomlFile | bytes | None) -> bytes | None:
    return file.contents() if isinstance(file, TomlFile) else file
