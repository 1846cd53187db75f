"""What an edit does to a design's figures, and to its standing."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from wainwright.engine.aids import record_of, replayed
from wainwright.engine.loading import Built
from wainwright.engine.results import Result
from wainwright.rules.sources import InputError, Problem, plural, sentence
from wainwright.tools.formats.effects import Effect, effects


class Trial(NamedTuple):
    """An edit, tried on one design."""

    design: str
    aimed: Sequence[Effect] = ()  # the figures at the rule's own addresses
    others: Sequence[Effect] = ()  # the rest of the sheet
    headlines: Sequence[Effect] = ()  # those of `others` that are headline figures
    compounded: Sequence[str] = ()  # the figures that the GM's rules change twice over
    breaks: Sequence[str] = ()  # the messages of the rules that it would newly break
    was_legal: bool = True
    is_legal: bool = True
    refusal: str = ""  # why it would no longer build
    replayed: str = ""  # the entries of its record that other rules change, as "3 hits"
    is_supposed: bool = False  # since it has not adopted the rule's catalog

    @property
    def shows_something(self) -> bool:
        return bool(self.aimed or self.others or self.is_harmed or self.replayed)

    @property
    def is_harmed(self) -> bool:
        return bool(self.refusal or self.breaks)

    @property
    def verdict(self) -> str:
        if self.refusal:
            return f"would no longer build: {self.refusal}"
        if self.breaks:
            what = "becomes illegal" if self.was_legal else "breaks another rule"
            return f"{what}: {self.breaks[0]}"
        return "becomes legal" if self.is_legal and not self.was_legal else ""

    @property
    def replay(self) -> str:
        return f"Its record is replayed, which changes {self.replayed}." if self.replayed else ""


def trial_of(name: str, before: Result, after: Result, metric: bool) -> Trial:
    known = Counter(problem.check for problem in before.problems if problem.level == "rule")
    addresses = {problem.address for problem in before.problems}
    broken = [each for each in after.findings(metric) if each.level == "rule" and each.is_problem]
    # A part that has been moved takes its broken rules along, and those are not new.
    breaks = []
    for finding in sorted(broken, key=lambda each: each.address not in addresses):
        known[finding.check] -= 1
        breaks += [finding.message] if known[finding.check] < 0 else []
    others, headlines = effects(before, after, metric), set(before.headlines())
    if before.compiled.part_names != after.compiled.part_names:  # a number may mean another part
        others = [
            effect for effect in others if not any(map(str.isdecimal, effect.path.split(".")))
        ]
    return Trial(
        name,
        others=others,
        headlines=[effect for effect in others if effect.path in headlines],
        breaks=breaks,
        was_legal=before.is_legal,
        is_legal=after.is_legal,
    )


def with_replay(trial: Trial, before: Built, after: Built) -> Trial:
    """For a change of rules."""
    was, now = record_of(before), record_of(after)
    if not (was and now and (count := replayed(was, now))):
        return trial
    label = now.graph.book.kinds[now.play.adds.name].label
    return trial._replace(replayed=f"{count} {plural(label) if count > 1 else label}")


def would_not_build(design: str, problems: Sequence[Problem]) -> InputError:
    notes = (
        *(f"{sentence(problem.message)}." for problem in problems[:3]),
        "Change it there first.",
    )
    return InputError(Problem(f"the design {design} would no longer build", notes=notes))
