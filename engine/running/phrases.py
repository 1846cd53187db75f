"""Text with figures in it. It is printed only when wanted, and then in either system of units."""

from typing import Any, NamedTuple

from wainwright.rules.definitions.types import Type
from wainwright.units.printing import SHEET_DIGITS, Metric, print_figure


class Hole(NamedTuple):
    """A place in a text for a value."""

    type: Type
    path: str = ""  # the path of the value that fills it, if it is a plain read


class PhraseForm(NamedTuple):
    """The fixed pieces of a text, with a hole between each two."""

    pieces: tuple[str, ...]
    holes: tuple[Hole, ...]


class Phrase(NamedTuple):
    """A template with a value for each hole."""

    wording: PhraseForm
    values: tuple[Any, ...]
    size: int  # its characters, with one for each hole
    depth: int

    def runs(self, metric: Metric = False, digits: int = 0) -> list[tuple[str, str]]:
        """The stretches of the text, each with the path of the value that it shows, if any."""
        pieces, holes = self.wording
        runs = [(pieces[0], "")]
        for hole, value, piece in zip(holes, self.values, pieces[1:], strict=True):
            hole_digits = hole.type.digits or digits
            if isinstance(value, Phrase):
                runs += [
                    (text, path or hole.path) for text, path in value.runs(metric, hole_digits)
                ]
            else:
                runs.append((printed(value, hole.type, metric, hole_digits), hole.path))
            runs.append((piece, ""))
        return [run for run in runs if run[0]]

    def __str__(self) -> str:
        return "".join(text for text, _ in self.runs())


def printed(value: Any, declared: Type, metric: Metric = False, digits: int = 0) -> str:
    """Any value but a gap, as a sheet shows it."""
    if isinstance(value, Phrase):
        return "".join(text for text, _ in value.runs(metric, declared.digits))
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, str):
        return declared.label_of(value) if declared.is_choice else value
    return print_figure(value, declared.unit, metric, digits or declared.digits or SHEET_DIGITS)
