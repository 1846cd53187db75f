"""A design that came in a link. It has a folder and a workbench of its own, which saves nothing."""

import shutil
from pathlib import Path

from flask import Flask, redirect, request
from werkzeug.wrappers import Response

from wainwright.rules.sources import refusal
from wainwright.tools.editing.sharing.links import read_link
from wainwright.tools.workbench import audit
from wainwright.tools.workbench.app import create_app
from wainwright.tools.workbench.context import url
from wainwright.tools.workbench.editions import Edition

_VIEWS = (None, audit.routes.name)


def linked_app(link: str, folder: Path) -> Flask:
    """The workbench for a link. Whatever was in the folder goes."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    app = create_app(str(folder), edition=Edition.LINKED)

    @app.get("/open")
    def open_link() -> Response:
        design, parcel = read_link(link)
        for name, contents in parcel.files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(contents)
        return redirect(url("/audit", file=design))

    @app.before_request
    def allow_only_reading() -> None:
        if request.blueprint not in _VIEWS and request.path != "/stamp":
            fix = "go back, and add it to your campaign"
            raise refusal("a shared design can only be read and audited", None, fix)

    return app
