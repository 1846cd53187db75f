"""The geometry of charts. Templates draw them as SVG, so that a page needs no script."""

import math
from typing import NamedTuple

from wainwright.engine.audit.blame import Blame
from wainwright.tools.formats.figures import Printer
from wainwright.units.printing import print_figure
from wainwright.units.unit import Unit

COLOURS = 8


class Bar(NamedTuple):
    start: float  # as shares of the chart's width, from 0 to 1
    end: float
    sort: str  # "total", "rise" or "fall"


def waterfall(blame: Blame, metric: bool = False) -> list[Bar]:
    """Empty unless the value is a figure all the way."""
    levels = [blame.before, *(change.after for change in blame.changes)]
    if not blame.changes or not all(isinstance(level, float) for level in levels):
        return []
    zero = Printer(blame.slot, metric).unit.offset
    low, high = min(zero, *levels), max(zero, *levels)

    def bar(one: float, other: float, sort: str) -> Bar:
        start, end = sorted((level - low) / (high - low) for level in (one, other))
        return Bar(start, end, sort)

    return [
        bar(zero, blame.before, "total"),
        *(bar(c.before, c.after, "rise" if c.after > c.before else "fall") for c in blame.changes),
        bar(zero, blame.after, "total"),
    ]


class Dot(NamedTuple):
    x: float | str
    y: float
    series: str
    is_legal: bool


class Mark(NamedTuple):
    x: float  # as shares of the plot's width and height
    y: float
    text: str
    is_legal: bool = True


class Plot(NamedTuple):
    x_name: str
    y_name: str
    x_ticks: list[Mark]
    y_ticks: list[Mark]
    series: dict[str, list[Mark]]
    has_lines: bool


def round_step(least: float) -> float:
    """The next of 1, 2, 5, 10, 20, ..."""
    power = 10.0 ** math.floor(math.log10(least))
    return next(power * size for size in (1, 2, 5, 10) if power * size >= least)


def _ticks(figures: list[float]) -> list[float]:
    """Round numbers that span the figures."""
    low, high = min(figures), max(figures)
    step = round_step((high - low if high - low > 1e-9 * abs(high) else abs(high) or 1.0) / 5)
    first = math.floor(low / step + 1e-9)
    return [n * step for n in range(first, max(math.ceil(high / step - 1e-9), first + 1) + 1)]


def _axis(
    values: list[float | str], unit: Unit
) -> tuple[list[tuple[float, str]], list[tuple[float, str]]]:
    """The place and wording of each tick, and of each value."""
    figures = [value for value in values if isinstance(value, float)]
    if not figures:
        names = {name: number for number, name in enumerate(dict.fromkeys(values))}
        places = {name: ((number + 0.5) / len(names), str(name)) for name, number in names.items()}
        return list(places.values()), [places[value] for value in values]
    ticks = _ticks(figures)

    def placed(figure: float) -> tuple[float, str]:
        return (figure - ticks[0]) / (ticks[-1] - ticks[0]), print_figure(
            unit.to_base(figure), unit
        )

    return list(map(placed, ticks)), list(map(placed, figures))


def plot(x_name: str, x_unit: Unit, y_name: str, y_unit: Unit, dots: list[Dot]) -> Plot:
    x_ticks, xs = _axis([dot.x for dot in dots], x_unit)
    y_ticks, ys = _axis([dot.y for dot in dots], y_unit)
    is_legible = len({dot.series for dot in dots}) <= COLOURS
    series: dict[str, list[Mark]] = {}
    for dot, (x, x_text), (y, y_text) in sorted(
        zip(dots, xs, ys, strict=True), key=lambda each: each[1]
    ):
        text = f"{dot.series}{dot.series and ': '}{x_text}, {y_text}"
        series.setdefault(dot.series if is_legible else "", []).append(
            Mark(x, y, text, dot.is_legal)
        )
    return Plot(
        x_name,
        y_name,
        [Mark(x, 0, text) for x, text in x_ticks],
        [Mark(0, y, text) for y, text in y_ticks],
        series,
        is_legible and isinstance(dots[0].x, float),
    )
