"""The GM's saved rules: listing, switching and removing them, and handing them to the players."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from flask import Blueprint, Response

from wainwright.engine.checkup import Checkup
from wainwright.engine.loading import RulesWanted, with_all_of, written_under
from wainwright.rules.checking import Rulebook
from wainwright.rules.definitions import Amendment, Catalog
from wainwright.rules.reading import read_catalog
from wainwright.rules.sources import InputError, identity, refusal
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
from wainwright.tools.workbench.views import View, listed_as_under, view

routes = Blueprint("rule_cards", __name__, url_prefix="/rules")


class Card(NamedTuple):
    amendment: Amendment
    told: handouts.HandoutRule | None  # None if it is switched off
    pieces: list[tuple[RulePiece, str]]  # each with the link to its form
    remark: str


class CatalogCards(NamedTuple):
    """One of the GM's catalogs."""

    catalog: Catalog
    name: str
    cards: list[Card]
    holdouts: list[str]
    is_the_campaigns: bool
    link: str = ""  # to where its rules are shown, if that is not here


def _whole_book(seen: View, catalog: Catalog) -> Rulebook:
    """With each of its rules as the catalog itself has it, whatever a design has switched."""
    entries = [
        entry
        for entry in seen.entries
        if not entry.name.lstrip("+-").lower().startswith(f"{catalog.id}/")
    ]
    return with_all_of(catalog, entries, seen.campaign.folder.files.fork())


def shelves(seen: View) -> Iterator[CatalogCards]:
    campaign, in_view = seen.campaign, {identity(each.path) for each in seen.book.ruleset.catalogs}
    for path in sorted(campaign.own_catalogs(), key=lambda each: each != seen.house_rules):
        try:
            catalog = read_catalog(path, campaign.folder.files.fork()).catalog
            is_here = identity(path) in in_view
            cards = list(_cards(seen, catalog)) if is_here else []
        except InputError:
            continue  # checking the campaign says what is wrong with it
        if (catalog.amendments or catalog.requires) and not catalog.is_the_book:
            entries = [*written_under(catalog), entry_for(path)]
            link = "" if is_here else url("/rules", file="", under=listed_as_under(entries))
            holdouts = list(map(workspace().name, seen.holdouts(path)))
            yield CatalogCards(
                catalog, workspace().name(path), cards, holdouts, path == seen.house_rules, link
            )


def _cards(seen: View, catalog: Catalog) -> Iterator[Card]:
    book = _whole_book(seen, catalog)
    for amendment in catalog.amendments:
        if amendment.id not in book.ruleset.on:
            links = []
            with suppress(InputError):
                on = seen.with_rule_on(amendment.id).book
                found = sorts.pieces_of(on, amendment) if amendment.id in on.ruleset.on else []
                links = [(piece, link_to(piece, amendment, {})) for piece in found]
            yield Card(amendment, None, links, "Switched off.")
            continue
        remark, scope = "", {}
        if awaited := handouts.awaited_catalogs(book, amendment):
            remark = f"Only for designs that use {awaited}."
        if amendment.id not in seen.book.ruleset.on:
            remark = remark or "Switched off for this design."
            entries = [
                *written_under(catalog),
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


def _catalog(seen: View, is_meant: Callable[[Catalog], bool]) -> Catalog:
    files = seen.campaign.folder.files
    catalogs = (read_catalog(path, files.fork()).catalog for path in _readable(seen))
    if catalog := next(filter(is_meant, catalogs), None):
        return catalog
    raise refusal("there is no longer such a rule", None)


def _readable(seen: View) -> list[str]:
    """Those in view come first, since two that are never used together may share an id."""
    in_view = [c.path for c in seen.book.ruleset.catalogs if not c.location.source.is_shipped]
    return [*in_view, *seen.campaign.own_catalogs()]


def _rule(seen: View) -> tuple[Rulebook, Amendment]:
    book = _whole_book(seen, _catalog(seen, lambda each: each.id == field("id").partition("/")[0]))
    return book, own_amendment(book, field("id"))


@edit(routes, "/switch", with_rules=True)
def switch() -> Action[Any]:
    return switch_own_rule()


def switch_own_rule() -> Action[Any]:
    book, amendment = _rule(view())
    return Action(SwitchRule(book, amendment.id, bool(field("on"))), "figures")


@edit(routes, "/remove", with_rules=True)
def remove() -> Action[Any]:
    seen = view()
    book, amendment = _rule(seen)
    if "piece" not in fields():
        return Action(RemoveRule(book, amendment.id), "figures")
    seen = seen.with_rule_on(amendment.id)
    named = (field("form"), field("address"), amendment.id, field("piece"))
    piece = sorts.piece_named(seen.book, *named)
    intention = RemovePiece(RuleScope(seen.book, seen.entries), amendment.id, piece)
    return Action(intention, "figures", go=lambda _: url("/rules"))


def _named_catalog(seen: View) -> Catalog:
    return _catalog(seen, lambda each: workspace().name(each.path) == field("catalog"))


@edit(routes, "/adopt", with_rules=True)
def adopt() -> Action[Any]:
    seen = view()
    path = _named_catalog(seen).path
    designs = [design().path] if field("only_this") else seen.holdouts(path)
    return Action(Adopt({path: designs}), "figures")


@routes.get("/handout")
def handout() -> Response:
    seen = view()
    catalog = _named_catalog(seen)
    is_in_view = any(each.id == catalog.id for each in seen.book.ruleset.catalogs)
    under = seen if is_in_view else seen._replace(entries=written_under(catalog))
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
