"""Parts that read the same, but for the numbers in their names, are told once."""

import re
from collections.abc import Iterable, Sequence
from typing import TypeAlias

from wainwright.engine.sheets.runs import Cell, Run

_NUMBERED = re.compile(r"(.+?)(?: (\d+))?", re.DOTALL)

Cells: TypeAlias = tuple[Cell, ...]


def group_alike(rows: Iterable[tuple[Cells, Sequence[str]]]) -> list[tuple[Cells, list[int]]]:
    """Group the rows that read alike, each of which comes with the names that it may show.

    Returns each group's merged cells, and the numbers of its rows.
    """
    groups: dict[object, dict[int, Cells]] = {}
    for number, (cells, names) in enumerate(rows):
        stems = {name: _split(name)[0] for name in names}
        key = tuple(tuple(stems.get(run.text, run.text) for run in cell) for cell in cells)
        groups.setdefault(key, {})[number] = cells
    return [(_merged(list(group.values())), list(group)) for group in groups.values()]


def _split(name: str) -> tuple[str, int]:
    """A name's stem and number. A name with no number is the first that is so called."""
    match = _NUMBERED.fullmatch(name)
    return (match[1], int((match[2] or "1")[:9])) if match else (name, 1)


def _merged(rows: list[Cells]) -> Cells:
    return tuple(
        tuple(runs[0]._replace(text=_name_for_all(runs)) for runs in zip(*cells, strict=True))
        for cells in zip(*rows, strict=True)
    )


def _name_for_all(runs: Sequence[Run]) -> str:
    """One name for several numbered ones, such as `Turret 1-3, 5`."""
    if len({run.text for run in runs}) == 1:
        return runs[0].text
    numbers = {_split(run.text)[1] for run in runs}
    firsts = sorted(number for number in numbers if number - 1 not in numbers)
    lasts = sorted(number for number in numbers if number + 1 not in numbers)
    spans = (
        f"{first}-{last}" if first < last else str(first)
        for first, last in zip(firsts, lasts, strict=True)
    )
    return f"{_split(runs[0].text)[0]} {', '.join(spans)}"
