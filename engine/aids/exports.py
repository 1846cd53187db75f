"""A design written out in one of the forms that its catalogs define."""

import base64
import hashlib
import json
import re
from collections.abc import Callable, Iterator, Mapping
from datetime import UTC, datetime
from typing import Any, NamedTuple

from wainwright.engine.aids.formula_evaluator import FormulaEvaluator, applies
from wainwright.engine.binding.graph import Graph
from wainwright.engine.binding.parts import Part
from wainwright.engine.results.result import Result
from wainwright.engine.running.phrases import Hole, Phrase, printed
from wainwright.engine.sheets.row_grouping import group_alike
from wainwright.engine.sheets.runs import Cell, Run, text_of
from wainwright.rules.checking.aids import named_piece, whole_export
from wainwright.rules.checking.patterns import MARK, READ, best_fit
from wainwright.rules.definitions.aids import Export, ExportPiece, Field
from wainwright.rules.definitions.gaps import Gap, Unknown
from wainwright.rules.definitions.records import Formula
from wainwright.rules.definitions.types import TEXT, Type
from wainwright.rules.sources.locations import Location
from wainwright.rules.sources.names import a, find, listing, suggest
from wainwright.rules.sources.problems import printable, refusal
from wainwright.units.printing import Metric

_MOST_PIECES = 500_000
_ID_BYTES = 12
_USUAL_BETWEEN = ", "
_TIMES = " \N{MULTIPLICATION SIGN} "


class ExportedFile(NamedTuple):
    text: str
    ending: str
    is_json: bool = False


def exports_for(graph: Graph) -> dict[str, Export]:
    """The exports that suit this kind of design, by name."""
    exports = graph.book.ruleset.aids.exports
    whole = {name: whole_export(exports, name) for name in exports}
    return {
        name: export
        for name, export in whole.items()
        if export.kind and export.kind.name in graph.top.kind.lineage
    }


def exported(graph: Graph, result: Result, name: str, metric: Metric = False) -> ExportedFile:
    """The design, written out by the export `name`. Raises InputError if none is so named."""
    suitable = exports_for(graph)
    if not (known_name := find(name, suitable)):
        message = f'these rules cannot write {a(graph.top.kind.label)} as "{name}"'
        fix = suggest(name, suitable, or_list=False) or (suitable and f"try {listing(suitable)}")
        raise refusal(message, Location.typed("--as", name), fix or "")
    export = suitable[known_name]
    writer = _Writer(export, graph, result, metric)
    whole, *more = writer.outputs(export.pieces["document"], graph.top, ("document",)) or [()]
    if isinstance(whole, dict):
        document = [whole, *more] if more else whole
        return ExportedFile(json.dumps(document, indent=2), export.ending or "json", is_json=True)
    return ExportedFile(printable(text_of(whole)), export.ending or "txt")


class _Writer:
    """Writes the pieces of one export. Each output is a JSON object, or a text in its runs."""

    def __init__(self, export: Export, graph: Graph, result: Result, metric: Metric) -> None:
        self._export = export
        self._evaluator = FormulaEvaluator(graph)
        self._result = result
        self._metric = metric
        self._count = 0
        self._is_json = False  # a program reads it, so a number with no unit has no commas
        self._blanks: dict[str, str] = {}  # what the patterns around the present piece have read
        self._claimed = {kind.name for piece in export.pieces.values() for kind in _kinds(piece)}
        longest_first = sorted(export.replacements, key=len, reverse=True)
        self._unsafe = re.compile("|".join(map(re.escape, longest_first)) or "(?!)")

    def outputs(self, piece: ExportPiece, outer: Part, within: tuple[str, ...]) -> list[Any]:
        """The piece's objects; or else its one text, unless that is empty."""
        by_part = [
            (part, self._own(piece, part, within))
            for part in self._parts(piece, outer)
            if self._evaluator.holds(self._result, part, piece.when)
        ]
        outputs = [output for _, own in by_part for output in own]
        if objects := [output for output in outputs if isinstance(output, dict)]:
            if len(objects) < len(outputs):
                raise refusal("this mixes texts with objects", piece.location, on_key=True)
            return objects
        if piece.shared:
            outputs = _shared([(part, _joined(own, piece.between)) for part, own in by_part if own])
        if not outputs:
            return []
        before, after = (self._text(formula, outer) for formula in (piece.before, piece.after))
        return [(*before, *_joined(outputs, piece.between), *after)]

    def _parts(self, piece: ExportPiece, outer: Part) -> list[Part]:
        if not piece.kinds:
            return self._evaluator.parts(self._result, outer, piece.each)
        wanted = {kind.name for kind in piece.kinds}
        inside = list(outer.walk(into_roots=False))[1:]
        return [
            part for part in inside if self._nearest(part) in wanted and applies(self._result, part)
        ]

    def _nearest(self, part: Part) -> str:
        """The most specific of the part's kinds that the export names."""
        kinds = self._evaluator.graph.book.kinds
        named = sorted(self._claimed & part.kind.lineage)
        return max(named, key=lambda name: len(kinds[name].lineage), default="")

    def _own(self, piece: ExportPiece, part: Part, within: tuple[str, ...]) -> list[Any]:
        """A piece's outputs for one part."""
        self._count += 1
        if self._count > _MOST_PIECES:
            message = f"this export is past the limit of {_MOST_PIECES:,} pieces"
            raise refusal(message, self._export.location, on_key=True)
        if piece.use:
            named = named_piece(self._export, piece.use, within)
            if piece.between != _USUAL_BETWEEN and not (piece.each or piece.kinds):
                named = named._replace(between=piece.between)  # it has nothing else to part
            return self.outputs(named, part, (*within, piece.use.name))
        if piece.fields and READ in piece.fields:
            return list(filter(None, [self._reworded(piece.fields, part, within)]))
        if piece.fields is not None:
            return [self._stamps(piece) | self._object(piece.fields, part, within)]
        if piece.text:
            return list(filter(None, [self._text(piece.text, part)]))
        return [output for inner in piece.pieces for output in self.outputs(inner, part, within)]

    def _reworded(self, fields: Mapping[str, Field], part: Part, within: tuple[str, ...]) -> Cell:
        """What the pattern that best fits a text gives for it."""
        source = fields[READ]
        if not isinstance(source, Formula):
            raise refusal(f'"{READ}" takes a text with holes', self._export.location, on_key=True)
        value = self._evaluator.answer(self._result, part, source, TEXT).value
        text = " ".join(text_of(self._runs(value, make_safe=False)).split())
        fit = best_fit(text, [key for key in fields if key != READ], source.location)
        if not fit:
            return ()
        pattern, blanks = fit
        outer, self._blanks = self._blanks, self._blanks | blanks
        outputs = self._wording(fields[pattern], part, within)
        self._blanks = outer
        if any(isinstance(output, dict) for output in outputs):
            raise refusal(f'the pattern "{pattern}" must give a text', source.location)
        return tuple(run for cell in outputs for run in cell)

    def _wording(self, field: Field, part: Part, within: tuple[str, ...]) -> list[Any]:
        if isinstance(field, Formula):
            return [self._text(field, part)]
        if isinstance(field, ExportPiece | list):
            pieces = [field] if isinstance(field, ExportPiece) else field
            return [output for piece in pieces for output in self.outputs(piece, part, within)]
        if isinstance(field, dict) and READ in field:
            return [self._reworded(field, part, within)]
        return [{}]

    def _stamps(self, piece: ExportPiece) -> dict[str, str]:
        now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        ids = {key: lead + self._fresh_id(key) for key, lead in piece.ids.items()}
        return ids | dict.fromkeys(piece.dates, now)

    def _fresh_id(self, key: str) -> str:
        """An id that is the same at each export, so that a second import knows each thing."""
        seed = ascii((self._result.compiled.name, self._count, key)).encode()
        return base64.urlsafe_b64encode(hashlib.sha256(seed).digest()[:_ID_BYTES]).decode()

    def _object(
        self, fields: Mapping[str, Field], part: Part, within: tuple[str, ...]
    ) -> dict[str, Any]:
        self._is_json = True
        values = {key: self._value(field, part, within) for key, field in fields.items()}
        return {key: value for key, value in values.items() if value is not None}

    def _value(self, field: Field, part: Part, within: tuple[str, ...]) -> Any:
        if isinstance(field, dict) and READ in field:
            return text_of(self._reworded(field, part, within)) or None
        if isinstance(field, dict):
            return self._object(field, part, within)
        if isinstance(field, list):
            return [element for piece in field for element in self._elements(piece, part, within)]
        if isinstance(field, ExportPiece):
            return next(iter(self._elements(field, part, within)), None)
        if not isinstance(field, Formula):
            return _plain(field)
        value = self._evaluator.answer(self._result, part, field, TEXT).value
        if isinstance(value, Phrase) and value.wording.pieces == ("", ""):
            [hole], [only] = value.wording.holes, value.values
            if isinstance(only, bool | float) and not hole.type.unit.text:
                return _plain(only)
        return None if isinstance(value, Gap) else text_of(self._runs(value))

    def _elements(self, piece: ExportPiece, part: Part, within: tuple[str, ...]) -> list[Any]:
        """A piece's JSON elements. A mere template is read as a field is, so may give a number."""
        if piece.text and piece == ExportPiece(piece.location, piece.text):
            value = self._value(piece.text, part, within)
            return [] if value in (None, "") else [value]
        outputs = self.outputs(piece, part, within)
        return [output if isinstance(output, dict) else text_of(output) for output in outputs]

    def _text(self, template: Formula | None, part: Part) -> Cell:
        if template is None:
            return ()
        return self._runs(self._evaluator.answer(self._result, part, template, TEXT).value)

    def _runs(self, value: Any, make_safe: bool = True) -> Cell:
        """A text's runs. The export's own words stand, and what fills their holes is made safe."""
        if isinstance(value, Gap):
            return (Run("unknown"),) if isinstance(value, Unknown) else ()
        safe = self._safe if make_safe else str
        if not isinstance(value, Phrase):
            return tuple(self._own_words(value, safe))
        runs = [*self._own_words(value.wording.pieces[0], safe)]
        for hole, inner, piece in _filled(value):
            runs += [Run(safe(text)) for text in self._filling(inner, hole.type, 0) if text]
            runs += self._own_words(piece, safe)
        return tuple(runs)

    def _own_words(self, words: str, safe: Callable[[str], str]) -> Iterator[Run]:
        """The runs of an export's own words.

        Words that are only for shared parts wait in the path of a run with no text.
        """
        for stretch in filter(None, MARK.split(words)):
            if stretch in self._blanks:
                yield from [Run(safe(self._blanks[stretch]))] if self._blanks[stretch] else ()
            elif stretch.startswith("<shared:") and MARK.fullmatch(stretch):
                yield Run("", stretch.removeprefix("<shared:").removesuffix(">"))
            else:
                yield Run(stretch)

    def _filling(self, value: Any, declared: Type, digits: int) -> Iterator[str]:
        digits = declared.digits or digits
        if not isinstance(value, Phrase):
            text = printed(value, declared, self._metric, digits)
            is_bare = self._is_json and isinstance(value, int | float) and not declared.unit.text
            yield text.replace(",", "") if is_bare else text
            return
        yield value.wording.pieces[0]
        for hole, inner, piece in _filled(value):
            yield from self._filling(inner, hole.type, digits)
            yield piece

    def _safe(self, text: str) -> str:
        on_one_line = printable(text).replace("\n", " ")
        return self._unsafe.sub(lambda match: self._export.replacements[match[0]], on_one_line)


def _filled(phrase: Phrase) -> Iterator[tuple[Hole, Any, str]]:
    """Each hole, what fills it, and the words after it."""
    return zip(phrase.wording.holes, phrase.values, phrase.wording.pieces[1:], strict=True)


def _kinds(field: Field) -> Iterator[Any]:
    """Every kind that a field names, however deep."""
    if isinstance(field, ExportPiece):
        yield from field.kinds
        yield from _kinds([*field.pieces])
        yield from _kinds(dict(field.fields or {}))
    elif isinstance(field, list | dict):
        for inner in field.values() if isinstance(field, dict) else field:
            yield from _kinds(inner)


def _plain(value: bool | float) -> bool | float:
    if isinstance(value, bool):
        return value
    tidy = float(f"{value:.13g}")
    return int(tidy) if tidy.is_integer() else tidy


def _joined(texts: list[Cell], between: str) -> Cell:
    return tuple(run for text in texts for run in (Run(between), *text))[1:]


def _without_echo(text: Cell, name: str) -> Cell:
    """The text without a repeat of the part's name: `Lamp, lamp, bright` is `Lamp, bright`."""
    for at, (first, comma, echo) in enumerate(zip(text, text[1:], text[2:], strict=False)):
        if (first.text, comma.text, echo.text.casefold()) == (name, ", ", name.casefold()):
            return (*text[: at + 1], *text[at + 3 :])
    return text


def _shared(texts: list[tuple[Part, Cell]]) -> list[Cell]:
    """The parts' texts, with one for each group that reads alike."""
    groups = group_alike(
        [((_without_echo(text, part.label),), part.labels_to_top) for part, text in texts]
    )
    return [
        _for_several(cell, [texts[i][0].label for i in members]) if members[1:] else cell
        for (cell,), members in groups
    ]


def _for_several(text: Cell, names: list[str]) -> Cell:
    """One part's text, made to tell of them all. A count that it starts with is multiplied."""
    text = tuple(Run(run.text or run.path) for run in text)
    count = text[0].text.replace(",", "")
    if count.isdecimal() and text[1:] and text[1].text.startswith(_TIMES):
        return (Run(f"{int(count) * len(names):,}"), *text[1:])
    if len(set(names)) > 1:  # its name counts them
        return text
    return (Run(str(len(names))), Run(_TIMES), *text)
