"""Keeping the record of a design that is played at the table, when an edit would upset it.

If an edit would change an entry, or leave an answer without its question, `KeepRecord` follows it,
and the two are saved as one.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from wainwright.engine.aids import Inputs
from wainwright.tools.editing.check.outline import Fact, route_of
from wainwright.tools.editing.drafts.draft import Draft
from wainwright.tools.editing.intentions.intention import Outcome
from wainwright.tools.editing.intentions.path_keys import written_path
from wainwright.tools.editing.intentions.subjects import DesignEditor, PartName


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
