"""A design's own states: making one, and removing one."""

from dataclasses import dataclass

from wainwright.engine.binding import Graph
from wainwright.rules.definitions import State
from wainwright.rules.sources import find, normalized, refusal, titled
from wainwright.tools.editing.check.outline import Fact
from wainwright.tools.editing.drafts.design_file import STATES
from wainwright.tools.editing.drafts.draft import Draft
from wainwright.tools.editing.intentions.intention import Outcome
from wainwright.tools.editing.intentions.subjects import DesignEditor


def state_named(graph: Graph, name: str) -> State:
    if states := [state for state in graph.design.states if state.name == name]:
        return states[0]
    raise refusal("the design no longer has that state", None)


@dataclass(frozen=True)
class AddState:
    """Add an empty state to a design."""

    design: str
    title: str

    @property
    def name(self) -> str:
        plain = normalized(self.title)
        return plain if titled(plain) == titled(self.title) else self.title

    def write(self, draft: Draft) -> Outcome:
        editor = DesignEditor(draft, self.design)
        if not self.name:
            raise refusal("give the state a name", None)
        if find(self.name, [state.name for state in editor.graph.design.states]):
            raise refusal(f'there is a state called "{self.title}" already', None)
        editor.outline.facts[Fact((), "state", state=self.name)] = True
        editor.file.add((*STATES, self.name), {}, as_block=True)
        return editor.outcome(f'Made the state "{self.title}"')


@dataclass(frozen=True)
class RemoveState:
    """Remove a design's own state. An inherited state of that name then shows through."""

    design: str
    name: str

    def write(self, draft: Draft) -> Outcome:
        editor = DesignEditor(draft, self.design)
        state = state_named(editor.graph, self.name)
        if not editor.file.is_source_of(state.location):
            raise refusal("this state comes from another design", None, "remove it there")
        editor.outline.leave_open(lambda fact: fact.state == state.name)
        draft.pairs(editor.file.path).removing(editor.file.spelled((*STATES, state.name)))
        editor.file.take_out((*STATES, state.name), ())
        return editor.outcome(f'Removed the state "{state.label}"')
