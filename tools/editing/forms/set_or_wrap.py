"""How a house rule must be written, so as to reach the figure at an address."""

from wainwright.engine.audit import history_of
from wainwright.engine.binding import unloaded_extensions
from wainwright.rules.assembly import Member, members_under
from wainwright.rules.browsing import find_address, is_one_rule, table_cells_at, vocabulary_of
from wainwright.rules.checking import Rulebook
from wainwright.rules.definitions import AmendmentEdit, RuleAction, Type


def member_at(book: Rulebook, address: str) -> Member | None:
    owner, _, name = address.partition(".")
    return book.kinds[owner].members.get(name) if owner in book.kinds else None


def cells_at(book: Rulebook, address: str) -> list[tuple[str, str, str]]:
    """The cells at an address, each as a table, a row and a column."""
    name, _, rest = address.partition(".")
    table = book.tables.get(name)
    return [(name, *cell) for cell in table_cells_at(table, rest)] if table else []


def type_at(book: Rulebook, address: str) -> Type:
    if member := member_at(book, address):
        return member.type
    table, _, column = cells_at(book, address)[0]
    return book.tables[table].columns[column].type


def action_for(book: Rulebook, address: str, as_default: bool = False) -> RuleAction:
    """A `set` where that has the last word in every kind, under any shipped rules; else `wrap`."""
    member = member_at(book, address)
    if member is None or as_default or member.type.sort == "part":
        return RuleAction.SET
    family = [relative for _, relative in members_under(book, *address.split("."))]
    is_last_word = (
        member.sort != "input"
        and all(relative.entries == member.entries for relative in family)
        and all(not entry.action.applies_last for entry in member.entries)
        and member.name not in _rewritten_elsewhere(book)
    )
    return RuleAction.SET if is_last_word else RuleAction.WRAP


def _rewritten_elsewhere(book: Rulebook) -> set[str]:
    """The members that rules which are not in use would wrap, or give to kinds of their own."""
    ruleset, others = book.ruleset, unloaded_extensions(book.ruleset)
    dormant = [
        amendment for name, amendment in ruleset.amendments.items() if name not in ruleset.on
    ]
    dormant += [amendment for catalog in others for amendment in catalog.amendments]
    added = [
        *(catalog.definitions for catalog in others),
        *(amendment.adds for amendment in dormant),
    ]
    return {entry.name for definitions in added for entry in definitions.entries()} | {
        edit.words[-1]
        for amendment in dormant
        for edit in amendment.edits
        if edit.action.applies_last
    }


def current_text(book: Rulebook, address: str, as_default: bool = False) -> str:
    """The formula for a form to start from, so that a rule which says just that changes nothing."""
    member, history = member_at(book, address), history_of(book, address)
    if not history or action_for(book, address, as_default).applies_last:
        return "previous"
    if member:
        history = [
            version
            for version in history
            if not member.stages[version.stage].entry.action.applies_last
        ]
    last = history[-1].formula
    if last and (last.is_template or last.mentions("previous") or last.mentions("inherited")):
        return "previous"
    return history[-1].text


def plainly_set(book: Rulebook, edit: AmendmentEdit) -> str | None:
    """The address to which an edit gives one figure or formula, if that is all that it does."""
    is_plain = edit.action.gives_value and not isinstance(edit.value, list | dict)
    address = find_address(book, ".".join(edit.words)) if is_plain else None
    return address if address and is_one_rule(book, address) else None


def as_meant(book: Rulebook, address: str, typed: str) -> str:
    """A formula typed with labels, or with a spreadsheet's = in front, as a catalog has it."""
    member, text = member_at(book, address), typed.strip()
    if type_at(book, address).sort not in ("number", "yes/no"):
        return typed
    text = text[1:].lstrip() if text.startswith("=") else text
    return (
        vocabulary_of(book, book.kinds[address.partition(".")[0]]).with_names_strictly(text)
        if member
        else text
    )
