"""The geometry of charts. Templates draw them as SVG, so that a page needs no script."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from wainwright.engine.audit import Blame
from wainwright.tools.formats.figures import Printer
from wainwright.units.printing import print_figure, round_step
from wainwright.units.unit import Unit

COLOURS = 8
_LINE_STYLES = 3
_MOST_PLOTS = 6
_MOST_TABULATED = 40
_LETTER = 7.6  # its width, in a plot's own units


class Bar(NamedTuple):
    start: float  # as shares of the chart's width, from 0 to 1
    end: float
    sort: str  # "total", "rise" or "fall"


def waterfall(blame: Blame, metric: bool = False) -> list[Bar]:
    """A bar for the start, each step and the end; or none unless the value is always a figure."""
    levels = [blame.before, *(change.after for change in blame.changes)]
    if not blame.changes or not all(isinstance(level, float) for level in levels):
        return []
    zero = Printer(blame.slot, metric).unit.offset
    low, high = min(zero, *levels), max(zero, *levels)

    def bar(first: float, second: float, sort: str) -> Bar:
        start, end = sorted((level - low) / (high - low) for level in (first, second))
        return Bar(start, end, sort)

    return [
        bar(zero, blame.before, "total"),
        *(
            bar(change.before, change.after, "rise" if change.after > change.before else "fall")
            for change in blame.changes
        ),
        bar(zero, blame.after, "total"),
    ]


class Dot(NamedTuple):
    """A point to plot, in its axes' units."""

    x: float | str
    y: float
    series: str
    is_legal: bool


class Mark(NamedTuple):
    """A point or a tick, placed on a plot."""

    x: float  # as shares of the plot's width and height
    y: float
    text: str
    is_legal: bool = True


class ChartAxis(NamedTuple):
    name: str
    unit: Unit


class Plot(NamedTuple):
    x_name: str
    y_name: str
    x_ticks: list[Mark]
    y_ticks: list[Mark]
    series: dict[str, list[Mark]]
    has_lines: bool
    values: list[list[str]]  # a table of them, headings first; empty if that would be too long

    @property
    def has_illegal(self) -> bool:
        return not all(mark.is_legal for marks in self.series.values() for mark in marks)

    @property
    def left(self) -> float:
        """The room that the labels need to the left of the plot."""
        return max(_widest(self.y_ticks) + 12, self.below * self.is_slanted)

    @property
    def is_slanted(self) -> bool:
        return (_widest(self.x_ticks) + 8) * len(self.x_ticks) > 520

    @property
    def below(self) -> float:
        """The room that the labels need below the plot."""
        return 24 + (0.72 * _widest(self.x_ticks) if self.is_slanted else 0)


def _widest(ticks: list[Mark]) -> float:
    return round(_LETTER * max(len(tick.text) for tick in ticks))


def _ticks(figures: list[float]) -> list[float]:
    """Round numbers that span the figures."""
    low, high = min(figures), max(figures)
    step = round_step((high - low if high - low > 1e-9 * abs(high) else abs(high) or 1.0) / 5)
    first = math.floor(low / step + 1e-9)
    return [
        multiple * step
        for multiple in range(first, max(math.ceil(high / step - 1e-9), first + 1) + 1)
    ]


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


def plots(across: ChartAxis, up: ChartAxis, dots: list[Dot]) -> Iterator[Plot]:
    """As many plots as it takes to tell the series apart; or for very many, one cloud of points."""
    names = list(dict.fromkeys(dot.series for dot in dots))
    most = COLOURS * (_LINE_STYLES if isinstance(dots[0].x, float) else 1)
    if len(names) > most * _MOST_PLOTS:
        yield _plot(across, up, dots, is_legible=False)
        return
    for start in range(0, len(names), most):
        yield _plot(across, up, [dot for dot in dots if dot.series in names[start : start + most]])


def _plot(across: ChartAxis, up: ChartAxis, dots: list[Dot], is_legible: bool = True) -> Plot:
    x_ticks, xs = _axis([dot.x for dot in dots], across.unit)
    y_ticks, ys = _axis([dot.y for dot in dots], up.unit)
    series: dict[str, list[Mark]] = {dot.series if is_legible else "": [] for dot in dots}
    table: dict[str, dict[str, str]] = {}
    for dot, (x, x_text), (y, y_text) in sorted(
        zip(dots, xs, ys, strict=True), key=lambda placed: placed[1]
    ):
        text = f"{dot.series}{dot.series and ': '}{x_text}, {y_text}"
        series[dot.series if is_legible else ""].append(Mark(x, y, text, dot.is_legal))
        table.setdefault(x_text, {})[dot.series] = y_text + (
            "" if dot.is_legal else " \N{WHITE CIRCLE}"
        )
    values = [[across.name, *(name or up.name for name in series)]]
    values += [[x, *(row.get(name, "-") for name in series)] for x, row in table.items()]
    is_readable = len(series) <= COLOURS and len(table) <= _MOST_TABULATED and is_legible
    return Plot(
        across.name,
        up.name,
        [Mark(x, 0, text) for x, text in x_ticks],
        [Mark(0, y, text) for y, text in y_ticks],
        series,
        is_legible and isinstance(dots[0].x, float),
        values if is_readable and sum(map(len, table.values())) == len(dots) else [],
    )
