"""The table of the amendments that matter most across a fleet."""

from typing import NamedTuple

from wainwright.engine.audit import LargestMove, Leader, Ranking
from wainwright.rules.sources import joined
from wainwright.tools.formats.figures import Printer

HEADINGS = ["Amendment", "Designs", "Made illegal", "At its largest"]
_MOST_LISTED = 10


class RankingReport(NamedTuple):
    """A ranking, ready to print. `start` and `variant` name the rulesets on either side."""

    start: str
    variant: str
    ranking: Ranking
    metric: bool

    @property
    def heading(self) -> str:
        return f"What matters most, from {self.start} to {self.variant}"

    @property
    def headings(self) -> list[str]:
        return HEADINGS

    @property
    def rows(self) -> list[list[str]]:
        return [self._row(leader) for leader in self.ranking.leaders[:_MOST_LISTED]]

    @property
    def rest(self) -> list[str]:
        """Sentences about what the table leaves out."""
        leaders, left_out = self.ranking
        lines = []
        if count := len(leaders[_MOST_LISTED:]):
            lines.append(f"Another {count} matter less.")
        if left_out:
            lines.append(f"This leaves out {joined(left_out)}, which cannot be built under both.")
        return lines

    def _row(self, leader: Leader) -> list[str]:
        _, largest = max((move.share, self._move_text(move)) for move in leader.moves)
        return [leader.title, str(len(leader.moves)), str(leader.made_illegal or ""), largest]

    def _move_text(self, move: LargestMove) -> str:
        moved = move.moved
        before, after = Printer(moved.slot, self.metric).told_apart(moved.before, moved.after)
        return f"{move.design}: {moved.title} {before} \N{RIGHTWARDS ARROW} {after}"
