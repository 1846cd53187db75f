"""Adding a part to a list in a design file, and removing one, with the keys that number them."""

from collections.abc import Mapping

from wainwright.rules.reading import FlatKey, Words
from wainwright.rules.sources import FileNote, Files, Keys, find, normalized, refusal, spoken
from wainwright.tools.editing.drafts.design_file import DesignFile


def next_item(file: DesignFile, holder: Words, name: str, files: Files) -> Keys:
    """The keys for one more part of a list. A part that stood alone becomes its first item."""
    keys = file.spelled((*file.keys_for(holder), name))
    if isinstance(written := file.get(keys), list):
        return (*keys, len(written))
    bare = file.fork()
    if written is not None:
        bare.drop(keys)
    if find("copies", written or ()) or bare.plans_at((*holder, name), files) is not None:
        message = (
            f'"{spoken(name)}" is given elsewhere too, or by copies, so one more cannot be listed'
        )
        raise refusal(message, None, FileNote(f"write them all in this file, each as [[{name}]]"))
    if isinstance(written, Mapping):
        file.move(keys, (*keys, 0))
        return (*keys, 1)
    return (*keys, 0)


def remove_part(file: DesignFile, path: Words, files: Files) -> None:
    """Remove a part and every key that names it. One `from` elsewhere goes under `without`."""
    words = tuple(map(normalized, path))
    holder = words[:-1]
    if words[-1].isdecimal() and file.plans_at((*holder, "2"), files):
        _remove_item(file, words)
        return
    if words[-1].isdecimal():  # the only one, so the list goes too
        words, holder = holder, holder[:-1]
    file.drop_all(lambda flat_key: flat_key.is_in(words))
    if file.plans_at(words, files):
        file.leave_out(holder, words[-1])


def prefix_length(start: Words, path: Words) -> int:
    """How many words of `path` spell `start`, with any copies' numbers put in; 0 if they do not."""
    depth = 0
    for word in start:
        if depth < len(path) and path[depth].isdecimal() and not word.isdecimal():
            depth += 1  # past a copy's number
        if path[depth : depth + 1] != (word,):
            return 0
        depth += 1
    return depth


def _remove_item(file: DesignFile, item_path: Words) -> None:
    """Remove one item of a list, and renumber the keys that name later items."""
    list_path = item_path[:-1]

    def number_in_key(flat_key: FlatKey) -> int:
        depth = prefix_length(list_path, flat_key.path)
        word = flat_key.path[depth] if depth and flat_key.path[depth:] else ""
        is_key = word.isdecimal() and isinstance(flat_key.keys[flat_key.places[depth][0]], str)
        return int(word) if is_key else 0

    file.drop_all(lambda flat_key: number_in_key(flat_key) == int(item_path[-1]))
    own_item = file.flat_keys_at(item_path)
    later = (key for key in file.flat_keys() if number_in_key(key) > int(item_path[-1]))
    renames = {}
    for flat_key in sorted(later, key=number_in_key):
        index, place = flat_key.places[prefix_length(list_path, flat_key.path)]
        pieces = str(flat_key.keys[index]).split(".")
        pieces[place] = str(number_in_key(flat_key) - 1)
        renames[flat_key.keys[: index + 1]] = ".".join(pieces)
    for keys, name in renames.items():
        file.rename(keys, name)
    if own_item:
        file.drop_key(own_item[0])
    elif copies := file.flat_keys_at((*list_path, "copies")):
        file.assign(copies[0].keys, copies[0].value - 1)
    else:
        file.leave_out(list_path[:-1], list_path[-1], int(item_path[-1]))
