"""The house rules view: the book to browse, a form for a rule, and the GM's own rules so far."""

import hashlib
import os
import time
from collections import Counter
from contextlib import suppress
from typing import Any

from flask import Blueprint, g, request
from markupsafe import escape

from wainwright.engine.audit import history_of
from wainwright.engine.previews import cell_change, changed_tables, compoundings_of
from wainwright.rules.browsing import meanings
from wainwright.rules.review import warnings_of
from wainwright.rules.sources import InputError, as_question, refusal, refuse_any
from wainwright.tools.editing import previews
from wainwright.tools.editing.check.effects import Trial
from wainwright.tools.editing.edits import Edit
from wainwright.tools.editing.forms import set_or_wrap, sorts
from wainwright.tools.editing.forms.form import Form, Typed
from wainwright.tools.editing.intentions.house_rules import (
    RuleDescription,
    RuleOutcome,
    RuleScope,
    house_rules_in,
    own_amendment,
)
from wainwright.tools.formats import handouts
from wainwright.tools.formats.effects import effect_of
from wainwright.tools.formats.table_changes import table_changes
from wainwright.tools.workbench import rule_cards
from wainwright.tools.workbench.context import (
    design,
    field,
    fields,
    html,
    is_metric,
    is_typed_in_metric,
    url,
    workspace,
)
from wainwright.tools.workbench.edits import Action, PreviewRegions, edit
from wainwright.tools.workbench.views import View, books_on_offer, view

routes = Blueprint("house_rules", __name__, url_prefix="/rules")
# A preview answers after so many seconds, and is asked again, so that typing is never held up.
_FIRST_WAIT, _LATER_WAITS = 0.15, 0.6


def _named_form(seen: View, sort: str) -> Form:
    """For the piece of a rule that the request names; or else for a new piece or rule."""
    typed, address = Typed(fields(), is_typed_in_metric()), field("address")
    if field("rule"):
        return sorts.form_named(seen.book, sort, address, typed, field("rule"), field("piece"))
    return sorts.form_named(seen.book, sort, address, typed, field("part_of"))


def _form_asked(seen: View) -> tuple[Form | None, bool]:
    """Also whether it was to correct a piece that has gone. A draft of that becomes a new rule."""
    try:
        return _named_form(seen, field("form")), False
    except InputError:
        if not field("rule"):
            raise
    with suppress(InputError):
        if "X-Draft" in request.headers:
            typed = Typed({}, is_metric())
            return sorts.form_named(seen.book, field("form"), field("address"), typed), True
    return None, True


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
    is_gone = False
    if field("form"):
        form, is_gone = _form_asked(seen)
        address = form.address if form else ""
    else:
        address = next(iter(meanings(book, asked)), "") if asked else ""
        form = sorts.form_at(book, address, Typed({}, is_metric())) if address else None
    return html(
        "house_rules.html",
        book=book,
        asked="" if is_gone else asked,
        is_gone=is_gone,
        address=address,
        member=(member := set_or_wrap.member_at(book, address)),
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
        amendment.id: amendment
        for amendment in house_rules_in(seen.book)
        if amendment.id in ruleset.on
    }
    labels = Counter(amendment.label for amendment in own.values())
    place = seen.campaign.folder.catalog_of(workspace().path(_as_file(targets[0])))
    others = [each for each in seen.holdouts(place) if not field("file") or each != design().path]
    return {
        "rule": own.get(form.rule) if form.piece else None,
        "already": [
            (piece.title if piece.name else rule.label, rule_cards.link_to(piece, rule, {}))
            for rule, piece in sorts.pieces_about(seen.book, form.address)
            if not form.piece
        ],
        "is_adopted_here": bool(field("file")) and design().path in seen.holdouts(place),
        "rules": {
            name: amendment.label
            + (f" ({name.partition('/')[2]})" if labels[amendment.label] > 1 else "")
            for name, amendment in own.items()
        },
        "targets": targets,
        "holdouts": list(map(workspace().name, others)),
        "adopts": not field("file") and not os.path.lexists(place),
    }


def _as_file(name: str) -> str:
    return name if name.lower().endswith(".toml") else f"{name}.toml"


def _file_for(seen: View, form: Form) -> str:
    if form.rule:
        return own_amendment(seen.book, form.rule).location.source.path
    if not (name := field("into") if "into" in fields() else _targets(seen)[0]):
        raise refusal("say which file to save it in", None)
    return workspace().path(_as_file(name))


@edit(routes, f"/<any({', '.join(sorts.FORMS)}):sort>", with_rules=True)
def write(sort: str) -> Action[RuleOutcome]:
    seen = view().with_rule_on(field("rule"))
    form = _named_form(seen, sort)
    g.regions = {f"unit-{name}": str(escape(unit)) for name, unit in form.units().items()}
    path = _file_for(seen, form)
    home = seen.campaign.folder.catalog_of(path)
    adopters = [design().path] if field("file") and not form.piece else []
    adopters += seen.holdouts(home) if field("adopt") else []
    scope = RuleScope(seen.book, seen.entries, dict.fromkeys(adopters))
    about = RuleDescription(field("title"), field("summary") or ("" if form.piece else None))
    return Action(
        form.intention(scope, path, about),
        "figures",
        go=lambda saved: _page_after(seen, form, saved),
        shown=lambda tried: _preview(seen, form, tried),
        vet=lambda tried: _vet(seen, tried),
    )


def _vet(seen: View, tried: Edit[RuleOutcome]) -> None:
    rule = tried.outcome
    if not field("preview"):
        previews.Preview(tried).refuse_if_it_cannot_work(seen.entries)
    known = {problem.message for problem in warnings_of(seen.book)}
    doubts = (problem for problem in warnings_of(rule.book) if problem.ambiguity)
    refuse_any(as_question(doubt) for doubt in doubts if doubt.message not in known)
    changed_tables(seen.book, rule.book)  # which refuses a cell that cannot be worked out


def _page_after(seen: View, form: Form, saved: RuleOutcome) -> str:
    """A figure's form stays on the rule, so that a second try corrects the first."""
    if type(form) in sorts.ADDING:
        return url("/rules")
    is_in_view = field("file") or form.rule or saved.catalog.home == seen.house_rules
    pieces = type(form).pieces(saved.book, saved.amendment) if is_in_view else ()
    own = [e for e in pieces if e.address == form.address and form.address not in seen.book.tables]
    piece = form.piece or next(reversed(own), None)
    if piece and own:
        return rule_cards.link_to(piece, saved.amendment, {})
    return url("/rules", address=form.address)


def _preview(seen: View, form: Form, tried: Edit[RuleOutcome]) -> PreviewRegions:
    rule, (trials, left) = tried.outcome, _trials_so_far(tried)
    cell = cell_change(form.address, seen.book, rule.book)
    preview = html(
        "preview.html",
        cell=effect_of(cell, is_metric()) if cell else None,
        tables=table_changes(seen.book, rule.book, is_metric()),
        told=type(form) in sorts.ADDING and handouts.handout_rule(rule.book, rule.amendment),
        twice=compoundings_of(rule.book, rule.rule),
        trials=trials,
        left=left,
    )
    return PreviewRegions({"preview": preview, **g.regions}, is_unfinished=bool(left))


def _trials_so_far(tried: Edit[RuleOutcome]) -> tuple[list[Trial], int]:
    """The open design's comes first. Also how many are still to be tried."""
    said = (tried.changes, tried.outcome.addresses, workspace().campaign.stamp, is_metric())
    key = hashlib.sha256(repr(said).encode()).hexdigest()
    known: dict[str, Trial | None] = workspace().kept("trials", key, dict)
    own = design().path if field("file") else ""
    preview = previews.Preview(tried, is_metric())
    designs = dict(
        sorted(preview.designs().items(), key=lambda each: (each[0] != own, not each[1]))
    )
    until = time.monotonic() + (_LATER_WAITS if known else _FIRST_WAIT)
    waiting = {path: is_user for path, is_user in designs.items() if path not in known}
    for path, trial in preview.trials(waiting):
        known[path] = trial
        if time.monotonic() > until:
            break
    return [each for path in designs if (each := known.get(path))], len(
        designs.keys() - known.keys()
    )
