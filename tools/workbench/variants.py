"""The variants view: amendments as switches, and the way to comparisons and charts."""

import os
from contextlib import suppress
from typing import Any

from flask import Blueprint, request

from wainwright.engine.loading import UnusedCatalogs, typed_rules
from wainwright.engine.previews import switch_previews
from wainwright.engine.results import sheet_figures
from wainwright.engine.sheets import sheet_of
from wainwright.rules.definitions import Amendment, Catalog
from wainwright.rules.sources import InputError, natural_order
from wainwright.tools.editing.campaign.campaigns import books_among
from wainwright.tools.editing.campaign.entries import entry_for
from wainwright.tools.editing.intentions.rule_lists import DesignRuleList
from wainwright.tools.formats.effects import sheet_effects
from wainwright.tools.formats.pages import render
from wainwright.tools.workbench.context import design, field, html, is_metric, regions, workspace
from wainwright.tools.workbench.rule_lists import rule_list
from wainwright.tools.workbench.rulesets import Rulesets
from wainwright.tools.workbench.views import View, books_on_offer, view

routes = Blueprint("variants", __name__, url_prefix="/variants")


def _by_page(catalog: Catalog) -> list[Amendment]:
    return sorted(
        catalog.amendments,
        key=lambda each: (
            not each.origin.page,
            natural_order(each.origin.page.removeprefix("c. ")),
        ),
    )


def _titles(offers: UnusedCatalogs, entries: list[str]) -> dict[str, str]:
    """Of those entries that name a shipped catalog, or an amendment."""
    found = {catalog.id: catalog.label for catalog in (*offers.ruleset.catalogs, *offers.catalogs)}
    for name, amendment in offers.ruleset.amendments.items():
        found |= {name: amendment.label, f"-{name}": f"Without: {amendment.label}"}
    return {entry: found[entry] for entry in entries if entry in found}


def _own_titles(seen: View, listed: DesignRuleList) -> dict[str, str]:
    found = {}
    for path in seen.campaign.own_catalogs():
        with suppress(InputError):
            [entry] = listed.as_entries([entry_for(path)])
            found[entry] = f"{seen.campaign.read(path).label} ({entry.removeprefix('./')})"
    return found


@routes.get("")
def page() -> str:
    seen = view()
    choices, listed = Rulesets(seen), rule_list(seen)
    offers, entries = choices.offers, listed.entries()
    ruleset = offers.ruleset
    loaded = listed.as_entries(typed_rules([catalog.path for catalog in ruleset.catalogs]))
    offered = [catalog.id for catalog in offers.catalogs]
    if not field("file"):
        in_all = {c.id for c in seen.book.ruleset.catalogs}.intersection(
            *({c.id for c in seen.campaign.folder.rules_of(each).catalogs} for each in seen.fleet)
        )
        laid_over = (c for c in ruleset.catalogs if c.location.source.is_shipped and c.requires)
        offered = [c.id for c in laid_over if c.id not in in_all or not seen.fleet] + offered
    books, campaign = set(books_among(ruleset.catalogs)), seen.campaign
    fitting = (p for p in campaign.own_catalogs() if books.issuperset(campaign.books_of(p)))
    offered += [each for each in listed.as_entries(map(entry_for, fitting)) if each not in loaded]
    offered = [each for each in dict.fromkeys(offered) if each not in entries]
    return html(
        "variants.html",
        ruleset=ruleset,
        by_page=_by_page,
        entries=entries,
        switches=[entry for entry in entries if entry.lstrip("-") in ruleset.amendments],
        offers=offered,
        notices=ruleset.notices,
        titles=_titles(offers, [*entries, *offered]) | _own_titles(seen, listed),
        rulesets=choices,
        asked=request.args,
        query=request.query_string.decode(),
        fleet=list(map(workspace().name, seen.fleet)),
        house_rules=workspace().name(seen.house_rules),
        has_house_rules=os.path.lexists(seen.house_rules),
        holdouts=list(map(workspace().name, seen.holdouts(seen.house_rules))),
        books={} if field("file") else books_on_offer(seen.campaign),
        **(_of_the_design() if field("file") else {}),
    )


def _of_the_design() -> dict[str, Any]:
    built = design().built()
    inputs = (path for path, sort in built.given_inputs().items() if sort != "part")
    figures = {
        p: str(t)
        for p, t in sheet_figures([built.result]).items()
        if built.result.compiled.slot(p).type.sort == "number"
    }
    return {
        "inputs": built.titles(inputs),
        "figures": figures,
        "headlines": sheet_of(built.result, is_metric()).headlines,
    }


@routes.get("/effects")
def switch_effects() -> dict[str, Any]:
    """For a few amendments at a time, so that the page stays quick to answer."""
    reading = design().now()
    built, ruleset = reading.required(), reading.offers.ruleset
    previews = switch_previews(built, ruleset, field("ids").split(","), is_metric())
    found = {
        f"effect-{name}": render(
            "effect.html",
            effects=sheet_effects(preview.sheet, is_metric()),
            reason=preview.refusal,
            is_on=name in ruleset.on,
            also=preview.notices,
        )
        for name, preview in previews.items()
    }
    return regions(**found) | {"stamp": reading.stamp}
