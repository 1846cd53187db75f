"""Kinds, tables and amendments, put into words for the terminal and for pages."""

from typing import Any, NamedTuple

from wainwright.engine.audit.history import Version, all_told, cell_history, in_all, member_history
from wainwright.rules.assembly.inheritance import Kind
from wainwright.rules.checking.rulebook import Rulebook
from wainwright.rules.definitions.catalogs import Table
from wainwright.rules.definitions.types import Type
from wainwright.rules.sources.names import listing, normalized
from wainwright.tools.formats import tabular
from wainwright.tools.formats.explanations import cited, remarks, version_json
from wainwright.units.printing import in_metric, print_number
from wainwright.units.unit import Unit

_FEW = 12
HEADINGS = {"input": "Inputs", "part": "Parts it always has", "value": "Values", "check": "Checks"}


class Described(NamedTuple):
    name: str
    sort: str
    label: str
    takes: str
    says: str  # its formula or default
    history: list[Version]
    is_inherited: bool


def takes(book: Rulebook, declared: Type) -> str:
    if declared.is_choice:
        return listing(book.choices(declared))
    if declared.kinds:
        return f"a part: {listing(sorted(declared.kinds))}"
    if declared.sort == "number":
        return declared.unit.text or ("whole number" if declared.whole else "number")
    return declared.sort


def described(book: Rulebook, kind: Kind) -> dict[str, list[Described]]:
    """By sort of member, with a kind's own before those that it inherits."""
    found: dict[str, list[Described]] = {sort: [] for sort in HEADINGS}
    for member in sorted(
        kind.members.values(), key=lambda each: -book.kinds[each.entries[0].kind].depth
    ):
        history = member_history(book, member)
        says = history[-1].text
        if member.sort == "input" and member.stages[-1].formula is None:
            says = "(optional)" if member.is_optional else "(required)"
        level = member.keys.get("level", "rule")
        found[member.sort].append(
            Described(
                member.name,
                member.sort,
                member.label,
                level if member.sort == "check" else takes(book, member.type),
                says,
                history,
                all(entry.kind != kind.name for entry in member.entries),
            )
        )
    return {sort: members for sort, members in found.items() if members}


def concrete(book: Rulebook, kinds: frozenset[str]) -> list[str]:
    return sorted(
        name for name in book.hierarchy.descendants(kinds) if not book.kinds[name].abstract
    )


def top_kinds(book: Rulebook) -> list[Kind]:
    """Those that a design can be: complete in themselves, or else held by nothing."""
    automatic = {
        m.keys["kind"]
        for kind in book.kinds.values()
        for m in kind.members.values()
        if m.sort == "part"
    }
    kinds = [
        kind for kind in book.kinds.values() if not kind.abstract and kind.name not in automatic
    ]
    return [
        kind for kind in kinds if kind.root or not book.hierarchy.parents(frozenset([kind.name]))
    ] or kinds


def writable_kinds(book: Rulebook) -> set[str]:
    """Those that a design may name, as against those that only the rules bring in."""
    members = (member for kind in book.kinds.values() for member in kind.members.values())
    slots = [member.type.kinds for member in members if member.sort == "input"]
    held = frozenset().union(*slots, *(kind.holds for kind in book.kinds.values()))
    return {*concrete(book, held), *(kind.name for kind in top_kinds(book))}


def relations(book: Rulebook, kind: Kind) -> dict[str, list[str]]:
    holders = [
        each.name for each in book.kinds.values() if not each.abstract and each.holds & kind.lineage
    ]
    found = {
        "Extends": sorted(kind.lineage - {kind.name}),
        "Extended by": [
            name for name in concrete(book, frozenset([kind.name])) if name != kind.name
        ],
        "Holds": concrete(book, kind.holds),
        "Goes in": sorted(holders),
    }
    return {heading: names for heading, names in found.items() if names}


def kind_text(book: Rulebook, kind: Kind, show_all: bool = False) -> str:
    """Formulas are printed only with `show_all`, or if there are few."""
    source = f"[a kind; {cited(kind.origin)}; {kind.location}]"
    lines = [tabular.titled_line(kind.name, source), *map(tabular.paragraph, remarks(kind.origin))]
    for word, names in relations(book, kind).items():
        lines.append(tabular.paragraph(f"{word}: {', '.join(names)}", "  ", "    "))
    for sort, members in described(book, kind).items():
        lines += ["", tabular.bold(HEADINGS[sort])]
        if sort == "input":
            lines += _input_lines(members)
        elif show_all or len(members) <= _FEW:
            lines += tabular.aligned([[m.name, m.takes, m.says] for m in members], right=False)
        else:
            lines.append(tabular.paragraph(", ".join(member.name for member in members)))
            lines.append(tabular.dim(f"  For formulas: wain show {kind.name}.NAME, or --all"))
    return "\n".join(lines)


def _input_lines(inputs: list[Described]) -> list[str]:
    rows = []
    for each in inputs:
        is_labelled = normalized(each.label) != each.name
        meaning = [f"{each.label}." * is_labelled, each.history[0].origin.note]
        default = each.says if each.says.startswith("(") else f"(default {each.says})"
        rows.append([each.name, " ".join(filter(None, [each.takes, default, *meaning]))])
    return tabular.aligned(rows, right=False)


def sections_json(book: Rulebook) -> dict[str, Any]:
    sections = book.sections.values()
    return {"sections": {s.name: {"title": s.title, "columns": list(s.columns)} for s in sections}}


def sections_text(book: Rulebook) -> str:
    rows = [
        [f"sheet.{each.name}", each.title, ", ".join(each.columns)]
        for each in sorted(book.sections.values(), key=lambda section: section.order)
    ]
    return "\n".join(tabular.aligned(rows, ["Address", "Title", "Columns"], "", right=False))


def kind_json(book: Rulebook, kind: Kind) -> dict[str, Any]:
    members = {
        f"{sort}s": {
            each.name: {
                "takes": each.takes,
                "unit": kind.members[each.name].type.unit.text,
                "choices": list(book.choices(kind.members[each.name].type)),
                "default" if sort == "input" else "formula": each.says,
            }
            for each in listed
        }
        for sort, listed in described(book, kind).items()
    }
    related = {
        word.lower().replace(" ", "_"): names for word, names in relations(book, kind).items()
    }
    return {"kind": kind.name, "page": kind.origin.page, **related, **members}


def table_rows(table: Table, metric: bool = False) -> tuple[list[str], list[list[str]]]:
    ways = ", ".join(f"{key.mode} {key.unit.text}".strip() for key in table.keys)
    units = {n: in_metric(c.type.unit) if metric else c.type.unit for n, c in table.columns.items()}
    headings = [f"{name} ({unit.text})" if unit.text else name for name, unit in units.items()]
    return [f"by {ways}", *headings], [
        [label, *(_cell_text(table, label, column, unit) for column, unit in units.items())]
        for label in table.rows
    ]


def _cell_text(table: Table, row: str, column: str, unit: Unit) -> str:
    content, own = table.rows[row].cells[column][-1].content, table.columns[column].type.unit
    if isinstance(content, float) and unit != own:
        return print_number(unit.from_base(own.to_base(content)))
    if isinstance(content, float):
        return print_number(content, 9)
    text = all_told(cell_history(table, row, column))
    return "unknown" if text.startswith("unknown") else text


def table_text(table: Table) -> str:
    headings, rows = table_rows(table)
    lines = [tabular.titled_line(table.name, f"[a table; {cited(table.origin)}; {table.location}]")]
    lines += [*map(tabular.paragraph, remarks(table.origin)), *tabular.aligned(rows, headings)]
    lines += [
        tabular.paragraph(
            f"{history[-1].address}: was {history[0].text}; set by {history[-1].origin.amendment}"
        )
        for row in table.rows
        for column in table.columns
        if len(history := cell_history(table, row, column)) > 1
    ]
    return "\n".join(lines)


def table_json(table: Table) -> dict[str, Any]:
    return {
        "table": table.name,
        "page": table.origin.page,
        "columns": {name: column.type.unit.text for name, column in table.columns.items()},
        "rows": {
            label: {c: row.cells[c][-1].content for c in table.columns}
            for label, row in table.rows.items()
        },
    }


def history_text(address: str, history: list[Version]) -> str:
    lines = [tabular.bold(address)]
    lines += [tabular.paragraph(whole, "  in all, ") for whole in [in_all(history)] if whole]
    for version in reversed(history):
        lines.append(
            tabular.paragraph(
                version.text or "an input", "  was  " if version.replaced_by else "  now  "
            )
        )
        lines.append(
            tabular.dim(tabular.paragraph(f"{cited(version.origin)}; {version.location}", " " * 7))
        )
        lines += [tabular.paragraph(text, " " * 7) for text in remarks(version.origin)]
    return "\n".join(lines)


def history_json(address: str, history: list[Version]) -> dict[str, Any]:
    return {
        "address": address,
        "history": list(map(version_json, history)),
        "in_all": all_told(history),
    }
