"""A design's states. Their inputs are given in the design view's own fields."""

from typing import Any

from flask import Blueprint

from wainwright.engine.sheets import side_by_side, text_of
from wainwright.tools.editing.intentions.states import AddState, RemoveState
from wainwright.tools.workbench.context import design, field, html, is_metric, url
from wainwright.tools.workbench.edits import Action, edit

routes = Blueprint("states", __name__, url_prefix="/design/states")


@routes.get("")
def table() -> str:
    section = side_by_side(design().built().model).as_section(is_metric())
    rows = [list(map(text_of, row.cells)) for row in section.rows]
    return html("states.html", headings=section.headings, rows=rows)


@edit(routes, "/new")
def new() -> Action[Any]:
    state = AddState(design().path, field("title"))
    return Action(state, "side effects", next_page=lambda _: url("/design", state=state.name))


@edit(routes, "/remove")
def remove() -> Action[Any]:
    return Action(RemoveState(design().path, field("state")), next_page=lambda _: url("/design"))
