"""A table as a grid: its cells, whole rows and columns, bands' limits, and new rows."""

import functools
from collections.abc import Iterator

from wainwright.engine.audit import TableLayout, laid_out
from wainwright.rules.assembly import LIMIT, cells_set, columns_for, is_of_a_limit
from wainwright.rules.browsing import (
    cell_title,
    column_heading,
    columns_in_order,
    row_title,
    rows_in_order,
)
from wainwright.rules.checking import Rulebook
from wainwright.rules.definitions import Amendment, AmendmentEdit, Key, RuleAction, Table
from wainwright.rules.reading import EVERY, NO_LIMIT
from wainwright.rules.sources import refusal
from wainwright.tools.editing.forms import cells, new_rows
from wainwright.tools.editing.forms.form import Form, FormField, GridRow, Group
from wainwright.tools.editing.intentions.house_rules import RulePiece, Writing

_HELP = (
    "Type over any cell, or paste a block from a spreadsheet. The boxes marked \u201call\u201d "
    "change a whole row or column. Give a figure, or say 20% more, 5 less, x2 or at most 5. "
    "A dash is no entry."
)


class GridForm(Form):
    """The form that changes a table. Its address is the table's name."""

    sort, offer = "grid", "Change a table"

    @classmethod
    def pieces(cls, book: Rulebook, amendment: Amendment) -> Iterator[RulePiece]:
        owners = [addition.block.name for addition in amendment.adds.additions]
        owners += [edit.words[0] for edit in amendment.edits]
        for table in (book.tables[name] for name in dict.fromkeys(owners) if name in book.tables):
            answers, locations = new_rows.saved(table, amendment)
            for edit in (edit for edit in amendment.edits if edit.words[0] == table.name):
                if edit_answers := _answers(table, edit):
                    answers |= edit_answers
                    locations.append(edit.location)
            if locations:
                yield RulePiece(cls.sort, table.name, "", table.label, tuple(locations), answers)

    @functools.cached_property
    def _before(self) -> Rulebook:
        """The rules before this one. The grid shows those, and the rule is typed over them."""
        before = self.book.before(self.rule) if self.piece else self.book
        return before if self.address in before.tables else self.book

    @property
    def table(self) -> Table:
        return self._before.tables[self.address]

    @functools.cached_property
    def _layout(self) -> TableLayout:
        return laid_out(self._before, self.table, self.typed.metric)

    @property
    def heading(self) -> str:
        return self.table.label + (f", in {self._layout.unit}" if self._layout.unit else "")

    def groups(self) -> list[Group]:
        table, layout = self.table, self._layout
        columns, blanks = columns_in_order(table), [""] * len(table.keys)
        headings = dict(zip(columns, layout.headings, strict=True))
        figures = columns_for(table, 0.0)
        wholes = [
            FormField(f"column.{name}", f"All of {headings[name]}", hint="all")
            if name in figures
            else ""
            for name in columns
        ]
        rows = [GridRow([*blanks, *wholes, ""])]
        for row in layout.rows:
            title = row_title(table, row.name)
            own = [
                FormField(f"cell.{row.name}.{name}", f"{title}, {headings[name]}", hint=cell.text)
                for name, cell in zip(columns, row.cells, strict=True)
            ]
            rows.append(
                GridRow(
                    [*row.keys, *own, FormField(f"row.{row.name}", f"All of {title}", hint="all")]
                )
            )
        in_short = [
            ["cell.ROW.COLUMN", "One cell", "a figure, or a change such as 20% more"],
            ["row.ROW", "A whole row", ", ".join(row.name for row in layout.rows)],
            ["column.COLUMN", "A whole column", ", ".join(columns)],
        ]
        all_headings = [*layout.key_headings, *layout.headings, ""]
        groups = [Group("", rows, all_headings, _HELP, in_short=in_short)]
        groups.append(new_rows.group(self, table, headings))
        if limits := list(self._limit_fields()):
            groups.append(Group.of("Move a band's limit", *limits, is_folded=True))
        return groups

    def _bands(self) -> Iterator[tuple[str, Key, str]]:
        """Each band's address within the table, with its key and its title."""
        table = self.table
        if table.keys[-1].mode != "name":
            for name in rows_in_order(table):
                yield name, table.keys[-1], row_title(table, name)
        if table.across and table.across.mode != "name":
            for name in columns_in_order(table):
                yield f"{EVERY}.{name}", table.across, column_heading(table, name)

    def _limit_fields(self) -> Iterator[FormField]:
        for name, key, title in self._bands():
            if not name.endswith(NO_LIMIT):
                unit = cells.unit_of(key, self.typed.metric)
                yield FormField(f"{LIMIT}.{name}", f"Limit of \u201c{title}\u201d", unit=unit)

    def writing(self) -> Writing:
        table, name = self.table, self.address
        lines = new_rows.lines(self, table)
        for band, key, _ in self._bands():
            if typed := self.answer(f"{LIMIT}.{band}"):
                lines[RuleAction.SET.key, f"{name}.{band}.{LIMIT}"] = cells.limit(self, key, typed)
        for column, declared in table.columns.items():
            if typed := self.answer(f"column.{column}"):
                place = f"All of {column_heading(table, column)}"
                content = cells.content(self, declared.type, typed, place, "previous")
                lines[RuleAction.SET.key, f"{name}.{EVERY}.{column}"] = content
        for row in table.rows:
            if typed := self.answer(f"row.{row}"):
                place = f"All of {row_title(table, row)}"
                declared = table.columns[columns_for(table, 0.0)[0]]
                content = cells.content(self, declared.type, typed, place, "previous")
                lines[RuleAction.SET.key, f"{name}.{row}.{EVERY}"] = content
        lines |= dict(self._cell_lines())
        if not lines:
            raise refusal("nothing in the table is changed yet", None)
        return Writing(lines, table.label)

    def _cell_lines(self) -> Iterator[tuple[tuple[str, ...], object]]:
        """A line for each changed cell. A pasted block also repeats cells that stay the same."""
        table = self.table
        for row in self._layout.rows:
            for column, cell in zip(columns_in_order(table), row.cells, strict=True):
                typed = self.answer(f"cell.{row.name}.{column}")
                is_swept = self.answer(f"row.{row.name}") or self.answer(f"column.{column}")
                declared = table.columns[column].type
                if typed and (is_swept or not cells.is_same(self, typed, cell.text, declared)):
                    earlier = "" if cells.is_a_modifier(table, column, typed) else "previous"
                    place = cell_title(table, row.name, column)
                    content = cells.content(self, declared, typed, place, earlier)
                    yield (RuleAction.SET.key, cell.address), content


def _answers(table: Table, edit: AmendmentEdit) -> dict[str, str]:
    """The grid's answers for an edit; none if the grid has no box for it."""
    words = edit.words[1:]
    rest = ".".join(words)
    if not edit.action.overwrites:
        return {}
    if is_of_a_limit(table, words):
        band = ".".join(words[:-1])
        key = table.keys[-1] if band in table.rows else table.across
        is_ours = band in table.rows or band.removeprefix(f"{EVERY}.") in table.columns
        return {f"{LIMIT}.{band}": cells.limit_shown(key, edit.value)} if key and is_ours else {}
    values = {(row, column): value for row, column, value, _ in cells_set(table, edit)}
    rule = edit.origin.amendment  # what it adds itself is not in the grid
    if not values or any(
        rule in (table.rows[row].origin.amendment, table.columns[column].origin.amendment)
        for row, column in (values if EVERY not in words[:-1] else ())
    ):
        return {}
    shown = {
        key: cells.shown(table.columns[key[1]].type, value, True) for key, value in values.items()
    }
    if EVERY not in words:
        return {f"cell.{row}.{column}": text for (row, column), text in shown.items()}
    text = next(iter(shown.values()))
    if (column := rest.removeprefix(f"{EVERY}.")) in table.columns:
        return {f"column.{column}": text}
    is_of_a_row = (row := rest.removesuffix(f".{EVERY}")) in table.rows
    return {f"row.{row}": text} if is_of_a_row and not isinstance(edit.value, bool) else {}
