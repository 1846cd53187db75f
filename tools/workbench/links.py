"""Sharing a design as a link, in the web edition, and taking in one that was shared."""

from flask import Blueprint, redirect, request
from werkzeug.wrappers import Response

from wainwright.tools.editing.sharing.links import link_for, read_link
from wainwright.tools.workbench.context import design, field, html, workspace
from wainwright.tools.workbench.sharing import page_for

routes = Blueprint("links", __name__, url_prefix="/link")
HEADER = "X-Link"  # in which the host gives the link that its tab was opened by


@routes.get("")
def link() -> str:
    for_players = bool(field("player"))
    text = link_for(design().path, workspace().files(), workspace().folder, for_players)
    return html("link.html", link=text, for_players=for_players)


@routes.get("/import")
def look_over() -> Response:
    return redirect(page_for(read_link(request.headers.get(HEADER, "")).parcel))
