"""Keeping a design's formulas on the parts that they name, when one goes from a list."""

import itertools
import os
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from wainwright.engine.binding.graph import Graph
from wainwright.engine.binding.parts import Part, Worked
from wainwright.engine.binding.places import Scope, by_path
from wainwright.rules.checking import terms
from wainwright.rules.definitions.records import Formula
from wainwright.rules.reading.leaves import Leaf, Words, leaves
from wainwright.rules.reading.shapes import as_list
from wainwright.rules.reading.toml import read_toml
from wainwright.rules.sources.files import identity
from wainwright.rules.sources.names import find, listing, normalized
from wainwright.rules.sources.problems import InputError, refusal
from wainwright.rules.sources.words import gist
from wainwright.tools.editing.designs import DesignFile


class Reference(NamedTuple):
    user: Part
    formula: Formula
    target: Part
    number_at: tuple[int, int] | None  # in the text, if it picks the target from a list by number


def references(graph: Graph) -> Iterator[Reference]:
    """In the design's own inputs, and in its states."""
    for part in graph.parts:
        for name, given in part.given.items():
            if isinstance(given, Worked) and not given.by_holder:
                yield from _named_in(graph, part, name, given.formula)
    parts = {part.path: part for part in graph.parts}
    for path, value, location in (each for state in graph.design.states for each in state.settings):
        owner, _, word = path.rpartition(".")
        holder = parts.get(".".join(map(normalized, owner.split("."))))
        if holder and isinstance(value, str) and (member := find(word, holder.kind.members)):
            yield from _named_in(graph, holder, member, Formula(value, location))


def _named_in(graph: Graph, user: Part, name: str, formula: Formula) -> Iterator[Reference]:
    text = formula.text
    if user.kind.members[name].type.kinds and (target := by_path(user, text)):
        end, step = len(text), target
        for word in reversed(text.split(".")):
            is_number = word.strip().isdecimal() and step.is_listed
            yield Reference(user, formula, step, (end - len(word), end) if is_number else None)
            end -= len(word) + 1
            step = step if is_number else step.parent or step
        return
    if (linked := user.links.get(name)) and gist(text) >= gist(linked.label):
        yield Reference(user, formula, linked, None)
    with suppress(InputError):  # then it is a choice or a text
        for term in terms.within(graph.places.check_in(user, formula, None).term):
            if isinstance(term, terms.Step) and term.way == "item" and not _varies(term):
                start = text.rfind(term.name, *term.span)
                if item := graph.places.part(term, Scope(user)):
                    yield Reference(user, formula, item, (start, start + len(term.name)))


def _varies(step: terms.Step) -> bool:
    return any(isinstance(term, terms.Variable) for term in terms.within(step))


def later_items(part: Part) -> list[Part]:
    lists = part.parent.lists.values() if part.parent else ()
    return next((items[items.index(part) + 1 :] for items in lists if part in items), [])


def follow_removal(file: DesignFile, graph: Graph, part: Part) -> None:
    """Renumber the formulas that name later items. Refuses if any names `part` itself."""
    going, later = set(part.walk()), later_items(part)
    found = [each for each in references(graph) if each.user not in going]
    if users := dict.fromkeys(each.user.label for each in found if each.target in going):
        raise refusal(f"other parts name this one: {listing(users)}", None, "change those first")
    numbers: dict[Formula, dict[tuple[int, int], int]] = {}
    for each in found:
        if each.number_at and each.target in later:
            numbers.setdefault(each.formula, {})[each.number_at] = each.target.position - 1
    moved = tuple(f"{each.path}." for each in (part, *later))
    settings = (each for state in graph.design.states for each in state.settings)
    places = [
        each.location for each in settings if later and normalized(each.path).startswith(moved)
    ]
    for location in (*places, *(formula.location for formula in numbers)):
        if identity(location.source.path) != identity(file.path):
            raise _counted_on(part, str(location))
    for formula, changes in numbers.items():
        text = formula.text
        for (start, end), number in sorted(changes.items(), reverse=True):
            text = f"{text[:start]}{number}{text[end:]}"
        file.put(formula.location.keys, text)


def refuse_if_counted_on(part: Part, variant: Graph, path: str, data: bytes) -> None:
    """`variant`, in the file at `path`, is taken from the design that has `part`."""
    if not later_items(part):
        return
    written, location = read_toml(path, data)
    said = [(words, location.at(*leaf.keys)) for leaf in leaves(written) for words in _paths(leaf)]
    said += [
        (tuple(each.target.path.split(".")), each.formula.location)
        for each in references(variant)
        if each.number_at and each.formula.location.source.path == path
    ]
    name = part.path.split(".")[-2]
    for words, at in said:
        for listed, number in itertools.pairwise(words):
            if listed == name and number.isdecimal() and int(number) >= part.position:
                raise _counted_on(part, str(at))


def refuse_if_named(part: Part, path: str, data: bytes) -> None:
    """By the file at `path`, which is taken from the design that has `part`."""
    written, _ = read_toml(path, data)
    own = tuple(word for word in part.path.split(".") if not word.isdecimal())
    for words in (each for leaf in leaves(written) for each in _paths(leaf)):
        names = tuple(word for word in words if word and not word.isdecimal())
        if any(names[start : start + len(own)] == own for start in range(len(names))):
            name = written.get("name") or os.path.basename(path)
            message = f'"{name}" is made from this design, and changes or leaves out this part'
            raise refusal(
                message, None, "take back that change there first, and make it again after"
            )


def refuse_if_numbered(file: DesignFile, graph: Graph, items: list[Part]) -> None:
    """If some formula or key picks one of these from its list by number."""
    paths = [tuple(each.written_at().split(".")) for each in items]
    for each in (each for each in references(graph) if each.number_at and each.target in items):
        raise _counted_on(items[0], str(each.formula.location))
    for leaf, words in ((each, words) for each in file.leaves() for words in _paths(each)):
        if any(leaf.is_in(path) and words[len(path) - 1] for path in paths):
            raise _counted_on(items[0], ".".join(map(str, leaf.keys)))


def _paths(leaf: Leaf) -> list[Words]:
    """Those that a key names, leaving out the numbers of items that its own file lists."""
    if leaf.path[-1:] in (("from",), ("without",)) and not leaf.under:
        entries = (entry.rpartition("#")[2] for entry in as_list(leaf.value))
        return [(*leaf.path[:-1], *map(normalized, entry.split("."))) for entry in entries]
    written = zip(leaf.path, leaf.places, strict=True)
    return [tuple(word if isinstance(leaf.keys[at], str) else "" for word, (at, _) in written)]


def _counted_on(part: Part, where: str) -> InputError:
    name = part.path.rpartition(".")[0]
    message = (
        f'the line at {where} picks from "{name}" by number, so it would then mean another part'
    )
    return refusal(message, None, "change that first")
