"""The house rules view: change any formula or cell, or add a kind, in the GM's own catalog."""

import os

from flask import Blueprint

from wainwright.engine.audit.amendments import listings
from wainwright.engine.audit.history import history_of
from wainwright.rules.assembly.kinds import Kind
from wainwright.rules.browsing import addresses
from wainwright.rules.browsing.labelling import vocabulary_of
from wainwright.rules.checking.rulebook import Rulebook
from wainwright.rules.sources.locations import Location
from wainwright.rules.sources.problems import refusal
from wainwright.rules.sources.words import name_from, sentence
from wainwright.tools.editing import aims, previews
from wainwright.tools.editing.catalogs import CatalogFile
from wainwright.tools.editing.folders import Built
from wainwright.tools.editing.house_rules import RuleDraft, usual_summary
from wainwright.tools.workbench import forms
from wainwright.tools.workbench.context import design, field, html, is_metric, url, workspace
from wainwright.tools.workbench.edits import Edit, edit, is_preview
from wainwright.tools.workbench.open_design import Reading
from wainwright.tools.workbench.rule_lists import as_entries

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


def _targets(paths: list[str]) -> list[str]:
    """Where to save. A file that only other designs use is not offered, since they would change."""
    if paths:
        return [workspace().name(path) for path in paths]
    if os.path.lexists(workspace().path(_FIRST_CATALOG)):
        return [f"{os.path.splitext(design().name)[0]}-rules.toml"]
    return [_FIRST_CATALOG]


def _other_users(path: str) -> list[str]:
    users = workspace().contents().users([path])
    return [workspace().name(each) for each in users if each != design().path]


def _change_form(book: Rulebook, address: str) -> dict[str, object]:
    """The GM's own rule for the address, to be corrected; or else a start that changes nothing."""
    member = aims.member_at(book, address)
    vocabulary = vocabulary_of(book, book.kinds[address.partition(".")[0]]) if member else None

    def in_labels(formula: str) -> str:
        return vocabulary.in_labels(member, formula) if vocabulary and member else formula

    form: dict[str, object] = {
        "unit": forms.unit_shown(aims.type_at(book, address), is_metric()),
        "completions": vocabulary.completions if vocabulary else [],
        "is_input": bool(member and member.sort == "input"),
    }
    for amendment, rule in aims.own_rules(book, address):
        entry = next(
            (t.entry for t in book.touches.get(amendment.id, ()) if t.address == address), None
        )
        return form | {
            "rule": amendment.id,
            "formula": in_labels(forms.with_unit(rule.value, aims.type_at(book, address))),
            "summary": amendment.summary * (amendment.summary != usual_summary(book, address)),
            "as_default": bool(entry and entry.action == "set"),
            "targets": _targets([rule.location.source.path]),
        }
    return form | {
        "rule": "",
        "formula": in_labels(aims.current_text(book, address)),
        "summary": "",
        "as_default": False,
    }


@routes.get("")
def page() -> str:
    book = design().built().model.graph.book
    own = [each for each in book.ruleset.catalogs if not each.location.source.is_shipped]
    ids = {amendment.id for catalog in own for amendment in catalog.amendments}
    address = next(iter(addresses.meanings(book, field("address"))), "") if field("address") else ""
    history, families = history_of(book, address), _families(book)
    family = next(
        (kind for kind in families if kind.name == field("family")), next(iter(families), None)
    )
    files = [each.location.source.path for each in reversed(own) if each.requires]
    form = {"targets": _targets(files), "summary": ""} | (
        _change_form(book, address) if history else {}
    )
    return html(
        "house_rules.html",
        book=book,
        asked=field("address"),
        member=aims.member_at(book, address),
        address=address,
        history=history,
        form=form,
        own=[each for each in listings(book) if each.amendment.id in ids] if ids else [],
        users={each.id: _other_users(each.location.source.path) for each in own},
        families={each.name: sentence(each.label) for each in families},
        family=family,
        family_fields=forms.value_fields(book, family, is_metric()) if family else [],
    )


def _draft() -> RuleDraft:
    name = field("into") if field("into").lower().endswith(".toml") else f"{field('into')}.toml"
    if not field("into"):
        raise refusal("say which file to save it in", None)
    return RuleDraft(workspace().path(name), workspace().contents())


def _saving(draft: RuleDraft, before: Built, address: str) -> Edit:
    """The rule, and the design with that rule's catalog among its own."""
    file, graph, folder = design().file(), before.model.graph, workspace().contents()
    if not draft.is_in(graph.book):
        file.set_input("rules", as_entries((*graph.design.rules, draft.entry)))
    book = design().tried(draft.changes() | file.changes()).required().model.graph.book
    draft.refuse_if_idle(book)
    cell = previews.cell_effect(address, graph.book, book, is_metric())
    if not is_preview():
        draft.make_whole(book)

    def shown(after: Reading) -> dict[str, str]:
        tried = previews.trial(
            design().name, address, draft.amendment, before, after.required(), is_metric()
        )
        twice = previews.compoundings(book, draft.amendment)
        users = _other_users(draft.path)
        return {"preview": html("preview.html", cell=cell, trial=tried, twice=twice, users=users)}

    def vet(other: str, after: Built) -> None:
        draft.refuse_to_bring_more(other, folder.built(other), after)

    return Edit(draft.changes() | file.changes(), url("/rules", address=address), shown, vet)


@edit(routes, "/change", with_rules=True)
def change() -> Edit:
    before, draft, typed = design().built(), _draft(), field("address")
    book, as_default = before.model.graph.book, bool(field("as_default"))
    address = addresses.address_named(
        book, typed, Location.typed("address", typed), of_one_rule=True
    )
    meant = aims.as_meant(book, address, field("formula"))
    text = forms.as_formula(aims.type_at(book, address), meant, is_metric())
    draft.change(
        book, address, text, field("summary") or usual_summary(book, address), as_default=as_default
    )
    is_same = text.lower() == "previous" or text == aims.current_text(book, address, as_default)
    if is_same and not (draft.earlier_text or is_preview()):
        raise refusal("that is what the rule says already", None)
    return _saving(draft, before, address)


@edit(routes, "/kind", with_rules=True)
def add_kind() -> Edit:
    before, draft = design().built(), _draft()
    book = before.model.graph.book
    name, family = name_from(field("name")), book.kinds.get(field("family"))
    if not name or family is None:
        raise refusal("give it a name", None)
    values = {
        each.name: forms.as_formula(family.members[each.name].type, typed, is_metric())
        for each in forms.value_fields(book, family, is_metric())
        if (typed := field(f"input-{each.name}"))
    }
    keys = {"label": field("name"), "extends": [family.name]} | (
        {"value": values} if values else {}
    )
    summary = field("summary") or f"Adds {field('name')}."
    draft.add(book, name, {"summary": summary, "kind": {name: keys}})
    return _saving(draft, before, name)


@edit(routes, "/remove", with_rules=True)
def remove() -> Edit:
    graph = design().built().model.graph
    amendment = graph.book.ruleset.amendments.get(field("id"))
    if amendment is None:
        raise refusal("there is no longer such a rule", None)
    catalog = CatalogFile.opened(amendment.location.source.path, workspace().files())
    catalog.drop(amendment.location.as_written())
    file, entries = design().file(), as_entries(graph.design.rules)
    if (kept := [each for each in entries if each.lstrip("-") != amendment.id]) != entries:
        file.set_input("rules", kept)
    return Edit(catalog.changes() | file.changes())
