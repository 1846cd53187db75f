"""The GM's saved rules: listing, switching and removing them, and handing them to the players."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from flask import Blueprint, Response

from wainwright.engine.checkup import Checkup
from wainwright.engine.loading import RulesWanted, base_entries, rulebook_showing
from wainwright.rules.browsing import amendment_title
from wainwright.rules.checking import Rulebook
from wainwright.rules.definitions import Amendment, Catalog
from wainwright.rules.reading import read_catalog
from wainwright.rules.sources import InputError, identity, joined, refusal
from wainwright.tools.editing.campaign.checking import check_folder
from wainwright.tools.editing.campaign.entries import entry_for
from wainwright.tools.editing.forms import sorts
from wainwright.tools.editing.intentions.adoption import Adopt
from wainwright.tools.editing.intentions.house_rules import RulePiece, RuleScope, own_amendment
from wainwright.tools.editing.intentions.saved_rules import RemovePiece, RemoveRule, SwitchRule
from wainwright.tools.formats import handouts, pages
from wainwright.tools.workbench.context import (
    design,
    field,
    fields,
    html,
    is_metric,
    url,
    workspace,
)
from wainwright.tools.workbench.downloads import download, printable
from wainwright.tools.workbench.edits import Action, edit
from wainwright.tools.workbench.rules_in_view import RulesInView, listed_as_under, rules_in_view

routes = Blueprint("rule_cards", __name__, url_prefix="/rules")


class Card(NamedTuple):
    """One saved rule, as the House rules view lists it."""

    amendment: Amendment
    told: handouts.HandoutRule | None  # None if it is switched off
    pieces: list[tuple[RulePiece, str]]  # each with the link to its form
    remark: str


class CatalogCards(NamedTuple):
    """One of the GM's catalogs, with a card for each of its rules."""

    catalog: Catalog
    name: str
    cards: list[Card]
    holdouts: list[str]
    is_the_campaigns: bool
    link: str = ""  # to where its rules are shown, if that is not here


def _whole_book(in_view: RulesInView, catalog: Catalog) -> Rulebook:
    """The rulebook with a catalog's rules as it has them, whatever a design has switched."""
    entries = [
        entry
        for entry in in_view.entries
        if not entry.name.lstrip("+-").lower().startswith(f"{catalog.id}/")
    ]
    return rulebook_showing(catalog, entries, in_view.campaign.folder.files.fork())


def catalog_cards(in_view: RulesInView) -> Iterator[CatalogCards]:
    campaign = in_view.campaign
    loaded_paths = {identity(catalog.path) for catalog in in_view.book.ruleset.catalogs}
    for path in sorted(campaign.own_catalogs(), key=lambda path: path != in_view.house_rules):
        try:
            catalog = read_catalog(path, campaign.folder.files.fork()).catalog
            is_here = identity(path) in loaded_paths
            cards = list(_cards(in_view, catalog)) if is_here else []
        except InputError:
            continue  # checking the campaign says what is wrong with it
        if (catalog.amendments or catalog.requires) and not catalog.is_the_book:
            entries = [*base_entries(catalog), entry_for(path)]
            link = "" if is_here else url("/rules", file="", under=listed_as_under(entries))
            holdouts = list(map(workspace().name, in_view.holdouts(path)))
            yield CatalogCards(
                catalog, workspace().name(path), cards, holdouts, path == in_view.house_rules, link
            )


def _cards(in_view: RulesInView, catalog: Catalog) -> Iterator[Card]:
    book = _whole_book(in_view, catalog)
    for amendment in catalog.amendments:
        if amendment.id not in book.ruleset.on:
            links = []
            with suppress(InputError):
                on = in_view.with_rule_on(amendment.id).book
                own_pieces = sorts.pieces_of(on, amendment) if amendment.id in on.ruleset.on else []
                links = [(piece, link_to(piece, amendment, {})) for piece in own_pieces]
            yield Card(amendment, None, links, "Switched off.")
            continue
        remark, scope = "", {}
        if awaited := handouts.awaited_catalogs(book, amendment):
            remark = f"Only for designs that use {awaited}."
        amendment = book.ruleset.amendments[amendment.id]  # without what gives way
        if winners := [
            book.ruleset.amendments[name] for name in amendment.gives_way if name in book.ruleset.on
        ]:
            titles = joined([f'"{amendment_title(book, winner)}"' for winner in winners])
            remark = f"{remark} Where they overlap, it gives way to {titles}.".strip()
        if amendment.id not in in_view.book.ruleset.on:
            remark = remark or "Switched off for this design."
            entries = [
                *base_entries(catalog),
                *amendment.only_with,
                entry_for(catalog.path),
            ]
            scope = {"file": "", "under": listed_as_under(entries)}
        pieces = [
            (piece, link_to(piece, amendment, scope)) for piece in sorts.pieces_of(book, amendment)
        ]
        yield Card(amendment, handouts.handout_rule(book, amendment, is_metric()), pieces, remark)


def link_to(piece: RulePiece, rule: Amendment, scope: dict[str, str]) -> str:
    named = {"form": piece.sort, "address": piece.address, "rule": rule.id, "piece": piece.name}
    return url("/rules", **named, **scope)


def _catalog(in_view: RulesInView, is_meant: Callable[[Catalog], bool]) -> Catalog:
    files = in_view.campaign.folder.files
    catalogs = (read_catalog(path, files.fork()).catalog for path in _readable(in_view))
    if catalog := next(filter(is_meant, catalogs), None):
        return catalog
    raise refusal("there is no longer such a rule", None)


def _readable(in_view: RulesInView) -> list[str]:
    """The paths of the GM's catalogs.

    Those in view come first, since two that are never used together may share an id.
    """
    loaded_paths = [
        catalog.path
        for catalog in in_view.book.ruleset.catalogs
        if not catalog.location.source.is_shipped
    ]
    return [*loaded_paths, *in_view.campaign.own_catalogs()]


def _rule(in_view: RulesInView) -> tuple[Rulebook, Amendment]:
    book = _whole_book(
        in_view, _catalog(in_view, lambda catalog: catalog.id == field("id").partition("/")[0])
    )
    return book, own_amendment(book, field("id"))


@edit(routes, "/switch", with_rules=True)
def switch() -> Action[Any]:
    return switch_own_rule()


def switch_own_rule() -> Action[Any]:
    book, amendment = _rule(rules_in_view())
    return Action(SwitchRule(book, amendment.id, bool(field("on"))), "figures")


@edit(routes, "/remove", with_rules=True)
def remove() -> Action[Any]:
    in_view = rules_in_view()
    book, amendment = _rule(in_view)
    if "piece" not in fields():
        return Action(RemoveRule(book, amendment.id), "figures")
    in_view = in_view.with_rule_on(amendment.id)
    named = (field("form"), field("address"), amendment.id, field("piece"))
    piece = sorts.piece_named(in_view.book, *named)
    intention = RemovePiece(RuleScope(in_view.book, in_view.entries), amendment.id, piece)
    return Action(intention, "figures", next_page=lambda _: url("/rules"))


def _named_catalog(in_view: RulesInView) -> Catalog:
    return _catalog(in_view, lambda catalog: workspace().name(catalog.path) == field("catalog"))


@edit(routes, "/adopt", with_rules=True)
def adopt() -> Action[Any]:
    in_view = rules_in_view()
    path = _named_catalog(in_view).path
    designs = [design().path] if field("only_this") else in_view.holdouts(path)
    return Action(Adopt({path: designs}), "figures")


@routes.get("/handout")
def handout() -> Response:
    in_view = rules_in_view()
    catalog = _named_catalog(in_view)
    is_in_view = any(loaded.id == catalog.id for loaded in in_view.book.ruleset.catalogs)
    under = in_view if is_in_view else in_view._replace(entries=base_entries(catalog))
    page = pages.handout(_whole_book(under, catalog), catalog.id, is_metric())
    return download(page, catalog.title, "html") if field("download") else printable(page)


@routes.get("/check")
def check() -> str:
    checkup = Checkup(files=workspace().files())
    check_folder(checkup, workspace().folder, RulesWanted())
    return html(
        "checkup.html",
        problems=[*checkup.problems, *checkup.notes],
        checkup=checkup,
        name_of=workspace().contents().name,
    )
