"""What a table's cell says: nothing, a plain value, or a formula."""

from wainwright.rules.definitions.catalogs import Cell
from wainwright.rules.definitions.records import Formula, Scalar, formula_text
from wainwright.rules.definitions.types import Type
from wainwright.rules.sources.names import normalized
from wainwright.units.unlimited import NO_LIMIT

NO_ENTRY = ("-", "\N{EN DASH}", "\N{EM DASH}")


def cell_content(cell: Cell, column: Type) -> Scalar | Formula | None:
    """A cell's value or formula, or None for a dash. A number is converted to base units."""
    content = cell.content
    if content in NO_ENTRY:
        return None
    if column.sort == "number" and isinstance(content, float):
        return column.unit.to_base(content)
    if column.sort == "yes/no" and isinstance(content, bool):
        return content
    text = formula_text(content)
    if column.sort == "number" and normalized(text) == "no_limit":
        return NO_LIMIT
    if column.sort == "number" and text.strip().replace(".", "", 1).isdecimal() and len(text) < 99:
        return column.unit.to_base(float(text))
    if column.sort == "text" and not column.is_choice and not text.startswith("unknown("):
        return text
    return Formula(text, cell.location)
