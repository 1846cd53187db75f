"""A rule that is given as just an address and a figure. Saying it again corrects it."""

from typing import NamedTuple

from wainwright.rules.checking import Rulebook
from wainwright.rules.definitions import Amendment, AmendmentEdit
from wainwright.rules.sources import joined, normalized, refusal, titled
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
        return next(edit for edit in self.amendment.edits if edit.location in self.piece.locations)


def _name_of(amendment: Amendment) -> str:
    return slug(amendment.id.partition("/")[2])


def _rules_of(book: Rulebook, catalog: OwnCatalog) -> list[Amendment]:
    return [amendment for amendment in book.ruleset.amendments.values() if catalog.holds(amendment)]


def saved_for(book: Rulebook, catalog: OwnCatalog, address: str, name: str) -> Saved | None:
    """The saved piece that changes `address`, in the rule called `name`.

    With no name, it is in the only rule that has one, or else in the rule named for the address.
    """
    rules = [
        amendment
        for amendment in _rules_of(book, catalog)
        if slug(name) in ("", _name_of(amendment))
    ]
    matches = [
        Saved(rule, piece)
        for rule in rules
        if name or rule.id in book.ruleset.on or not rule.optional
        for piece in FigureForm.pieces(book, rule)
        if piece.address == address
    ]
    matches = [saved for saved in matches if _name_of(saved.amendment) == slug(address)] or matches
    ids = [*dict.fromkeys(_name_of(saved.amendment) for saved in matches)]
    if matches[1:] and not ids[1:]:
        fix = f"correct one with: wain rule change {address} --in {ids[0]} --piece NUMBER"
        raise refusal(f'the rule "{ids[0]}" changes "{address}" more than once', None, fix)
    if matches[1:]:
        names = joined(ids)
        fix = "give the --id of the one to correct, or a new one"
        raise refusal(f'you have several rules for "{address}": {names}', None, fix)
    return matches[0] if matches else None


def override(
    scope: RuleScope,
    catalog: OwnCatalog,
    address: str,
    text: str,
    summary: str | None,
    name: str,
    as_default: bool,
) -> Intention[RuleOutcome]:
    """The intention that gives `address` a figure: a correction, a new piece, or a new rule."""
    book, about = scope.book, RuleDescription(summary=summary)
    writing = figure_writing(book, address, text, as_default)
    if saved := saved_for(book, catalog, address, name):
        rule, edit = saved.amendment.id, saved.edit
        earlier = book.before(rule)
        if edit.action.overwrites and set_or_wrap.member_at(earlier, address):
            # A later rule's wrap is no reason for this one to become a wrap too, and pass it.
            writing = figure_writing(earlier, address, text, as_default)
        was: RuleLines = {(edit.action.key, address): edit.value}
        return CorrectPiece(scope, rule, saved.piece, was, writing, about)
    for amendment in (rule for rule in _rules_of(book, catalog) if _name_of(rule) == slug(name)):
        return AddPiece(scope, amendment.id, writing, about)
    title = titled(normalized(name)) or writing.title
    return AddRule(scope, catalog.path, writing._replace(title=title, name=name or address), about)
