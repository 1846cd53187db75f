"""What some changes to a design's inputs come to, in words."""

from typing import NamedTuple

from wainwright.engine.aids import InputChanges
from wainwright.engine.binding import Part
from wainwright.engine.loading import Evaluator
from wainwright.engine.results import Finding
from wainwright.rules.sources import a, mid_sentence
from wainwright.tools.formats.effects import Effect, effects_on

_ALL_DIGITS = 7


class InputChangeReport(NamedTuple):
    inputs: list[Effect]  # that of a new part has nothing before
    figures: list[Effect]  # the headlines that move
    problems: list[Finding]  # that it did not have


def alteration(
    changes: InputChanges, before: Evaluator, after: Evaluator, metric: bool
) -> InputChangeReport:
    was, now = before.result(), after.result()
    parts = {part.path: part for part in after.graph.parts}
    by_part: dict[Part, list[str]] = {}
    for owner, _, name in (path.rpartition(".") for path in changes):
        by_part.setdefault(parts[owner], []).append(name)
    lines: dict[tuple[str, str, str], list[Effect]] = {}
    for part, names in by_part.items():
        said = {n: now.printed(part.key(n), metric, _ALL_DIGITS) for n in names if n != "kind"}
        if "kind" in names and part.parent:
            inputs = [
                f"{mid_sentence(part.kind.members[n].label)} {text}" for n, text in said.items()
            ]
            added = ", ".join([a(part.kind.label), *inputs])
            lines[part.path, "", ""] = [
                Effect(part.path, f"Add to {part.parent.label}", "", added, "")
            ]
            continue
        for name, text in said.items():
            path = part.key(name)
            line = Effect(path, str(now.compiled.title(path)), was.printed(path, metric), text, "")
            shared = f"{part.written_at(with_its_copies=True)}.{name}"
            lines.setdefault((shared, line.before, text), []).append(line)
    labels = {path: str(now.compiled.title(path)) for path in now.headlines()}
    known = {problem.address for problem in was.problems}
    return InputChangeReport(
        list(map(_for_all, lines.values())),
        effects_on(labels, was, now, metric),
        [
            finding
            for finding in now.findings(metric)
            if finding.is_problem and finding.address not in known
        ],
    )


def as_a_setting(effect: Effect) -> str:
    return f"{effect.label}{' =' if effect.before else ':'} {effect.after}"


def _for_all(copies: list[Effect]) -> Effect:
    first = copies[0]
    return (
        first._replace(label=f"{first.label} (all {len(copies)} copies)") if copies[1:] else first
    )
