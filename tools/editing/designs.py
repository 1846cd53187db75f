"""Edits to a design file."""

from collections.abc import Callable, Mapping
from typing import Any

import tomlkit
from tomlkit.items import AoT, InlineTable, Table

from wainwright.rules.definitions.designs import Design, Plans
from wainwright.rules.reading.designs import read_design
from wainwright.rules.reading.leaves import Leaf, Words, leaves, path_words
from wainwright.rules.reading.shapes import as_list
from wainwright.rules.sources.files import Files
from wainwright.rules.sources.names import find, normalized
from wainwright.rules.sources.positions import Keys
from wainwright.rules.sources.problems import FileNote, refusal
from wainwright.tools.editing.documents import TomlFile, blank_table
from wainwright.tools.editing.plans import plans_at


class DesignFile(TomlFile):
    def leaves(self) -> list[Leaf]:
        return leaves(self.document.unwrap())

    def as_read(self, files: Files) -> Design:
        return read_design(self.path, files.with_drafts({self.path: self.data()}))

    def _saying(self, path: Words, under: Words = ()) -> list[Leaf]:
        return [leaf for leaf in self.leaves() if (leaf.under, leaf.path) == (under, path)]

    def _written_along(self, path: Words) -> list[Leaf]:
        """The tables of the parts that `path` leads through, outermost first."""
        spelling = tuple(map(normalized, path))
        tables = (leaf for leaf in self.leaves() if leaf.is_part and not leaf.under)
        along = (leaf for leaf in tables if leaf.path == spelling[: len(leaf.path)])
        return sorted(along, key=lambda leaf: len(leaf.path))

    def keys_for(self, path: Words) -> Keys:
        """Those of the part's heading, whether it has one yet or not."""
        nearest = self._written_along(path)[-1]
        return (*nearest.keys, *path[len(nearest.path) :])

    def _part(self, path: Words) -> Any:
        """The table of the part at `path`, begun if the file only inherits or implies that part."""
        nearest = self._written_along(path)[-1]
        table = self.at(nearest.keys)
        for word in path[len(nearest.path) :]:
            table[word] = blank_table(table, is_only_a_way=True)
            table = table[word]
        return table

    def set_input(self, path: str, value: object) -> None:
        """Wherever and however the file gives it. None takes it out."""
        words = path_words(path)
        if not self._rewrite(words, (), value) and value is not None:
            self._part(words[:-1])[path.rpartition(".")[2]] = value

    def set_under(self, under: Words, path: str, value: object) -> None:
        """A pin, a waiver, or an input of one state. None takes it out."""
        words, heading = path_words(path), under[0]
        if self._rewrite(words, under, value) or value is None:
            return
        if heading == "states":
            self.state(under[1]).append(tomlkit.key(path.split(".")), value)
            return
        # One of several copies has no table of its own, and is named from the part that holds them.
        tables = self._written_along(words[:-1])
        nearest = [leaf for leaf in tables if not words[len(leaf.path)].isdecimal()][-1]
        table = self.at(nearest.keys)
        key = find(heading, table) or heading
        if key not in table:
            table[key] = tomlkit.inline_table()
        table[key][path.split(".", len(nearest.path))[-1]] = value

    def state(self, name: str) -> Any:
        """Its table, begun if need be."""
        key = find("states", self.document) or "states"
        if key not in self.document:
            self.document[key] = tomlkit.table(is_super_table=True)
        if name not in self.at((key,)):
            self.at((key,))[name] = blank_table(self.at((key,)))
        return self.at((key,))[name]

    def _rewrite(self, path: Words, under: Words, value: object) -> bool:
        found = [leaf for leaf in self._saying(path, under) if not leaf.is_part]
        for leaf in found:
            if value is None:
                self.drop_leaf(leaf)
            else:
                self.put(leaf.keys, value)
        return bool(found)

    def drop_leaf(self, leaf: Leaf) -> None:
        """With it goes a list that it leaves empty, or keys that only led to a pin or waiver."""
        self.drop(leaf.keys)
        keys, names = leaf.keys[:-1], [normalized(str(key)) for key in leaf.keys]
        stays = len(keys) - isinstance(leaf.keys[-1], int)
        if leaf.under:
            stays = names.index(leaf.under[0]) + 2 * (leaf.under[0] == "states")
        while len(keys) > stays and not self.at(keys):
            self.drop(keys)
            keys = keys[:-1]

    def add_part(self, holder: str, name: str, keys: Any) -> None:
        """`keys` are its own; or a list of them, for several parts."""
        table = self._part(path_words(holder))
        if isinstance(keys, list):
            table[name] = keys
            return
        part = blank_table(table)
        part.update(keys)
        table[name] = part

    def add_to_list(self, holder: str, name: str, keys: Mapping[str, object], files: Files) -> int:
        """Its number in the list. One that stood alone becomes the first."""
        table = self._part(path_words(holder))
        key = find(name, table) or name
        if isinstance(table.get(key), list):
            table[key].append(dict(keys))
            return len(table[key])
        lone = table.pop(key, None)
        if find("copies", lone or ()) or _has_part(
            self.as_read(files).root, (*path_words(holder), name)
        ):
            message = f'"{name}" is given elsewhere too, or by copies, so one more cannot be listed'
            raise refusal(
                message, None, FileNote(f"write them all in this file, each as [[{name}]]")
            )
        if isinstance(lone, Table) and not isinstance(table, InlineTable):
            table[key] = AoT([lone])  # the very table, so that its comments come along
            table[key].append(dict(keys))
        else:
            table[key] = [*([] if lone is None else [lone.unwrap()]), dict(keys)]
        return len(table[key])

    def remove_part(self, path: str, files: Files) -> None:
        """With every key that names it. One that comes `from` elsewhere goes under `without`."""
        words = tuple(map(normalized, path.split(".")))
        holder = words[:-1]
        if words[-1].isdecimal() and _has_part(self.as_read(files).root, (*holder, "2")):
            self._remove_item(words)
            return
        if words[-1].isdecimal():  # the only one, so the list goes too
            words, holder = holder, holder[:-1]
        self.drop_all(lambda leaf: leaf.is_in(words))
        left = self.as_read(files).root
        if _has_part(left, words):
            self.leave_out(holder, words[-1])
        elif holder and not _has_part(left, holder):
            self._spell_out(holder)

    def drop_all(self, is_doomed: Callable[[Leaf], bool]) -> None:
        while doomed := next(filter(is_doomed, self.leaves()), None):
            self.drop_leaf(doomed)

    def _remove_item(self, gone: Words) -> None:
        """Keys that name later items by number follow them up the list."""
        listed, depth = gone[:-1], len(gone) - 1

        def number_in_key(leaf: Leaf) -> int:
            word = leaf.path[depth] if leaf.is_in(listed) and leaf.path[depth:] else ""
            is_key = word.isdecimal() and isinstance(leaf.keys[leaf.places[depth][0]], str)
            return int(word) if is_key else 0

        self.drop_all(lambda leaf: number_in_key(leaf) == int(gone[-1]))
        renames = {}
        for leaf in (each for each in self.leaves() if number_in_key(each) > int(gone[-1])):
            index, place = leaf.places[depth]
            pieces = str(leaf.keys[index]).split(".")
            pieces[place] = str(number_in_key(leaf) - 1)
            renames[leaf.keys[: index + 1]] = ".".join(pieces)
        own_item = self._saying(gone)
        self.rename(renames)
        if own_item:
            self.drop_leaf(own_item[0])
        elif copies := self._saying((*listed, "copies")):
            self.put(copies[0].keys, copies[0].value - 1)
        else:
            self.leave_out(listed[:-1], listed[-1], int(gone[-1]))

    def _spell_out(self, path: Words) -> None:
        """Give a heading to a part that was only implied, by the heading of one that has gone."""
        for leaf in self._saying(path):
            self.drop(leaf.keys)
        self.add_part(".".join(path[:-1]), path[-1], {})

    def leave_out(self, holder: Words, name: str, number: int = 0) -> None:
        table = self._part(holder)
        key = find("without", table) or "without"
        old = list(as_list(table.get(key, [])))
        if number:  # `without` counts the items that it has already left out
            items = (f"{name}.{each}" for each in range(1, number + len(old) + 1))
            name = [item for item in items if item not in map(normalized, old)][number - 1]
        else:
            old = [entry for entry in old if not normalized(entry).startswith(f"{name}.")]
        table[key] = [*old, name]

    def left_out(self) -> dict[str, Leaf]:
        """By path, each entry of a `without`."""
        lists = (
            each for each in self.leaves() if each.path[-1:] == ("without",) and not each.under
        )
        return {".".join((*e.path[:-1], entry)): e for e in lists for entry in as_list(e.value)}

    def bring_back(self, path: str) -> None:
        if leaf := self.left_out().get(path):
            rest = [e for e in as_list(leaf.value) if ".".join((*leaf.path[:-1], e)) != path]
            self.put(leaf.keys, rest) if rest else self.drop_leaf(leaf)


def _has_part(plans: Plans, path: Words) -> bool:
    return plans_at(plans, path) is not None
