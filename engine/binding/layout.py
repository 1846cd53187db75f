"""Which values go where on a design's sheet, as its catalogs lay it out."""

from collections.abc import Iterator

from wainwright.engine.binding.bundles import Binder, Bundle
from wainwright.engine.binding.emitter import gate_key
from wainwright.engine.binding.graph import Graph
from wainwright.engine.binding.parts import Part
from wainwright.engine.results.slots import CheckSlot, Line, RowLayout, SectionLayout, Words
from wainwright.rules.assembly.members import Member
from wainwright.rules.checking.whole_book import SECTION_TYPES
from wainwright.rules.definitions.catalogs import Section
from wainwright.rules.sources.names import titled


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
            laid_out.append(
                SectionLayout(section.title, tuple(own), tuple(section.columns), tuple(rows))
            )
    return laid_out


def _lines(graph: Graph, part: Part) -> Iterator[tuple[str, Line]]:
    is_plain = part is graph.top or (part.is_automatic and not part.is_listed)
    shown = [m for m in part.kind.members.values() if "sheet" in m.keys and m.type.sort != "part"]
    for member in sorted(shown, key=lambda member: _place_on_sheet(graph, member)):
        key = part.key(member.name)
        label = graph.bundles[key].words.get(f"{member.name}.label", Words(titled(member.name)))
        yield member.keys["sheet"], Line(label, key, _gate(part), "" if is_plain else part.label)


def _place_on_sheet(graph: Graph, member: Member) -> tuple[int, int]:
    """Lines come in the order that they were put on the sheet, a parent kind's first."""
    entry = next(entry for entry in reversed(member.entries) if "sheet" in entry.keys)
    kind = graph.book.kinds[entry.kind]
    written = [each for block in kind.blocks for each in block.entries]
    return kind.depth, written.index(entry) if entry in written else len(written)


def _row(graph: Graph, section: Section, part: Part, used: dict[str, Bundle]) -> RowLayout:
    prefix = f"sheet.{section.name}"

    def fill(binder: Binder) -> None:
        for heading, formula in section.columns.items():
            binder.display(f"{prefix}.columns.{heading}", formula)
        for name, formula in section.formulas.items():
            binder.display(f"{prefix}.{name}", formula, SECTION_TYPES[name])

    key = f"{part.path}:{prefix}"
    bundle = graph.rows.get(key)
    if not bundle or bundle.basis != (section, part.kind.lineage):
        fill(Binder(graph.emitter, part, bundle := Bundle((section, part.kind.lineage))))
    graph.rows[key] = used[key] = bundle
    where, across, cell, boxes, box_sets = (
        bundle.words.get(f"{prefix}.{name}") for name in SECTION_TYPES
    )
    return RowLayout(
        part_label=part.label,
        gates=tuple(filter(None, (_gate(part), where and where.key))),
        cells=tuple(bundle.words[f"{prefix}.columns.{heading}"] for heading in section.columns),
        across=(across, cell) if across and cell else None,
        boxes=boxes.key if boxes else "",
        box_sets=box_sets.key if box_sets else "",
    )


def checks(graph: Graph) -> list[CheckSlot]:
    return [
        CheckSlot(
            key=part.key(member.name),
            part=part.path,
            part_label=part.label,
            name=member.name,
            level=member.keys.get("level", "rule"),
            message=graph.bundles[part.key(member.name)].words.get(
                f"{member.name}.message", Words(f'It fails "{member.name}".')
            ),
            page=member.entries[-1].origin.reference or member.entries[0].origin.reference,
            waiver=part.waivers.get(member.name),
        )
        for part in graph.parts
        for member in part.kind.members.values()
        if member.sort == "check"
    ]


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
        f"{amendment.summary} ({amendment.id})"
        for amendment in ruleset.amendments.values()
        if amendment.id in ruleset.on and any(about.name in kinds for about in amendment.about)
    ]
