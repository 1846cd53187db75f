"""The answer to `blame`."""

import math
from typing import Any

from wainwright.engine.audit import Blame, BlameStep, SinceFirstPrinting
from wainwright.tools.formats import ledgers
from wainwright.tools.formats.figures import Printer
from wainwright.tools.formats.ledgers import LedgerReport
from wainwright.tools.formats.report import (
    Block,
    Heading,
    Page,
    Paragraph,
    Report,
)

END = "Now"


def remarks(statement: LedgerReport, since: SinceFirstPrinting) -> list[str]:
    """The sentences that go under a blame's tables."""
    blames, titles, accounts = statement.ledger
    lines, title_of = [], statement.ledger.title_of
    if not accounts:
        what = titles[blames[0].slot.key] if len(blames) == 1 else "anything on this sheet"
        lines.append(f"No amendment changes {what}.")
    for blame in blames if len(blames) == 1 else ():
        printer = Printer(blame.slot, statement.metric)
        lines += [
            f'Amendments act on each other here: with only "{title_of(change)}" off, '
            f"it is {printer.shown(change.without)}."
            for change in blame.changes
            if _interacts(blame, change, printer)
        ]
    if since.needed:
        needed = "; ".join(since.needed_titles)
        lines.append(f"The design uses what these add, so that stays throughout: {needed}.")
    return lines


def _interacts(blame: Blame, change: BlameStep, printer: Printer) -> bool:
    """Whether a step's size differs from what switching off only its amendment would undo."""
    step = printer.difference(change.before, change.after)
    alone = printer.difference(change.without, blame.after)
    return step is not None and alone is not None and not math.isclose(step, alone, rel_tol=1e-6)


def report_of(name: str, statement: LedgerReport, since: SinceFirstPrinting) -> Report:
    def blocks(width: int | None) -> list[Block]:
        beneath = (Paragraph(text, is_indented=False, gap=1) for text in remarks(statement, since))
        return [Heading(name, level=2), *ledgers.blocks_of(statement, width), *beneath]

    def page() -> Page:
        context = {"name": name, "statement": statement, "remarks": remarks(statement, since)}
        return Page("blame.html", context)

    return Report(blocks, lambda: _records(statement), page)


def _records(statement: LedgerReport) -> list[list[str]]:
    rows = [["Value", "Amendment", "Page", "Change", "Result", "How", "Label"]]
    for blame in statement.ledger.blames:
        printer, path = Printer(blame.slot, statement.metric), blame.slot.key
        label = str(statement.ledger.titles[path])
        rows.append([path, "with no amendments", "", "", printer.shown(blame.before), "", label])
        rows += [
            [
                path,
                change.name,
                change.amendment.origin.page if change.amendment else "",
                printer.change(change.before, change.after),
                printer.shown(change.after),
                change.amendment.summary if change.amendment else "",
                label,
            ]
            for change in blame.changes
        ]
    return rows


def as_json(blame: Blame, label: str, needed: list[str], metric: bool) -> dict[str, Any]:
    printer = Printer(blame.slot, metric)
    return {
        "path": blame.slot.key,
        "label": label,
        "before": printer.plain(blame.before),
        "after": printer.plain(blame.after),
        "unit": printer.unit.text,
        "changes": [
            {
                "amendment": change.name,
                "page": change.amendment.origin.page if change.amendment else "",
                "summary": change.amendment.summary if change.amendment else "",
                "before": printer.plain(change.before),
                "after": printer.plain(change.after),
                "alone": printer.difference(change.without, blame.after),
                "without": printer.plain(change.without),
                "routes": change.routes,
                "edits": [
                    {"address": edit.address, "from": edit.old, "to": edit.new}
                    for edit in change.edits
                ],
                "joined": [{"amendment": name, "reason": cause} for name, cause in change.joined],
            }
            for change in blame.changes
        ],
        "needed": needed,
    }
