"""A play's record: what its entries must write down so that they stand, and what lapses."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple, TypeAlias

from wainwright.engine.aids.formula_evaluator import FormulaEvaluator, applies
from wainwright.engine.aids.plays import entries_of, play_for
from wainwright.engine.binding.graph import Graph
from wainwright.engine.binding.parts import FormulaInput, Part
from wainwright.engine.loading.builds import Built
from wainwright.engine.results.literals import to_literal
from wainwright.engine.results.result import Result
from wainwright.engine.running.phrases import printed
from wainwright.rules.assembly.members import Member
from wainwright.rules.definitions.aids import Play, Prompt
from wainwright.rules.definitions.gaps import Gap
from wainwright.rules.definitions.records import Scalar

Inputs: TypeAlias = Mapping[str, Mapping[str, Scalar]]  # by the part's path, then by name


class Record(NamedTuple):
    """A built design that is played at the table."""

    graph: Graph
    result: Result
    play: Play

    @property
    def entries(self) -> list[Part]:
        return entries_of(self.graph, self.play)

    def unwritten(self, entry: Part) -> dict[str, dict[str, Scalar]]:
        """The recorded inputs that an entry does not give, as a file would give them."""
        inputs: dict[str, dict[str, Scalar]] = {}
        for part, name, member in recorded_inputs(entry, self.play):
            is_open = name not in part.given and name not in part.pins
            if is_open and (value := self._as_defined(part, member)) is not None:
                inputs.setdefault(part.path, {})[name] = value
        return inputs

    def _as_defined(self, part: Part, member: Member) -> Scalar | None:
        """A member's value before the amendments, which will go on applying to what is recorded."""
        graph, key = self.graph, part.key(member.name)
        node, value = graph.node(key), self.result.raw(key)
        if isinstance(value, Gap) or not applies(self.result, part):
            return None
        defining = (
            number
            for number, stage in enumerate(member.stages)
            if stage.is_input or stage.entry.action.defines
        )
        if node and node.assignment and (last := max(defining)) < len(member.stages) - 1:
            unamended = node.assignment.up_to(last)
            if not unamended.templates:
                return None
            value = unamended.value(graph.figures.namespace)
        if isinstance(value, float):
            return to_literal(member.type.unit.from_base(value), member.type.unit)
        if isinstance(value, bool | Gap):
            return value if isinstance(value, bool) else None
        return value if member.type.is_choice else printed(value, member.type)


def record_of(built: Built) -> Record | None:
    """The design's record, or None if it is not one that is played at the table."""
    play = play_for(built.model.graph)
    return play and Record(built.model.graph, built.result, play)


def recorded_inputs(entry: Part, play: Play) -> Iterator[tuple[Part, str, Member]]:
    """Each input that an entry records: its part, its name, and the member that it copies."""
    for path, source in play.records.items():
        *way, name = path.split(".")
        part: Part | None = entry
        for word in way:
            part = part and part.children.get(word)
        members = part.kind.members if part else {}
        if part and source.text in members and name in members:
            yield part, name, members[source.text]


def _written_inputs(part: Part) -> dict[str, object]:
    """The inputs that the file itself gives a part, as it writes them."""
    return {
        name: given.as_written
        for name, given in part.given.items()
        if not (isinstance(given, FormulaInput) and given.by_holder)
    }


def to_write_down(before: Record, after: Record, fresh: Collection[str]) -> Inputs:
    """The inputs to record: of `fresh` entries as they are, and of any changed one as it was."""
    earlier = {part.path: part for part in before.entries}
    inputs: dict[str, dict[str, Scalar]] = {}
    for entry in after.entries:
        was = earlier.get(entry.path)
        if entry.path in fresh:
            inputs |= after.unwritten(entry)
        elif was and _would_change(before, after, was) and _is_untouched(was, entry):
            inputs |= before.unwritten(was)
    return inputs


def _would_change(before: Record, after: Record, entry: Part) -> bool:
    keys = (part.key(source.name) for part, _, source in recorded_inputs(entry, before.play))
    positions = after.result.compiled.positions
    return any(key in positions and before.result.raw(key) != after.result.raw(key) for key in keys)


def _is_untouched(was: Part, now: Part) -> bool:
    old, new = (
        [(part.path, _written_inputs(part), [*part.pins]) for part in entry.walk()]
        for entry in (was, now)
    )
    return old == new


def lapsed(before: Record, after: Record) -> dict[Part, list[str]]:
    """The answers that an edit to something else has left without their question."""
    inputs: dict[Part, list[str]] = {}
    for prompt in (prompt for prompt in after.play.prompts if prompt.lapses):
        was, now = _answered(before, prompt), _answered(after, prompt)
        counts_before, counts_after = Counter(was.values()), Counter(now.values())
        evaluator, earlier_evaluator = FormulaEvaluator(after.graph), FormulaEvaluator(before.graph)
        for part, answers in now.items():
            # An entry may have another number by now, so it is known by its answers.
            is_new = counts_after[answers] > counts_before[answers]
            if not is_new and evaluator.holds(after.result, part, prompt.lapses):
                alike = (old for old in was if was[old] == answers)
                if not all(
                    earlier_evaluator.holds(before.result, old, prompt.lapses) for old in alike
                ):
                    inputs[part] = [name for name, _ in answers]
    return inputs


def _answered(record: Record, prompt: Prompt) -> dict[Part, tuple[tuple[str, object], ...]]:
    """The answers to a prompt, by each part that gives any."""
    names = sorted(prompt.inputs)
    parts = FormulaEvaluator(record.graph).parts(record.result, record.graph.top, prompt.each)
    by_part = {
        part: tuple((name, part.given[name].as_written) for name in names if name in part.given)
        for part in parts
    }
    return {part: answers for part, answers in by_part.items() if answers}


def replayed(before: Record, after: Record) -> int:
    """How many entries read otherwise on the sheet."""
    entries = {entry.path for entry in before.entries} & {entry.path for entry in after.entries}

    def rows(result: Result) -> set[tuple[str, ...]]:
        own = (
            row
            for section in result.compiled.sections
            for row in section.rows
            if row.part in entries
        )
        return {(row.part, *(result.words(cell, False) for cell in row.cells)) for row in own}

    return len({row[0] for row in rows(before.result) ^ rows(after.result)})
