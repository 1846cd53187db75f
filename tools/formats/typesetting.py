"""A formula as MathML, which browsers typeset without any script. sympy's printer sets it."""

from collections.abc import Iterable, Mapping
from xml.dom.minidom import Document, Element

import sympy
from markupsafe import Markup
from sympy.printing.mathml import MathMLPresentationPrinter

from wainwright.rules.algebra import (
    AsWritten,
    Measure,
    OpaqueForm,
    TextAtom,
    TooHard,
    VerbatimFigure,
)
from wainwright.rules.formula import FormulaError, nodes, parse

_TIMES, _MINUS = "\N{MULTIPLICATION SIGN}", "\N{MINUS SIGN}"
_WIDEST = 56
_LOOSEST_FIRST = (sympy.Or, sympy.And, sympy.Rel, sympy.Add, sympy.Mul)


def typeset(formula: str, labels: Mapping[str, str]) -> Markup:
    """A formula as MathML, with `labels` for some names.

    MathML does not wrap, so a long formula is set as text.
    """
    labelled = formula
    try:
        tree = parse(formula)
        labelled = _labelled(formula, tree, labels)
        is_cases = isinstance(tree, nodes.Call) and tree.value == "if"
        lengths = [end - start for start, end in (part.span for part in tree.args)]
        width = max(lengths[::2]) + max(lengths[1::2]) if is_cases and lengths[2:] else len(formula)
        if width * len(labelled) / len(formula) <= _WIDEST:
            return Markup(
                f"<math>{_MathPrinter(labels).doprint(AsWritten(formula).of(tree))}</math>"
            )
    except (FormulaError, TooHard, TypeError):
        pass
    return Markup('<span class="long">{}</span>').format(labelled)


def _labelled(formula: str, tree: nodes.Node, labels: Mapping[str, str]) -> str:
    by_span, waiting = {}, [tree]
    for node in waiting:
        if (name := formula[slice(*node.span)]) in labels:
            by_span[node.span] = labels[name]
        else:
            waiting += node.args
    for (start, end), label in sorted(by_span.items(), reverse=True):
        formula = f"{formula[:start]}{label}{formula[end:]}"
    return formula


# ruff: noqa: N802 - sympy finds a method by the name of the class that it prints
class _MathPrinter(MathMLPresentationPrinter):  # type: ignore[misc]
    """A printer that keeps the order written, so that a formula can be read against its book."""

    def __init__(self, labels: Mapping[str, str]) -> None:
        super().__init__()
        self._labels = labels

    def _tag(self, name: str, *inner: Element | str) -> Element:
        element: Element = self.dom.createElement(name)
        for child in inner:
            # sympy's own text nodes are not escaped.
            element.appendChild(
                Document().createTextNode(child) if isinstance(child, str) else child
            )
        return element

    def _word(self, words: str) -> Element:
        return self._tag("mtext", words.replace(" ", "\N{NO-BREAK SPACE}"))

    def _within(self, inner: sympy.Basic, outer: type) -> Element:
        if not isinstance(inner, _LOOSEST_FIRST[: _LOOSEST_FIRST.index(outer) + 1]):
            return self._set(inner)
        return self._bracketed(inner)

    def _bracketed(self, inner: sympy.Basic) -> Element:
        return self._tag("mrow", self._tag("mo", "("), self._set(inner), self._tag("mo", ")"))

    def parenthesize(self, item: sympy.Basic, level: int, strict: bool = False) -> Element:
        if isinstance(item, Measure):
            return self._bracketed(item)
        usual: Element = super().parenthesize(item, level, strict)
        return usual

    def _print_Pow(self, whole: sympy.Pow) -> Element:
        """A power. The root of a fraction is written as a function.

        Without a font for mathematics, a root sign is only as tall as one line.
        """
        if whole.exp.is_Rational and any(power.exp == -1 for power in whole.base.atoms(sympy.Pow)):
            root = self._word("sqrt" if whole.exp == sympy.S.Half else "cbrt")
            return self._tag("mrow", root, self._bracketed(whole.base))
        usual: Element = super()._print_Pow(whole)
        return usual

    def _set(self, expression: sympy.Basic) -> Element:
        element: Element = self._print(expression)
        return element

    def _joined(self, tag: str, joint: str, pieces: Iterable[Element]) -> Element:
        spaced = [element for piece in pieces for element in (self._tag(tag, joint), piece)]
        return self._tag("mrow", *spaced[1:])

    def _print_Symbol(self, symbol: sympy.Symbol) -> Element:
        if isinstance(symbol, VerbatimFigure):
            return self._tag("mn", symbol.name)
        return self._word(self._labels.get(symbol.name, symbol.name))

    def _print_TextAtom(self, words: TextAtom) -> Element:
        return self._tag("mtext", f"'{words.text}'")

    def _print_Add(self, whole: sympy.Add) -> Element:
        row = self._tag("mrow")
        for term in whole.args:
            if row.childNodes and not _is_negated(term):
                row.appendChild(self._tag("mo", "+"))
            row.appendChild(self._within(term, sympy.Add))
        return row

    def _print_Mul(self, whole: sympy.Mul) -> Element:
        if _is_negated(whole):
            rest = whole.args[1]
            level = sympy.Mul if _is_negated(rest) else sympy.Add
            return self._tag("mrow", self._tag("mo", _MINUS), self._within(rest, level))
        below = [factor.base for factor in whole.args if factor.is_Pow and factor.exp == -1]
        above = [factor for factor in whole.args if not (factor.is_Pow and factor.exp == -1)]
        sides = [
            self._set(side[0])
            if below and not side[1:]
            else self._joined("mo", _TIMES, (self._within(factor, sympy.Mul) for factor in side))
            for side in (above, below)
        ]
        return self._tag("mfrac", *sides) if below else sides[0]

    def _print_And(self, test: sympy.And) -> Element:
        return self._joined(
            "mtext", "\xa0and\xa0", (self._within(operand, sympy.And) for operand in test.args)
        )

    def _print_Or(self, test: sympy.Or) -> Element:
        return self._joined(
            "mtext", "\xa0or\xa0", (self._within(operand, sympy.And) for operand in test.args)
        )

    def _print_Not(self, test: sympy.Not) -> Element:
        return self._tag("mrow", self._word("not "), self._within(test.args[0], sympy.Rel))

    def _print_OpaqueForm(self, form: OpaqueForm) -> Element:
        inner = [self._set(argument) for argument in form.args[1:]]
        if form.pattern.startswith("if(") and inner[2:]:
            tests = [self._tag("mrow", self._word(" if "), test) for test in inner[:-1:2]]
            cases = zip([*inner[1::2], inner[-1]], [*tests, self._word(" otherwise")], strict=False)
            rows = (self._tag("mtr", *(self._tag("mtd", cell) for cell in case)) for case in cases)
            return self._tag("mtable", *rows)
        first, *words = map(self._word, form.pattern.split("{}"))
        return self._tag(
            "mrow", first, *(element for pair in zip(inner, words, strict=True) for element in pair)
        )


def _is_negated(term: sympy.Basic) -> bool:
    return bool(term.is_Mul and term.args[0] == -1)
