"""The design view: a tree of parts, the form of one of them, and the sheet."""

from typing import Any

import click
from flask import Blueprint, Response

from wainwright.engine.binding.emitter import gate_key
from wainwright.engine.binding.parts import Part
from wainwright.engine.request import Request
from wainwright.engine.search import targets
from wainwright.engine.sheet import sheet_of
from wainwright.rules.problems import refusal
from wainwright.tools.editing.catalogs import slug
from wainwright.tools.formats import sheets
from wainwright.tools.formats.definitions import concrete
from wainwright.tools.workbench import forms
from wainwright.tools.workbench.context import (
    chosen_part,
    design,
    field,
    go_to,
    html,
    is_metric,
    sheet_html,
    update,
)
from wainwright.tools.workbench.guards import PRINTED_PAGE_POLICY
from wainwright.tools.workbench.workspace import Built

routes = Blueprint("designing", __name__, url_prefix="/design")

_DOWNLOADS = {"html": "html", "markdown": "md", "csv": "csv", "text": "txt"}


def _view(built: Built) -> dict[str, Any]:
    graph, part = built.model.graph, chosen_part(built, or_top=True)
    findings: dict[str, list[Any]] = {}
    listed = {each.path for each in graph.parts if _is_in_tree(each, built)}
    for finding in built.result.findings(is_metric()):
        path = finding.part
        while path not in listed:
            path = path.rpartition(".")[0]
        findings.setdefault(path, []).extend([finding] if finding.level != "note" else [])
    return {
        "top": graph.top,
        "part": part,
        "listed": listed,
        "findings": findings,
        "fields": forms.filled_fields(graph, part, built.result, is_metric()),
    }


def _is_in_tree(part: Part, built: Built) -> bool:
    """A part that is always there is listed only if it applies and there is something to set."""
    if not part.is_automatic:
        return True
    applies = not part.gate or built.result.raw(gate_key(part.gate)) is not False
    has_inputs = any(
        m.sort == "input" and m.name not in part.given for m in part.kind.members.values()
    )
    return not part.is_listed and applies and bool(has_inputs or part.kind.holds or part.given)


@routes.get("")
def page() -> str:
    built = design().built()
    view = _view(built)
    book, part = built.model.graph.book, view["part"]
    return html(
        "design.html",
        **view,
        sheet=sheet_html(built),
        figures=[path for path, sort in built.given_inputs().items() if sort == "number"],
        fitting=[book.kinds[name] for name in concrete(book, part.kind.holds)],
        headlines=built.result.headlines(),
        downloads=_DOWNLOADS,
    )


def _followed(built: Built) -> dict[str, Any]:
    view = _view(built)
    hints = {f"now-{each.name}": html("current.html", field=each) for each in view["fields"]}
    return update(
        sheet=sheet_html(built),
        tree=html("tree.html", **view),
        findings=html("findings.html", **view),
        **hints,
    )


@routes.post("/set")
def set_input() -> dict[str, Any]:
    file = design().for_editing(field("stamp"))
    part, name = chosen_part(design().last_built()), field("name")
    value: object = field("value") or None
    if name != "name":
        if name not in part.kind.members:
            raise refusal(f'there is no input "{name}"', None)
        value = forms.as_toml(part.kind.members[name].type, field("value"), is_metric())
    file.set_input(part.key(name), value)
    return _followed(design().commit(file, label=part.key(name)))


@routes.post("/waive")
def waive() -> dict[str, Any]:
    file = design().for_editing(field("stamp"))
    file.set_under(field("owner"), "waive", field("check"), True if field("on") else None)
    return _followed(design().commit(file))


@routes.post("/<any(undo, redo):way>")
def undo(way: str) -> dict[str, Any]:
    design().undo(backwards=way == "undo")
    return go_to()


@routes.post("/solve")
def solve() -> dict[str, Any]:
    file = design().for_editing(field("stamp"))
    target = targets.Target(
        field("vary"), field("until"), bool(field("most")), bool(field("whole")), metric=is_metric()
    )
    found = targets.solve(Request(design().path), target, design().workspace.files())
    if field("apply") and not found.shortfall:
        file.set_input(found.path, found.as_written)
        design().commit(file)
        return go_to()
    return update(solution=html("solution.html", found=found))


@routes.get("/download/<any(html, markdown, csv, text):form>")
def download(form: str) -> Response:
    sheet = sheet_of(design().built().result, is_metric())
    name = slug(sheet.name).encode("ascii", "ignore").decode() or "sheet"
    headers = {"Content-Disposition": f'attachment; filename="{name}.{_DOWNLOADS[form]}"'}
    return Response(
        click.unstyle(sheets.FORMATS[form](sheet)),
        mimetype="application/octet-stream",
        headers=headers,
    )


@routes.get("/print")
def printable() -> Response:
    page = sheets.as_html(sheet_of(design().built().result, is_metric()))
    return Response(
        page,
        headers={"Content-Security-Policy": PRINTED_PAGE_POLICY},
    )
