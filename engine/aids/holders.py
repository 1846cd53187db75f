"""The things that a record's entries are about, such as the ship whose weapon fired."""

from wainwright.engine.aids.plays import entries_of
from wainwright.engine.binding.graph import Graph
from wainwright.engine.binding.parts import Part
from wainwright.rules.definitions.aids import Play


def holder_of(part: Part) -> Part:
    """The thing that `part` belongs to, however far down in it."""
    return part.root if part.root is not part else part.parent or part


def last_entry_by_holder(graph: Graph, play: Play, link: str) -> dict[str, Part]:
    """By each holder's path, the last entry whose input `link` names a part of it."""
    links = ((entry.links.get(link), entry) for entry in entries_of(graph, play))
    return {holder_of(linked).path: entry for linked, entry in links if linked}
