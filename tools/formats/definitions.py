"""Kinds, tables and amendments, put into words for the terminal and for pages."""

import itertools
from collections.abc import Iterator
from typing import Any, NamedTuple

from wainwright.engine.audit import Version, expanded_text, folded_text, member_history
from wainwright.rules.assembly import Kind, Member
from wainwright.rules.browsing import address_title, chapter_of, chapter_order, concrete, labels_in
from wainwright.rules.checking import Rulebook
from wainwright.rules.definitions import Table
from wainwright.rules.sources import listing, titled
from wainwright.tools.formats import tabular
from wainwright.tools.formats.explanations import by_id, cited, remarks, version_json

_FEW = 12
HEADINGS = {"input": "Inputs", "part": "Parts it always has", "value": "Values", "check": "Checks"}


class Described(NamedTuple):
    member: Member
    takes: str
    says: str  # its formula or default
    history: list[Version]
    is_inherited: bool

    @property
    def name(self) -> str:
        return self.member.name

    @property
    def help(self) -> str:
        return self.member.keys.get("help", "")


def takes(book: Rulebook, member: Member) -> str:
    declared = book.as_printed(member.type, member)
    if member.sort == "check":
        return member.keys.get("level", "rule")
    if declared.is_choice:
        return listing([declared.label_of(each) for each in book.choices(declared)])
    if declared.kinds:
        return f"a part: {listing(sorted(book.kinds[each].label for each in declared.kinds))}"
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
        is_inherited = all(entry.kind != kind.name for entry in member.entries)
        found[member.sort].append(
            Described(member, takes(book, member), says, history, is_inherited)
        )
    return {sort: members for sort, members in found.items() if members}


def by_chapter(book: Rulebook, kind: Kind, with_inherited: bool) -> dict[str, list[Described]]:
    """A kind that the whole book adds to is read a chapter at a time."""
    found: dict[str, list[Described]] = {name: [] for name in chapter_order(book)}
    for each in itertools.chain(*described(book, kind).values()):
        first = each.member.entries[0]
        origin = first.origin if first.kind == kind.name else kind.origin
        found[chapter_of(book, origin)] += [each] if with_inherited or not each.is_inherited else []
    return {name: members for name, members in found.items() if members}


def book_by_chapter(book: Rulebook) -> dict[str, list[tuple[Kind | Table, list[Described] | None]]]:
    """Each chapter's tables, and its kinds with the members that they get there."""
    found: dict[str, list[tuple[Kind | Table, list[Described] | None]]] = {
        name: [] for name in chapter_order(book)
    }
    for kind in book.kinds.values():
        own = {chapter_of(book, kind.origin): list[Described]()} | by_chapter(book, kind, False)
        for chapter, members in own.items():
            found[chapter].append((kind, members))
    for table in book.tables.values():
        found[chapter_of(book, table.origin)].append((table, None))
    for pages in found.values():
        pages.sort(
            key=lambda page: (page[0].location.source.path, page[0].location.keys[:1] != ("table",))
        )
    return found


def labels(book: Rulebook, member: Member | None, *versions: Version) -> dict[str, str]:
    """For each name in these versions of its formula, the label."""
    return {
        version.formula.text[slice(*span)]: label
        for version in versions
        if member and version.formula
        for span, label in labels_in(book, member, version.stage).items()
    }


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
    """Formulas and mere working are printed only with `show_all`, or if there are few."""
    source = "; ".join(filter(None, (cited(book, kind.origin), kind.name, str(kind.location))))
    lines = [tabular.titled_line(titled(kind.label), source)]
    lines += [tabular.paragraph(f"Also called: {', '.join(kind.aliases)}")] if kind.aliases else []
    lines += map(tabular.paragraph, remarks(kind.origin))
    for word, names in relations(book, kind).items():
        titles = sorted({book.kinds[name].label for name in names}, key=str.lower)
        said = ", ".join(titles) if show_all else listing(titles)
        lines.append(tabular.paragraph(f"{word}: {said}", "  ", "    "))
    for sort, members in described(book, kind).items():
        lines += ["", tabular.bold(HEADINGS[sort])]
        if sort == "input":
            lines += _input_lines(members)
        elif show_all or len(members) <= _FEW:
            lines += (line for member in members for line in _formula_lines(member))
        else:
            lines += _label_lines(book, kind, members)
    return "\n".join(lines)


def _input_lines(inputs: list[Described]) -> Iterator[str]:
    for each in inputs:
        default = f"(default {each.says})" if each.member.stages[-1].formula else each.says
        yield tabular.paragraph(
            f"{each.member.label} ({each.name}): {each.takes} {default}", "  ", "      "
        )
        if meaning := each.help or each.history[0].origin.note:
            yield tabular.dim(tabular.paragraph(meaning, "      "))


def _formula_lines(each: Described) -> Iterator[str]:
    yield tabular.paragraph(f"{each.member.label} ({each.name}): {each.takes}", "  ", "      ")
    yield from [tabular.dim(tabular.paragraph(each.says, "      "))] if each.says else []


def _label_lines(book: Rulebook, kind: Kind, members: list[Described]) -> Iterator[str]:
    found: dict[str, dict[str, None]] = {name: {} for name in chapter_order(book)}
    for member in (each.member for each in members if not each.member.naming.is_working):
        found[chapter_of(book, member.entries[0].origin)][member.label] = None
    for chapter, own in ((chapter, own) for chapter, own in found.items() if own):
        yield tabular.paragraph(f"{chapter}: {'; '.join(own)}", "  ", "      ")
    yield tabular.dim(f'  For formulas: wain show "{kind.label} NAME", or --all')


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
                "label": each.member.label,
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
    return {"kind": kind.name, "label": kind.label, "page": kind.origin.page, **related, **members}


def history_text(book: Rulebook, address: str, history: list[Version]) -> str:
    lines = [tabular.titled_line(address_title(book, address), address)]
    lines += [tabular.paragraph(whole, "  in all, ") for whole in [folded_text(history)] if whole]
    for version in reversed(history):
        lines.append(
            tabular.paragraph(
                version.text or "an input", "  was  " if version.replaced_by else "  now  "
            )
        )
        lines.append(
            tabular.dim(tabular.paragraph(f"{by_id(version.origin)}; {version.location}", " " * 7))
        )
        lines += [tabular.paragraph(text, " " * 7) for text in remarks(version.origin)]
    return "\n".join(lines)


def history_json(address: str, history: list[Version]) -> dict[str, Any]:
    return {
        "address": address,
        "history": list(map(version_json, history)),
        "in_all": expanded_text(history),
    }
