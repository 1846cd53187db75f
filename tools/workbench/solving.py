"""Changes that the engine proposes, and the GM accepts: answers to a target, and remedies."""

import itertools
import json
from typing import Any

from flask import Blueprint

from wainwright.engine import search  # which loads numpy, once a name is asked of it
from wainwright.engine.aids import Attempts, InputChanges, offers
from wainwright.engine.loading import Built, Request
from wainwright.engine.results import sheet_figures
from wainwright.rules.sources import as_question, refusal, refuse_any
from wainwright.tools.editing.intentions.path_keys import written_path
from wainwright.tools.editing.intentions.solutions import Accept
from wainwright.tools.editing.intentions.subjects import copies_of
from wainwright.tools.formats.input_changes import input_change_report
from wainwright.tools.workbench.context import (
    design,
    field,
    fields,
    html,
    is_metric,
    regions,
    workspace,
)
from wainwright.tools.workbench.edits import Action, edit

routes = Blueprint("solving", __name__, url_prefix="/design")
_MOST_REMEDIES = 5


def controls(built: Built) -> dict[str, Any]:
    """The solver's goals, and the inputs that it can find: copies together, and then singly."""
    graph, figures = built.model.graph, dict[str, str]()
    parts = {part.path: part for part in graph.parts}
    for path, sort in built.given_inputs().items():
        if sort != "number":
            continue
        owner, _, name = path.rpartition(".")
        title = str(built.result.compiled.title(path))
        if (shared := ".".join((*written_path(parts[owner], with_its_copies=True), name))) != path:
            figures.setdefault(
                shared, f"{title} (all {len(copies_of(graph, parts[owner]))} copies)"
            )
        figures[path] = title
    goals = [(label, label) for label in map(str, sheet_figures([built.result]).values())]
    return {"figures": figures, "goals": goals}


def to_accept(changes: InputChanges) -> str:
    """The changes as JSON for a form to send back, stamped to hold only for these files."""
    values = {path: change.as_written for path, change in changes.items()}
    return json.dumps({"stamp": design().stamp, "values": values})


@routes.post("/solve")
def solve() -> dict[str, Any]:
    others = (path for key, path in fields().items() if key.startswith("also-") and path)
    varied = [field("vary"), *others]
    largest, whole, mends = (bool(field(key)) for key in ("most", "whole", "mend"))
    target = search.Target(varied, field("until"), largest, whole, metric=is_metric(), mends=mends)
    solution = search.solve_target(Request(design().path), target, workspace().files())
    typed = (
        notice
        for notice in solution.notices
        if notice.location and not notice.location.source.is_file
    )
    refuse_any(as_question(problem) for problem in typed if problem.ambiguity)
    effect = input_change_report(solution.changes, solution.before, solution.after, is_metric())
    answer = html(
        "solution.html", solution=solution, effect=effect, changes=to_accept(solution.changes)
    )
    return regions(solution=answer)


@routes.get("/remedies")
def remedies() -> str:
    model = design().built().model
    attempts, rows = Attempts(model), []
    for offer in itertools.islice(offers(attempts), _MOST_REMEDIES):
        effect = input_change_report(
            offer.changes, model, attempts.in_full(offer.changes), is_metric()
        )
        title = model.compiled.title(offer.check.key)
        rows.append((offer, title, effect, to_accept(offer.changes)))
    return html("remedies.html", remedies=rows)


def acceptance() -> Accept:
    """The intention to make the changes that `to_accept` put in the request's form."""
    try:
        proposal = json.loads(field("changes"))
        stamp, values = proposal["stamp"], dict(proposal["values"])
    except (ValueError, KeyError, TypeError):
        raise refusal("that change no longer fits the design", None) from None
    design().refuse_if_stale(str(stamp))
    return Accept(design().path, design().built().model, values)


@edit(routes, "/accept")
def accept() -> Action[Any]:
    return Action(acceptance())
