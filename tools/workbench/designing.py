"""The design view: a tree of parts, the form of one of them, and the sheet."""

from typing import Any

from flask import Blueprint, Response

from wainwright.engine.binding.emitter import gate_key
from wainwright.engine.binding.parts import Part
from wainwright.engine.loading.request import Request
from wainwright.engine.results.shown import sheet_figures
from wainwright.engine.search import targets
from wainwright.engine.sheets.sheet import Sheet, sheet_of
from wainwright.rules.browsing.kinds import concrete
from wainwright.rules.browsing.labelling import vocabulary_of
from wainwright.rules.browsing.topics import other_names
from wainwright.rules.sources.problems import refusal, refuse_any
from wainwright.rules.sources.readings import as_question
from wainwright.tools.editing.folders import Built
from wainwright.tools.editing.saving import in_words
from wainwright.tools.editing.typed_figures import as_toml
from wainwright.tools.formats import sheets, tabular
from wainwright.tools.workbench import part_fields
from wainwright.tools.workbench.context import (
    chosen_part,
    design,
    field,
    html,
    is_metric,
    opened,
    regions,
    sheet_html,
    workspace,
)
from wainwright.tools.workbench.downloads import download, printable
from wainwright.tools.workbench.edits import Edit, Preview, edit, only_once
from wainwright.tools.workbench.open_design import Reading

routes = Blueprint("designing", __name__, url_prefix="/design")


def _view(built: Built) -> dict[str, Any]:
    graph, part = built.model.graph, chosen_part(built, or_top=True)
    findings: dict[str, list[Any]] = {}
    listed = {each.path for each in graph.parts if has_a_form(each, built)}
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
        "fields": part_fields.filled_fields(graph, part, built.result, is_metric()),
    }


def has_a_form(part: Part, built: Built) -> bool:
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
        figures=built.titles(p for p, sort in built.given_inputs().items() if sort == "number"),
        goals=[(each, each) for each in map(str, sheet_figures([built.result]).values())],
        completions=vocabulary_of(book, part.kind).completions,
        wanted=field("field"),
        adding=field("add"),
        like=field("like"),
        other_names=lambda kind: other_names(book, kind),
        fitting=[book.kinds[name] for name in concrete(book, part.kind.holds)],
        downloads={
            form: ends[0] for form, ends in tabular.ENDINGS.items() if form in sheets.FORMATS
        },
    )


def _previewed(after: Reading) -> Preview:
    built = after.required()
    filled = part_fields.filled_fields(
        built.model.graph, chosen_part(built), built.result, is_metric()
    )
    hints = {f"now-{each.name}": html("current.html", field=each) for each in filled}
    return Preview({"sheet": sheet_html(built), **hints})


@edit(routes, "/set")
def set_input() -> Edit:
    part, name = chosen_part(design().built()), field("name")
    value: object = field("value") or None
    if name != "name":
        if name not in part.kind.members:
            raise refusal(f'there is no input "{name}"', None)
        declared, typed = part.kind.members[name].type, field("value")
        if declared.sort == "number":
            typed = part_fields.with_names(design().built().model.graph.book, part, typed)
        value = as_toml(declared, typed, is_metric())
    file = design().file()
    file.set_input(part.key(name), value)
    return Edit(file.changes(), shown=_previewed)


@edit(routes, "/waive")
def waive() -> Edit:
    def is_waived(built: Built) -> bool | None:
        checks = built.model.compiled.checks
        return next((each.waiver is not None for each in checks if each.key == path), None)

    path, file = ".".join(filter(None, (field("owner"), field("check")))), design().file()
    if is_waived(design().built()) is None:
        raise refusal("the design no longer has that rule", None)
    file.set_under("waive", path, True if field("on") else None)
    if not field("on") and is_waived(design().tried(file.changes()).required()):
        file.set_under("waive", path, False)  # it is waived in another file, or for every copy
    return Edit(file.changes())


@routes.post("/<any(undo, redo):way>")
@only_once
def undo(way: str) -> dict[str, Any]:
    last = workspace().last_to_act(opened(), backwards=way == "undo")
    changes = last.undo(backwards=way == "undo") if last else {}
    workspace().look_again()
    verb = "Undone" if way == "undo" else "Redone"
    said = [f"{workspace().name(path)} {in_words(each)}" for path, each in changes.items()]
    return {"stamp": opened().stamp, "notice": said and f"{verb}: {'; '.join(said)}."}


@routes.post("/solve")
def solve() -> dict[str, Any]:
    """Its answer is saved as any other input is."""
    target = targets.Target(
        field("vary"), field("until"), bool(field("most")), bool(field("whole")), metric=is_metric()
    )
    found = targets.solve(Request(design().path), target, workspace().files())
    typed = (each for each in found.notices if each.location and not each.location.source.is_file)
    refuse_any(as_question(each) for each in typed if each.ambiguity)
    return regions(solution=html("solution.html", found=found))


def _whole_sheet() -> Sheet:
    built = design().built()
    refuse_any(built.result.failures())
    return sheet_of(built.result, is_metric(), for_players=bool(field("player")))


@routes.get("/download/<any(html, markdown, csv, text):form>")
def saved_sheet(form: str) -> Response:
    sheet = _whole_sheet()
    return download(sheets.FORMATS[form](sheet), sheet.name, form)


@routes.get("/print")
def sheet_to_print() -> Response:
    return printable(sheets.as_html(_whole_sheet()))
