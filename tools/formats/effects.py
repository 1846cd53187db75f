"""What a change does to a design's figures, as rows of old and new."""

from typing import NamedTuple

from wainwright.engine.previews import CompoundedFigure, SheetChanges
from wainwright.engine.results import ColumnChange, FigureChange
from wainwright.tools.formats.figures import Printer
from wainwright.units.printing import print_number

_SHOWN = {True: "shown", False: "not shown"}


class Effect(NamedTuple):
    """One change to a figure or a column, printed."""

    path: str
    label: str
    before: str
    after: str
    change: str  # empty unless both are figures


def effect_of(figure: FigureChange, metric: bool) -> Effect:
    slot, title, before, after = figure
    printer = Printer(slot, metric)
    change = printer.change(before, after) if printer.difference(before, after) else ""
    return Effect(slot.key, str(title), *printer.told_apart(before, after), change)


def sheet_effects(changes: SheetChanges, metric: bool) -> list[Effect]:
    figures = (effect_of(figure, metric) for figure in changes.figures)
    return [*figures, *map(_column_effect, changes.columns)]


def _column_effect(column: ColumnChange) -> Effect:
    label = f"{column.section_title}: the column {column.heading}"
    return Effect(column.path, label, _SHOWN[not column.is_gained], _SHOWN[column.is_gained], "")


def compounded_text(figure: CompoundedFigure, metric: bool) -> str:
    slot, title, before, after = figure.change
    printer = Printer(slot, metric)
    return (
        f"{title} goes from {printer.shown(before)} "
        f"without these rules to {printer.shown(after)}, x{print_number(figure.factor, 6)}."
    )
