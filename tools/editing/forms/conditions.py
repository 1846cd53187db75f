"""When a new line or limit applies, so that no design fails for lack of a figure that it reads."""

from collections.abc import Sequence
from contextlib import suppress

from wainwright.rules.browsing import tree_of
from wainwright.rules.checking import terms
from wainwright.rules.definitions import YES_NO, cell_content
from wainwright.rules.formula import nodes
from wainwright.rules.sources import InputError
from wainwright.tools.editing.forms.form import FormField, KindForm
from wainwright.tools.editing.forms.ways import bracketed, unbracketed

WHEN = FormField("when", "Only when", "formula", "always", "A test, such as a figure, then >= 8")


def condition(form: KindForm, *formulas: str) -> str:
    """What the GM says, after a `given(...)` for each figure that may not be there."""
    return _guarded(form, form.formula("when"), formulas)


def own_condition(form: KindForm, saved: str, *formulas: str) -> str:
    """The reverse: a saved condition, less the tests that the form would put before it anyway."""
    tree = tree_of(saved)
    is_several = isinstance(tree, nodes.BoolOp) and tree.said == "and"
    starts = [node.span[0] for node in tree.args[1:]] if tree and is_several else []
    for own in (unbracketed(saved[start:]) for start in (len(saved), *reversed(starts))):
        with suppress(InputError):
            if _guarded(form, own, formulas) == saved:
                return own
    return saved


def _guarded(form: KindForm, own: str, formulas: Sequence[str]) -> str:
    tested = [form.checked(own, YES_NO).term] if own else []
    asked = {
        own[slice(*each.subject.span)]
        for term in tested
        for each in terms.within(term)
        if isinstance(each, terms.Given)
    }
    unsure = [each for text in (own, *formulas) if text for each in _may_be_missing(form, text)]
    guards = [f"given({each})" for each in dict.fromkeys(unsure) if each not in asked]
    tree = tree_of(own)
    is_loose = guards and isinstance(tree, nodes.BoolOp) and tree.said == "or"
    return " and ".join(filter(None, [*guards, bracketed(own) if is_loose else own]))


def _may_be_missing(form: KindForm, text: str) -> list[str]:
    """Innermost first. A formula that chooses, or totals, sees to its own."""
    found = list(terms.within(form.checked(text).term))
    careful = (each for each in found if isinstance(each, terms.Choose | terms.Given | terms.Each))
    seen_to = {id(inner) for each in careful for inner in terms.within(each)}
    unsure = [term for term in found if id(term) not in seen_to and _is_unsure(form, term)]
    return [text[slice(*term.span)] for term in sorted(unsure, key=lambda each: each.span[1])]


def _is_unsure(form: KindForm, term: terms.Term) -> bool:
    book = form.book
    if isinstance(term, terms.Read):
        kinds = term.part.type.kinds if term.part else frozenset([form.kind.name])
        members = book.hierarchy.members_named(kinds, term.name)
        is_gated = term.part is not None and any(book.kinds[kind].conditions for kind in kinds)
        # Of an input, `given` asks whether the design gives it, and so would pass over a default.
        return any(
            member.is_optional
            or (member.input_stage is None and (is_gated or member.may_not_apply))
            for member in members
        )
    if isinstance(term, terms.LookUp):
        table = book.tables[term.table]
        return any(
            cell_content(row.cells[name][-1], table.columns[name].type) is None
            for row in table.rows.values()
            for name in ([term.column] if term.column else table.columns)
        )
    return False
