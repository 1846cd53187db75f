"""A design's sheet as a report, and as JSON."""

from typing import Any

from wainwright.engine.results import Finding, Result
from wainwright.engine.sheets import Sheet, SheetSection, sheet_of, text_of
from wainwright.tools.formats.report import Block, Bullets, Columns, Heading, Labeled, Page, Report
from wainwright.units.printing import Metric

CSV_HEADINGS = ["Section", "Item", "Column", "Value"]


def as_json(result: Result, metric: bool = False, for_players: bool = False) -> dict[str, Any]:
    compiled = result.compiled
    values = {
        path: {"value": result.plain(path, metric), "unit": result.unit(path, metric).text}
        for path in result
    }
    for path, figure in values.items():
        if f"{path}:computed" in compiled.positions and not for_players:
            figure["computed"] = result.plain(f"{path}:computed", metric)
    findings = [
        finding for finding in result.findings(metric) if finding.is_problem or not for_players
    ]
    return {
        "name": compiled.name,
        "rules": list(compiled.rules),
        "values": values,
        "problems": [_finding(finding) for finding in findings if finding.is_problem],
        "waived": [
            _finding(finding) | {"reason": finding.waiver}
            for finding in findings
            if finding.waiver is not None
        ],
        "notes": [finding.message for finding in findings if finding.level == "note"]
        + (compiled.notes if not for_players else []),
        "unknown": [
            {"address": unknown.address, "reason": unknown.reason, "paths": paths}
            for unknown, paths in result.unknowns.items()
        ],
    }


def _finding(finding: Finding) -> dict[str, Any]:
    return {
        key: getattr(finding, key) for key in ("part", "check", "level", "message", "page", "label")
    }


def subtitle(sheet: Sheet) -> str:
    return f"{sheet.kind}; rules: {', '.join(sheet.rules)}"


def finding_text(finding: Finding) -> str:
    where = f"{finding.part_label}: " if finding.part else ""
    rule = f"rule: {finding.label}" if finding.label else finding.address
    return f"{where}{finding.message} ({finding.page and f'{finding.page}; '}{rule})"


def broken_rules(result: Result, metric: Metric) -> list[str]:
    """The broken rules as the sheet words them, to go beside an export, which leaves them out."""
    if result.is_legal:
        return []
    findings = sheet_of(result, metric).findings
    return [finding_text(finding) for finding in findings if finding.level == "rule"]


def remarks(sheet: Sheet) -> dict[str, list[str]]:
    """What goes beneath the sheet, by heading."""
    by_heading = {
        "Broken rules": [
            finding_text(finding) for finding in sheet.findings if finding.level == "rule"
        ],
        "Cautions": [
            finding_text(finding) for finding in sheet.findings if finding.level == "caution"
        ],
        "Notes": sheet.notes,
    }
    return {heading: lines for heading, lines in by_heading.items() if lines}


def _lines(section: SheetSection) -> list[list[str]]:
    return [[label, text_of(cell)] for label, cell in section.lines]


def _rows(section: SheetSection) -> list[list[str]]:
    return [[text_of(cell) for cell in row.cells] for row in section.rows]


def report_of(sheet: Sheet) -> Report:
    context = {"sheet": sheet, "subtitle": subtitle(sheet), "remarks": remarks(sheet)}
    return Report(
        lambda _: blocks_of(sheet),
        lambda: [CSV_HEADINGS, *csv_rows(sheet)],
        lambda: Page("sheet.html", context),
    )


def blocks_of(sheet: Sheet, gap: int = 0) -> list[Block]:
    blocks: list[Block] = [Heading(sheet.name, subtitle=subtitle(sheet), gap=gap)]
    for section in sheet.sections:
        blocks.append(Heading(section.title, level=2, gap=1))
        if section.lines:
            blocks.append(Labeled(_lines(section)))
        if section.rows:
            blocks.append(Columns(section.headings, _rows(section), gap=1 if section.lines else 0))
    for heading, texts in remarks(sheet).items():
        blocks += [Heading(heading, level=2, gap=1), Bullets(texts)]
    return blocks


def csv_rows(sheet: Sheet) -> list[list[str]]:
    """A sheet as records, one figure to a row, so that every section has the same columns."""
    rows = [["Design", "Name", "", sheet.name]]
    for section in sheet.sections:
        rows += [[section.title, label, "", text] for label, text in _lines(section)]
        rows += [
            [section.title, first, heading, text]
            for first, *rest in _rows(section)
            for heading, text in zip(section.headings[1:], rest, strict=True)
            if text
        ]
    rows += [[heading, "", "", text] for heading, texts in remarks(sheet).items() for text in texts]
    return rows
