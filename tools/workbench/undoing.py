"""Undo and Redo, which go through one history wherever they are pressed."""

import os
from typing import Any

from flask import Blueprint

from wainwright.tools.workbench.context import design, field, is_metric, opened, root, workspace
from wainwright.tools.workbench.edits import idempotent
from wainwright.tools.workbench.notices import notice

routes = Blueprint("undoing", __name__, url_prefix="/design")


@routes.post("/<any(undo, redo):way>")
@idempotent
def undo(way: str) -> dict[str, Any]:
    taken = workspace().history.undo_or_redo(way == "undo", workspace().contents(), is_metric())
    workspace().invalidate()
    if not taken:
        return {"stamp": opened().stamp, "notice": ""}
    step, trials = taken
    message = f"{'Undone' if way == 'undo' else 'Redone'}: {step.in_full}."
    is_gone = field("file") and not os.path.lexists(design().path)
    return {
        "stamp": opened().stamp,
        "notice": notice(message, trials, "headlines"),
        "go": f"{root()}/" if is_gone else "",
    }
