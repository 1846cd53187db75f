"""The first page: the designs in the folder, and starting a new one."""

import os
from contextlib import suppress
from typing import Any
from urllib.parse import urlencode

from flask import Blueprint, redirect
from werkzeug.wrappers import Response

from wainwright.engine.loading import RulesWanted, open_rulebook, usual_catalog
from wainwright.engine.results import sheet_labels
from wainwright.rules.browsing import top_kinds
from wainwright.rules.selection import catalogs_named
from wainwright.rules.sources import InputError, refusal, sample_paths, titled
from wainwright.tools.editing.campaign.campaigns import Campaign
from wainwright.tools.editing.campaign.folder_rules import on_folders_rules
from wainwright.tools.editing.drafts.starters import title_of
from wainwright.tools.editing.intentions.library import deleted_in
from wainwright.tools.editing.intentions.starting import StartDesign
from wainwright.tools.workbench.context import (
    field,
    first_page,
    html,
    opened,
    sample,
    url,
    workspace,
)
from wainwright.tools.workbench.edits import Action, carry_out, idempotent
from wainwright.tools.workbench.rules_in_view import listed_as_under
from wainwright.tools.workbench.sharing import LARGEST_UPLOAD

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
    game = catalogs_named(on_folders_rules(RulesWanted(), folder).bases[0], folder.files.fork())
    used = (catalog for path in folder.designs for catalog in folder.rules_of(path).catalogs)
    near = {catalog.id for catalog in (*game, *used)}
    is_near = {name: not game or name in near for name in samples}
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
        welcome={} if designs or game else usual_catalog(workspace().files()).welcome,
        game=game[0].title if game else "",
        samples=[group for group in groups if is_near[group[0]]],
        other_samples=[group for group in groups if not is_near[group[0]]],
        deleted=list(map(folder.name, deleted_in(folder))),
        largest_upload=LARGEST_UPLOAD,
        order=order,
        query=urlencode(order),
    )


@routes.get("/blanks")
def blanks() -> str:
    """The kinds that a design can be: those of the folder's games, and then the shipped ones."""
    folder = workspace().contents()
    in_use = dict.fromkeys(folder.rules_of(design).kind for design in folder.designs)
    kinds: dict[str, str] = {}
    for wanted in dict.fromkeys([*_rules_here().on_each_base(), RulesWanted()]):
        with suppress(InputError):
            book = open_rulebook(wanted, workspace().files(), or_every_catalog=True)
            used = (book.kinds[name] for name in in_use if wanted.bases[0] and name in book.kinds)
            for kind in (*used, *top_kinds(book)):
                kinds.setdefault(kind.name, titled(kind.label))
    return html("blanks.html", kinds=kinds)


def _rules_here() -> RulesWanted:
    return on_folders_rules(RulesWanted(), workspace().contents())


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
    rules = RulesWanted() if original else campaign.rules_for_a_blank(kind, _rules_here())
    intention = StartDesign(path, title, original, kind, rules, campaign)
    return carry_out(Action(intention, "side effects", next_page=lambda _: first_page(path)))


@routes.get("/stamp")
def stamp() -> dict[str, str]:
    return {"stamp": opened().stamp}
