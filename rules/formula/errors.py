"""A fault in a formula, at a place in its text."""

from wainwright.rules.problems import InputError, Problem
from wainwright.rules.sources import Location


class FormulaError(Exception):
    def __init__(self, message: str, span: tuple[int, int], *notes: str, label: str = "") -> None:
        super().__init__(message)
        self.problem = Problem(message, None, notes, span, label)

    def at(self, location: Location) -> InputError:
        return InputError(self.problem._replace(location=location))
