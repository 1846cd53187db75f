"""A rule that is given as just an address and a figure. Saying it again corrects it."""

from typing import NamedTuple

from wainwright.rules.checking.rulebook import Rulebook
from wainwright.rules.definitions.catalogs import Amendment, AmendmentEdit
from wainwright.rules.sources.names import normalized, titled
from wainwright.rules.sources.problems import refusal
from wainwright.rules.sources.words import joined
from wainwright.tools.editing.campaign.file_names import slug
from wainwright.tools.editing.campaign.own_catalogs import OwnCatalog
from wainwright.tools.editing.drafts.rule_lines import RuleLines
from wainwright.tools.editing.forms import set_or_wrap
from wainwright.tools.editing.forms.figures import FigureForm, figure_writing
from wainwright.tools.editing.intentions.house_rules import (
    AddPiece,
    AddRule,
    CorrectPiece,
    RuleDescription,
    RuleOutcome,
    RulePiece,
    RuleScope,
)
from wainwright.tools.editing.intentions.intention import Intention


class Saved(NamedTuple):
    """A piece of a rule that gives one address a figure, and is no option's doing."""

    amendment: Amendment
    piece: RulePiece

    @property
    def edit(self) -> AmendmentEdit:
        return next(each for each in self.amendment.edits if each.location in self.piece.locations)


def _name_of(amendment: Amendment) -> str:
    return slug(amendment.id.partition("/")[2])


def _rules_of(book: Rulebook, catalog: OwnCatalog) -> list[Amendment]:
    return [each for each in book.ruleset.amendments.values() if catalog.holds(each)]


def saved_for(book: Rulebook, catalog: OwnCatalog, address: str, name: str) -> Saved | None:
    """In the rule of that name; or with none, in the only one, or the one named for the address."""
    rules = [each for each in _rules_of(book, catalog) if slug(name) in ("", _name_of(each))]
    found = [
        Saved(each, piece)
        for each in rules
        if name or each.id in book.ruleset.on or not each.optional
        for piece in FigureForm.pieces(book, each)
        if piece.address == address
    ]
    found = [each for each in found if _name_of(each.amendment) == slug(address)] or found
    ids = [*dict.fromkeys(_name_of(each.amendment) for each in found)]
    if found[1:] and not ids[1:]:
        fix = f"correct one with: wain rule change {address} --in {ids[0]} --piece NUMBER"
        raise refusal(f'the rule "{ids[0]}" changes "{address}" more than once', None, fix)
    if found[1:]:
        names = joined(ids)
        fix = "give the --id of the one to correct, or a new one"
        raise refusal(f'you have several rules for "{address}": {names}', None, fix)
    return found[0] if found else None


def override(
    scope: RuleScope,
    catalog: OwnCatalog,
    address: str,
    text: str,
    summary: str | None,
    name: str,
    as_default: bool,
) -> Intention[RuleOutcome]:
    book, about = scope.book, RuleDescription(summary=summary)
    writing = figure_writing(book, address, text, as_default)
    if saved := saved_for(book, catalog, address, name):
        rule, edit = saved.amendment.id, saved.edit
        earlier = book.before(rule)
        if edit.action == "set" and set_or_wrap.member_at(earlier, address):
            # A later rule's wrap is no reason for this one to become a wrap too, and pass it.
            writing = figure_writing(earlier, address, text, as_default)
        was: RuleLines = {(edit.action, address): edit.value}
        return CorrectPiece(scope, rule, saved.piece, was, writing, about)
    for amendment in (each for each in _rules_of(book, catalog) if _name_of(each) == slug(name)):
        return AddPiece(scope, amendment.id, writing, about)
    title = titled(normalized(name)) or writing.title
    return AddRule(scope, catalog.path, writing._replace(title=title, name=name or address), about)
