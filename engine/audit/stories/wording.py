"""A formula's pieces in words, and again in figures."""

import string
from collections.abc import Callable
from dataclasses import replace

from wainwright.engine.audit.stories import pruning
from wainwright.engine.audit.stories.piece_builder import PieceBuilder
from wainwright.engine.audit.stories.pieces import (
    CallPiece,
    CellPiece,
    ConstantPiece,
    FactPiece,
    GivenPiece,
    NamedPiece,
    Piece,
    ProductPiece,
    SumPiece,
)
from wainwright.engine.results.result import format_value
from wainwright.engine.results.slots import Slot
from wainwright.engine.sheets.runs import Run, text_of
from wainwright.rules.browsing.phrases import (
    BOUNDS,
    ROUNDINGS,
    SIGNS,
    VERDICTS,
    call_template,
    in_unit,
    rounded,
)
from wainwright.rules.browsing.tables import column_title
from wainwright.rules.sources.words import mid_sentence
from wainwright.units.printing import SHEET_DIGITS

# What a hole of a function's wording puts in brackets.
_BRACKETED = {"": (), "sum": (SumPiece,), "product": (SumPiece, ProductPiece)}
_MOST_SPELLED_OUT = 3


Runs = list[Run]


def stands_alone(piece: Piece) -> bool:
    """Whether a formula only names this piece, and leaves its figure to be explained below."""
    is_long = (
        isinstance(piece, SumPiece)
        and bool(piece.label)
        and len(piece.operands) > _MOST_SPELLED_OUT
    )
    return is_long or isinstance(piece, NamedPiece | CellPiece | GivenPiece)


class FormulaWording:
    """Words the formulas of the part at `home`, whose own figures need no part's name."""

    def __init__(self, builder: PieceBuilder, home: str) -> None:
        self._builder = builder
        self._compiled = builder.tracer.result.compiled
        self._home = home

    def figure(self, piece: Piece, digits: int = SHEET_DIGITS) -> str:
        slot = Slot("", "value", piece.type)
        return format_value(piece.value, slot, self._builder.tracer.metric, digits)

    def title(self, piece: Piece, joint: str = ": ") -> str:
        if isinstance(piece, CellPiece):
            return column_title(self._builder.tracer.graph.book.tables[piece.table], piece.column)
        if isinstance(piece, SumPiece):
            return piece.label
        if not isinstance(piece, NamedPiece | GivenPiece):
            return text_of(self.words(piece))
        path = self._first_worth_naming(piece.path) if isinstance(piece, NamedPiece) else piece.path
        part, label = path.rpartition(".")[0], self._compiled.slot(path).naming.label
        label += " as given" if isinstance(piece, GivenPiece) else ""
        if part in ("", self._home):
            return label
        whose = self._compiled.part_names[part][0]
        return f"{whose}{joint}{label if joint != ' ' else mid_sentence(label)}"

    def _first_worth_naming(self, path: str) -> str:
        if not self._compiled.slot(path).naming.is_working:
            return path
        route = self._builder.follow(path)[0]
        return next(
            (source for source in route if not self._compiled.slot(source).naming.is_working), path
        )

    def words(self, piece: Piece) -> Runs:
        return _written(piece, self._name, self.figure)

    def figures(self, piece: Piece) -> str:
        return text_of(_written(piece, lambda leaf: Run(self.figure(leaf)), self.figure))

    def _name(self, leaf: Piece) -> Run:
        if isinstance(leaf, FactPiece):
            return Run(leaf.words)
        if not stands_alone(leaf):
            return Run(self.figure(leaf))
        path = leaf.path if isinstance(leaf, NamedPiece) else ""
        is_elsewhere = path.rpartition(".")[0] not in ("", self._home)
        title = self.title(leaf, " ")
        unit = leaf.type.unit
        if path and unit.text and unit.text != self._compiled.slot(path).type.unit.text:
            title += f" {in_unit(unit)}"
        return Run(title if is_elsewhere else mid_sentence(title), path)

    def rounding(self, call: CallPiece) -> str:
        subject = call.operands[0]
        subject = (
            replace(subject, type=call.operands[-1].type)
            if call.operands[-1].type.unit.text
            else subject
        )
        size = (
            abs(subject.type.unit.from_base(subject.value))
            if isinstance(subject.value, float)
            else 0
        )
        exact = self.figure(subject, max(SHEET_DIGITS, len(f"{size:.0f}") + 1))
        return f"{exact}, {_rounded(call, self.figure)}"

    def reason(self, fact: Piece) -> Runs:
        if isinstance(fact, FactPiece):
            return [Run(fact.words)]
        if not isinstance(fact, CallPiece):
            return [self._name(fact), Run(f": {self.figure(fact)}")]
        left, right = fact.operands
        if not isinstance(fact.value, bool):
            return [*self._side(left), Run(" cannot be compared with "), *self._side(right)]
        if fact.function in ("same", "equal") and fact.value and not stands_alone(right):
            return [*self.words(left), Run(" is "), Run(self.figure(left))]
        if fact.function == "same":
            right = replace(right, type=left.type) if left.type.is_choice else right
        return [
            *self._side(left),
            Run(f" {VERDICTS[fact.function][fact.value]} "),
            *self._side(right),
        ]

    def _side(self, piece: Piece) -> Runs:
        words, figure = self.words(piece), self.figure(piece)
        return words if text_of(words) == figure else [*words, Run(f" ({figure})")]


def _rounded(call: CallPiece, written: Callable[[Piece], str]) -> str:
    return rounded(call.function, written(call.operands[1]) if call.operands[1:] else None)


def _written(piece: Piece, leaf: Callable[[Piece], Run], figure: Callable[[Piece], str]) -> Runs:
    """`piece` written out. `leaf` writes what has no parts, and `figure` a rounding's step."""

    def inner(operand: Piece, *loose: type) -> Runs:
        """An operand, in brackets if it is one of the `loose` sorts or would be misread."""
        runs = _written(operand, leaf, figure)
        is_loose = isinstance(operand, loose) or (
            isinstance(operand, CallPiece) and operand.function in (*ROUNDINGS, *BOUNDS)
        )
        is_negative = runs[0].text.startswith("-") and operand is not piece.inner[0]
        is_bracketed = (is_loose and not stands_alone(operand)) or is_negative
        return [Run("("), *runs, Run(")")] if is_bracketed else runs

    match piece:
        case _ if stands_alone(piece) or not piece.inner:
            return [leaf(piece)]
        case SumPiece():
            terms = sorted(pruning.largest_first(piece), key=lambda term: term[0] == "-")
            runs = [
                run for sign, term in terms for run in (Run(SIGNS[sign]), *inner(term, SumPiece))
            ]
            return [Run("-"), *runs[1:]] if terms[0][0] == "-" else runs[1:]
        case ProductPiece(signs=signs, operands=factors):
            runs = []
            for sign, factor in zip(signs, factors, strict=True):
                runs += [Run(SIGNS[sign]), *inner(factor, SumPiece, ProductPiece)]
            return runs[1:]
        case CallPiece(function="power", operands=(base, exponent)):
            raised = inner(base, SumPiece, ProductPiece, CallPiece)
            if len(raised) == 1 and not raised[0].path and " " in raised[0].text:
                raised = [Run("("), *raised, Run(")")]
            power = inner(exponent, SumPiece, ProductPiece, CallPiece)
            if all(isinstance(part, ConstantPiece) for part in exponent.inner):
                power = [run._replace(text=run.text.strip()) for run in power]
            return [*raised, Run("^"), *power]
        case CallPiece(function=function, operands=(subject, *_)) if function in ROUNDINGS:
            return [*_written(subject, leaf, figure), Run(f", {_rounded(piece, figure)}")]
        case CallPiece(function=function, operands=(subject, limit)) if function in BOUNDS:
            return [*inner(subject), Run(f", {BOUNDS[function]} "), *inner(limit)]
    runs = []
    name = piece.function if isinstance(piece, CallPiece) else ""
    template = call_template(name, [operand.value for operand in piece.inner])
    for words, index, brackets, _ in string.Formatter().parse(template):
        runs += [Run(words)] if words else []
        if index and brackets == "bare":
            runs += _written(piece.inner[int(index)], leaf, figure)
        elif index:
            runs += inner(piece.inner[int(index)], *_BRACKETED[brackets or ""])
    return runs
