"""The functions that look into another figure's history: `previous(ADDRESS)` and `amended`."""

from wainwright.rules.assembly.assembled import Assembly
from wainwright.rules.checking import paths, terms
from wainwright.rules.checking.context import Context, common_type
from wainwright.rules.checking.terms import PAST, Term
from wainwright.rules.formula import nodes
from wainwright.rules.formula.errors import FormulaError
from wainwright.rules.formula.nodes import Node


def previous_at(context: Context, node: Node) -> Term:
    """Check `previous(ADDRESS)`: what stood at another address before the amendment that asks."""
    amendments = context.book.ruleset.amendments.values()
    amendment = next(
        (candidate.id for candidate in amendments if context.location.is_in(candidate.location)), ""
    )
    if not amendment:
        raise FormulaError("only an amendment can look back with previous(...)", node.span)
    context.uses.add(PAST)
    subject = _own_member(context, node.args[0]) or context.check(node.args[0])
    if not isinstance(subject, terms.Read | terms.LookUp | terms.CellAt):
        fix = "as in previous(table.row.column), or previous(kind.member)"
        raise FormulaError("previous(...) takes the address of a cell or a figure", node.span, fix)
    if not _exists_in(context, context.book.before(amendment), subject):
        raise FormulaError("nothing stood there before this amendment", subject.span)
    return terms.PreviousAt(subject.type, node.span, subject, amendment)


def amended(context: Context, node: Node) -> Term:
    subject, start = map(context.check, node.args)
    if not isinstance(subject, terms.Read):
        fix = "write amended(VALUE, a figure to put in its place)"
        raise FormulaError("amended needs a value or an input first", subject.span, fix)
    declared = common_type([subject, start], "this amends {}, but is given {}")
    return terms.Amended(declared, node.span, subject, start)


def _own_member(context: Context, node: Node) -> Term | None:
    """The term for an address such as `boat.price` in a formula of a boat; otherwise None."""
    start = node.args[0] if isinstance(node, nodes.Attribute) else None
    kinds = context.place.kinds if context.place else ()
    if isinstance(start, nodes.Name) and any(
        start.value in context.book.kinds[kind].lineage for kind in kinds
    ):
        return paths.within(context, None, node.value, node.span)
    return None


def _exists_in(
    context: Context, book: Assembly, subject: terms.Read | terms.LookUp | terms.CellAt
) -> bool:
    """Whether `book` has the member or cell that `subject` reads."""
    if isinstance(subject, terms.Read):
        place = subject.part.type if subject.part else context.place
        kinds = place.kinds.intersection(book.kinds) if place else frozenset()
        return not kinds or bool(book.hierarchy.members_named(kinds, subject.name))
    table = book.tables.get(subject.table)
    if table is None or (subject.column and subject.column not in table.columns):
        return False
    row = subject.row if isinstance(subject, terms.CellAt) else None
    return not isinstance(row, str) or row in table.rows
