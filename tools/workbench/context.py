"""What every view needs of the request."""

from typing import Any
from urllib.parse import urlencode

from flask import current_app, g, request

from wainwright.engine.aids.plays import play_for
from wainwright.engine.binding.parts import Part
from wainwright.engine.sheets.sheet import sheet_of
from wainwright.rules.definitions.aids import Play
from wainwright.rules.sources.problems import refusal
from wainwright.tools.editing.folders import Built
from wainwright.tools.formats import sheets
from wainwright.tools.formats.pages import render
from wainwright.tools.workbench.open_design import OpenDesign
from wainwright.tools.workbench.open_files import OpenFiles
from wainwright.tools.workbench.workspace import Workspace


def workspace() -> Workspace:
    found: Workspace = current_app.extensions["workspace"]
    return found


def fields() -> dict[str, str]:
    """From the address, and from the body of a POST."""
    if "fields" not in g:
        body = request.get_json() if request.method == "POST" else {}
        sent = body.items() if isinstance(body, dict) else ()
        g.fields = {**request.args, **{key: str(value) for key, value in sent}}
    found: dict[str, str] = g.fields
    return found


def field(name: str) -> str:
    return fields().get(name, "").strip()


def design() -> OpenDesign:
    return workspace().design(field("file"))


def opened() -> OpenFiles:
    return design() if field("file") else workspace().campaign


def chosen_part(built: Built, or_top: bool = False) -> Part:
    found = next((part for part in built.model.graph.parts if part.path == field("part")), None)
    if found is None and not or_top:
        raise refusal("the design no longer has that part", None)
    return found or built.model.graph.top


def is_together() -> bool:
    """Whether an edit is for all of a part's copies."""
    return bool(field("together"))


def is_metric() -> bool:
    """A page says which units it shows, since another tab may have changed the cookie."""
    return request.headers.get("X-Metric", request.cookies.get("metric")) == "1"


def url(route: str, **query: str) -> str:
    """About the same design, or campaign and rules, unless `query` says otherwise."""
    scope = {key: query.pop(key, field(key)) for key in ("file", "under")}
    return f"{route}?{urlencode({key: text for key, text in scope.items() if text} | query)}"


def html(template: str, **context: Any) -> str:
    return render(
        template,
        url=url,
        design=design() if field("file") else None,
        opened=opened(),
        can_undo=workspace().last_to_act(opened(), backwards=True),
        can_redo=workspace().last_to_act(opened(), backwards=False),
        under=field("under"),
        metric=is_metric(),
        view=request.path,
        play=_play(),
        **context,
    )


def _play() -> Play | None:
    built = design().now().built if field("file") else None
    return play_for(built.model.graph) if built else None


def sheet_html(built: Built, moved: frozenset[str] = frozenset()) -> str:
    sheet = sheet_of(built.result, is_metric())
    return html(
        "live_sheet.html",
        sheet=sheet,
        subtitle=sheets.subtitle(sheet),
        remarks=sheets.remarks(sheet),
        moved=moved,
        # An audit is of the design as it stands, and not of one of its states.
        link="" if field("state") else url("/audit", path=""),
        notices=built.model.compiled.notices,
        failures=built.result.failures(),
    )


def regions(**contents: str) -> dict[str, Any]:
    """New contents for parts of the page, by their ids."""
    return {"regions": contents}
