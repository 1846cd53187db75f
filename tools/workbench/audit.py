"""The audit view: the sheet, and for any figure on it, its why and its blame."""

from flask import Blueprint

from wainwright.engine.audit.routes import differ
from wainwright.engine.audit.trace import Tracer
from wainwright.engine.audit.variants import Variants
from wainwright.engine.audit.why import Why
from wainwright.tools.workbench.context import design, field, html, is_metric, sheet_html

routes = Blueprint("audit", __name__, url_prefix="/audit")


@routes.get("")
def page() -> str:
    built = design().built()
    graph, result = built.model.graph, built.result
    unamended = Variants(graph).under(graph.book.ruleset, frozenset())
    moved = frozenset(
        p for p in result if unamended.graph and differ(unamended.value(p), result.raw(p))
    )
    headlines = result.headlines()
    first = next((path for path in headlines if path in moved), next(iter(headlines or result), ""))
    return html("audit.html", sheet=sheet_html(built, moved), path=field("path") or first)


@routes.get("/why")
def why() -> str:
    built = design().built()
    path = built.model.path_named(field("path"))
    answer = Why(Tracer(built.model.graph, built.result, is_metric()))
    return html(
        "why.html",
        top=answer.tree(path),
        amendments=answer.amendments(path),
        doubts=answer.doubts(path),
    )


@routes.get("/blame")
def blame() -> str:
    model = design().built().model
    trail, needed = design().now().trail
    found = trail.explain(trail.blame(model.compiled.slot(model.path_named(field("path")))))
    return html("waterfall.html", blame=found, needed=needed)
