"""When a new line or limit applies, so that no design fails for lack of a figure that it reads."""

import re
from collections.abc import Sequence
from contextlib import suppress

from wainwright.rules.browsing import tree_of
from wainwright.rules.checking import terms
from wainwright.rules.definitions import YES_NO, cell_content
from wainwright.rules.formula import nodes
from wainwright.rules.sources import InputError
from wainwright.tools.editing.forms.form import FormField, KindForm, named
from wainwright.tools.editing.forms.ways import bracketed, unbracketed

WHEN = FormField("when", "Only when", "formula", "always", "A test, such as a figure, then >= 8")
SIGNS = {
    "at most": "<=",
    "at least": ">=",
    "less than": "<",
    "more than": ">",
    "exactly": "==",
    "other than": "!=",
}
_SPELLINGS = SIGNS | {"under": "<", "over": ">", "=<": "<=", "=>": ">="}
_COMPARISON = re.compile(
    rf"(?<=\S) (?:is )?({'|'.join(SIGNS)}|under|over) | ?(=<|=>) ?", re.IGNORECASE
)


def typed_test(form: KindForm, name: str) -> str:
    """The test in a field, which may compare in words, as in `weight is at most 5 lb`."""

    def with_sign(match: re.Match[str]) -> str:
        return f" {_SPELLINGS[(match[1] or match[2]).lower()]} "

    with suppress(InputError):
        if not (test := form.formula(name)) or tree_of(test):
            return test
    signed = _COMPARISON.sub(with_sign, form.answer(name))
    return form.parsed(named(signed, form.formula_wording))


def condition(form: KindForm, *formulas: str) -> str:
    """The GM's condition, after a `given(...)` for each figure that may not be there."""
    return _guarded(form, typed_test(form, "when"), formulas)


def own_condition(form: KindForm, saved: str, *formulas: str) -> str:
    """A saved condition, less the tests that `condition` would put before it anyway."""
    tree = tree_of(saved)
    is_several = isinstance(tree, nodes.BoolOp) and tree.value == "and"
    starts = [node.span[0] for node in tree.args[1:]] if tree and is_several else []
    for own in (unbracketed(saved[start:]) for start in (len(saved), *reversed(starts))):
        with suppress(InputError):
            if _guarded(form, own, formulas) == saved:
                return own
    return saved


def _guarded(form: KindForm, own: str, formulas: Sequence[str]) -> str:
    tested = [form.checked(own, YES_NO).term] if own else []
    asked = {
        own[slice(*inner.subject.span)]
        for term in tested
        for inner in terms.within(term)
        if isinstance(inner, terms.Given)
    }
    unsure = [figure for text in (own, *formulas) if text for figure in _may_be_missing(form, text)]
    guards = [f"given({figure})" for figure in dict.fromkeys(unsure) if figure not in asked]
    tree = tree_of(own)
    is_loose = guards and isinstance(tree, nodes.BoolOp) and tree.value == "or"
    return " and ".join(filter(None, [*guards, bracketed(own) if is_loose else own]))


def _may_be_missing(form: KindForm, text: str) -> list[str]:
    """The texts of a formula's figures that may not be there, innermost first.

    A formula that chooses, or totals, sees to its own.
    """
    all_terms = list(terms.within(form.checked(text).term))
    guards = (
        term for term in all_terms if isinstance(term, terms.Choose | terms.Given | terms.Each)
    )
    guarded = {id(inner) for guard in guards for inner in terms.within(guard)}
    unsure = [term for term in all_terms if id(term) not in guarded and _is_unsure(form, term)]
    return [text[slice(*term.span)] for term in sorted(unsure, key=lambda term: term.span[1])]


def _is_unsure(form: KindForm, term: terms.Term) -> bool:
    """Whether a term may have no value in some design."""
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
