"""Which form there is for an address, and for each piece of a saved rule."""

from collections.abc import Iterator
from contextlib import suppress

from wainwright.rules.browsing import address_named, is_one_rule, top_kinds, writable_kinds
from wainwright.rules.checking import Rulebook
from wainwright.rules.definitions import Amendment
from wainwright.rules.sources import (
    InputError,
    Location,
    find,
    gist,
    joined,
    refusal,
    sentence,
    suggest,
)
from wainwright.tools.editing.forms import choice_uses, set_or_wrap
from wainwright.tools.editing.forms.figures import FigureForm
from wainwright.tools.editing.forms.form import Form, Typed
from wainwright.tools.editing.forms.grids import GridForm
from wainwright.tools.editing.forms.limits import EasingForm, LimitForm
from wainwright.tools.editing.forms.new_choices import ChoiceForm
from wainwright.tools.editing.forms.new_parts import PartForm
from wainwright.tools.editing.forms.new_tables import TableForm
from wainwright.tools.editing.forms.options import OptionForm
from wainwright.tools.editing.forms.sheet_lines import ColumnForm, LineForm
from wainwright.tools.editing.intentions.house_rules import RulePiece, house_rules_in, own_amendment

ADDING: tuple[type[Form], ...] = (
    ChoiceForm,
    LimitForm,
    OptionForm,
    LineForm,
    ColumnForm,
    PartForm,
    TableForm,
)
# Where two could say one line, the earlier has it.
_CHANGING: tuple[type[Form], ...] = (EasingForm, GridForm, FigureForm)
FORMS = {form.sort: form for form in ADDING + _CHANGING}


def pieces_of(book: Rulebook, amendment: Amendment) -> list[RulePiece]:
    """All the pieces of an amendment, which must be on in `book`."""
    pieces: list[RulePiece] = []
    for form in FORMS.values():
        with suppress(InputError):
            taken = {location for piece in pieces for location in piece.locations}
            pieces += [
                piece for piece in form.pieces(book, amendment) if taken.isdisjoint(piece.locations)
            ]
    return pieces


def own_pieces(book: Rulebook) -> Iterator[tuple[Amendment, RulePiece]]:
    """Each piece of the GM's rules that are on, with its amendment."""
    for amendment in house_rules_in(book):
        if amendment.id in book.ruleset.on:
            yield from ((amendment, piece) for piece in pieces_of(book, amendment))


def subjects(book: Rulebook, sort: str) -> dict[str, dict[str, str]]:
    """The title of each address that a form which adds something can have, by heading."""
    if sort == TableForm.sort:
        return {}
    if sort == ChoiceForm.sort:
        return {"Lists": {table.name: table.label for table in choice_uses.lists(book)}}
    if sort == ColumnForm.sort:
        listed = (section for section in book.sections.values() if section.rows and section.title)
        return {
            "The sheet's tables": {f"sheet.{section.name}": section.title for section in listed}
        }
    tops, writable = [kind.name for kind in top_kinds(book)], writable_kinds(book)
    fixed = [
        part.keys["kind"] for top in tops for part in book.kinds[top].parts if part.sort == "part"
    ]
    holdable = frozenset().union(*(kind.slots for kind in book.kinds.values()))
    families = [
        kind.name for kind in book.kinds.values() if kind.abstract and kind.lineage & holdable
    ]
    families = [family for family in families if family not in fixed]
    families.sort(key=lambda name: -len(book.hierarchy.descendants(frozenset([name]))))
    parts = sorted(
        writable.difference(tops, fixed), key=lambda name: book.kinds[name].label.lower()
    )
    if sort == PartForm.sort:
        groups = {"From nothing, as a sort of": families, "Like this one": [*parts, *tops]}
    else:
        groups = {
            "The whole design": [*tops, *fixed],
            "Every part of a sort": families,
            "One part": parts,
        }
    return {
        heading: {name: sentence(book.kinds[name].label) for name in names}
        for heading, names in groups.items()
        if names
    }


def form_at(book: Rulebook, address: str, typed: Typed) -> Form | None:
    """The form for a new rule about an address; or to correct it, if the GM added what is there."""
    member = set_or_wrap.member_at(book, address)
    for amendment, piece in own_pieces(book):
        added = ".".join(filter(None, (piece.address, piece.name)))
        is_own = FORMS[piece.sort] in ADDING and piece.sort != ChoiceForm.sort
        if is_own and address in (added, piece.whole and piece.name):
            return FORMS[piece.sort](book, piece.address, typed, amendment.id, piece)
    if address in book.tables:
        return GridForm(book, address, typed)
    if member and member.sort == "check":
        return EasingForm(book, address, typed)
    if not is_one_rule(book, address) or (member and member.sort == "part"):
        return None
    return FigureForm(book, address, typed)


def pieces_about(book: Rulebook, address: str) -> list[tuple[Amendment, RulePiece]]:
    """The pieces of the GM's rules that already change this address, or anything in this table."""

    def is_about_it(amendment: Amendment, piece: RulePiece) -> bool:
        edits = (edit for edit in amendment.edits if edit.location in piece.locations)
        changed = (set_or_wrap.plainly_set(book, edit) for edit in edits)
        return (piece.address == address and FORMS[piece.sort] in _CHANGING) or address in changed

    return [pair for pair in own_pieces(book) if is_about_it(*pair)]


def form_named(
    book: Rulebook, sort: str, subject: str, typed: Typed, rule: str = "", name: str | None = None
) -> Form:
    """The form of a sort for `subject`, which is an address or a label for one.

    With `name`, it is the form for that piece of `rule`.
    """
    if sort not in FORMS:
        raise refusal(f'there is no sort of rule "{sort}"', None, suggest(sort, FORMS))
    address = _address_for(book, sort, subject)
    piece = None if name is None else piece_named(book, sort, address, rule, name)
    return FORMS[sort](book, address, typed, rule, piece)


def piece_named(book: Rulebook, sort: str, address: str, rule: str, name: str) -> RulePiece:
    for piece in _pieces_at(book, sort, address, rule):
        if piece.name == name:
            return piece
    raise refusal("there is no longer such a rule", None)


def _pieces_at(book: Rulebook, sort: str, address: str, rule: str) -> list[RulePiece]:
    if rule not in book.ruleset.on or sort not in FORMS:
        return []
    pieces = FORMS[sort].pieces(book, own_amendment(book, rule))
    return [piece for piece in pieces if piece.address == address]


def form_in(
    book: Rulebook, sort: str, subject: str, typed: Typed, rule: str, number: int = 0
) -> Form:
    """The form for a piece of `rule`. If the rule has such a piece, the answers go over its own.

    Of several pieces, it takes the one that has the label in the answers, or that `number` counts
    to.
    """
    blank = form_named(book, sort, subject, typed, rule)
    label = typed.answers.get("label") or typed.answers.get("name")
    pieces = _pieces_at(book, sort, blank.address, rule)
    if sort == ChoiceForm.sort and "." not in subject and rule in book.ruleset.on:
        added = ChoiceForm.pieces(book, own_amendment(book, rule))
        listing = blank.address.partition(".")[0]
        pieces = [piece for piece in added if piece.address.partition(".")[0] == listing]
    pieces = [piece for piece in pieces if not label or gist(label) == gist(piece.title)]
    if number and not (pieces := pieces[number - 1 : number]):
        raise refusal(f"that rule has no piece {number} there", None)
    if pieces[1:]:
        titles = joined([f'"{piece.title}"' for piece in pieces])
        fix = "say which by its label, or with --piece NUMBER"
        raise refusal(f"that rule has more than one such piece there: {titles}", None, fix)
    for piece in pieces:
        whole = typed._replace(answers={**piece.answers, **typed.answers})
        return FORMS[sort](book, piece.address, whole, rule, piece)
    return blank


def _address_for(book: Rulebook, sort: str, subject: str) -> str:
    at = Location.typed("ADDRESS", subject)
    if sort == ChoiceForm.sort:
        return ChoiceForm.address_for(book, subject)
    if FORMS[sort] in ADDING:
        titles = {
            address: title
            for group in subjects(book, sort).values()
            for address, title in group.items()
        }
        if sort == TableForm.sort:  # a new table is added to nothing
            return ""
        if not subject:
            if not titles:
                raise refusal("these rules have nothing to add that to", None)
            return next(iter(titles))
        labelled = (address for address, title in titles.items() if gist(title) == gist(subject))
        candidates = titles if sort == ColumnForm.sort else book.kinds
        if match := find(subject, candidates) or next(labelled, None):
            return match
        raise refusal(
            f'there is nothing called "{subject}" to add this to', at, suggest(subject, titles)
        )
    address = address_named(book, subject, at, of_one_rule=sort != GridForm.sort)
    member = set_or_wrap.member_at(book, address)
    if sort == GridForm.sort and address not in book.tables:
        raise refusal(f'"{subject}" is not a table', at)
    if sort == EasingForm.sort and not (member and member.sort == "check"):
        raise refusal(f'"{subject}" is not a limit', at)
    return address
