"""What a change does to one design's figures, and to its standing."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from wainwright.engine.loading.builds import Build
from wainwright.engine.previews.sheets import SheetChanges, sheet_changes
from wainwright.engine.results.changes import FigureChange
from wainwright.engine.results.result import Finding, Result
from wainwright.rules.sources.problems import Problem


class CompoundedFigure(NamedTuple):
    """A figure that the GM's rules change twice over."""

    change: FigureChange  # from what it is without those rules
    factor: float


class Impact(NamedTuple):
    """All that a change does to one design."""

    sheet: SheetChanges = SheetChanges()  # less the figures that are `targeted`
    headlines: Sequence[FigureChange] = ()
    newly_broken: Sequence[Finding] = ()
    was_legal: bool = True
    is_legal: bool = True
    failure: Problem | None = None  # why the design would no longer build
    # Only the impact of a house rule has these two.
    targeted: Sequence[FigureChange] = ()  # the figures at the rule's own addresses
    compounded: Sequence[CompoundedFigure] = ()

    @property
    def is_visible(self) -> bool:
        """Whether it moves a figure or a column, or breaks a rule."""
        return bool(self.targeted or self.sheet.figures or self.sheet.columns or self.newly_broken)


def impact_between(before: Result, after: Result, metric: bool) -> Impact:
    """The impact of whatever led from one build of a design to the other."""
    sheet, headlines = sheet_changes(before, after, metric), set(before.headlines())
    if before.compiled.part_names != after.compiled.part_names:  # a number may mean another part
        sheet = sheet.where(lambda path: not any(map(str.isdecimal, path.split("."))))
    return Impact(
        sheet,
        headlines=sheet.where(headlines.__contains__).figures,
        newly_broken=[*_newly_broken(before, after, metric)],
        was_legal=before.is_legal,
        is_legal=after.is_legal,
    )


def _newly_broken(before: Result, after: Result, metric: bool) -> Iterator[Finding]:
    """Breaches are counted by check, since a part that has been moved takes its own along."""
    old_counts = Counter(problem.check for problem in before.problems if problem.level == "rule")
    old_addresses = {problem.address for problem in before.problems}
    broken = [
        finding
        for finding in after.findings(metric)
        if finding.level == "rule" and finding.is_problem
    ]
    for finding in sorted(broken, key=lambda finding: finding.address not in old_addresses):
        old_counts[finding.check] -= 1
        if old_counts[finding.check] < 0:
            yield finding


def new_ambiguities(before: Build, after: Build) -> Iterator[Problem]:
    """The new figures that could mean two things.

    They are matched by what is written, since an edit may move the others to other lines.
    """
    old_counts = Counter(map(_written, _ambiguities(before)))
    for problem in _ambiguities(after):
        old_counts[text := _written(problem)] -= 1
        if old_counts[text] < 0:
            yield problem


def _ambiguities(build: Build) -> list[Problem]:
    notices = build.built.model.compiled.notices if build.built else []
    return [notice for notice in notices if notice.ambiguity]


def _written(problem: Problem) -> object:
    return problem.location and problem.location.written()
