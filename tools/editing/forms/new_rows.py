"""The rows that a rule adds to a table: blank, copied, or made from two others."""

from collections.abc import Mapping

from wainwright.rules.browsing import column_heading, key_text, row_title, rows_in_order, tree_of
from wainwright.rules.definitions import Amendment, Key, RuleAction, Table, formula_text
from wainwright.rules.definitions import Row as TableRow
from wainwright.rules.formula import dotted, nodes
from wainwright.rules.reading import EVERY
from wainwright.rules.sources import RESERVED, Location, find, name_from, refusal, spoken
from wainwright.tools.editing.forms import cells
from wainwright.tools.editing.forms.form import Form, FormField, GridRow, Group

_SPARE = 12
_HALFWAY = "50%"
_MIXES = {"blend": "between it and", "min": "the lower of it and", "max": "the higher of it and"}
_HELP = "Fill in every cell; or start from other rows, and fill in only what differs."


def _numbers(form: Form) -> range:
    saved_rows = sum(key.startswith("new.") and key.endswith(".key.0") for key in form.start())
    return range(1, 1 + saved_rows + _SPARE)


def group(form: Form, table: Table, headings: Mapping[str, str]) -> Group:
    """The grid of fields for a table's new rows."""
    others = {"": ""} | {name: row_title(table, name) for name in rows_in_order(table)}
    titles = [key.label or "Name" for key in table.keys]
    rows = []
    for number in _numbers(form):
        at, row_label = f"new.{number}", f"New row {number}"
        keys = [
            FormField(
                f"{at}.key.{position}",
                f"{row_label}, {titles[position]}",
                unit=cells.unit_of(key, form.typed.metric),
            )
            for position, key in enumerate(table.keys)
        ]
        figures = [
            FormField(f"{at}.cell.{name}", f"{row_label}, {text}")
            for name, text in headings.items()
        ]
        sources = [
            FormField(f"{at}.from", f"{row_label}, start from", "pick", options=others),
            FormField(f"{at}.mix", f"{row_label}, mixed", "pick", options={"": "a copy"} | _MIXES),
            FormField(
                f"{at}.other",
                f"{row_label}, second row",
                "pick",
                options=others,
                only_if=(f"{at}.mix", *_MIXES),
            ),
            FormField(
                f"{at}.share",
                f"{row_label}, how far",
                hint=_HALFWAY,
                only_if=(f"{at}.mix", "blend"),
            ),
        ]
        rows.append(GridRow([*keys, *figures, *sources], is_spare=number > 1))
    in_short = [
        *(
            [f"new.1.key.{position}", f"New row, {title}", ""]
            for position, title in enumerate(titles)
        ),
        ["new.1.cell.COLUMN", "One of its cells", "for a second row, new.2"],
        ["new.1.from", "A row to start from", ""],
        ["new.1.mix", "To mix that with new.1.other", "blend (by new.1.share), min, max"],
    ]
    all_headings = [*titles, *headings.values(), "Start from", "", "", ""]
    return Group("New rows", rows, all_headings, _HELP, in_short=in_short)


def lines(form: Form, table: Table) -> dict[tuple[str, ...], object]:
    """The lines of the rule that add the rows which have been filled in."""
    rule_lines: dict[tuple[str, ...], object] = {}
    for at in (f"new.{number}" for number in _numbers(form)):
        if not any(
            text.strip() for key, text in form.typed.answers.items() if key.startswith(f"{at}.")
        ):
            continue
        typed = [
            form.needed(f"{at}.key.{position}", "give the new row its name")
            for position in range(len(table.keys))
        ]
        names = [key_name(form, table, position, text) for position, text in enumerate(typed)]
        keys = (RuleAction.ADD.key, table.name, "rows", *names)
        if keys in rule_lines or ".".join(names) in table.rows:
            raise refusal(f'{table.label} already has a row "{", ".join(typed)}"', None)
        rule_lines[keys] = _row(form, table, at, ", ".join(typed))
        for position, (name, text) in enumerate(zip(names, typed, strict=True)):
            is_new = table.keys[position].mode == "name" and name not in table.names(position)
            if is_new and text != spoken(name):
                rule_lines[RuleAction.ADD.key, table.name, "labels", name] = text
    return rule_lines


def key_name(form: Form, table: Table, position: int, typed: str) -> str:
    """The name for a typed key of a row: the one that the table has for it, or else a new one."""
    by_text = {key_text(table, table.keys[position], name): name for name in table.names(position)}
    return by_text.get(find(typed, by_text) or "") or name_of_key(form, table.keys[position], typed)


def name_of_key(form: Form, key: Key, typed: str) -> str:
    if key.mode != "name":
        return formula_text(cells.limit(form, key, typed))
    if not name_from(typed):
        raise refusal(f'"{typed}" cannot be the name of a row', None)
    return name_from(typed)


def _row(form: Form, table: Table, at: str, title: str) -> object:
    typed_cells = {
        name: cells.content(form, column.type, typed, f"{title}, {column_heading(table, name)}")
        for name, column in table.columns.items()
        if (typed := form.answer(f"{at}.cell.{name}"))
    }
    if formula := _made_from(form, table, at):
        return {EVERY: formula} | typed_cells if typed_cells else formula
    for name, column in table.columns.items():
        if name not in typed_cells and not column.default:
            message = f'the new row "{title}" has nothing under "{column_heading(table, name)}"'
            raise refusal(message, None, "give a figure, or a dash for no entry")
    return [*typed_cells.values()] if len(typed_cells) == len(table.columns) else typed_cells


def _made_from(form: Form, table: Table, at: str) -> str:
    """The formula that makes a new row from other rows, or "" if it starts from none."""

    def row(field: str) -> str:
        name = form.choice(f"{at}.{field}", ["", *table.rows])
        is_bare = not name or (name.isidentifier() and name not in RESERVED)
        return name if is_bare else f"{table.name}.{name}"

    first, mix = row("from"), form.choice(f"{at}.mix", ["", *_MIXES])
    if not mix:
        return first
    if not (first and row("other")):
        raise refusal("choose both of the rows that the new one is made from", None)
    share = (form.answer(f"{at}.share") or _HALFWAY).removesuffix("%").strip()
    return f"{mix}({first}, {row('other')}{f', {share}%' if mix == 'blend' else ''})"


def saved(table: Table, amendment: Amendment) -> tuple[dict[str, str], list[Location]]:
    """The answers for the rows that an amendment adds, and where those rows are written."""
    answers: dict[str, str] = {}
    locations: list[Location] = []
    additions = [
        addition for addition in amendment.adds.additions if addition.block.name == table.name
    ]
    added_rows = [
        row
        for row in table.rows.values()
        if any(row.location.is_in(addition.block.location) for addition in additions)
    ]
    editable = [(row, row_answers) for row in added_rows if (row_answers := _answers(table, row))]
    for number, (row, row_answers) in enumerate(editable, 1):
        answers |= {f"new.{number}.{key}": text for key, text in row_answers.items()}
        locations.append(row.location)
        for addition in additions:
            names = addition.labels.keys() & set(row.keys)
            locations += [addition.block.location.at("labels", name) for name in sorted(names)]
    return answers, list(dict.fromkeys(locations))


def key_shown(table: Table, key: Key, value: str | float) -> str:
    if isinstance(value, str) or value == float("inf"):
        return key_text(table, key, value)
    return cells.limit_shown(key, round(key.unit.from_base(value), 9))


def _answers(table: Table, row: TableRow) -> dict[str, str]:
    """The answers for one row; empty if the form could not say all of it."""
    pairs = enumerate(zip(table.keys, row.keys, strict=True))
    answers = {f"key.{position}": key_shown(table, key, value) for position, (key, value) in pairs}
    for name, (cell, *_) in row.cells.items():
        column = table.columns[name]
        if cell.origin.note or cell.origin.ruling or cell.origin.page != row.origin.page:
            return {}
        if not cell.is_one_of_many and cell is not column.default:
            answers[f"cell.{name}"] = cells.shown(column.type, cell.content)
        elif cell.is_one_of_many and column.type.sort == "number":
            if not (sources := _sources(table, str(cell.content))):
                return {}
            answers |= sources
    return answers


def _sources(table: Table, text: str) -> dict[str, str]:
    """The answers that say which rows a formula starts from; empty if the form cannot say it."""

    def row(node: nodes.Node) -> str:
        return find(dotted(node).removeprefix(f"{table.name}."), table.rows) or ""

    match tree := tree_of(text):
        case nodes.Call(value="min" | "max", args=(first, second)) if row(first) and row(second):
            return {"from": row(first), "mix": tree.value, "other": row(second)}
        case nodes.Call(value="blend", args=(first, second, nodes.Number() as share)):
            if row(first) and row(second):
                percent = f"{share.value.base * 100:.12g}%"
                return {"from": row(first), "mix": "blend", "other": row(second), "share": percent}
    return {"from": row(tree)} if tree and row(tree) else {}
