"""Keys that name a part by its path, such as a state's, and must follow it when it moves.

One that leaves out a copy's number speaks of every copy. When the copies are to part company, it
first gives way to a key for each.
"""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence

from wainwright.engine.binding import Graph, Part
from wainwright.rules.reading import FlatKey, Words, path_words
from wainwright.rules.sources import Keys
from wainwright.tools.editing.check.outline import parts_at, state_inputs
from wainwright.tools.editing.drafts.design_file import STATES, DesignFile, table_of

Destinations = Callable[[Part], Sequence[Words] | None]


def written_path(part: Part, with_its_copies: bool = False) -> Words:
    """A part's path as a file writes it; or `with_its_copies`, the path that means them all."""
    path = part.path_in_file(with_its_copies)
    return tuple(path.split(".")) if path else ()


def whole_list_of(part: Part) -> list[Part]:
    """All of a part's list, or its copies in the one holder; or just the part itself."""
    return part.parent.lists.get(part.group, [part]) if part.parent else [part]


def holders_around(parts: Iterable[Part]) -> dict[Part, Part | None]:
    """Every part in the lists that these parts are in, and all inside, with that list's holder."""
    lists = {id(kin): kin for kin in map(whole_list_of, parts)}.values()
    return {inner: part.parent for kin in lists for part in kin for inner in part.walk()}


def _are_split(parts: Sequence[Part], apart: Mapping[Part, Part | None]) -> bool:
    """Whether `parts` fall into more than one of the groups that `apart` makes."""
    return len({apart.get(part, False) for part in parts}) > 1


def redirect_states(
    file: DesignFile,
    graph: Graph,
    destinations: Destinations,
    renumbered: Collection[Part] = (),
    apart: Mapping[Part, Part | None] = {},
) -> None:
    """Move what states give each part to its `destinations`, which is None for a part that stays.

    A state that names a part which is to be `renumbered` becomes the file's own, to follow it.
    """
    for state in graph.design.states:
        last_words, under = state_inputs(graph, state), (*STATES, state.name)
        for setting in state.settings:
            owner, _, name = setting.path.rpartition(".")
            parts = parts_at(graph, owner)
            targets = list(map(destinations, parts))
            # What is said of all the copies still holds for any that stay.
            is_moving = any(targets) or (bool(targets) and None not in targets)
            is_moving = is_moving or _are_split(parts, apart)
            if is_moving or (parts and all(part in renumbered for part in parts)):
                file.copy_inherited_state(state)
            if is_moving:
                its_parts = (part for (part, _), last in last_words.items() if last is setting)
                paths = [
                    (*place, name) for part in its_parts for place in _places(part, destinations)
                ]
                for flat_key in file.flat_keys_at(path_words(setting.path), under)[:1]:
                    _replace_key(file, flat_key, paths)


def _places(part: Part, destinations: Destinations) -> Sequence[Words]:
    targets = destinations(part)
    return [written_path(part)] if targets is None else targets


def split_keys(
    file: DesignFile, graph: Graph, apart: Mapping[Part, Part | None], name: str = ""
) -> None:
    """Replace a key that speaks of parts which are to be `apart` by a key for each part.

    This is done for all inputs, pins and waivers, or just for those of one `name`.
    """
    for flat_key in file.flat_keys():
        is_named = not name or flat_key.path[-1:] == path_words(name)
        if flat_key.is_part or flat_key.under[:1] == STATES or not is_named:
            continue
        parts = parts_at(graph, ".".join(flat_key.path[:-1])) if _is_by_path(flat_key) else []
        if _are_split(parts, apart):
            table = _table(file, flat_key).path
            inner_paths = (
                written_path(part)[len(written_path(owner)) :]
                for owner in parts_at(graph, ".".join(table))
                for part in owner.walk()
                if part in parts
            )
            _replace_key(
                file, flat_key, [(*table, *path, flat_key.path[-1]) for path in inner_paths]
            )


def _is_by_path(flat_key: FlatKey) -> bool:
    """Whether a key names some other part than the one in whose table it is written."""
    return bool(flat_key.places[1:]) and flat_key.places[-2][0] >= len(table_of(flat_key))


def _table(file: DesignFile, flat_key: FlatKey) -> FlatKey:
    return next(table for table in file.flat_keys() if table.keys == table_of(flat_key))


def _replace_key(file: DesignFile, flat_key: FlatKey, paths: Sequence[Words]) -> None:
    """Replace a key by one for each path. The last of them takes its comments."""

    def keys_for(path: Words) -> Keys:
        if flat_key.under[:1] == STATES:
            return file.new_keys(path, flat_key.under)
        table = _table(file, flat_key)
        return (*table.keys, *flat_key.under, ".".join(path[len(table.path) :]))

    if {path_words(".".join(path)) for path in paths} == {flat_key.path}:
        return  # it is in a table that the copies share, which each of them can write over
    existing = {other.path for other in file.flat_keys() if other.under == flat_key.under}
    new = [path for path in dict.fromkeys(paths) if path_words(".".join(path)) not in existing]
    for path in new[:-1]:
        file.add(keys_for(path), flat_key.value)
    if new:
        file.move(flat_key.keys, keys_for(new[-1]))
        file.prune(flat_key.keys[:-1], table_of(flat_key))
    else:
        file.drop_key(flat_key)
