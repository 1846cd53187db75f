"""Named formulas and named rows. Each is put in where it is used, and is checked there."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from wainwright.rules.checking import lookups, terms
from wainwright.rules.checking.context import Context
from wainwright.rules.checking.terms import ELSEWHERE, Term
from wainwright.rules.definitions.catalogs import NamedFormula
from wainwright.rules.definitions.records import Formula
from wainwright.rules.formula import nodes
from wainwright.rules.formula.errors import FormulaError
from wainwright.rules.formula.nodes import Node
from wainwright.rules.formula.parser import parse

_MOST_TERMS = 5000


def call(context: Context, node: Node, formula: NamedFormula) -> Term:
    """The term for a call to a named formula, with the arguments put in."""
    name, takes = node.value, formula.takes
    if len(node.args) != len(takes):
        raise FormulaError(f"{name} takes {', '.join(takes) or 'nothing'}", node.span)
    arguments = dict(zip(takes, map(context.check, node.args), strict=True))
    inner = replace(context, place=None, earlier={}, column=None, variables={}, arguments=arguments)
    with inside(inner, name, formula.gives, node) as inner:
        term = inner.check(without_spans(parse(formula.gives.text)))
    return put_in(term, node)


def put_in(term: Term, use: Node) -> Term:
    """A term from another formula, as it stands at its use. Refuses one that is too large."""
    for count, _ in enumerate(terms.within(term)):
        if count > _MOST_TERMS:
            message = (
                f"with its named formulas put in, this is past the limit of {_MOST_TERMS:,} terms"
            )
            raise FormulaError(message, use.span, "break it into named steps")
    if term.span == ELSEWHERE:
        term.span = use.span
    return term


def named_row(context: Context, name: str) -> Formula | None:
    """The looked-up row, if any, that the formula's own kind calls `name`."""
    if not context.place or name in context.variables:
        return None
    context.uses.add(name)
    return next(
        (context.book.kinds[kind].named_rows.get(name) for kind in context.place.kinds), None
    )


def in_named_row(context: Context, node: Node) -> Term | None:
    """The cell for `name.column`, or None unless the name is that of a row."""
    start = node.args[0]
    if not (isinstance(start, nodes.Name) and (row := named_row(context, start.value))):
        return None
    with inside(replace(context, variables={}), start.value, row, node) as inner:
        index = without_spans(parse(row.text))
        if not isinstance(index, nodes.Index):
            raise FormulaError("a row is named as TABLE[key, ...]", index.span)
        term = lookups.table_field(
            inner, nodes.Attribute(index, value=node.value, span=node.span), False
        )
    if term is None:
        raise FormulaError(f'"{start.value}" is in a grid, which has no named columns', node.span)
    return term


@contextmanager
def inside(context: Context, name: str, formula: Formula, use: Node) -> Iterator[Context]:
    """A context for a named formula. A fault is reported at the use, which may be its cause."""
    if name in context.within:
        raise FormulaError(f'"{name}" uses itself', use.span)
    collisions = context.book.collisions if formula.location.source.is_shipped else frozenset()
    try:
        within = (*context.within, name)
        yield replace(context, within=within, collisions=collisions, location=formula.location)
    except FormulaError as error:
        raise error.moved_to(use.span, f'"{name}" is defined at {formula.location}') from None


def without_spans(node: Node) -> Node:
    """A copy of a tree without its spans, which are no part of the text in which it is used."""
    return type(node)(*map(without_spans, node.args), value=node.value, span=ELSEWHERE)
