"""Which values go where on a design's sheet, as its catalogs lay it out."""

import functools
from collections.abc import Iterator

from wainwright.engine.binding.bundles import Binder, Bundle
from wainwright.engine.binding.emitter import gate_key
from wainwright.engine.binding.graph import Graph
from wainwright.engine.binding.parts import Part
from wainwright.engine.results.slots import CheckSlot, Line, RowLayout, SectionLayout, SheetText
from wainwright.rules.assembly.kinds import Kind
from wainwright.rules.assembly.members import Member
from wainwright.rules.browsing.titles import citation
from wainwright.rules.cache.memory import memoized
from wainwright.rules.checking.whole_book import SECTION_TYPES
from wainwright.rules.definitions.catalogs import Section
from wainwright.rules.definitions.keys import LINE_KEYS


def _gate(part: Part) -> str:
    return gate_key(part.gate) if part.gate else ""


def sections(graph: Graph, used: dict[str, Bundle]) -> list[SectionLayout]:
    """Adds the bundles for the cells of tables to `used`."""
    parts = list(graph.top.walk(into_roots=False))
    lines: dict[str, list[Line]] = {}
    for part in parts:
        if part is graph.top or not part.kind.root:
            for name, line in _lines(graph, part):
                lines.setdefault(name, []).append(line)
    laid_out = []
    for section in sorted(graph.book.sections.values(), key=lambda s: (s.order, s.name)):
        kinds = frozenset([section.rows.name] if section.rows else [])
        rows = [_row(graph, section, part, used) for part in parts if part.is_a(kinds)]
        own = lines.get(section.name, [])
        if section.title and (own or rows):
            columns = tuple(section.columns)
            laid_out.append(
                SectionLayout(section.title, tuple(own), columns, tuple(rows), section.name)
            )
    return laid_out


def _lines(graph: Graph, part: Part) -> Iterator[tuple[str, Line]]:
    bundles, gate = graph.bundles_of(part), _gate(part)
    is_plain = part is graph.top or (part.is_automatic and not part.is_listed)
    for member in _on_sheet(part.kind, tuple(graph.book.kinds[name] for name in part.kind.lineage)):
        key = part.key(member.name)
        when, label, text = (bundles[key].texts.get(f"{member.name}.{n}") for n in LINE_KEYS)
        gates = tuple(filter(None, (gate, when and when.key)))
        owner = "" if is_plain else part.label
        yield member.keys["sheet"], Line(label or SheetText(member.label), key, gates, owner, text)


@memoized()
def _on_sheet(kind: Kind, ancestors: tuple[Kind, ...]) -> list[Member]:
    """Lines come in the order that they were put on the sheet, a parent kind's first."""

    def place(member: Member) -> tuple[int, int]:
        entry = next(entry for entry in reversed(member.entries) if "sheet" in entry.keys)
        owner = next(ancestor for ancestor in ancestors if ancestor.name == entry.kind)
        written = [each for block in owner.blocks for each in block.entries]
        return owner.depth, written.index(entry) if entry in written else len(written)

    shown = [m for m in kind.members.values() if "sheet" in m.keys and m.type.sort != "part"]
    return sorted(shown, key=place)


def _row(graph: Graph, section: Section, part: Part, used: dict[str, Bundle]) -> RowLayout:
    prefix = f"sheet.{section.name}"

    def fill(binder: Binder) -> None:
        for heading, formula in section.columns.items():
            binder.display(f"{prefix}.columns.{heading}", formula)
        for name, formula in section.formulas.items():
            binder.display(f"{prefix}.{name}", formula, SECTION_TYPES[name])

    key = f"{part.path}:{prefix}"
    bundle = used[key] = graph.display_bundle(key, part, section, fill)
    where, across, cell, boxes, box_sets = (
        bundle.texts.get(f"{prefix}.{name}") for name in SECTION_TYPES
    )
    return RowLayout(
        part=part.path,
        gates=tuple(filter(None, (_gate(part), where and where.key))),
        cells=tuple(bundle.texts[f"{prefix}.columns.{heading}"] for heading in section.columns),
        across=(across, cell) if across and cell else None,
        boxes=boxes.key if boxes else "",
        box_sets=box_sets.key if box_sets else "",
        names=part.labels_to_top if section.shared else (),
    )


def checks(graph: Graph, used: dict[str, Bundle], only_failed: bool) -> list[CheckSlot]:
    """Adds the bundles for their messages to `used`."""
    found = []
    for part in graph.parts:
        for member in _checks_of(part.kind):
            key = part.key(member.name)
            if only_failed and graph.figures.value(graph.symbols.number(key)) is not False:
                continue
            message = SheetText(f'It fails "{member.keys.get("label", member.name)}".')
            if formula := member.keys.get("message"):
                name = f"{member.name}.message"
                fill = functools.partial(Binder.display, name=name, formula=formula)
                used[key] = graph.display_bundle(key, part, formula, fill)
                message = used[key].texts[name]
            level = member.keys.get("level", "rule")
            page = member.entries[-1].origin.reference or member.entries[0].origin.reference
            waiver = part.waivers.get(member.name)
            found.append(CheckSlot(key, part.path, member.name, level, message, page, waiver))
    return found


@memoized()
def _checks_of(kind: Kind) -> list[Member]:
    return [member for member in kind.members.values() if member.sort == "check"]


def notes(graph: Graph) -> list[str]:
    """The design's own notes, and those of the amendments that are about its parts."""
    found = [
        f"{part.label}: {part.note}" if part.parent else part.note
        for part in graph.parts
        if part.note
    ]
    kinds = frozenset().union(*(part.kind.lineage for part in graph.parts))
    ruleset = graph.book.ruleset
    return found + [
        f"{amendment.summary} ({citation(graph.book, amendment.origin)})"
        for amendment in ruleset.amendments.values()
        if amendment.id in ruleset.on and any(about.name in kinds for about in amendment.about)
    ]
