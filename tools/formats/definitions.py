"""Kinds, tables and amendments, put into words for the terminal and for pages."""

import itertools
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from wainwright.engine.audit import Version, expanded_text, folded_text, member_history
from wainwright.rules.assembly import Kind, Member
from wainwright.rules.browsing import WordedRule, address_title, chapter_of, chapter_order, concrete
from wainwright.rules.checking import Rulebook
from wainwright.rules.definitions import Table
from wainwright.rules.sources import find, listing, titled
from wainwright.tools.formats import tabular
from wainwright.tools.formats.explanations import by_id, cited, remarks, version_json

_INPUT_LINES = 10  # of a kind's summary
_MOST_TO_A_LINE = 20  # of names in a list
_REQUIRED = "(required)"
_YES_OR_NO = {"true": "yes", "false": "no"}
_PLAIN_FIGURE = re.compile(r"-?\$?[\d.,]+ ?[\w/%]*")
_FAMILIES, _SORTS = "Counts as", "Includes"
_JSON_KEYS = {_FAMILIES: "extends", _SORTS: "extended_by", "Holds": "holds", "Goes in": "goes_in"}
HEADINGS = {"input": "Inputs", "part": "Parts it always has", "value": "Values", "check": "Checks"}


class MemberDescription(NamedTuple):
    """A member of a kind, with the words that describe it."""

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
    """What a member takes: its unit, its choices or its kinds of part; or a check's level."""
    declared = book.as_printed(member.type, member)
    if member.sort == "check":
        return member.keys.get("level", "rule")
    if declared.is_choice:
        return listing(book.listed_choices(member.type, member).values())
    if declared.kinds:
        return f"a part: {listing(sorted(book.kinds[name].label for name in declared.kinds))}"
    if declared.sort == "number":
        return declared.unit.text or ("whole number" if declared.whole else "number")
    return declared.sort


def described(book: Rulebook, kind: Kind) -> dict[str, list[MemberDescription]]:
    """A kind's members by their sort, with its own before those that it inherits."""
    by_sort: dict[str, list[MemberDescription]] = {sort: [] for sort in HEADINGS}
    for member in sorted(
        kind.members.values(), key=lambda member: -book.kinds[member.entries[0].kind].depth
    ):
        history = member_history(book, member)
        says = history[-1].text
        if member.sort == "input" and member.stages[-1].formula is None:
            says = "(optional)" if member.is_optional else _REQUIRED
        is_inherited = all(entry.kind != kind.name for entry in member.entries)
        by_sort[member.sort].append(
            MemberDescription(member, takes(book, member), says, history, is_inherited)
        )
    return {sort: members for sort, members in by_sort.items() if members}


def by_chapter(
    book: Rulebook, kind: Kind, with_inherited: bool
) -> dict[str, list[MemberDescription]]:
    """A kind's members by chapter, since the whole book may add to one kind."""
    chapters: dict[str, list[MemberDescription]] = {name: [] for name in chapter_order(book)}
    for description in itertools.chain(*described(book, kind).values()):
        first = description.member.entries[0]
        origin = first.origin if first.kind == kind.name else kind.origin
        if with_inherited or not description.is_inherited:
            chapters[chapter_of(book, origin)].append(description)
    return {name: members for name, members in chapters.items() if members}


def book_by_chapter(
    book: Rulebook,
) -> dict[str, list[tuple[Kind | Table, list[MemberDescription] | None]]]:
    """Each chapter's tables, and its kinds with the members that they get there."""
    chapters: dict[str, list[tuple[Kind | Table, list[MemberDescription] | None]]] = {
        name: [] for name in chapter_order(book)
    }
    for kind in book.kinds.values():
        own = {chapter_of(book, kind.origin): list[MemberDescription]()} | by_chapter(
            book, kind, False
        )
        for chapter, members in own.items():
            chapters[chapter].append((kind, members))
    for table in book.tables.values():
        chapters[chapter_of(book, table.origin)].append((table, None))
    for pages in chapters.values():
        pages.sort(
            key=lambda page: (page[0].location.source.path, page[0].location.keys[:1] != ("table",))
        )
    return chapters


def version_cases(book: Rulebook, version: Version) -> list[str]:
    """A version's formula in words, a case at a time; or its figure."""
    if version.formula:
        return WordedRule(book, version.formula, version.address).cases
    return [version.text or "an input"]


def rule_in_words(book: Rulebook, history: list[Version]) -> str:
    """What is in force at an address, with any stack of amendments as one formula."""
    return "; ".join(in_all_cases(book, history) or version_cases(book, history[-1]))


def in_all_cases(book: Rulebook, history: list[Version]) -> list[str]:
    """Stacked versions as one formula in words; none if there is no stack, or it is too hard."""
    last, whole = history[-1], folded_text(history)
    if not (whole and last.formula):
        return []
    worded = WordedRule(book, last.formula._replace(text=whole), last.address)
    return worded.cases if worded.is_readable else []


def relations(book: Rulebook, kind: Kind) -> dict[str, list[str]]:
    """The kinds that this one extends, holds and so on, under a heading for each relation."""
    holders = [
        holder.name
        for holder in book.kinds.values()
        if not holder.abstract and holder.holds & kind.lineage
    ]
    related = {
        _FAMILIES: sorted(kind.lineage - {kind.name}),
        _SORTS: [name for name in concrete(book, frozenset([kind.name])) if name != kind.name],
        "Holds": concrete(book, kind.holds),
        "Goes in": sorted(holders),
    }
    return {heading: names for heading, names in related.items() if names}


def kind_text(book: Rulebook, kind: Kind, show_all: bool = False) -> str:
    """A kind for a terminal: a screenful, or with `show_all`, every member and its formula."""
    where = (str(kind.location),) if show_all else ()
    source = "; ".join(filter(None, (cited(book, kind.origin), kind.name, *where)))
    lines = [tabular.titled_line(titled(kind.label), source)]
    if kind.aliases:
        lines.append(tabular.paragraph(f"Also called: {', '.join(kind.aliases)}", "  ", "    "))
    lines += (_whole_lines if show_all else _summary_lines)(book, kind)
    return "\n".join(lines)


def _kind_labels(book: Rulebook, names: list[str]) -> list[str]:
    return sorted({book.kinds[name].label for name in names}, key=str.lower)


def _whole_lines(book: Rulebook, kind: Kind) -> Iterator[str]:
    yield from map(tabular.paragraph, remarks(kind.origin))
    for word, names in relations(book, kind).items():
        yield tabular.paragraph(f"{word}: {', '.join(_kind_labels(book, names))}", "  ", "    ")
    for sort, members in described(book, kind).items():
        yield from ("", tabular.bold(HEADINGS[sort]))
        if sort == "input":
            yield from _input_lines(members)
        else:
            yield from (line for member in members for line in _formula_lines(member))


def _summary_lines(book: Rulebook, kind: Kind) -> Iterator[str]:
    """What a designer needs first: where the kind goes, what it asks for and what it gives."""
    for word, names in relations(book, kind).items():
        if word != _FAMILIES:
            yield _clipped_list(f"{word}: ", _kind_labels(book, names))
    members = described(book, kind)
    if inputs := members.get("input"):
        yield from ("", tabular.bold(HEADINGS["input"]))
        yield from _brief_input_lines(book, inputs)
    yield ""
    for sort in ("part", "value", "check"):
        shown = [
            description.member
            for description in members.get(sort, [])
            if not description.member.naming.is_working
        ]
        shown.sort(key=lambda member: not member.keys.get("headline"))
        if titles := list(dict.fromkeys(member.label for member in shown)):
            yield _clipped_list(f"{HEADINGS[sort]}: ", titles, "; ", indent="")
    yield tabular.dim(f"For all of it, with help and formulas: wain show {kind.name} --all")


def _brief_input_lines(book: Rulebook, inputs: list[MemberDescription]) -> Iterator[str]:
    """The required inputs, then as many others as there is room for, then the rest by name."""
    waiting = sorted(inputs, key=lambda description: description.says != _REQUIRED)
    room = _INPUT_LINES
    while waiting and (room > 0 or waiting[0].says == _REQUIRED):
        description = waiting.pop(0)
        words = f"{description.member.label} ({description.name}): {description.takes}"
        text = tabular.paragraph(f"{words} {_brief_default(book, description)}", "  ", "      ")
        room -= len(text.splitlines())
        yield text
    if waiting:
        yield _clipped_list("Also: ", [description.name for description in waiting], lines=4)


def _brief_default(book: Rulebook, description: MemberDescription) -> str:
    """An input's default if that is a plain figure or choice. A formula is only mentioned."""
    member, says = description.member, description.says
    if not member.stages[-1].formula:
        return says
    declared = book.as_printed(member.type, member)
    if declared.is_choice and (choice := find(says.strip("'\""), book.choices(declared))):
        return f"(default {declared.label_of(choice)})"
    if says in _YES_OR_NO or _PLAIN_FIGURE.fullmatch(says):
        return f"(default {_YES_OR_NO.get(says, says)})"
    return "(worked out if left blank)"


def _clipped_list(
    lead: str, names: list[str], joint: str = ", ", indent: str = "  ", lines: int = 2
) -> str:
    """As many names as fit in some lines, and a count of the rest."""
    for count in range(min(len(names), lines * _MOST_TO_A_LINE), 0, -1):
        rest = f" and {len(names) - count:,} more" if names[count:] else ""
        text = tabular.paragraph(
            f"{lead}{joint.join(names[:count])}{rest}", indent, f"{indent}    "
        )
        if len(text.splitlines()) <= lines or count == 1:
            return text
    return ""


def _input_lines(inputs: list[MemberDescription]) -> Iterator[str]:
    for description in inputs:
        default = (
            f"(default {description.says})"
            if description.member.stages[-1].formula
            else description.says
        )
        yield tabular.paragraph(
            f"{description.member.label} ({description.name}): {description.takes} {default}",
            "  ",
            "      ",
        )
        if meaning := description.help or description.history[0].origin.note:
            yield tabular.dim(tabular.paragraph(meaning, "      "))


def _formula_lines(description: MemberDescription) -> Iterator[str]:
    yield tabular.paragraph(
        f"{description.member.label} ({description.name}): {description.takes}", "  ", "      "
    )
    if description.says:
        yield tabular.dim(tabular.paragraph(description.says, "      "))


def sections_json(book: Rulebook) -> dict[str, Any]:
    sections = book.sections.values()
    return {
        "sections": {
            section.name: {"title": section.title, "columns": list(section.columns)}
            for section in sections
        }
    }


def sections_text(book: Rulebook) -> str:
    rows = [
        [f"sheet.{section.name}", section.title, ", ".join(section.columns)]
        for section in sorted(book.sections.values(), key=lambda section: section.order)
    ]
    return "\n".join(tabular.aligned(rows, ["Address", "Title", "Columns"], "", right=False))


def kind_json(book: Rulebook, kind: Kind) -> dict[str, Any]:
    members = {
        f"{sort}s": {
            description.name: {
                "label": description.member.label,
                "takes": description.takes,
                "unit": kind.members[description.name].type.unit.text,
                "choices": list(book.choices(kind.members[description.name].type)),
                "default" if sort == "input" else "formula": description.says,
            }
            for description in listed
        }
        for sort, listed in described(book, kind).items()
    }
    related = {_JSON_KEYS[word]: names for word, names in relations(book, kind).items()}
    return {"kind": kind.name, "label": kind.label, "page": kind.origin.page, **related, **members}


def history_text(book: Rulebook, address: str, history: list[Version], as_code: bool) -> str:
    """A rule and its earlier versions: in words, or as the files have them."""
    lines = [tabular.titled_line(address_title(book, address), address)]
    if whole := folded_text(history) if as_code else "; ".join(in_all_cases(book, history)):
        lines.append(tabular.paragraph(whole, "  in all, "))
    for version in reversed(history):
        if as_code:
            says, source = (
                version.text or "an input",
                f"{by_id(version.origin)}; {version.location}",
            )
        else:
            says, source = "; ".join(version_cases(book, version)), cited(book, version.origin)
        lines.append(tabular.paragraph(says, "  was  " if version.replaced_by else "  now  "))
        lines += [tabular.dim(tabular.paragraph(source, " " * 7))] if source else []
        lines += [tabular.paragraph(text, " " * 7) for text in remarks(version.origin)]
    if not as_code and any(version.formula for version in history):
        lines.append(tabular.dim(f"For its code: wain show {address} --all"))
    return "\n".join(lines)


def history_json(address: str, history: list[Version]) -> dict[str, Any]:
    return {
        "address": address,
        "history": list(map(version_json, history)),
        "in_all": expanded_text(history),
    }
