"""The answer to `blame`."""

import math
from typing import Any

from wainwright.engine.audit.blame import Blame, Change
from wainwright.engine.running.gaps import Failure
from wainwright.rules.sources.names import listing
from wainwright.tools.formats import tabular
from wainwright.tools.formats.figures import Printer

START, END = "with no amendments", "now"
_LONGEST_EDIT = 44
_LONGEST_ROUTE = 6


def route_text(route: list[str]) -> str:
    return " → ".join(route if len(route) <= _LONGEST_ROUTE else [*route[:3], "…", *route[-2:]])


def asides(blame: Blame, change: Change, printer: Printer) -> list[str]:
    """What the amendment is, the edit itself where that is short, and the way it got here."""
    lines = [change.amendment.summary] if change.amendment and change.amendment.summary else []
    lines += [
        f"{address}: {old} → {new}"
        for address, old, new, builds_on_old in change.edits[:2]
        if old and new and len(old + new) <= _LONGEST_EDIT and not builds_on_old
    ]
    lines += [
        f"with {name}, which cannot be computed alone: {cause}" for name, cause in change.joined
    ]
    lines += [f"through {route_text(route)}" for route in change.routes[:2] if route[1:]]
    if others := [route[0] for route in change.routes[2:] if route]:
        lines.append(f"and through {listing(others)}")
    step, alone = (
        printer.difference(change.before, change.after),
        printer.difference(change.without, blame.after),
    )
    if step is not None and alone is not None and not math.isclose(step, alone, rel_tol=1e-6):
        lines.append(
            f"alone, with all the others on: {printer.change(change.without, blame.after)}"
        )
    return lines


def as_text(blames: list[Blame], needed: list[str], metric: bool) -> str:
    blocks, still = [], []
    for blame in blames:
        if blame.changes or len(blames) == 1:
            blocks.append(_block(blame, Printer(blame.slot, metric)))
        else:
            still.append(blame.slot.key)
    if still:
        blocks.append(tabular.paragraph(f"No amendment changes {', '.join(still)}.", ""))
    if needed:
        text = f"The design needs what these add, so that stays throughout: {', '.join(needed)}."
        blocks.append(tabular.paragraph(text, ""))
    return "\n\n".join(blocks)


def _block(blame: Blame, printer: Printer) -> str:
    rows = [[START, "", printer.shown(blame.before)]]
    notes: list[list[str]] = [[blame.before.cause] if isinstance(blame.before, Failure) else []]
    for change in blame.changes:
        page = change.amendment.origin.reference if change.amendment else ""
        rows.append([change.name, page, printer.change(change.before, change.after)])
        notes.append(asides(blame, change, printer))
    rows.append([END, "", printer.shown(blame.after)])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [tabular.bold(blame.slot.key)]
    for (name, page, figure), remarks in zip(rows, [*notes, []], strict=True):
        lines.append(
            tabular.one_line(f"  {name:{widths[0]}}  {page:{widths[1]}}  {figure:>{widths[2]}}")
        )
        lines += [tabular.dim(tabular.paragraph(text, "      ")) for text in remarks if text]
    return "\n".join(lines)


def as_json(blame: Blame, needed: list[str], metric: bool) -> dict[str, Any]:
    printer = Printer(blame.slot, metric)
    return {
        "path": blame.slot.key,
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


def as_table(blames: list[Blame], metric: bool) -> tuple[list[str], list[list[str]]]:
    rows = []
    for blame in blames:
        printer, path = Printer(blame.slot, metric), blame.slot.key
        rows.append([path, START, "", "", printer.shown(blame.before), ""])
        rows += [
            [
                path,
                change.name,
                change.amendment.origin.page if change.amendment else "",
                printer.change(change.before, change.after),
                printer.shown(change.after),
                "; ".join(asides(blame, change, printer)),
            ]
            for change in blame.changes
        ]
    return ["Value", "Amendment", "Page", "Change", "Result", "How"], rows
