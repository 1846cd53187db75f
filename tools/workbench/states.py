"""A design's states. Their inputs are given in the design view's own fields."""

from flask import Blueprint

from wainwright.engine.sheets.likeness import text_of
from wainwright.engine.sheets.states import side_by_side
from wainwright.tools.editing import states
from wainwright.tools.workbench.context import design, field, html, is_metric, url
from wainwright.tools.workbench.edits import Edit, edit

routes = Blueprint("states", __name__, url_prefix="/design/states")


@routes.get("")
def table() -> str:
    section = side_by_side(design().built().model).as_section(is_metric())
    rows = [list(map(text_of, row.cells)) for row in section.rows]
    return html("states.html", headings=section.headings, rows=rows)


@edit(routes, "/new")
def new() -> Edit:
    file = design().file()
    name = states.begin(file, design().built().model.graph, field("title"))
    return Edit(file.changes(), go=url("/design", state=name))


@edit(routes, "/remove")
def remove() -> Edit:
    file = design().file()
    states.remove(file, states.state_named(design().built().model.graph, field("state")))
    return Edit(file.changes(), go=url("/design"))
