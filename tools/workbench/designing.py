"""The design view: a tree of parts, the form of one of them, and the sheet."""

from contextlib import suppress

from flask import Blueprint

from wainwright.engine.aids import applies, breakdowns
from wainwright.engine.binding import Part
from wainwright.engine.loading import Built
from wainwright.engine.results import Finding
from wainwright.rules.browsing import vocabulary_of
from wainwright.rules.sources import InputError, as_question, refusal, refuse_any
from wainwright.tools.editing.edits import Edit
from wainwright.tools.editing.forms.typed_figures import as_toml
from wainwright.tools.editing.intentions.inputs import WORDS, SetInput
from wainwright.tools.editing.intentions.intention import Outcome
from wainwright.tools.editing.intentions.subjects import are_alike, copies_of
from wainwright.tools.workbench import exporting, part_fields, parts, pins_and_waivers, solving
from wainwright.tools.workbench.context import (
    chosen_part,
    design,
    field,
    html,
    in_the_state,
    is_metric,
    part_named,
    sheet_html,
)
from wainwright.tools.workbench.edits import Action, PreviewRegions, edit

routes = Blueprint("designing", __name__, url_prefix="/design")


def has_a_form(part: Part, built: Built) -> bool:
    """A part that is always there is listed only if it applies and there is something to set."""
    if not part.is_automatic:
        return True
    has_inputs = any(
        m.sort == "input" and m.name not in part.given for m in part.kind.members.values()
    )
    is_of_use = has_inputs or part.kind.holds or part.pins
    return not part.is_listed and applies(built.result, part) and bool(is_of_use)


def _findings(built: Built, listed: set[str]) -> dict[str, list[Finding]]:
    """By the nearest part that is listed."""
    found: dict[str, list[Finding]] = {}
    for finding in (each for each in built.result.findings(is_metric()) if each.level != "note"):
        path = finding.part
        while path not in listed:
            path = path.rpartition(".")[0]
        found.setdefault(path, []).append(finding)
    return found


def _fields(shown: Built, part: Part) -> list[part_fields.InputField]:
    return part_fields.filled_fields(
        shown.model.graph, part, shown.result, is_metric(), field("state")
    )


@routes.get("")
def page() -> str:
    built, state, faults = design().built(), field("state"), []
    shown, state = (
        built,
        state if any(s.name == state for s in built.model.graph.design.states) else "",
    )
    try:
        shown = in_the_state(built) if state else built
    except InputError as error:
        faults = list(error.problems)
    graph, part = shown.model.graph, chosen_part(shown, or_top=True)
    listed = {each.path for each in graph.parts if has_a_form(each, shown)}
    copies = copies_of(graph, part)
    # Copies that have been made to differ are not made alike again unasked.
    is_alone = field("alone") == "1" if field("alone") else not are_alike(copies)
    together = bool(copies[1:]) and not (is_alone and part.written_at() == part.path)
    outermost = next((each for each in graph.parts if each.is_a_copy and part in each.walk()), None)
    return html(
        "design.html",
        top=graph.top,
        part=part,
        listed=listed,
        copies=copies,
        together=together,
        chosen_scope=field("alone"),
        in_this_copy=set(outermost.walk() if outermost else ()).__contains__,
        state=state,
        states=built.model.graph.design.states,
        state_faults=faults,
        findings=_findings(shown, listed),
        fields=_fields(shown, part),
        sheet=sheet_html(shown),
        completions=vocabulary_of(graph.book, part.kind).completions,
        wanted=field("field"),
        has_shares=bool(graph.book.ruleset.aids.shares),
        **parts.controls(shown, part, listed, together),
        **pins_and_waivers.controls(shown, part),
        **solving.controls(built),
        **exporting.controls(shown),
    )


@routes.get("/shares")
def shares() -> str:
    built = design().built()
    with suppress(InputError):
        built = in_the_state(built)
    return html("shares.html", breakdowns=breakdowns(built.model.graph, built.result, is_metric()))


def _after(tried: Edit[Outcome]) -> Built:
    return in_the_state(tried.build(design().path).required())


def _previewed(tried: Edit[Outcome]) -> PreviewRegions:
    built = _after(tried)
    filled = _fields(built, chosen_part(built))
    hints = {f"now-{each.name}": html("current.html", field=each) for each in filled}
    return PreviewRegions({"sheet": sheet_html(built), **hints})


def _typed_value(built: Built, part: Part, name: str) -> object:
    if name in WORDS:
        return field("value") or None
    if name not in part.kind.members:
        raise refusal(f'there is no input "{name}"', None)
    declared, typed = part.kind.members[name].type, field("value")
    if declared.sort == "number":
        typed = part_fields.with_names(built.model.graph.book, part, typed)
    return as_toml(declared, typed, is_metric())


def _vet_the_state(tried: Edit[Outcome]) -> None:
    """It must still be worked out, with no new figure that could mean two things."""
    known = design().built().model.compiled.notices
    notices = _after(tried).model.compiled.notices
    refuse_any(
        as_question(notice) for notice in notices if notice.ambiguity and notice not in known
    )


@edit(routes, "/set")
def set_input() -> Action[Outcome]:
    built, name, state = design().built(), field("name"), field("state")
    intention = SetInput(part_named(), name, _typed_value(built, chosen_part(built), name), state)
    return Action(intention, "the unseen", shown=_previewed, vet=_vet_the_state if state else None)
