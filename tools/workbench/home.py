"""The first page: the designs in the folder, and starting a new one."""

import os
from typing import Any
from urllib.parse import urlencode

from flask import Blueprint, redirect
from werkzeug.wrappers import Response

from wainwright.engine.loading import RulesWanted, open_rulebook, usual_catalog
from wainwright.engine.results import sheet_labels
from wainwright.rules.browsing import top_kinds
from wainwright.rules.sources import refusal, sample_paths, titled
from wainwright.tools.editing.campaign.campaigns import Campaign
from wainwright.tools.editing.drafts.starters import title_of
from wainwright.tools.editing.intentions.library import deleted_in
from wainwright.tools.editing.intentions.starting import StartDesign
from wainwright.tools.workbench.context import field, html, opened, sample, url, workspace
from wainwright.tools.workbench.edits import Action, carry_out, idempotent
from wainwright.tools.workbench.rules_in_view import listed_as_under

routes = Blueprint("home", __name__)


@routes.get("/")
def page() -> str:
    samples: dict[str, list[str]] = {}
    for name, path in sample_paths().items():
        catalog_name = os.path.basename(os.path.dirname(os.path.dirname(path)))
        samples.setdefault(catalog_name, []).append(name)
    folder = workspace().contents()
    designs, catalogs = (
        list(map(folder.name, paths)) for paths in (folder.designs, folder.catalogs)
    )
    groups = sorted(samples.items(), key=lambda group: -len(group[1]))
    campaign = Campaign(folder)
    books = [folder.name(catalog.path) for catalog in campaign.own_books()]
    house_rules = {
        folder.name(catalog): list(
            map(folder.name, campaign.holdouts(catalog, campaign.books_of(catalog)))
        )
        for catalog in campaign.house_rules()
    }
    order = {key: field(key) for key in ("sort", "down")}
    return html(
        "home.html",
        folder=workspace().folder,
        designs=designs,
        catalogs=[catalog for catalog in catalogs if catalog not in books],
        house_rules=house_rules,
        samples=groups,
        welcome={} if designs else usual_catalog(workspace().files()).welcome,
        deleted=list(map(folder.name, deleted_in(folder))),
        order=order,
        query=urlencode(order),
    )


@routes.get("/blanks")
def blanks() -> str:
    book = open_rulebook(RulesWanted(), workspace().files(), or_every_catalog=True)
    return html("blanks.html", kinds={kind.name: titled(kind.label) for kind in top_kinds(book)})


@routes.get("/sample")
def sample_page() -> Response:
    """Leads to a sample's audit, at any part that is named. Its links are under its own rules."""
    built, start = sample(field("name")).built(), f"{field('part')}."
    slots = map(built.result.compiled.slot, sheet_labels(built.result))
    figures = (slot.key for slot in slots if (slot.role, slot.type.sort) == ("value", "number"))
    at = next(({"path": path} for path in figures if path.startswith(start)), {})
    under = listed_as_under(built.model.graph.design.rules)
    return redirect(url("/audit", file="", sample=field("name"), under=under, **at))


@routes.post("/new")
@idempotent
def new() -> dict[str, Any]:
    campaign, chosen, kind = Campaign(workspace().contents()), field("sample"), field("kind")
    if not (kind or chosen in sample_paths()):
        raise refusal("choose a sample or a kind", None)
    path = workspace().new_path(field("name") or chosen or kind)
    title, original = field("name") or title_of(path), sample_paths().get(chosen, "")
    rules = RulesWanted() if original else campaign.rules_for_a_blank(kind)
    page = f"/design?{urlencode({'file': workspace().name(path)})}"
    intention = StartDesign(path, title, original, kind, rules, campaign)
    return carry_out(Action(intention, "side effects", next_page=lambda _: page))


@routes.get("/stamp")
def stamp() -> dict[str, str]:
    return {"stamp": opened().stamp}
