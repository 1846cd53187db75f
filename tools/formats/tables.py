"""A catalog's table, as `wain show` prints it."""

from typing import Any

from wainwright.engine.audit import laid_out
from wainwright.rules.browsing import cell_title, columns_in_order
from wainwright.rules.checking import Rulebook
from wainwright.rules.definitions import Table
from wainwright.tools.formats import explanations, tabular


def as_text(book: Rulebook, table: Table, start: str = "") -> str:
    unit, key_headings, headings, rows = laid_out(book, table, start=start)
    title = f"{table.label}, in {unit}" if unit else table.label
    lines = [tabular.titled_line(title, explanations.cited(book, table.origin))]
    lines += map(tabular.paragraph, explanations.remarks(table.origin))
    texts = [[*row.keys, *(cell.text for cell in row.cells)] for row in rows]
    lines += tabular.aligned(texts, [*key_headings, *headings])
    for row in rows:
        for column, cell in zip(columns_in_order(table), row.cells, strict=True):
            if cell.change:
                lines.append(
                    tabular.paragraph(f"{cell_title(table, row.name, column)} {cell.change}")
                )
    example = (
        f"To change a cell, give its address, as in {rows[0].cells[-1].address}" if rows else ""
    )
    return "\n".join([*lines, tabular.dim(tabular.paragraph(f"{example} ({table.location})"))])


def as_json(table: Table) -> dict[str, Any]:
    return {
        "table": table.name,
        "label": table.label,
        "page": table.origin.page,
        "columns": {name: column.type.unit.text for name, column in table.columns.items()},
        "rows": {
            label: {column: row.cells[column][-1].content for column in table.columns}
            for label, row in table.rows.items()
        },
    }
