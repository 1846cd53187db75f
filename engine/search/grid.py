"""Every combination of some ranges and choices, worked out a chunk at a time."""

import math
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from wainwright.engine.loading.evaluator import Evaluator
from wainwright.engine.results.literals import literal_warnings
from wainwright.engine.results.slots import Question, Slot
from wainwright.engine.results.specs import InputSpec
from wainwright.engine.running.arrays import Array
from wainwright.engine.search.batch import CHUNK, FINE, NOT_APPLICABLE, Batch, BatchColumn, Points
from wainwright.engine.search.goals import condition
from wainwright.engine.search.parameters import spec_of, with_parameters
from wainwright.engine.search.sweep import check_size, concatenated, literal
from wainwright.rules.definitions.types import YES_NO
from wainwright.rules.sources.locations import Location
from wainwright.rules.sources.problems import FileNote, Problem, refusal
from wainwright.units.dimensions import TEMPERATURE
from wainwright.units.known import unit_named
from wainwright.units.printing import round_step
from wainwright.units.reading import range_ends, read_figure, without_name_prefix
from wainwright.units.unit import PLAIN, UnitError

DEFAULT_POINTS = 11
WHERE = ":where"
RULESET = ":ruleset"

_STEP = re.compile(r"\s+(?:by|step)\s+", re.IGNORECASE)
_EVERY_WHOLE_NUMBER_UP_TO = 101


class Axis(NamedTuple):
    """The values that one varied input takes, in base units."""

    path: str
    size: int
    values: Array = None  # or else a range
    first: float = 0.0
    step: float = 0.0
    unit_warnings: tuple[Problem, ...] = ()

    def at(self, indices: Array) -> Array:
        return self.first + self.step * indices if self.values is None else self.values[indices]


def where_question(model: Evaluator, typed: str) -> Question:
    return Question(WHERE, condition(model, typed, "--where"), YES_NO)


def read_axis(
    model: Evaluator,
    text: str,
    points: int | None,
    location: Location,
    in_round_steps: bool = False,
) -> Axis:
    """The axis for `power=50..150 kW by 10 kW`, `frame=light,heavy`, or `frame` (every choice)."""
    name, _, values = (piece.strip() for piece in text.partition("="))
    path = model.path_named(name.strip("\"'"), location, of_input=True)
    spec, values = spec_of(model, path, location), values.strip("\"'")
    span, step, *_ = *_STEP.split(values, 1), ""
    is_list = re.search(r";|,(?!\d{3})", values)
    if spec.type.sort == "number" and not is_list and (ends := range_ends(span)):
        if not all(ends):
            raise refusal("a range needs both its ends", location, "give them as in 10..50")
        axis = _range(path, spec, ends, step, points, location)
        if in_round_steps and not step and axis.size > 2:
            axis = _rounded(
                axis, spec, _with_unit(spec, ends[1], ends[0]), read_range(spec, *ends, location)
            )
        return axis._replace(unit_warnings=unit_warnings_in(spec, (*ends, step), location))
    if not values and not (spec.choices or spec.type.sort == "yes/no"):
        raise refusal(
            f'say what "{spec.called}" is to be',
            location,
            "give a range such as 10..50, or a list",
            FileNote(f"write {path}=FROM..TO"),
        )
    if spec.type.sort == "number" and has_doubtful_commas(values):
        fix = "put a space after each comma that parts two figures, or leave out those in thousands"
        raise refusal("these commas could be read in two ways", location, fix)
    separator = ";" if ";" in values else ", " if re.search(r"\d,\d{3}\b", values) else ","
    listed = values.split(separator) if values else spec.choices or ("no", "yes")
    choices = [literal(spec, _with_unit(spec, item, listed[-1]), location) for item in listed]
    return Axis(
        path,
        len(choices),
        np.array(choices),
        unit_warnings=unit_warnings_in(spec, listed, location),
    )


def has_doubtful_commas(values: str) -> bool:
    """Whether commas might part figures or thousands, as in 50,100,150. In a range they cannot."""
    is_a_range = range_ends(_STEP.split(values, 1)[0]) and not re.search(r",(?!\d{3})", values)
    return bool(re.search(r"\d,\d{3}\b", values)) and not (is_a_range or re.search(";|, ", values))


def unit_warnings_in(spec: InputSpec, texts: Iterable[str], at: Location) -> tuple[Problem, ...]:
    """A warning for each typed figure whose unit might mean something else."""
    return tuple(
        dict.fromkeys(problem for text in texts for problem in literal_warnings(spec, text, at))
    )


def _with_unit(spec: InputSpec, text: str, other: str) -> str:
    """`text`, with the unit of `other` if it has none. In `50..150 kW`, that serves both ends."""
    try:
        own, theirs = read_figure(text, spec.units), read_figure(other, spec.units)
    except UnitError:
        return text
    return f"{text} {theirs.unit.text}" if own and theirs and own.unit == PLAIN else text


def read_range(spec: InputSpec, first: str, last: str, location: Location) -> tuple[float, float]:
    """Both ends of a range, in base units."""
    ends = _with_unit(spec, first, last), _with_unit(spec, last, first)
    return float(literal(spec, ends[0], location)), float(literal(spec, ends[1], location))


def _step(spec: InputSpec, text: str, end: str, location: Location) -> float:
    """A range's step, in base units. A step along a scale of temperature is a difference."""
    declared, written = spec.type, _with_unit(spec, text, end)
    if declared.unit.dimension == TEMPERATURE:
        declared = declared._replace(unit=unit_named("dF"))
        written = written if written == text else re.sub(r"(?<= )[FC]$", r"d\g<0>", written)
    return float(literal(InputSpec(spec.name, declared, units=spec.units), written, location))


def _range(
    path: str, spec: InputSpec, ends: tuple[str, str], by: str, points: int | None, at: Location
) -> Axis:
    first, last = read_range(spec, *ends, at)
    whole_unit = spec.type.unit.factor
    if by:
        step = _step(spec, by, _with_unit(spec, ends[1], ends[0]), at)
        if step <= 0:
            raise refusal("a step must be more than zero", at)
    elif spec.type.whole:
        is_short = abs(last - first) <= 100 * whole_unit
        count = points or (_EVERY_WHOLE_NUMBER_UP_TO if is_short else DEFAULT_POINTS)
        step = max(1, math.ceil(abs(last - first) / whole_unit / max(count - 1, 1))) * whole_unit
    else:
        count = 1 if first == last else points or DEFAULT_POINTS
        return Axis(path, count, first=first, step=(last - first) / max(count - 1, 1))
    count = math.floor(min(abs(last - first) / step, 1e18) + 1e-9) + 1
    return Axis(path, count, first=first, step=math.copysign(step, last - first))


def _rounded(axis: Axis, spec: InputSpec, typed_end: str, ends: tuple[float, float]) -> Axis:
    """The axis's two ends, and no more points than it had between, at round figures as typed."""
    figure = read_figure(without_name_prefix(typed_end, spec.name), spec.units)
    is_alike = figure and figure.unit.dimension == spec.type.unit.dimension and figure.unit != PLAIN
    unit = figure.unit if figure and is_alike else spec.type.unit
    low, high = sorted(map(unit.from_base, ends))
    step = round_step((high - low) / (axis.size - 1))
    inner = np.arange(math.floor(low / step + 1e-9) + 1, math.ceil(high / step - 1e-9)) * step
    values = np.array([unit.to_base(float(amount)) for amount in (low, *inner, high)])
    return Axis(axis.path, len(values), values)


class Grid:
    """A sweep's points, with one model for each ruleset. A chunk's RULESET column says which."""

    def __init__(
        self,
        models: list[Evaluator],
        varied: list[str],
        shown: list[str],
        points: int | None,
        in_round_steps: bool = False,
    ) -> None:
        self._runs: list[tuple[Evaluator, list[Axis]]] = []
        for model in models:
            axes = [
                read_axis(model, text, points, Location.typed("--vary", text), in_round_steps)
                for text in varied
            ]
            paths = [axis.path for axis in axes]
            if len(set(paths)) < len(paths):
                raise refusal(
                    "an input is varied twice", Location.typed("--vary", " ".join(varied))
                )
            self._runs.append(
                (with_parameters(model, paths, Location.typed("--vary", varied[0])), axes)
            )
        self.size = sum(math.prod(axis.size for axis in axes) for _, axes in self._runs)
        check_size(self.size, Location.typed("--vary", " ".join(varied)))
        self.unit_warnings = [
            unit_warning for axis in self._runs[0][1] for unit_warning in axis.unit_warnings
        ]
        self.varied = [axis.path for axis in self._runs[0][1]]
        self.titles: dict[str, str] = {}
        self.slots = {slot.key: slot for slot in map(self.slot_named, (*self.varied, *shown))}

    def slot_named(self, typed: str) -> Slot:
        """The slot for a typed name, in the first ruleset that has it."""
        models = [model for model, _ in self._runs]
        model = next((model for model in models if typed in model.compiled.positions), models[0])
        path = model.path_named(typed, Location.typed("--show", typed))
        self.titles[path] = str(model.compiled.title(path))
        return model.compiled.slot(path)

    def chunks(self, only_legal: bool) -> Iterator[tuple[int, Points]]:
        """For each chunk: how many points were worked out, and the ones that are kept."""
        for number, (model, axes) in enumerate(self._runs):
            compiled = model.compiled
            keys = [compiled.parameters[axis.path].key for axis in axes]
            wanted = [key for key in (*self.slots, WHERE) if key in compiled.positions]
            batch = Batch(compiled, keys, [key for key in wanted if key not in self.varied])
            shape = [axis.size for axis in axes]
            for start in range(0, math.prod(shape), CHUNK):
                indices = np.unravel_index(
                    np.arange(start, min(start + CHUNK, math.prod(shape))), shape
                )
                inputs = [axis.at(index) for axis, index in zip(axes, indices, strict=True)]
                points = batch.run(dict(zip(keys, inputs, strict=True)))
                size, columns = len(points.legal), points.columns
                fine = np.full(size, FINE, dtype=np.int8)
                for axis, values in zip(axes, inputs, strict=True):
                    columns[axis.path] = BatchColumn(values, fine)
                columns[RULESET] = BatchColumn(np.full(size, number), fine)
                for key in self.slots.keys() - columns.keys():
                    columns[key] = BatchColumn(np.full(size, np.nan), fine + NOT_APPLICABLE)
                keep = points.legal if only_legal else np.ones(size, dtype=bool)
                if WHERE in columns:
                    keep = keep & (columns.pop(WHERE).values == 1.0)
                yield size, subset(points, keep)


def subset(points: Points, which: Array) -> Points:
    """The points that `which` picks: a mask, indices or a slice."""
    columns = {
        key: BatchColumn(column.values[which], column.gaps[which])
        for key, column in points.columns.items()
    }
    return Points(columns, points.legal[which], points.errors[which])


class Objective(NamedTuple):
    """A figure to sort points by, and whether the highest is best."""

    path: str
    highest: bool

    def costs(self, points: Points) -> Array:
        """A cost for each point. Lower is better, and a point with no figure is worst."""
        values, gaps = points.columns[self.path]
        if values.dtype.kind in "OU":
            values = np.unique(values.astype(str), return_inverse=True)[1]
        return np.where(gaps == FINE, values * (-1.0 if self.highest else 1.0), np.inf)


def ranked(points: Points, objectives: list[Objective], top: int | None) -> Points:
    return subset(
        points, np.lexsort([objective.costs(points) for objective in reversed(objectives)])[:top]
    )


def pareto_front(points: Points, first: Objective, second: Objective) -> Points:
    """The points that no other beats on one objective without losing on the other."""
    points = ranked(subset(points, np.isfinite(first.costs(points))), [first, second], None)
    costs = second.costs(points)
    best_so_far = np.minimum.accumulate(np.concatenate([[np.inf], costs[:-1]]))[: len(costs)]
    return subset(points, costs < best_so_far)


def selected(
    chunks: Iterator[Points], sort: list[Objective], best: list[Objective], top: int | None
) -> Iterator[Points]:
    """Sort and select, holding no more than a chunk and the points still in the running."""
    if not sort and not best:
        for chunk in chunks:
            yield subset(chunk, slice(top))
            if top is not None and (top := top - len(chunk.legal)) <= 0:
                return
        return
    kept: list[Points] = []
    for chunk in chunks:
        kept.append(chunk)
        if best:
            kept = [pareto_front(concatenated(kept), *best)]
        elif top is not None:
            kept = [ranked(concatenated(kept), sort, top)]
    whole = ranked(concatenated(kept), sort or best, top)
    for start in range(0, max(len(whole.legal), 1), CHUNK):
        yield subset(whole, slice(start, start + CHUNK))
