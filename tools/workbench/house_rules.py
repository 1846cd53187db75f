"""The house rules view: change any formula or cell, or add a kind, in the GM's own catalog."""

import os
from typing import Any

from flask import Blueprint

from wainwright.engine import library
from wainwright.engine.audit.amendments import listings
from wainwright.engine.audit.history import Version, history_of
from wainwright.engine.request import typed_rules
from wainwright.rules import shipped
from wainwright.rules.definitions import Catalog
from wainwright.rules.inheritance import Kind
from wainwright.rules.names import fold
from wainwright.rules.problems import InputError, refusal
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


def _own_rule(book: Rulebook, address: str) -> Version | None:
    """The GM's own `set`, if that is the last word here. It is corrected, not built upon."""
    last = next(reversed(history_of(book, address)), None)
    if last and last.origin.amendment and last.origin.catalog not in shipped.catalogs():
        # Not one on a parent kind or a whole row, which would reach further than was asked.
        edit = ".".join(map(str, last.location.keys[2:]))
        return last if edit.lower() == f"set.{address}".lower() else None
    return None


def _targets(own: list[Catalog], rule: Version | None) -> list[str]:
    """Where to save. A file that only other designs use is not offered, since they would change."""
    workspace = design().workspace
    paths = [rule.location.source.path] if rule else [each.path for each in reversed(own)]
    if names := [workspace.name(path) for path in paths if os.path.isfile(path)]:
        return names
    if os.path.lexists(workspace.path(_FIRST_CATALOG)):
        return [f"{os.path.splitext(design().name)[0]}-rules.toml"]
    return [_FIRST_CATALOG]


@routes.get("")
def page() -> str:
    book = design().built().model.graph.book
    own = [each for each in book.ruleset.catalogs if each.id not in shipped.catalogs()]
    ids = {amendment.id for catalog in own for amendment in catalog.amendments}
    typed = field("address")
    address = library.find_address(book, typed) or ""
    history = history_of(book, address)
    rule = _own_rule(book, address)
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
        rule=rule,
        current=rule.text if rule else current_text(book, address) if history else "",
        own=[each for each in listings(book) if each.amendment.id in ids] if ids else [],
        targets=_targets(own, rule),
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
        file.set_input(
            "rules", [entry_from(folder, e) for e in (*graph.design.rules, *typed_rules([path]))]
        )
    return file, catalog


def _refuse_unless_whole(catalog: CatalogFile) -> None:
    """Other designs may use this file without the rest of this design's rules."""
    if catalog.on_disk is None:
        return
    try:
        catalog.checked(design().workspace.files())
    except InputError as error:
        name = design().workspace.name(catalog.path)
        message = f"{name} would not work with only the catalogs that it requires"
        raise refusal(message, None, error.problems[0].message, "save in another file") from None


def _previewed_or_saved(
    before: Built, file: DesignFile, catalog: CatalogFile, address: str
) -> dict[str, Any]:
    if field("save"):
        _refuse_unless_whole(catalog)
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
    book, typed = before.model.graph.book, field("address")
    address = library.address_named(book, typed, Location.typed("address", typed))
    rule = _own_rule(book, address)
    if rule and rule.location.source.path == catalog.path:
        catalog.revise(rule.location.keys, address, field("formula"), field("summary"))
    elif field("save") and field("formula") in ("previous", current_text(book, address)):
        raise refusal("that is what the rule says already", None)
    else:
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


@routes.post("/remove")
def remove() -> dict[str, Any]:
    design().for_editing(field("stamp"))
    amendment = design().last_built().model.graph.book.ruleset.amendments.get(field("id"))
    if amendment is None:
        raise refusal("there is no longer such a rule", None)
    catalog = CatalogFile.opened(amendment.location.source.path, design().workspace.files())
    catalog.remove_amendment(amendment.location.keys)
    design().commit(catalog)
    return go_to(url("/rules"))
