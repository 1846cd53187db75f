"""Mending the files of a design that does not build, where there is only their data to go by."""

from dataclasses import dataclass

from wainwright.rules.sources import Keys, spoken
from wainwright.tools.editing.check.meaning import Contents
from wainwright.tools.editing.drafts.draft import Draft
from wainwright.tools.editing.drafts.toml_file import TomlFile, encoded_like
from wainwright.tools.editing.intentions.intention import Outcome


def _name_in_words(keys: Keys) -> str:
    return spoken(next(key for key in reversed(keys) if isinstance(key, str)))


@dataclass(frozen=True)
class Retype:
    """Set the value at some keys of a file."""

    path: str
    keys: Keys
    value: object

    def write(self, draft: Draft) -> Outcome:
        draft.pairs(self.path).removing(self.keys).adding(self.keys, self.value)
        draft.open(TomlFile, self.path).assign(self.keys, self.value)
        title = draft.folder.title(self.path)
        return Outcome(f'Retyped "{_name_in_words(self.keys)}" in {title}')


@dataclass(frozen=True)
class TakeOut:
    """Remove the value at some keys of a file."""

    path: str
    keys: Keys

    def write(self, draft: Draft) -> Outcome:
        meaning, file = draft.pairs(self.path), draft.open(TomlFile, self.path)
        what = f'"{_name_in_words(self.keys)}"'
        what = f"one of the {what}" if isinstance(self.keys[-1], int) else what
        meaning.removing(self.keys)
        file.drop(self.keys)
        return Outcome(f"Took {what} out of {draft.folder.title(self.path)}")


@dataclass(frozen=True)
class ReplaceText:
    """Replace a file's whole text."""

    path: str
    text: str

    def write(self, draft: Draft) -> Outcome:
        text = self.text.replace("\r\n", "\n") or "\n"
        draft.replace(self.path, contents := encoded_like(text, draft.folder.files.read(self.path)))
        draft.expect(Contents(self.path, contents))
        return Outcome(f"Changed the text of {draft.folder.title(self.path)}")
