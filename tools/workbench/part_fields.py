"""Forms for a part's inputs, generated from its kind."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import NamedTuple

from wainwright.engine.audit.ledgers import step_title
from wainwright.engine.binding.graph import Graph
from wainwright.engine.binding.parts import Literal, Part, Worked
from wainwright.engine.binding.titles import part_titles
from wainwright.engine.results.result import Result
from wainwright.rules.assembly.kinds import Kind
from wainwright.rules.assembly.members import Member
from wainwright.rules.browsing.labelling import vocabulary_of
from wainwright.rules.checking.rulebook import Rulebook
from wainwright.rules.definitions.records import formula_text
from wainwright.rules.sources.problems import Problem
from wainwright.rules.sources.words import gist
from wainwright.tools.editing.typed_figures import unit_shown
from wainwright.units.ambiguity import retyped
from wainwright.units.reading import read_figure
from wainwright.units.unit import UnitError

_ALWAYS_SHOWN = 5


class Field(NamedTuple):
    name: str
    label: str
    sort: str
    unit: str
    choices: Mapping[str, str]  # the label of each
    value: str  # as the design gives it, if it does
    current: str  # what it comes to
    help: str
    is_required: bool
    is_main: bool = True
    changed_by: str = ""  # the amendment that turns what is typed into something else
    is_inherited: bool = False  # given, but by a file that the design is taken from


def _blank_field(book: Rulebook, member: Member, metric: bool) -> Field:
    stage = member.stages[-1 if member.input_stage is None else member.input_stage]
    origin, default = member.entries[0].origin, stage.formula.text if stage.formula else ""
    declared = book.as_printed(stage.type, member)
    choices = {name: declared.label_of(name) for name in book.choices(declared)}
    choices = {"true": "yes", "false": "no"} if declared.sort == "yes/no" else choices
    return Field(
        member.name,
        member.label,
        declared.sort,
        unit_shown(declared, metric),
        choices,
        "",
        choices.get(default, default if default[:1].isdigit() else ""),
        " ".join(
            filter(
                None,
                (
                    member.keys.get("help", origin.note),
                    origin.reference and f"({origin.reference})",
                ),
            )
        ),
        member.is_required if member.sort == "input" else stage.formula is None,
    )


def input_fields(book: Rulebook, kind: Kind, metric: bool) -> list[Field]:
    """What must be given comes first, then the kind's own inputs, then those that it inherits."""
    members = [member for member in kind.members.values() if member.input_stage is not None]

    def remoteness(member: Member) -> tuple[bool, int]:
        entry = member.entries[0]
        return bool(entry.origin.amendment), -book.kinds[entry.kind].depth

    found = [_blank_field(book, member, metric) for member in sorted(members, key=remoteness)]
    found.sort(key=lambda each: not each.is_required)
    house_rules = {
        each.name
        for each in members
        if each.entries[0].origin.amendment and not each.entries[0].location.source.is_shipped
    }
    return [
        each._replace(is_main=each.is_required or n < _ALWAYS_SHOWN or each.name in house_rules)
        for n, each in enumerate(found)
    ]


def with_parts(fields: list[Field], kind: Kind, graph: Graph) -> list[Field]:
    """An input that names a part is picked from those that the design has."""
    titles = part_titles(graph.parts)

    def parts_for(name: str) -> dict[str, str]:
        wanted = kind.members[name].type.kinds
        return {
            part.path: title for part, title in titles.items() if part.path and part.is_a(wanted)
        }

    return [
        each._replace(choices=parts_for(each.name)) if each.sort == "part" else each
        for each in fields
    ]


def as_described(field: Field, words: str) -> Field:
    """With the choice that some words name, as "diesel engine" does, if it is one of the first."""
    named = [name for name, label in field.choices.items() if gist(label) <= gist(words)]
    if not (named and words and field.is_main and field.sort == "text"):
        return field
    return field._replace(value=max(named, key=len), current="")


def filled_fields(graph: Graph, part: Part, result: Result, metric: bool) -> list[Field]:
    found, own_file = [], graph.design.location.source
    for blank in with_parts(input_fields(graph.book, part.kind, metric), part.kind, graph):
        given, path = part.given.get(blank.name), part.key(blank.name)
        if blank.name in part.children and blank.sort == "part":
            continue
        value, source = "", own_file
        if isinstance(given, Literal):
            value = formula_text(given.value) if blank.choices else str(given.as_written)
            value = re.sub(rf"^([-\d.,]+) ?{re.escape(blank.unit)}$", r"\1", value)
            source = given.location.source
        elif isinstance(given, Worked) and not given.by_holder:
            value, source = given.as_written, given.formula.location.source
            value = vocabulary_of(graph.book, part.kind).label_for(value)
        if linked := part.links.get(blank.name):
            value = linked.path if value else ""
        current = result.printed(path, metric) if path in result.compiled.positions else ""
        current = result.compiled.part_names[linked.path][0] if linked and not value else current
        is_own = source.path == own_file.path
        found.append(
            blank._replace(
                value=value,
                current="" if _repeats(current, value, blank) and is_own else current,
                is_inherited=not is_own,
                changed_by=_changed_by(graph.book, part.kind.members[blank.name]) if value else "",
                is_main=blank.is_main or bool(value),
            )
        )
    return found


def _changed_by(book: Rulebook, member: Member) -> str:
    is_last = member.input_stage == len(member.stages) - 1
    amendment = "" if is_last else member.stages[-1].entry.origin.amendment
    return amendment and step_title(book, amendment, None)


def _repeats(current: str, value: str, field: Field) -> bool:
    """Whether what an input comes to says no more than its box does."""
    said = field.choices.get(value, value)
    return current == "n/a" or _bare(current) in (_bare(said), _bare(said + field.unit))


def _bare(text: str) -> str:
    return re.sub(r"[\s,_]", "", text.lower())


def with_names(book: Rulebook, part: Part, typed: str) -> str:
    """A formula may name figures by their labels. A figure's own words, as in `DR 5`, are none."""
    is_formula = re.search(r"[-+*/^(]", typed[1:]) or not re.search(r"\d", typed)
    return vocabulary_of(book, part.kind).spelled_out(typed) if is_formula else typed


def retypings(problems: Iterable[Problem], typed: str) -> list[str]:
    """What a figure in doubt could be typed as, for the GM to choose from."""
    found = next((problem.ambiguity for problem in problems if problem.ambiguity), None)
    with suppress(UnitError):
        return retyped(typed, found) if found and read_figure(typed) else []
    return []
