"""The house rules view: change any formula or cell, or add a kind, in the GM's own catalog."""

import os
from typing import Any

from flask import Blueprint

from wainwright.engine import library
from wainwright.engine.audit.amendments import listings
from wainwright.engine.audit.history import history_of
from wainwright.engine.request import typed_rules
from wainwright.rules import shipped
from wainwright.rules.inheritance import Kind
from wainwright.rules.names import fold
from wainwright.rules.problems import refusal
from wainwright.rules.rulebook import Rulebook
from wainwright.rules.sources import Location
from wainwright.tools.editing.catalogs import CatalogFile, current_text, entry_from
from wainwright.tools.editing.designs import DesignFile
from wainwright.tools.workbench import forms
from wainwright.tools.workbench.context import design, field, go_to, html, is_metric, update, url
from wainwright.tools.workbench.effects import effects
from wainwright.tools.workbench.workspace import Built

routes = Blueprint("house_rules", __name__, url_prefix="/rules")

_FIRST_CATALOG = "house-rules.toml"


def _families(book: Rulebook) -> list[Kind]:
    """The kinds that a new part can extend, the largest family first."""
    held = {name for kind in book.kinds.values() for name in kind.holds}
    found = [
        kind
        for kind in book.kinds.values()
        if kind.lineage & held and (kind.abstract or kind.name in held)
    ]
    return sorted(found, key=lambda kind: -len(book.hierarchy.descendants(frozenset([kind.name]))))


@routes.get("")
def page() -> str:
    book = design().built().model.graph.book
    own = [each for each in book.ruleset.catalogs if each.id not in shipped.catalogs()]
    ids = {amendment.id for catalog in own for amendment in catalog.amendments}
    typed = field("address")
    address = library.find_address(book, typed) or ""
    history = history_of(book, address)
    families = _families(book)
    family = next(
        (kind for kind in families if kind.name == field("family")), next(iter(families), None)
    )
    return html(
        "house_rules.html",
        book=book,
        typed=typed,
        address=address,
        history=history,
        current=current_text(book, address) if history else "",
        own=[each for each in listings(book) if each.amendment.id in ids] if ids else [],
        targets=[design().workspace.name(each.path) for each in own if os.path.isfile(each.path)][
            ::-1
        ]
        or [_FIRST_CATALOG],
        families=families,
        family=family,
        family_fields=forms.value_fields(book, family) if family else [],
    )


def _opened(built: Built) -> tuple[DesignFile, CatalogFile]:
    """The catalog to write in, and the design, with that catalog among its rules."""
    file, graph = design().for_editing(field("stamp")), built.model.graph
    workspace, folder = design().workspace, os.path.dirname(design().path)
    path = workspace.path(field("into"))
    is_loaded = any(each.path == path for each in graph.book.ruleset.catalogs)
    entries = [entry for entry in graph.design.rules if not entry.name.startswith("-")]
    catalog = CatalogFile.opened_or_begun(path, entries, workspace.files())
    if not is_loaded:
        catalog.require(entries)
        file.set_input(
            "rules", [entry_from(folder, e) for e in (*graph.design.rules, *typed_rules([path]))]
        )
    return file, catalog


def _previewed_or_saved(
    before: Built, file: DesignFile, catalog: CatalogFile, address: str
) -> dict[str, Any]:
    if field("save"):
        design().commit(catalog, file)
        return go_to(url("/rules", address=address))
    after = design().built(design().drafted([catalog, file]))
    found = effects(before.result, after.result, is_metric()) or effects(
        before.result, after.result, is_metric(), True
    )
    return update(preview=html("preview.html", effects=found))


@routes.post("/change")
def change() -> dict[str, Any]:
    before = design().last_built()
    file, catalog = _opened(before)
    address = library.address_named(
        before.model.graph.book, field("address"), Location.typed("address", field("address"))
    )
    catalog.override(address, field("formula"), field("summary"))
    return _previewed_or_saved(before, file, catalog, address)


@routes.post("/kind")
def add_kind() -> dict[str, Any]:
    before = design().last_built()
    book = before.model.graph.book
    file, catalog = _opened(before)
    name, family = fold(field("name")), book.kinds.get(field("family"))
    if not name or family is None:
        raise refusal("give it a name", None)
    values = {
        each.name: str(forms.as_toml(family.members[each.name].type, typed, False))
        for each in forms.value_fields(book, family)
        if (typed := field(f"input-{each.name}"))
    }
    keys = {
        "label": field("name"),
        "extends": [family.name],
        **({"value": values} if values else {}),
    }
    catalog.add_amendment(
        name, {"summary": field("summary") or f"Adds {field('name')}.", "kind": {name: keys}}
    )
    return _previewed_or_saved(before, file, catalog, name)
