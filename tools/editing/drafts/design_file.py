"""A design file open for editing: where it says each thing, in whatever layout."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence

from wainwright.rules.definitions import Design, Plans, State
from wainwright.rules.reading import FlatKey, Words, as_list, flatten, path_words, read_design
from wainwright.rules.sources import Files, Keys, Location, identity, normalized
from wainwright.tools.editing.campaign.entries import entries_in, entry_from
from wainwright.tools.editing.drafts.plans import part_names, plans_at
from wainwright.tools.editing.drafts.toml_file import TomlFile

PINS, WAIVERS, STATES = ("pin",), ("waive",), ("states",)


def unnumbered(path: Words) -> Words:
    return tuple(word for word in path if not word.isdecimal())


class DesignFile(TomlFile):
    def flat_keys(self) -> list[FlatKey]:
        return flatten(self.data)

    def as_read(self, files: Files) -> Design:
        return read_design(self.path, files.with_drafts({self.path: self.contents()}))

    def plans_at(self, path: Words, files: Files) -> Plans | None:
        return plans_at(self.as_read(files).root, path)

    def is_source_of(self, location: Location) -> bool:
        return identity(location.source.path) == identity(self.path)

    def saying(self, path: Words, under: Words = ()) -> list[FlatKey]:
        return [
            flat_key
            for flat_key in self.flat_keys()
            if (flat_key.under, flat_key.path) == (under, path)
        ]

    def tables_along(self, path: Words) -> list[FlatKey]:
        """The tables of the parts that `path` leads through, outermost first."""
        spelling = tuple(map(normalized, path))
        tables = (
            flat_key for flat_key in self.flat_keys() if flat_key.is_part and not flat_key.under
        )
        along = (flat_key for flat_key in tables if flat_key.path == spelling[: len(flat_key.path)])
        return sorted(along, key=lambda flat_key: len(flat_key.path))

    def keys_for(self, path: Words) -> Keys:
        """The keys of a part's table, whether it has one yet or not."""
        nearest = self.tables_along(path)[-1]
        return (*nearest.keys, *path[len(nearest.path) :])

    def say(self, part: Words, name: str, value: object, under: Words = ()) -> None:
        """Give an input; or `under` a heading, a pin, a waiver or a state's input."""
        path = (*map(normalized, part), *path_words(name))
        flat_keys = [flat_key for flat_key in self.saying(path, under) if not flat_key.is_part]
        for flat_key in flat_keys:
            self.assign(flat_key.keys, value)
        if flat_keys:
            return
        if under:
            self.add(self.new_keys((*part, *name.split(".")), under), value)
        elif self.has(table := self.keys_for(part)):
            self.add((*table, name), value)
        else:
            self.add(table, {name: value}, as_block=True)

    def new_keys(self, path: Words, under: Words) -> Keys:
        """For a pin, a waiver or a state's input. One copy's must come after that of them all."""
        general = unnumbered(path_words(".".join(path)))
        rivals = [
            flat_key
            for flat_key in self.flat_keys()
            if flat_key.under == under and unnumbered(flat_key.path) == general
        ]
        shared = [flat_key for flat_key in rivals if len(flat_key.path) < len(path)]
        if under[0] == STATES[0]:
            return (*under, ".".join(path)) if shared else (*under, *path)
        # One of several copies has no table of its own, and is named from the part that holds them.
        tables = [
            flat_key
            for flat_key in self.tables_along(path[:-1])
            if not path[len(flat_key.path)].isdecimal()
        ]
        table = tables[-1]
        return (*table.keys, under[0], ".".join(path[len(table.path) :]))

    def unsay(self, part: Words, name: str, under: Words = ()) -> bool:
        """Whether the file did say it. Any comment on its line stays."""
        said = (under, (*map(normalized, part), *path_words(name)))
        return self.drop_all(lambda e: (e.under, e.path) == said and not e.is_part, False)

    def drop_all(self, is_doomed: Callable[[FlatKey], bool], with_comments: bool = True) -> bool:
        """Whether there was any."""
        found = False
        while doomed := next(filter(is_doomed, self.flat_keys()), None):
            self.drop_key(doomed, with_comments)
            found = True
        return found

    def drop_key(self, flat_key: FlatKey, with_comments: bool = True) -> None:
        """With it goes a list that it leaves empty, or keys that only led to it."""
        table = table_of(flat_key)
        is_only_a_number = table and str(table[-1]).isdecimal() and not self.is_written(table)
        self.take_out(flat_key.keys, table[:-1] if is_only_a_number else table, with_comments)

    def put_in_order(self, keys: Keys, like: object) -> None:
        """The parts at these keys, and all that is in them, take the order that `like` has."""
        if isinstance(like, Mapping) and isinstance(self.get(keys), Mapping):
            wanted = [self.spelled((*keys, name))[-1] for name in part_names(like)]
            wanted = [name for name in wanted if name in self.get(keys)]
            for index, name in enumerate(wanted):
                now = [each for each in self.get(keys) if each in wanted]
                if now[index] != name:
                    self.move((*keys, name), (*keys, name), before=now[index])
            for key, inner in like.items():
                self.put_in_order((*keys, key), inner)
        elif isinstance(like, list):
            for index, item in enumerate(like):
                self.put_in_order((*keys, index), item)

    def take_over(self, state: State) -> bool:
        """A state that is written again replaces the one that it inherits, so it starts as that.

        Returns whether it had to be copied.
        """
        if is_inherited := state.name not in (self.get(STATES) or ()):
            self.add((*STATES, state.name), {}, as_block=True)
            for path, value, _ in state.settings:
                *part, name = path.split(".")
                self.say(tuple(part), name, value, (*STATES, state.name))
        return is_inherited

    def leave_out(self, holder: Words, name: str, number: int = 0) -> None:
        old = list(as_list(self.get((*self.keys_for(holder), "without")) or []))
        if number:  # `without` counts the items that it has already left out
            items = (f"{name}.{each}" for each in range(1, number + len(old) + 1))
            name = [item for item in items if item not in map(normalized, old)][number - 1]
        kept = (entry for entry in old if not normalized(entry).startswith(f"{name}."))
        self.say(holder, "without", [*kept, name])

    def left_out(self) -> dict[str, FlatKey]:
        """By path, each entry of a `without`."""
        lists = (
            flat_key
            for flat_key in self.flat_keys()
            if flat_key.path[-1:] == ("without",) and not flat_key.under
        )
        return {
            ".".join((*flat_key.path[:-1], entry)): flat_key
            for flat_key in lists
            for entry in as_list(flat_key.value)
        }

    def bring_back(self, path: str) -> None:
        flat_key = self.left_out()[path]
        if rest := [
            e for e in as_list(flat_key.value) if ".".join((*flat_key.path[:-1], e)) != path
        ]:
            self.assign(flat_key.keys, rest)
        else:
            self.drop_key(flat_key)

    def bring_back_all(self, is_meant: Callable[[Words], bool]) -> None:
        for path in self.left_out():
            if is_meant(tuple(map(normalized, path.split(".")))):
                self.bring_back(path)

    def rules(self, files: Files) -> list[str]:
        """Its whole list, with what it inherits, as this file would spell it."""
        return [entry_from(os.path.dirname(self.path), rule) for rule in self.as_read(files).rules]

    def set_rules(self, entries: Sequence[str], files: Files) -> None:
        """A variant that only adds to the rules it inherits goes on following them."""
        own, bare = list(as_list(self.get(("rules",)) or [])), self.fork()
        bare.unsay((), "rules")
        inherited = bare.rules(files) if not own or own[0].startswith(("+", "-")) else []
        is_adding = bool(inherited) and [*entries[: len(inherited)]] == inherited
        written = respelled(entries[len(inherited) :] if is_adding else entries, own, self.path)
        if not written:
            self.unsay((), "rules")
            return
        first = written[0].removeprefix("+")
        written[0] = f"+{first}" if is_adding and not first.startswith("-") else first
        if written != own:
            self.say((), "rules", written)


def respelled(entries: Iterable[str], written: Sequence[str], path: str) -> list[str]:
    """Each entry as the file at `path` has `written` it already, if it has."""
    folder = os.path.dirname(path)
    meant = (entry_from(folder, mention) for mention in entries_in(folder, written))
    spellings = dict(zip(meant, written, strict=True))
    return [spellings.get(entry, entry) for entry in entries]


def table_of(flat_key: FlatKey) -> Keys:
    """The keys of the part or the state in whose table a key stands."""
    if not flat_key.under:
        return flat_key.keys[: -2 if isinstance(flat_key.keys[-1], int) else -1]
    if flat_key.under[0] == STATES[0]:
        return flat_key.keys[:2]
    return flat_key.keys[: [normalized(str(key)) for key in flat_key.keys].index(flat_key.under[0])]
