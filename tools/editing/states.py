"""A design's own states: making one, giving it an input, and taking it out."""

from wainwright.engine.binding.graph import Graph
from wainwright.engine.binding.parts import Part
from wainwright.engine.loading.request import Request
from wainwright.rules.definitions.records import State
from wainwright.rules.sources.files import identity
from wainwright.rules.sources.names import find, normalized, titled
from wainwright.rules.sources.problems import refusal
from wainwright.tools.editing.copies import give
from wainwright.tools.editing.designs import DesignFile
from wainwright.tools.editing.folders import Built


def state_named(graph: Graph, name: str) -> State:
    for state in (each for each in graph.design.states if each.name == name):
        return state
    raise refusal("the design no longer has that state", None)


def in_state(built: Built, name: str) -> Built:
    """Raises InputError."""
    model, graph = built.model, built.model.graph
    settings = (model.names.for_setting(s, True) for s in state_named(graph, name).settings)
    return Built.of(Request(model.request.path, inputs=tuple(settings)), model.files, graph)


def is_own(file: DesignFile, state: State) -> bool:
    return identity(state.location.source.path) == identity(file.path)


def begin(file: DesignFile, graph: Graph, title: str) -> str:
    """Returns its name."""
    name = normalized(title) if titled(normalized(title)) == titled(title) else title
    if not name:
        raise refusal("give the state a name", None)
    if find(name, [each.name for each in graph.design.states]):
        raise refusal(f'there is a state called "{title}" already', None)
    file.state(name)
    return name


def set_input(
    file: DesignFile, state: State, part: Part, name: str, value: object, together: bool
) -> None:
    """A state that is written again replaces the one that it inherits, so it starts as that."""
    under = ("states", state.name)
    for path, inherited, _ in () if is_own(file, state) else state.settings:
        file.set_under(under, path, inherited)
        file.reread()
    give(file, part, name, value, together, under)


def remove(file: DesignFile, state: State) -> None:
    if not is_own(file, state):
        raise refusal("this state comes from another design", None, "remove it there")
    file.drop(("states", state.name))
    if not file.at(("states",)):
        file.drop(("states",))
