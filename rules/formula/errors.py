"""A fault in a formula, at a place in its text."""

from wainwright.rules.sources.locations import Location
from wainwright.rules.sources.problems import FileNote, InputError, Problem
from wainwright.rules.sources.unit_warnings import EATEN_DOLLAR
from wainwright.units.unit import UnitError


class FormulaError(Exception):
    def __init__(self, message: str, span: tuple[int, int], *notes: str, label: str = "") -> None:
        super().__init__(message, span)
        self.problem = Problem(message, None, notes, span, label)

    def at(self, location: Location, *advice: str) -> InputError:
        notes = (*self.problem.notes, *advice)
        return InputError(self.problem._replace(location=location, notes=notes))

    def moved_to(self, span: tuple[int, int], note: str) -> "FormulaError":
        return FormulaError(self.problem.message, span, *self.problem.notes, FileNote(note))


class NeedlessZero(FormulaError):
    """A number with a leading zero: on a command line, likely what a shell left of a price."""

    def at(self, location: Location, *advice: str) -> InputError:
        notes = (*((EATEN_DOLLAR,) if location.source.is_from_shell else ()), *self.problem.notes)
        return InputError(self.problem._replace(location=location, notes=(*notes, *advice)))


def bad_unit(error: UnitError, span: tuple[int, int]) -> FormulaError:
    advice = "a unit runs to the first space; to multiply or divide, write 2 * x or 2 lb / x"
    return FormulaError(error.cause, span, error.fix, FileNote(advice) if error.fix else advice)
