"""From what a user asks of `solve` to its answer."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from wainwright.engine.aids.attempts import Attempt, Attempts, InputChange, InputChanges
from wainwright.engine.aids.remedies import mended
from wainwright.engine.loading.evaluator import Evaluator
from wainwright.engine.loading.request import Request
from wainwright.engine.results.result import Result
from wainwright.engine.results.specs import InputSpec
from wainwright.engine.search.goals import condition, read_goal
from wainwright.engine.search.grid import read_range, unit_warnings_in
from wainwright.engine.search.shortfall import shortfall
from wainwright.engine.search.solve import FURTHEST, SearchRange, Solver
from wainwright.engine.search.sweep import literal
from wainwright.engine.search.varied_inputs import Varied, varied
from wainwright.rules.sources.files import Files
from wainwright.rules.sources.locations import Location
from wainwright.rules.sources.problems import FileNote, Problem, refusal
from wainwright.units.printing import in_metric, print_figure
from wainwright.units.reading import range_ends
from wainwright.units.unit import Unit


class Target(NamedTuple):
    """What the user asks `solve` for."""

    vary: Sequence[str]  # paths; the first may be PATH=FROM..TO, with either end left out
    until: str
    largest: bool = False
    whole: bool = False
    must_be_legal: bool = False
    metric: bool = False
    mends: bool = False


class Solution(NamedTuple):
    """The figure that meets a target, or comes nearest, and the design before and after."""

    path: str
    figure: float
    unit: Unit
    changes: InputChanges  # of that input, of the inputs that move with it, and by remedies
    before: Evaluator
    after: Evaluator
    shortfall: list[str]  # empty if the target is met
    notices: list[Problem]

    @property
    def result(self) -> Result:
        return self.after.result()


def solve_target(request: Request, target: Target, files: Files) -> Solution:
    at = Location.typed("--vary", target.vary[0])
    plain = Evaluator.bound(request, files)
    goal = read_goal(condition(plain, target.until, "--until"))
    asking = plain.request._replace(questions=tuple(goal.questions()))
    attempts = Attempts(Evaluator.bound(asking, files, plain.graph))
    names, bounds = _names_and_bounds(target.vary)
    first, *others = varied(plain, names, at)
    spec = first.spec
    unit = in_metric(spec.type.unit) if target.metric and not spec.type.whole else spec.type.unit
    low, high = _bounds(spec, unit, bounds, at)
    whole = target.whole or spec.type.whole
    if (math.ceil(low) if whole else low) > high:
        raise refusal("there is nothing in this range", at)
    findings = plain.result().problems
    # A caution that the design already draws is taken to be meant.
    meant = {finding.address for finding in findings if finding.level == "caution"}

    def attempt(figure: float) -> Attempt:
        base = unit.to_base(figure)
        changes = {first.path: InputChange.of(first.part, spec.name, base, unit)}
        changed = attempts.attempt(
            changes | {other.path: other.following(base) for other in others}
        )
        return mended(attempts, changed, meant) if target.mends else changed

    _refuse_if_overruled(attempt(float(math.ceil(low)) if whole else low), [first, *others], at)
    may_break = frozenset(finding.address for finding in findings) if target.mends else None
    may_break = frozenset() if target.must_be_legal else may_break
    solver = Solver(
        SearchRange(first.path, unit, goal, low, high, target.largest, whole, may_break), attempt
    )
    figure, is_met = solver.solve()
    missed = [] if is_met else shortfall(solver, attempts, figure, target.metric)
    if is_met and figure == FURTHEST:
        missed = [
            f"it still holds at {print_figure(unit.to_base(figure), unit)}, so there is no largest",
            FileNote("give a top: PATH=..TO"),
        ]
    changes = attempt(figure).changes
    after = attempts.in_full(changes)
    notices = [*after.compiled.notices, *unit_warnings_in(spec, range_ends(bounds) or (), at)]
    return Solution(first.path, figure, unit, changes, plain, after, missed, notices)


def _names_and_bounds(typed: Sequence[str]) -> tuple[list[str], str]:
    for text in typed[1:]:
        if "=" in text:
            fix = "the others keep in proportion to it"
            raise refusal("only the first input has bounds", Location.typed("--vary", text), fix)
    pairs = [text.partition("=") for text in typed]
    return [name.strip().strip("\"'") for name, _, _ in pairs], pairs[0][2]


def _refuse_if_overruled(attempt: Attempt, inputs: list[Varied], at: Location) -> None:
    compiled = attempt.result.compiled
    for path in (moved.path for moved in inputs if moved.path not in compiled.parameters):
        message = f'"{compiled.called(path)}" is worked out by these rules, so it cannot be varied'
        raise refusal(message, at)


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
