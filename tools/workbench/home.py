"""The first page: the designs in the folder, and starting a new one."""

import os
from typing import Any
from urllib.parse import urlencode

from flask import Blueprint

from wainwright.engine.loading import library
from wainwright.engine.loading.request import Request, RulesWanted
from wainwright.engine.sheets.sheet import sheet_of
from wainwright.rules.browsing.kinds import top_kinds
from wainwright.rules.sources import shipped
from wainwright.rules.sources.names import titled
from wainwright.rules.sources.problems import refusal
from wainwright.tools.editing import starters
from wainwright.tools.editing.campaigns import Campaign
from wainwright.tools.editing.folders import Built
from wainwright.tools.editing.library import deleted_in
from wainwright.tools.formats import sheets
from wainwright.tools.workbench.context import field, html, is_metric, opened, workspace
from wainwright.tools.workbench.edits import only_once

routes = Blueprint("home", __name__)


@routes.get("/")
def page() -> str:
    samples: dict[str, list[str]] = {}
    for name, path in shipped.samples().items():
        samples.setdefault(os.path.basename(os.path.dirname(os.path.dirname(path))), []).append(
            name
        )
    folder = workspace().contents()
    designs, catalogs = (list(map(folder.name, each)) for each in (folder.designs, folder.catalogs))
    groups = sorted(samples.items(), key=lambda group: -len(group[1]))
    campaign = Campaign(folder)
    books = [folder.name(each.path) for each in campaign.own_books()]
    house_rules = {
        folder.name(each): list(map(folder.name, campaign.holdouts(each, campaign.books_of(each))))
        for each in campaign.house_rules()
    }
    return html(
        "home.html",
        folder=workspace().folder,
        designs=designs,
        catalogs=[each for each in catalogs if each not in books],
        house_rules=house_rules,
        samples=groups,
        deleted=list(map(folder.name, deleted_in(folder))),
        order=(order := {key: field(key) for key in ("sort", "down")}),
        query=urlencode(order),
    )


@routes.get("/blanks")
def blanks() -> str:
    book = library.rulebook(RulesWanted(), workspace().files(), or_every_catalog=True)
    return html("blanks.html", kinds={each.name: titled(each.label) for each in top_kinds(book)})


@routes.get("/sample")
def sample() -> str:
    if (path := shipped.samples().get(field("name"))) is None:
        raise refusal("there is no such sample", None)
    sheet = sheet_of(Built.of(Request(path), workspace().files()).result, is_metric())
    return html(
        "sample.html",
        sample=field("name"),
        sheet=sheet,
        subtitle=sheets.subtitle(sheet),
        remarks=sheets.remarks(sheet),
    )


@routes.post("/new")
@only_once
def new() -> dict[str, Any]:
    files, campaign = workspace().files(), Campaign(workspace().contents())
    sample, kind = field("sample"), field("kind")
    path = workspace().new_path(field("name") or sample or kind)
    if sample in shipped.samples():
        started = starters.copied_design(path, shipped.samples()[sample], RulesWanted(), files)
    elif kind:
        started = starters.fresh_design(path, kind, campaign.rules_for_a_blank(kind), files)
    else:
        raise refusal("choose a sample or a kind", None)
    if field("name"):
        started.set_input("name", field("name"))
    campaign.enlist(started)
    started.save()
    return {"go": f"/design?{urlencode({'file': workspace().name(path)})}"}


@routes.get("/stamp")
def stamp() -> dict[str, str]:
    return {"stamp": opened().stamp}
