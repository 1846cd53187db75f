"""A design's own states: making one, removing one, and keeping them on the parts they name."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from wainwright.engine.binding.graph import Graph
from wainwright.engine.binding.parts import Part
from wainwright.rules.definitions.records import Setting, State
from wainwright.rules.reading.leaves import Words, path_words
from wainwright.rules.sources.names import find, normalized, titled
from wainwright.rules.sources.problems import refusal
from wainwright.tools.editing.check.outline import Fact, parts_at, state_inputs
from wainwright.tools.editing.drafts.design_file import STATES
from wainwright.tools.editing.drafts.draft import Draft
from wainwright.tools.editing.intentions.intention import Outcome
from wainwright.tools.editing.intentions.subjects import Editing, written_path


def state_named(graph: Graph, name: str) -> State:
    for state in (each for each in graph.design.states if each.name == name):
        return state
    raise refusal("the design no longer has that state", None)


@dataclass(frozen=True)
class AddState:
    design: str
    title: str

    @property
    def name(self) -> str:
        plain = normalized(self.title)
        return plain if titled(plain) == titled(self.title) else self.title

    def write(self, draft: Draft) -> Outcome:
        editing = Editing(draft, self.design)
        if not self.name:
            raise refusal("give the state a name", None)
        if find(self.name, [each.name for each in editing.graph.design.states]):
            raise refusal(f'there is a state called "{self.title}" already', None)
        editing.outline.facts[Fact((), "state", state=self.name)] = True
        editing.file.add((*STATES, self.name), {}, as_block=True)
        return editing.outcome(f'Made the state "{self.title}"')


@dataclass(frozen=True)
class RemoveState:
    """Any state of that name in the design that this one starts from then shows through."""

    design: str
    name: str

    def write(self, draft: Draft) -> Outcome:
        editing = Editing(draft, self.design)
        state = state_named(editing.graph, self.name)
        if not editing.file.is_source_of(state.location):
            raise refusal("this state comes from another design", None, "remove it there")
        editing.outline.leave_open(lambda fact: fact.state == state.name)
        editing.file.take_out((*STATES, state.name), ())
        return editing.outcome(f'Removed the state "{state.label}"')


def redirect_states(
    editing: Editing,
    destinations: Callable[[Part], Sequence[Words] | None],
    renumbered: Callable[[Part], bool],
) -> None:
    """What states give a part goes to its `destinations`, if it has any; None is one that stays.

    A state that names a part which is to be `renumbered` becomes the file's own, to follow it.
    """
    for state in editing.graph.design.states:
        last_words = state_inputs(editing.graph, state)
        for setting in state.settings:
            parts = parts_at(editing.graph, setting.path.rpartition(".")[0])
            is_moving = any(destinations(each) is not None for each in parts)
            if is_moving or any(map(renumbered, parts)):
                editing.file.take_over(state)
            if is_moving:
                own = (part for (part, _), each in last_words.items() if each is setting)
                places = [_or_own(destinations(part), part) for part in own]
                _respread(editing, state, setting, [each for some in places for each in some])


def _or_own(destinations: Sequence[Words] | None, part: Part) -> Sequence[Words]:
    return [written_path(part)] if destinations is None else destinations


def _respread(editing: Editing, state: State, setting: Setting, places: list[Words]) -> None:
    """The setting gives way to one for each place. The last of them takes its comments."""
    file, under = editing.file, (*STATES, state.name)
    name = setting.path.rpartition(".")[2]
    for leaf in file.saying(path_words(setting.path), under)[:1]:
        paths = [(*place, name) for place in dict.fromkeys(places)]
        paths = [each for each in paths if not file.saying(path_words(".".join(each)), under)]
        for path in paths[:-1]:
            file.add(file.new_keys(path, under), setting.value)
        if paths:
            file.move(leaf.keys, file.new_keys(paths[-1], under))
            file.prune(leaf.keys[:-1], leaf.keys[:2])
        else:
            file.drop_leaf(leaf)
