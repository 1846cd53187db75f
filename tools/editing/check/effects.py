"""What an edit does to a design's figures and to its standing, in words."""

from collections.abc import Sequence
from typing import NamedTuple

from wainwright.engine.aids import record_of, replayed
from wainwright.engine.loading import Built
from wainwright.engine.previews import Impact, impact_between
from wainwright.engine.results import Result
from wainwright.rules.sources import (
    FileNote,
    InputError,
    Problem,
    identity,
    joined,
    plural,
    sentence,
)
from wainwright.tools.editing.campaign.folders import Folder
from wainwright.tools.formats.effects import Effect, compounded_text, effect_of, sheet_effects


class Trial(NamedTuple):
    """An edit's impact on one design, ready to print."""

    design: str  # its file's name
    aimed: Sequence[Effect] = ()  # the figures at the rule's own addresses
    others: Sequence[Effect] = ()  # the rest of the sheet
    headlines: Sequence[Effect] = ()  # the headline figures that move
    compounded: Sequence[str] = ()  # the figures that the GM's rules change twice over
    breaks: Sequence[str] = ()  # the messages of the rules that it would newly break
    was_legal: bool = True
    is_legal: bool = True
    refusal: str = ""  # why it would no longer build
    replayed: str = ""  # the entries of its record that other rules change, as "3 hits"
    is_played: bool = False  # known only for a change of rules
    is_supposed: bool = False  # since it has not adopted the rule's catalog

    @classmethod
    def of(cls, design: str, impact: Impact, metric: bool) -> "Trial":
        aimed = [effect_of(figure, metric) for figure in impact.targeted]
        others = sheet_effects(impact.sheet, metric)
        # A total of one part repeats the part's own figure, under another path.
        repeats = {effect._replace(path="") for effect in aimed}
        return cls(
            design,
            aimed,
            others=[effect for effect in others if effect._replace(path="") not in repeats],
            headlines=[effect_of(figure, metric) for figure in impact.headlines],
            compounded=[compounded_text(figure, metric) for figure in impact.compounded],
            breaks=[finding.message for finding in impact.newly_broken],
            was_legal=impact.was_legal,
            is_legal=impact.is_legal,
            refusal=impact.failure.message if impact.failure else "",
        )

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
            harm = "becomes illegal" if self.was_legal else "breaks another rule"
            return f"{harm}: {self.breaks[0]}"
        return "becomes legal" if self.is_legal and not self.was_legal else ""

    @property
    def replay(self) -> str:
        return f"Its record is replayed, which changes {self.replayed}." if self.replayed else ""


def trial_of(name: str, before: Result, after: Result, metric: bool) -> Trial:
    return Trial.of(name, impact_between(before, after, metric), metric)


def with_replay(trial: Trial, before: Built, after: Built) -> Trial:
    """The trial of a change of rules, with how many entries of the design's record it changes."""
    was, now = record_of(before), record_of(after)
    trial = trial._replace(is_played=bool(now))
    if not (was and now and (count := replayed(was, now))):
        return trial
    label = now.graph.book.kinds[now.play.adds.name].label
    return trial._replace(replayed=f"{count} {plural(label) if count > 1 else label}")


def would_not_build(folder: Folder, design: str, problems: Sequence[Problem]) -> InputError:
    """The refusal of an edit that gives a design these problems. Each is told once."""
    built, parts = folder.built(design), dict[str, list[str]]()
    for problem in problems:
        parts.setdefault(problem.message, []).extend(_parts_at(built, problem) if built else ())
    faults = [
        f"{joined([*dict.fromkeys(titles)])}: {message}" if titles else message
        for message, titles in parts.items()
    ]
    notes = (
        *(f"{sentence(fault)}." for fault in faults[:3]),
        "Change it there first.",
        FileNote(f"it is in {folder.name(design_at_fault(folder, problems) or design)}"),
    )
    return InputError(
        Problem(f"the design {folder.title(design)} would no longer build", notes=notes)
    )


def design_at_fault(folder: Folder, problems: Sequence[Problem]) -> str | None:
    """The design whose own file has the first of the problems that is in any."""
    designs = {identity(design): design for design in folder.designs}
    places = (identity(problem.location.source.path) for problem in problems if problem.location)
    return next((designs[place] for place in places if place in designs), None)


def _parts_at(built: Built, problem: Problem) -> list[str]:
    """The titles of the parts that are given an input at the place of a problem."""
    place = problem.location and (problem.location.source.path, problem.location.keys)
    return [
        built.result.compiled.part_names[part.path][0]
        for part in built.model.graph.parts
        for given in part.given.values()
        if part.parent and (given.location.source.path, given.location.keys) == place
    ]
