"""The answer to `why`: as a tree for a terminal, as JSON, and as a Mermaid or DOT graph."""

import re
from collections.abc import Iterator
from typing import Any

from wainwright.engine.audit import Explanation, TraceText, Version
from wainwright.rules.assembly import Assembly
from wainwright.rules.browsing import citation
from wainwright.rules.definitions import Amendment, Origin
from wainwright.rules.sources import listing
from wainwright.tools.formats.tabular import bold, dim, one_line, paragraph

_REPEATS = {"loop": "(round the loop)", "elsewhere": "(explained elsewhere here)"}
_BASIS = {
    "design": "given at",
    "pin": "pinned at",
    "holder": "set at",
    "default": "the default, at",
}


def cited(book: Assembly, origin: Origin) -> str:
    """A citation by title, as in `Errata, p. 22; single source`."""
    doubt = origin.confidence if origin.confidence != "confirmed" else ""
    return "; ".join(filter(None, (citation(book, origin), doubt)))


def by_id(origin: Origin) -> str:
    """A citation by id, as in `vehicles p. 22, confirmed`."""
    page = f" {origin.reference}" if origin.page else ""
    mark = f", {origin.confidence}" if origin.confidence else ""
    return f"{origin.amendment or origin.catalog}{page}{mark}"


def remarks(origin: Origin) -> list[str]:
    texts = {"Note": origin.note, "Ruling": origin.ruling, "Alternative": origin.alternative}
    return [f"{word}: {text}" for word, text in texts.items() if text]


def source_of(node: Explanation) -> str:
    if node.basis in ("design", "pin", "holder"):
        return f"{_BASIS[node.basis]} {node.location}"
    default = "the default of " if node.basis == "default" else ""
    return f"{default}{node.address}; {by_id(node.history[-1].origin)}; {node.location}"


def _where(version: Version) -> str:
    return f"({by_id(version.origin)}; {version.location})"


def earlier_line(version: Version, used: TraceText | None = None) -> str:
    """The line for an earlier version. `used` is its working, if a later one builds on it."""
    is_amended = version.is_amended
    if used:
        steps = " = ".join(dict.fromkeys([used.formula, used.figures]))
        word, verb = ("previous", "amended by") if is_amended else ("inherited", "extended in")
        return f"{word} = {steps} {_where(version)}, {verb} {version.replaced_by}"
    verb = "until" if is_amended else "overridden in"
    return f"was {version.text or 'an input'} {_where(version)} {verb} {version.replaced_by}"


def details(node: Explanation) -> list[tuple[str, str]]:
    """The lines that explain one value, each with its sort: "working", "history" or "remark"."""
    lines = [("remark", node.remark)] if node.remark else []
    lines += [
        ("working", f"applies when {condition.formula}: {condition.figures}")
        for condition in node.conditions
    ]
    if working := node.working:
        steps = dict.fromkeys([node.shown, working.formula, working.figures])
        lines += [("working", f"= {text}") for text in list(steps)[1:]]
        lines += [("working", f"as {branch}") for branch in working.branches]
        if node.in_all:
            lines.append(("working", f"in all, {node.in_all}"))
    for version in reversed(node.history[:-1]) if node.basis != "design" else ():
        if version.is_amended or version.stage in node.workings:
            lines.append(("history", earlier_line(version, node.workings.get(version.stage))))
    lines += [
        ("remark", text) for text in remarks(node.history[-1].origin) if node.basis != "design"
    ]
    for cell in node.cells:
        last = cell.history[-1]
        formula = f"{last.text} = " if cell.is_worked_out else ""
        lines.append(("working", f"row {cell.address} = {formula}{cell.shown} {_where(last)}"))
        lines += [
            ("history", f"  {earlier_line(version)}") for version in reversed(cell.history[:-1])
        ]
    if node.loop:
        lines.append(("working", f"solved as a loop: {listing(node.loop)}"))
    return lines


def _walk(top: Explanation) -> Iterator[tuple[Explanation, str, str]]:
    """Each node in reading order, with the tree's lines that lead its first row and its others."""
    waiting = [(top, "", "")]
    while waiting:
        node, lead, under = waiting.pop()
        yield node, lead, under
        for child in reversed(node.inputs):
            branch, margin = ("└─ ", "   ") if child is node.inputs[-1] else ("├─ ", "│  ")
            waiting.append((child, under + branch, under + margin))


def as_text(top: Explanation, amendments: list[Amendment], doubts: list[Version]) -> str:
    lines = []
    for node, lead, under in _walk(top):
        head = f"{lead}{bold(f'{node.path} = {node.shown}')}"
        if node.repeat:
            lines.append(f"{head}  {dim(_REPEATS[node.repeat])}")
            continue
        lines.append(f"{head}  {dim(one_line(f'[{source_of(node)}]'))}")
        margin = under + ("│  " if node.inputs else "   ")
        lines += [paragraph(text, margin, f"{margin}    ") for _, text in details(node)]
    if any(node.left_out for node, _, _ in _walk(top)):
        lines += ["", dim("There is more below: use --depth, or ask why of any path here.")]
    if amendments:
        lines += ["", bold("Amendments with a hand in it")]
    for amendment in amendments:
        lines.append(paragraph(f"{by_id(amendment.origin)}: {amendment.summary}", "  - "))
        lines += [paragraph(text, "    ") for text in remarks(amendment.origin)]
    if doubts:
        lines += ["", bold("It rests on doubtful rulings")]
    for version in doubts:
        lines.append(paragraph(f"{version.address} ({by_id(version.origin)})", "  - "))
        lines += [paragraph(text, "    ") for text in remarks(version.origin._replace(note=""))]
    return "\n".join(lines)


def version_json(version: Version) -> dict[str, Any]:
    return {
        "address": version.address,
        "formula": version.text,
        **{key: text or None for key, text in version.origin._asdict().items()},
        "file": version.location.source.name,
        "line": version.location.line,
        "replaced_by": version.replaced_by or None,
    }


def as_json(node: Explanation) -> dict[str, Any]:
    head = {"path": node.path, "value": node.value, "unit": node.unit, "shown": node.shown}
    if node.repeat:
        return head | {"repeat": node.repeat}
    working, origin = node.working, node.history[-1].origin
    return head | {
        "address": node.address,
        "basis": node.basis,
        "formula": working.formula if working else None,
        "figures": working.figures if working else None,
        "branches": list(working.branches) if working else [],
        "source": {
            "catalog": origin.catalog,
            "amendment": origin.amendment or None,
            "page": origin.page or None,
            "file": node.location.source.name,
            "line": node.location.line,
            "text": source_of(node),
        },
        "history": [version_json(version) for version in node.history],
        "rows": [
            {
                "address": cell.address,
                "shown": cell.shown,
                "history": list(map(version_json, cell.history)),
            }
            for cell in node.cells
        ],
        **({"loop": node.loop} if node.loop else {}),
        "details": details(node),
        "inputs": [as_json(child) for child in node.inputs],
        "left_out": node.left_out,
    }


def _graph(top: Explanation) -> tuple[list[tuple[list[str], bool]], list[tuple[int, int]]]:
    """Boxes, each with its lines and whether an amendment touches it; and arrows between them."""
    nodes = [node for node, _, _ in _walk(top) if not node.repeat]
    numbers = {node.path: number for number, node in enumerate(nodes)}
    boxes = []
    for node in nodes:
        hands = sorted({version.origin.amendment for version in node.versions_in_use} - {""})
        formula = [node.working.formula] if node.working else []
        texts = [f"{node.path} = {node.shown}", *formula, *hands]
        boxes.append((list(map(one_line, texts)), bool(hands)))
    return boxes, [
        (numbers[child.path], numbers[node.path]) for node in nodes for child in node.inputs
    ]


def as_mermaid(top: Explanation) -> str:
    boxes, arrows = _graph(top)
    lines = ["flowchart BT", "  classDef amended fill:#fde8c8,stroke:#b45309,color:#000"]
    for number, (texts, is_amended) in enumerate(boxes):
        label = "<br>".join(
            re.sub(r"[^\w .,=/+()-]", lambda match: f"#{ord(match[0])};", text) for text in texts
        )
        lines.append(f'  n{number}["{label}"]' + (":::amended" if is_amended else ""))
    return "\n".join(lines + [f"  n{start} --> n{end}" for start, end in arrows])


def as_dot(top: Explanation) -> str:
    boxes, arrows = _graph(top)
    lines = ["digraph why {", "  rankdir=BT;", "  node [shape=box];"]
    for number, (texts, is_amended) in enumerate(boxes):
        label = "\\n".join(
            re.sub(r'["\\]', r"\\\g<0>", text.replace("&", "&amp;")) for text in texts
        )
        style = ', style=filled, fillcolor="#fde8c8"' if is_amended else ""
        lines.append(f'  n{number} [label="{label}"{style}];')
    return "\n".join([*lines, *(f"  n{start} -> n{end};" for start, end in arrows), "}"])
