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
    others = {"": ""} | {name: row_title(table, name) for name in rows_in_order(table)}
    titles = [key.label or "Name" for key in table.keys]
    rows = []
    for number in _numbers(form):
        at, own = f"new.{number}", f"New row {number}"
        keys = [
            FormField(
                f"{at}.key.{n}", f"{own}, {titles[n]}", unit=cells.unit_of(key, form.typed.metric)
            )
            for n, key in enumerate(table.keys)
        ]
        figures = [
            FormField(f"{at}.cell.{name}", f"{own}, {text}") for name, text in headings.items()
        ]
        sources = [
            FormField(f"{at}.from", f"{own}, start from", "pick", options=others),
            FormField(f"{at}.mix", f"{own}, mixed", "pick", options={"": "a copy"} | _MIXES),
            FormField(
                f"{at}.other",
                f"{own}, second row",
                "pick",
                options=others,
                only_if=(f"{at}.mix", *_MIXES),
            ),
            FormField(
                f"{at}.share", f"{own}, how far", hint=_HALFWAY, only_if=(f"{at}.mix", "blend")
            ),
        ]
        rows.append(GridRow([*keys, *figures, *sources], is_spare=number > 1))
    return Group("New rows", rows, [*titles, *headings.values(), "Start from", "", "", ""], _HELP)


def lines(form: Form, table: Table) -> dict[tuple[str, ...], object]:
    found: dict[tuple[str, ...], object] = {}
    for at in (f"new.{number}" for number in _numbers(form)):
        if not any(
            text.strip() for key, text in form.typed.answers.items() if key.startswith(f"{at}.")
        ):
            continue
        typed = [
            form.needed(f"{at}.key.{n}", "give the new row its name")
            for n in range(len(table.keys))
        ]
        names = [key_name(form, table, n, text) for n, text in enumerate(typed)]
        if (keys := (RuleAction.ADD.key, table.name, "rows", *names)) in found or ".".join(
            names
        ) in table.rows:
            raise refusal(f'{table.label} already has a row "{", ".join(typed)}"', None)
        found[keys] = _row(form, table, at)
        for position, (name, text) in enumerate(zip(names, typed, strict=True)):
            is_new = table.keys[position].mode == "name" and name not in table.names(position)
            if is_new and text != spoken(name):
                found[RuleAction.ADD.key, table.name, "labels", name] = text
    return found


def key_name(form: Form, table: Table, position: int, typed: str) -> str:
    known = {key_text(table, table.keys[position], n): n for n in table.names(position)}
    return known.get(find(typed, known) or "") or name_of_key(form, table.keys[position], typed)


def name_of_key(form: Form, key: Key, typed: str) -> str:
    if key.mode != "name":
        return formula_text(cells.limit(form, key, typed))
    if not name_from(typed):
        raise refusal(f'"{typed}" cannot be the name of a row', None)
    return name_from(typed)


def _row(form: Form, table: Table, at: str) -> object:
    own = {
        name: cells.content(form, column.type, typed)
        for name, column in table.columns.items()
        if (typed := form.answer(f"{at}.cell.{name}"))
    }
    if formula := _made_from(form, table, at):
        return {EVERY: formula} | own if own else formula
    for name, column in table.columns.items():
        if name not in own and not column.default:
            message = f'the new row has nothing under "{column_heading(table, name)}"'
            raise refusal(message, None, "give a figure, or a dash for no entry")
    return [*own.values()] if len(own) == len(table.columns) else own


def _made_from(form: Form, table: Table, at: str) -> str:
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
    """The answers for those that an amendment adds, and where they are written."""
    answers: dict[str, str] = {}
    locations: list[Location] = []
    additions = [each for each in amendment.adds.additions if each.block.name == table.name]
    own = [
        row
        for row in table.rows.values()
        if any(row.location.is_in(a.block.location) for a in additions)
    ]
    sayable = [(row, said) for row in own if (said := _answers(table, row))]
    for number, (row, said) in enumerate(sayable, 1):
        answers |= {f"new.{number}.{key}": text for key, text in said.items()}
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
    """Empty if the form could not say it all."""
    pairs = enumerate(zip(table.keys, row.keys, strict=True))
    found = {f"key.{n}": key_shown(table, key, value) for n, (key, value) in pairs}
    for name, (cell, *_) in row.cells.items():
        column = table.columns[name]
        if cell.origin.note or cell.origin.ruling or cell.origin.page != row.origin.page:
            return {}
        if not cell.is_one_of_many and cell is not column.default:
            found[f"cell.{name}"] = cells.shown(column.type, cell.content)
        elif cell.is_one_of_many and column.type.sort == "number":
            if not (sources := _sources(table, str(cell.content))):
                return {}
            found |= sources
    return found


def _sources(table: Table, text: str) -> dict[str, str]:
    def row(node: nodes.Node) -> str:
        return find(dotted(node).removeprefix(f"{table.name}."), table.rows) or ""

    match tree := tree_of(text):
        case nodes.Call(said="min" | "max", args=(one, other)) if row(one) and row(other):
            return {"from": row(one), "mix": tree.said, "other": row(other)}
        case nodes.Call(said="blend", args=(one, other, nodes.Number() as share)) if row(
            one
        ) and row(other):
            way = f"{share.said.base * 100:.12g}%"
            return {"from": row(one), "mix": "blend", "other": row(other), "share": way}
    return {"from": row(tree)} if tree and row(tree) else {}
