"""The refusal of an edit whose text does not mean what was intended."""

import os

from wainwright.rules.sources import InputError, Problem


class Mismatch(InputError):
    def __init__(self, path: str, what: str) -> None:
        """`what` completes "this would …"."""
        message = f"as {os.path.basename(path)} is written, this would {what}, so nothing is saved"
        super().__init__(Problem(message, notes=("make this change in the file itself",)))
