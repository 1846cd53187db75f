"""Between what is typed in a grid and what a catalog says there."""

from wainwright.rules.browsing import change_in
from wainwright.rules.definitions import NO_ENTRY, Key, Type, formula_text
from wainwright.rules.reading import NO_LIMIT, key_label, scalar
from wainwright.rules.sources import Location, find, normalized, refusal
from wainwright.tools.editing.drafts.toml_file import number_or_text
from wainwright.tools.editing.forms import typed_figures
from wainwright.tools.editing.forms.form import Form, as_typed
from wainwright.tools.editing.forms.ways import as_grid_text
from wainwright.units.unit import PLAIN

_YES_OR_NO = {"yes": True, "true": True, "no": False, "false": False}


def content(form: Form, column: Type, typed: str, is_standing: bool = False) -> object:
    """What a catalog says for a typed cell.

    A figure in the column's own unit goes bare, as in the book. Where a figure `is_standing`
    already, what is typed may be a change to it.
    """
    if typed in NO_ENTRY:
        return NO_ENTRY[0]
    if column.sort == "yes/no":
        return _YES_OR_NO.get(typed.lower(), typed)
    if column.sort == "text":
        printed = form.book.as_printed(column)
        names = {printed.label_of(choice): choice for choice in form.book.choices(column)}
        return names.get(find(typed, names) or "", typed)
    if is_standing:
        text = form.change_formula(typed, column)
    else:
        text = form.figure(column, typed.removeprefix("=").strip())
    figure = typed_figures.figure_in(text)
    return (
        number_or_text(f"{figure.number:.15g}") if figure and figure.unit == column.unit else text
    )


def shown(column: Type, value: object, is_standing: bool = False) -> str:
    """A cell's value as it is shown in a grid. This reverses `content`."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    text = typed_figures.with_unit(scalar(value, Location.typed("", "")), column)
    return (
        as_typed(as_grid_text(change_in(text))) if is_standing and column.sort == "number" else text
    )


def is_same(typed: str, standing: str) -> bool:
    """Whether what is typed in a cell means the same as what stands there."""
    if typed in NO_ENTRY and standing in NO_ENTRY:
        return True
    if figure := typed_figures.figure_in(typed):
        return figure == typed_figures.figure_in(standing)
    return normalized(typed) == normalized(standing)


def unit_of(key: Key, metric: bool) -> str:
    return typed_figures.unit_shown(Type("number", key.unit), metric)


def limit(form: Form, key: Key, typed: str) -> str | float:
    """A band's limit as a number in the key's own unit, which is how a band is named."""
    if typed.lower() == NO_LIMIT:
        return NO_LIMIT
    figure = typed_figures.figure_in(form.figure(Type("number", key.unit), typed))
    if figure is None or (figure.unit == PLAIN and not key.unit.text):
        return number_or_text(key_label(typed, key, Location.typed("", typed))[0])
    if figure.unit.dimension != key.unit.dimension:
        raise refusal(f'"{typed}" is not {Type("number", key.unit).describe()}', None)
    return number_or_text(f"{key.unit.from_base(figure.base):.9g}")


def limit_shown(key: Key, value: object) -> str:
    text = formula_text(scalar(value, Location.typed("", "")))
    return typed_figures.with_unit(text, Type("number", key.unit))
