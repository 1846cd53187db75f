"""The workbench as a WSGI application."""

import threading
from collections.abc import Iterable
from typing import Any

from flask import Flask, Response, request

from wainwright.rules.problems import InputError
from wainwright.tools.editing.saving import ChangedOnDisk
from wainwright.tools.formats.pages import render
from wainwright.tools.workbench import audit, context, designing, home, house_rules, parts, variants
from wainwright.tools.workbench.guards import guard
from wainwright.tools.workbench.workspace import Workspace


def create_app(folder: str) -> Flask:
    app = Flask(__name__)
    app.extensions["workspace"] = Workspace(folder)
    guard(app)
    for views in (home, designing, parts, audit, variants, house_rules):
        app.register_blueprint(views.routes)
    app.add_url_rule(
        "/page.css", view_func=lambda: Response(render("page.css"), mimetype="text/css")
    )
    app.register_error_handler(InputError, _refused)
    answer, turn = app.wsgi_app, threading.Lock()

    def one_at_a_time(environ: Any, start_response: Any) -> Iterable[bytes]:
        """Each edit starts from what the one before it saved."""
        with turn:
            return answer(environ, start_response)

    app.wsgi_app = one_at_a_time  # type: ignore[method-assign]
    return app


def _refused(error: InputError) -> tuple[Any, int]:
    status = 409 if isinstance(error, ChangedOnDisk) else 422
    if request.method == "POST" or request.headers.get("X-Fragment"):
        return {
            "regions": {},
            "error": render("problems.html", problems=error.problems, is_brief=True),
        }, status
    try:
        return context.html("refused.html", problems=error.problems), status
    except InputError:
        return render("refused.html", problems=error.problems, design=None), status
