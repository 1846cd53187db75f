"""The refusal of an edit whose text does not mean what was intended."""

import os
from collections.abc import Sequence

from wainwright.rules.sources import FileNote, InputError, Problem, file_title


class Mismatch(InputError):
    def __init__(self, path: str, what: str, keys: Sequence[str] = ()) -> None:
        """`what` completes "this would …". `keys` lead to the line that it is about, if any."""
        message = f'as "{file_title(path)}" is written, this would {what}, so nothing is saved'
        fix = FileNote(f"make this change in {os.path.basename(path)} itself")
        notes = [fix.else_in_a_form("make this change in its file, with a text editor")]
        if keys:
            notes.insert(0, FileNote(f'that line is at "{".".join(keys)}"'))
        super().__init__(Problem(message, notes=tuple(notes)))
