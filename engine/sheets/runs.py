"""Text in runs, each of which may lead to a value."""

from collections.abc import Iterable
from typing import NamedTuple, TypeAlias


class Run(NamedTuple):
    text: str
    path: str = ""  # of the value that it shows or names


Cell: TypeAlias = tuple[Run, ...]


def text_of(runs: Iterable[Run]) -> str:
    return "".join(run.text for run in runs)
