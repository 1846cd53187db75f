"""Edits to a part that has copies: to one of them, or to them all where they are written once."""

from collections.abc import Callable, Mapping, Sequence

from wainwright.engine.binding.graph import Graph
from wainwright.engine.binding.parts import Part
from wainwright.rules.reading.leaves import Leaf, Words, path_words
from wainwright.tools.editing.designs import DesignFile


def copies_of(graph: Graph, part: Part) -> list[Part]:
    """With itself. A part inside a copy has copies too."""
    shared = part.written_at(with_its_copies=True)
    alike = (
        each
        for each in graph.parts
        if each.kind is part.kind and each.path.count(".") == part.path.count(".")
    )
    return [each for each in alike if each.written_at(with_its_copies=True) == shared]


def are_alike(copies: Sequence[Part]) -> bool:
    """In their own inputs."""

    def said(part: Part) -> dict[str, object]:
        return {name: given.as_written for name, given in part.given.items()}

    return all(said(each) == said(copies[0]) for each in copies)


def key_in(part: Part, name: str, with_its_copies: bool) -> str:
    return ".".join(filter(None, (part.written_at(with_its_copies), name)))


def said_of_one_copy(shared: Words) -> Callable[[Leaf], bool]:
    """A test for what is at or under `shared`, but with the number of some copy put in."""

    def is_so(leaf: Leaf) -> bool:
        left, is_numbered = list(shared), False
        for word in leaf.path:
            if not left:
                return is_numbered or word.isdecimal()
            if word == left[0]:
                left.pop(0)
            elif word.isdecimal():
                is_numbered = True
            else:
                return False
        return is_numbered and not left

    return is_so


def give(
    file: DesignFile, part: Part, name: str, value: object, together: bool, under: Words = ()
) -> None:
    """An input; or `under` a heading, a pin, a waiver or a state's input. None takes it out."""
    path = key_in(part, name, together)
    if together:
        is_a_copys = said_of_one_copy(path_words(path))
        file.drop_all(lambda leaf: leaf.under == under and not leaf.is_part and is_a_copys(leaf))
    file.set_under(under, path, value) if under else file.set_input(path, value)


def give_all(file: DesignFile, graph: Graph, values: Mapping[str, object]) -> None:
    """By path. What all of a part's copies are given is written once."""
    parts = {part.path: part for part in graph.parts}
    for path, value in values.items():
        owner, _, name = path.rpartition(".")
        if part := parts.get(owner):
            is_for_all = all(values.get(each.key(name)) == value for each in copies_of(graph, part))
            give(file, part, name, value, is_for_all)
        else:
            holder, _, new = owner.rpartition(".")
            if (name, value) == ("kind", new):
                file.add_part(parts[holder].written_at(), new, {})
            else:
                give(file, parts[holder], f"{new}.{name}", value, together=False)
