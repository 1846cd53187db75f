"""The house rules view: the book to browse, a form for a rule, and the GM's own rules so far."""

import hashlib
import os
import time
from typing import Any

from flask import Blueprint

from wainwright.engine.audit.history import history_of
from wainwright.rules.browsing import addresses
from wainwright.rules.review.verdicts import warnings_of
from wainwright.rules.sources.problems import refusal, refuse_any
from wainwright.rules.sources.readings import as_question
from wainwright.tools.editing import aims, previews
from wainwright.tools.editing.folders import Built
from wainwright.tools.editing.forms import sorts
from wainwright.tools.editing.forms.form import Form, Typed
from wainwright.tools.editing.house_rules import About, RuleDraft, own_amendment
from wainwright.tools.editing.previews import Trial
from wainwright.tools.editing.proposals import Proposal
from wainwright.tools.formats import handouts
from wainwright.tools.workbench import rule_cards
from wainwright.tools.workbench.context import (
    design,
    field,
    fields,
    html,
    is_metric,
    url,
    workspace,
)
from wainwright.tools.workbench.edits import Edit, Preview, edit
from wainwright.tools.workbench.views import View, books_on_offer, view

routes = Blueprint("house_rules", __name__, url_prefix="/rules")
# A preview answers after so many seconds, and is asked again, so that typing is never held up.
_FIRST_WAIT, _LATER_WAITS = 0.15, 0.6


def _named_form(seen: View, sort: str) -> Form:
    name = field("piece") if "piece" in fields() else None
    typed = Typed(fields(), bool(field("in_metric")) if "in_metric" in fields() else is_metric())
    return sorts.form_named(seen.book, sort, field("address"), typed, field("rule"), name)


def _targets(seen: View) -> list[str]:
    """Where to save: first the campaign's rules, unless the design has only others of its own."""
    book = design().built().model.graph.book if field("file") else seen.book
    own = [c for c in book.ruleset.catalogs if c.requires and not c.location.source.is_shipped]
    headings = {c.path: c.location.source.path for c in reversed(own) if not c.is_the_book}
    usual = headings.pop(seen.house_rules, None)
    is_folder = os.path.isdir(seen.house_rules)
    place = (
        os.path.join(seen.house_rules, os.path.basename(seen.house_rules))
        if is_folder
        else seen.house_rules
    )
    paths = [usual, *headings.values()] if usual else [*headings.values(), place]
    return [workspace().name(path) for path in paths]


@routes.get("")
def page() -> str:
    as_saved = view()
    seen = as_saved.with_rule_on(field("rule"))
    book, asked = seen.book, field("address")
    if field("form"):
        form: Form | None = _named_form(seen, field("form"))
        address = form.address if form else ""
    else:
        address = next(iter(addresses.meanings(book, asked)), "") if asked else ""
        form = sorts.form_at(book, address, Typed({}, is_metric())) if address else None
    return html(
        "house_rules.html",
        book=book,
        asked=asked,
        address=address,
        member=(member := aims.member_at(book, address)),
        when=member and handouts.conditions_in_words(book, member),
        history=history_of(book, address),
        form=form,
        saving=form and _saving(seen, form),
        adding=sorts.ADDING,
        subjects=sorts.subjects(book, form.sort) if form and type(form) in sorts.ADDING else {},
        books={} if field("file") else books_on_offer(seen.campaign),
        shelves=list(rule_cards.shelves(as_saved)),
    )


def _saving(seen: View, form: Form) -> dict[str, Any]:
    """What the foot of a form asks."""
    ruleset, targets = seen.book.ruleset, _targets(seen)
    own = {
        n: a
        for n, a in ruleset.amendments.items()
        if n in ruleset.on and not a.location.source.is_shipped
    }
    place = seen.campaign.folder.catalog_of(workspace().path(_as_file(targets[0])))
    others = [each for each in seen.holdouts(place) if not field("file") or each != design().path]
    return {
        "rule": own.get(form.rule) if form.piece else None,
        "rules": {name: each.label for name, each in own.items()},
        "targets": targets,
        "holdouts": list(map(workspace().name, others)),
        "adopts": not field("file") and not os.path.lexists(place),
    }


def _as_file(name: str) -> str:
    return name if name.lower().endswith(".toml") else f"{name}.toml"


def _draft(seen: View, rule: str) -> RuleDraft:
    if rule:
        return RuleDraft(own_amendment(seen.book, rule).location.source.path, seen.campaign.folder)
    if not (name := field("into") if "into" in fields() else _targets(seen)[0]):
        raise refusal("say which file to save it in", None)
    return RuleDraft(workspace().path(_as_file(name)), seen.campaign.folder)


@edit(routes, f"/<any({', '.join(sorts.FORMS)}):sort>", with_rules=True)
def write(sort: str) -> Edit:
    seen = view().with_rule_on(field("rule"))
    form, folder = _named_form(seen, sort), seen.campaign.folder
    rule = form.rule or field("part_of")
    draft = _draft(seen, rule)
    form.apply(draft, About(field("title"), field("summary") or ("" if form.piece else None), rule))
    adopters = [design().path] if field("file") else []
    adopters += seen.holdouts(draft.home) if field("adopt") else []
    proposal = Proposal(draft, seen.entries, folder, dict.fromkeys(adopters))
    known = {each.message for each in warnings_of(seen.book)}
    doubts = (each for each in warnings_of(proposal.book) if each.ambiguity)
    refuse_any(as_question(each) for each in doubts if each.message not in known)
    tables = previews.table_changes(seen.book, proposal.book, is_metric())

    is_new = type(form) in sorts.ADDING

    def shown(_: object) -> Preview:
        trials, left = _trials_so_far(proposal)
        preview = html(
            "preview.html",
            cell=previews.cell_effect(form.address, seen.book, proposal.book, is_metric()),
            tables=tables,
            told=is_new and handouts.told(proposal.book, proposal.amendment),
            twice=previews.compoundings(proposal.book, draft.amendment),
            trials=trials,
            left=left,
        )
        return Preview({"preview": preview}, is_unfinished=bool(left))

    def vet(other: str, after: Built) -> None:
        proposal.refuse_to_bring_more(other, workspace().built(other), after)

    go = url("/rules") if is_new else url("/rules", address=form.address)
    return Edit(proposal.changes, go, shown, vet)


def _trials_so_far(proposal: Proposal) -> tuple[list[Trial], int]:
    """The open design's comes first. Also how many are still to be tried."""
    said = (proposal.changes, proposal.draft.aims, workspace().campaign.stamp, is_metric())
    key = hashlib.sha256(repr(said).encode()).hexdigest()
    known: dict[str, Trial | None] = workspace().kept("trials", key, dict)
    own = design().path if field("file") else ""
    designs = dict(
        sorted(proposal.designs().items(), key=lambda each: (each[0] != own, not each[1]))
    )
    until = time.monotonic() + (_LATER_WAITS if known else _FIRST_WAIT)
    waiting = {path: is_user for path, is_user in designs.items() if path not in known}
    for path, trial in proposal.trials(waiting, workspace().built, is_metric()):
        known[path] = trial
        if time.monotonic() > until:
            break
    return [each for path in designs if (each := known.get(path))], len(
        designs.keys() - known.keys()
    )
