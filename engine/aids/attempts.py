"""One design, tried many times over with some inputs changed, or parts added."""

from collections.abc import Mapping
from typing import NamedTuple, TypeAlias

from wainwright.engine.aids.formula_evaluator import FormulaEvaluator
from wainwright.engine.binding.compiling import compile_graph
from wainwright.engine.binding.graph import Graph
from wainwright.engine.binding.parts import Part
from wainwright.engine.loading.evaluator import Evaluator
from wainwright.engine.results.compiled import Compiled
from wainwright.engine.results.literals import to_literal
from wainwright.engine.results.result import Result
from wainwright.engine.results.slots import CheckSlot
from wainwright.rules.definitions.records import Scalar, Setting
from wainwright.rules.sources.locations import Location
from wainwright.units.unit import PLAIN, Unit


class InputChange(NamedTuple):
    """An input's new value. A value for `kind` brings a new part."""

    written_at: str  # the path that a file would give
    value: Scalar  # in base units
    unit: Unit = PLAIN

    @classmethod
    def of(cls, part: Part, name: str, value: Scalar, unit: Unit = PLAIN) -> "InputChange":
        return cls(".".join(filter(None, (part.path_in_file(), name))), value, unit)

    @property
    def as_written(self) -> Scalar:
        is_figure = isinstance(self.value, float)
        return (
            to_literal(self.unit.from_base(float(self.value)), self.unit)
            if is_figure
            else self.value
        )


InputChanges: TypeAlias = Mapping[str, InputChange]  # by path


class Attempt(NamedTuple):
    """The design, worked out with some changes."""

    changes: InputChanges
    evaluator: FormulaEvaluator
    parts: Mapping[str, Part]
    result: Result  # with no sheet

    def failed(self) -> list[CheckSlot]:
        """The rules that the attempt breaks, and the cautions that it draws."""
        return [
            check
            for check in self.result.compiled.checks
            if self.result.raw(check.key) is False
            and check.level != "note"
            and check.waiver is None
        ]


class Attempts:
    """Tries changes on one design. Changes that differ only in their figures share one program."""

    def __init__(self, model: Evaluator) -> None:
        self.model = model
        self._programs: dict[object, tuple[FormulaEvaluator, dict[str, Part], Compiled]] = {}

    def attempt(self, changes: InputChanges) -> Attempt:
        """The design with `changes`. Raises InputError if the rules will not take them."""
        given = {path: change.value for path, change in changes.items()}
        figures = {path: value for path, value in given.items() if isinstance(value, float)}
        shape = frozenset((path, path in figures or value) for path, value in given.items())
        if shape not in self._programs:
            self._programs[shape] = self._bound(changes)
        evaluator, parts, compiled = self._programs[shape]
        values = compiled.program.start.copy()
        for path in figures.keys() & compiled.parameters.keys():
            values[compiled.positions[compiled.parameters[path].key]] = figures[path]
        return Attempt(changes, evaluator, parts, Result(compiled, values))

    def in_full(self, changes: InputChanges) -> Evaluator:
        """The design as a file with these changes would be built, sheet and all."""
        request = self.model.request
        changed = request._replace(inputs=request.inputs + _settings(changes))
        return Evaluator.bound(changed, self.model.files, self.model.graph)

    def _bound(self, changes: InputChanges) -> tuple[FormulaEvaluator, dict[str, Part], Compiled]:
        graph = self.model.graph
        if changes:
            design = graph.design.with_inputs(_settings(changes))
            graph = Graph(design, graph.book, self.model.request.questions, graph)
        compiled = compile_graph(graph, with_sheet=False)
        return FormulaEvaluator(graph), {part.path: part for part in graph.parts}, compiled


def _settings(changes: InputChanges) -> tuple[Setting, ...]:
    return tuple(
        Setting(path, value, Location.typed("change", f"{path}={value}"))
        for path, value in ((change.written_at, change.as_written) for change in changes.values())
    )
