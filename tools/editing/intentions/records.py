"""The record of a design that is played at the table: correcting it, and keeping it true.

If an edit would change an entry, or leave an answer without its question, `KeepRecord` follows it,
and the two are saved as one.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from wainwright.engine.aids import Inputs, entries_of, play_for, recorded_inputs
from wainwright.rules.sources import refusal
from wainwright.tools.editing.check.outline import Fact, route_of
from wainwright.tools.editing.drafts.draft import Draft
from wainwright.tools.editing.intentions.intention import Outcome
from wainwright.tools.editing.intentions.path_keys import written_path
from wainwright.tools.editing.intentions.subjects import DesignEditor, PartName, Subject, subject_of


def start_afresh(subject: Subject, names: Collection[str]) -> tuple[tuple[str, ...], str]:
    """Empty what an entry wrote down or had answered, if new `names` make it about another part.

    Returns the paths of such entries, and what to tell the GM.
    """
    editor, entry, play = subject.editor, subject.chosen, play_for(subject.editor.graph)
    if not (play and entry in entries_of(editor.graph, play)):
        return (), ""
    members = filter(None, map(entry.kind.members.get, names))
    if not any(member.type.kinds or member.name in play.within for member in members):
        return (), ""
    for part, recorded, _ in recorded_inputs(entry, play):
        if recorded in part.given:
            editor.subject(PartName(editor.outline.path, part.path)).empty(recorded)
    answers = {name for prompt in play.prompts for name in prompt.inputs}
    answered = sorted((answers & entry.given.keys()) - set(names))
    for name in answered:
        subject.empty(name)
    message = "took back the answers that no longer apply" if answered else ""
    return tuple(part.path for part in subject.parts), message


@dataclass(frozen=True)
class CorrectEntry:
    """Give an entry of a record some new inputs at once. A value of None empties one."""

    entry: PartName
    inputs: Mapping[str, object]

    def write(self, draft: Draft) -> Outcome:
        subject = subject_of(draft, self.entry)
        if strays := self.inputs.keys() - subject.chosen.kind.members.keys():
            raise refusal(f'there is no input "{min(strays)}"', None)
        fresh, also = start_afresh(subject, self.inputs.keys())
        for name, value in self.inputs.items():
            if value is None:
                subject.empty(name)
            else:
                facts = (Fact(route_of(part), "input", name) for part in subject.parts)
                subject.editor.outline.facts |= dict.fromkeys(facts, value)
                subject.give(name, value)
        outcome = subject.editor.outcome(f"Changed {subject.in_words}", subject.chosen.path)
        return replace(outcome, fresh=fresh).also(also)


@dataclass(frozen=True)
class KeepRecord:
    """Keep a played design's record as it was.

    No GM asks for this. It follows an edit, and is saved and undone with it.
    """

    design: str
    to_write: Inputs
    is_of_the_past: bool  # whether `to_write` is for old entries, and not one being made
    lapsed: Mapping[str, Sequence[str]]  # by each part's path, the inputs to take back

    def write(self, draft: Draft) -> Outcome:
        editor = DesignEditor(draft, self.design)
        for path, inputs in self.to_write.items():
            subject = editor.subject(PartName(self.design, path))
            for part in subject.parts:
                facts = (Fact(route_of(part), "input", name) for name in inputs)
                editor.outline.facts |= zip(facts, inputs.values(), strict=True)
            keys = editor.file.keys_for(written_path(subject.chosen))
            if editor.file.has(keys[:-1]) and not editor.file.has(keys):
                editor.file.add(keys, dict(inputs))
            else:
                for name, value in inputs.items():
                    subject.give(name, value)
        for path, names in self.lapsed.items():
            subject = editor.subject(PartName(self.design, path))
            for name in names:
                subject.empty(name)
        phrases = []
        if self.is_of_the_past:
            phrases.append(f"left the record of {editor.graph.top.label} as it was")
        if self.lapsed:
            phrases.append("took back the answers that no longer apply")
        return editor.outcome(", and ".join(phrases))
