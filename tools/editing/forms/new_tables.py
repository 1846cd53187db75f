"""A table of the GM's own."""

from collections.abc import Iterator

from wainwright.rules.browsing import column_heading
from wainwright.rules.checking import Rulebook
from wainwright.rules.definitions import Amendment, Key, Table, Type
from wainwright.rules.reading import read_unit, type_named
from wainwright.rules.sources import Location, refusal, spoken, titled
from wainwright.tools.editing.forms import cells, new_rows
from wainwright.tools.editing.forms.form import Form, FormField, GridRow, Group, unused_name
from wainwright.tools.editing.intentions.house_rules import RulePiece, Writing

_MODES = {
    "name": "its name",
    "from": "a figure, from each row's own upward",
    "up to": "a figure, up to each row's own",
    "below": "a figure, below each row's own",
}
_COLUMNS, _ROWS = range(1, 9), range(1, 41)
_HELP = (
    "A column's unit may also be text, or yes/no. You can paste a block from a spreadsheet. "
    "To use the table afterwards, start typing its name in any formula."
)
_OWNED = ("label", "by", "headings", "columns", "labels", "rows")


class TableForm(Form):
    """The form that adds a table."""

    sort, offer = "table", "A table"

    @classmethod
    def pieces(cls, book: Rulebook, amendment: Amendment) -> Iterator[RulePiece]:
        for table in filter(_fits_the_form, amendment.adds.tables):
            locations = tuple(table.location.at(key) for key in _OWNED)
            yield RulePiece(
                cls.sort, "", table.name, table.label, locations, _answers(table), table.location
            )

    @property
    def heading(self) -> str:
        return self.piece.title if self.piece else "A new table"

    def groups(self) -> list[Group]:
        bands = ("by", *list(_MODES)[1:])
        units = [
            FormField(f"unit.{column}", f"Unit of column {column}", hint="unit")
            for column in _COLUMNS
        ]
        headings = [
            FormField(f"heading.{column}", f"Heading of column {column}", hint="heading")
            for column in _COLUMNS
        ]
        rows = [
            GridRow(["", *units]),
            GridRow([FormField("key", "Heading of the rows", hint="heading"), *headings]),
        ]
        for row in _ROWS:
            cell_fields = [
                FormField(f"cell.{row}.{column}", f"Row {row}, column {column}")
                for column in _COLUMNS
            ]
            rows.append(
                GridRow(
                    [FormField(f"name.{row}", f"Row {row}", hint="row"), *cell_fields],
                    is_spare=row > 2,
                )
            )
        return [
            Group.of(
                "",
                FormField("label", "Name"),
                FormField("by", "A row is picked by", "pick", options=_MODES),
                FormField("by_unit", "In this unit", hint="none; or lb, cf", only_if=bands),
            ),
            Group("", rows, [""] * (len(_COLUMNS) + 1), _HELP),
        ]

    def _columns(self) -> dict[int, tuple[str, Type]]:
        """The name and type of each column, by its number in the grid."""
        columns: dict[int, tuple[str, Type]] = {}
        for number in _COLUMNS:
            if any(self.answer(f"cell.{row}.{number}") for row in _ROWS):
                self.needed(f"heading.{number}", f"give column {number} a heading")
            if heading := self.answer(f"heading.{number}"):
                unit = self.answer(f"unit.{number}") or "number"
                name = self._name_of(heading, [taken for taken, _ in columns.values()])
                columns[number] = name, type_named(unit, Location.typed("", unit))
        if not columns:
            raise refusal("give it a column, by typing a heading", None)
        return columns

    def _name_of(self, heading: str, taken: list[str]) -> str:
        """A column's name. One that keeps its heading keeps the name by which formulas know it."""
        table = self.book.tables[self.piece.name] if self.piece else None
        by_heading = {column_heading(table, name): name for name in table.columns} if table else {}
        return (
            by_heading[heading]
            if by_heading.get(heading) not in (None, *taken)
            else unused_name(heading, taken)
        )

    def writing(self) -> Writing:
        label = self.needed("label", "give it a name")
        name = (
            self.piece.name
            if self.piece
            else unused_name(label, {*self.book.kinds, *self.book.tables})
        )
        mode = self.choice("by", _MODES)
        unit = self.answer("by_unit") if mode != "name" else ""
        key, columns = Key(mode, read_unit(unit, Location.typed("", unit))), self._columns()
        headings = [self.answer("key"), *(self.answer(f"heading.{number}") for number in columns)]
        usual = ["", *(titled(column) for column, _ in columns.values())]
        lines: dict[tuple[str, ...], object] = {
            ("label",): label if label != titled(name) else "",
            ("by",): f"{mode} {unit}".strip() if mode != "name" else "",
            ("headings",): headings if headings != usual else [],
            ("columns",): {
                column: self.answer(f"unit.{number}") or "number"
                for number, (column, _) in columns.items()
            },
            **self._rows(key, columns),
        }
        return Writing(
            {("table", name, *keys): value for keys, value in lines.items() if value}, label
        )

    def _rows(
        self, key: Key, columns: dict[int, tuple[str, Type]]
    ) -> dict[tuple[str, ...], object]:
        lines: dict[tuple[str, ...], object] = {}
        # The units are the GM's own, whatever the page is shown in.
        plain = Form(self.book, "", self.typed._replace(metric=False))
        for row in _ROWS:
            typed = {number: self.answer(f"cell.{row}.{number}") for number in columns}
            if not (any(typed.values()) or self.answer(f"name.{row}")):
                continue
            title = self.needed(f"name.{row}", f"give row {row} its name")
            if ("rows", name := new_rows.name_of_key(plain, key, title)) in lines:
                raise refusal(f'there are two rows "{title}"', None)
            lines["rows", name] = [
                cells.content(plain, columns[number][1], typed[number] or "-") for number in columns
            ]
            lines["labels", name] = title if key.mode == "name" and title != spoken(name) else ""
        if not lines:
            raise refusal("give it a row", None)
        return lines


def _fits_the_form(table: Table) -> bool:
    """Whether the form could say all of a saved table."""
    all_cells = [cell for row in table.rows.values() for cell, *_ in row.cells.values()]
    return (
        len(table.all_keys) == 1
        and len(table.columns) <= len(_COLUMNS)
        and len(table.rows) <= len(_ROWS)
        and not any(
            column.type.is_choice or column.default or column.type.whole
            for column in table.columns.values()
        )
        and not any(
            cell.origin.note or cell.origin.ruling or cell.is_one_of_many for cell in all_cells
        )
        and all(cell.origin.page == table.origin.page for cell in all_cells)
    )


def _answers(table: Table) -> dict[str, str]:
    [key] = table.keys
    answers = {"label": table.label, "by": key.mode, "by_unit": key.unit.text, "key": key.label}
    for number, (name, column) in enumerate(table.columns.items(), 1):
        answers[f"heading.{number}"] = column_heading(table, name)
        declared = column.type
        answers[f"unit.{number}"] = (
            declared.unit.text if declared.sort == "number" else declared.sort
        )
        for place, row in enumerate(table.rows.values(), 1):
            answers[f"name.{place}"] = new_rows.key_shown(table, key, row.keys[0])
            answers[f"cell.{place}.{number}"] = cells.shown(declared, row.cells[name][0].content)
    return answers
