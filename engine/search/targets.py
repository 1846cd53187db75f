"""From what a user asks of `solve` to its answer."""

import math
from typing import NamedTuple

from wainwright.engine.loading.evaluator import Evaluator
from wainwright.engine.loading.request import Request
from wainwright.engine.results.result import Result
from wainwright.engine.results.specs import InputSpec
from wainwright.engine.search.goals import condition, read_goal
from wainwright.engine.search.grid import figure_readings, read_range
from wainwright.engine.search.shortfall import shortfall
from wainwright.engine.search.solve import FURTHEST, Search, Solver
from wainwright.engine.search.sweep import literal
from wainwright.engine.search.varying import spec_of, with_parameters, written
from wainwright.rules.sources.files import Files
from wainwright.rules.sources.locations import Location
from wainwright.rules.sources.problems import FileNote, Problem, refusal
from wainwright.units.printing import in_metric, print_figure
from wainwright.units.reading import range_ends
from wainwright.units.unit import Unit


class Target(NamedTuple):
    vary: str  # a path, or PATH=FROM..TO; either end may be left out
    until: str
    largest: bool = False
    whole: bool = False
    must_be_legal: bool = False
    metric: bool = False


class Solution(NamedTuple):
    request: Request  # with paths for any labels
    path: str
    figure: float
    unit: Unit
    result: Result  # at that figure
    shortfall: list[str]  # empty if the target is met
    notices: list[Problem]

    @property
    def title(self) -> str:
        return str(self.result.compiled.title(self.path))

    @property
    def as_written(self) -> str | float:
        return written(self.figure, self.unit)


def solve(request: Request, target: Target, files: Files) -> Solution:
    at = Location.typed("--vary", target.vary)
    plain = Evaluator.bound(request, files)
    goal = read_goal(condition(plain, target.until, "--until"))
    asking = plain.request._replace(questions=tuple(goal.questions()))
    model = Evaluator.bound(asking, files, plain.graph)
    name, _, bounds = target.vary.partition("=")
    path = plain.path_named(name.strip().strip("\"'"), at, of_input=True)
    spec = spec_of(model, path, at)
    if spec.type.sort != "number":
        raise refusal(
            f'"{plain.compiled.title(path)}" is {spec.type.describe()}, not a figure',
            at,
            "a sweep tries every choice",
        )
    model = with_parameters(model, [path], at)
    model.compiled.program.fuse()
    unit = in_metric(spec.type.unit) if target.metric and not spec.type.whole else spec.type.unit
    low, high = _bounds(spec, unit, bounds, at)
    whole = target.whole or spec.type.whole
    if (math.ceil(low) if whole else low) > high:
        raise refusal("there is nothing in this range", at)
    solver = Solver(
        model, Search(path, unit, goal, low, high, target.largest, whole, target.must_be_legal)
    )
    figure, is_met = solver.solve()
    missed = [] if is_met else shortfall(solver, figure, target.metric)
    if is_met and figure == FURTHEST:
        missed = [
            f"it still holds at {print_figure(unit.to_base(figure), unit)}, so there is no largest",
            FileNote("give a top: PATH=..TO"),
        ]
    notices = [*model.compiled.notices, *figure_readings(spec, range_ends(bounds) or (), at)]
    return Solution(plain.request, path, figure, unit, solver.at(figure), missed, notices)


def _bounds(spec: InputSpec, unit: Unit, text: str, at: Location) -> tuple[float, float]:
    if (ends := range_ends(text) if text.strip() else ("", "")) is None:
        raise refusal("bounds are written FROM..TO", at, "either end may be left out")
    first, last = ends
    low, high = max(spec.least, unit.to_base(0.0)), spec.most
    if first and last:
        low, high = read_range(spec, first, last, at)
    elif first:
        low = float(literal(spec, first, at))
    elif last:
        high = float(literal(spec, last, at))
    return unit.from_base(low), unit.from_base(high) if math.isfinite(high) else FURTHEST
