"""Moving, duplicating, reordering and removing a design's parts, and giving them copies."""

import os
from contextlib import suppress

from wainwright.engine.binding.graph import Graph
from wainwright.engine.binding.parts import Part
from wainwright.rules.definitions.designs import PartPlan, Plans, by_name
from wainwright.rules.reading.leaves import Words
from wainwright.rules.sources.problems import InputError, refusal
from wainwright.tools.editing import references
from wainwright.tools.editing.blocks import Block, cut, put_in
from wainwright.tools.editing.copies import copies_of, give, said_of_one_copy
from wainwright.tools.editing.designs import DesignFile
from wainwright.tools.editing.folders import Folder
from wainwright.tools.editing.plans import plans_at, spelled_out


def _words(path: str) -> Words:
    return tuple(path.split(".")) if path else ()


class Arranger:
    """For one edit of one part; and if `together`, of its copies too."""

    def __init__(
        self, file: DesignFile, graph: Graph, folder: Folder, part: Part, together: bool
    ) -> None:
        if part.parent is None or part.is_automatic:
            raise refusal("this part is always there", None)
        self._file, self._graph, self._folder = file, graph, folder
        self._part, self._holder, self._together = part, part.parent, together
        self._path = _words(part.written_at(together))

    def _read(self, path: Words) -> Plans | None:
        return plans_at(self._file.as_read(self._folder.files).root, path)

    def _variants(self) -> list[Graph]:
        users = map(self._folder.built, self._folder.users([self._file.path]))
        return [each.model.graph for each in users if each]

    def _refuse_if_a_variant_names_it(self, part: Part) -> None:
        for path in self._folder.users([self._file.path]):
            references.refuse_if_named(part, path, self._folder.files.read(path))

    def remove(self) -> None:
        for variant in self._variants():
            path = variant.design.location.source.path
            references.refuse_if_counted_on(
                self._part, variant, path, self._folder.files.read(path)
            )
        references.follow_removal(self._file, self._graph, self._part)
        self._take_out()

    def _take_out(self) -> None:
        if self._together and self._path != _words(self._part.path):
            self._file.drop_all(said_of_one_copy(self._path))
        self._file.remove_part(".".join(self._path), self._folder.files)

    def duplicate(self) -> str:
        """The new part's path."""
        part, holder = self._part, self._holder
        listed = part.path.removeprefix(holder.key("")).rpartition(".")[0]
        if part.item and isinstance(plan := self._own_plans(), PartPlan):
            at = holder.written_at(self._together)
            self._file.add_to_list(at, listed, spelled_out(plan), self._folder.files)
            return holder.key(f"{listed}.{len(holder.lists[listed]) + 1}")
        name = holder.free_name(_stem(listed or part.name))
        return self._copy_into(holder, self._together, name)

    def move(self, holder: Part, to_its_copies: bool) -> str:
        """Its new path."""
        part, later = self._part, references.later_items(self._part)
        if holder in part.walk() or not part.is_a(holder.kind.holds):
            raise refusal(f"it cannot go in {holder.describe()}", None)
        self._refuse_if_a_variant_names_it(part)
        if later:
            references.refuse_if_numbered(self._file, self._graph, later)
        references.follow_removal(self._file, self._graph, part)
        own = part.path.removeprefix(self._holder.key("")).partition(".")[0]
        name = holder.free_name(own)
        states = [
            e for e in self._file.leaves() if e.under[:1] == ("states",) and e.is_in(self._path)
        ]
        path = self._copy_into(holder, to_its_copies, name)
        for leaf in (each for each in states if not each.is_part):
            inner = ".".join((name, *leaf.path[len(self._path) :]))
            give(self._file, holder, inner, leaf.value, to_its_copies, leaf.under)
        self._take_out()
        return path

    def _own_plans(self) -> Plans:
        own = _words(self._part.written_at())
        is_whole = self._together and self._part.is_a_copy and not self._part.item
        found = self._read(own[:-1] if is_whole else own)
        if found is None:
            raise refusal("the design no longer has that part", None)
        return found

    def _copy_into(self, holder: Part, to_its_copies: bool, name: str) -> str:
        """As it is written, comments and all, if that says the whole of it."""
        file, kind, plans = self._file, self._part.kind.name, self._own_plans()
        place, before = _words(holder.written_at(to_its_copies)), file.text
        is_the_same = False
        with suppress(InputError):
            self._copy_blocks(place, name)
            if name != kind:
                file.set_input(".".join((*place, name, "kind")), kind)
            copy = self._read((*_words(holder.written_at()), name))
            is_the_same = bool(copy) and spelled_out(copy or (), kind) == spelled_out(plans, kind)
        if not is_the_same:
            file.text = before
            file.add_part(".".join(place), name, spelled_out(plans, kind * (name != kind)))
        is_several = isinstance(plans, tuple) or plans.copies
        return holder.key(f"{name}.1" if is_several else name)

    def _copy_blocks(self, holder: Words, name: str) -> None:
        blocks, keys = cut(self._file.text), (*self._file.keys_for(holder), name)
        own = [each for each in blocks if each.is_in(self._path)]
        new = [each.at((*keys, *each.keys[len(self._path) :])) for each in own]
        if not any(each.keys == keys for each in new):
            new.insert(0, Block((), "", "").at(keys))
        is_beside = own and holder == self._path[:-1]
        near = [n for n, b in enumerate(blocks) if b.is_in(self._path if is_beside else holder)]
        self._file.text = put_in(blocks, near[-1] + 1 if near else len(blocks), new)

    def shift(self, is_up: bool) -> str:
        """Past its neighbour. Returns its new path."""
        part, holder = self._part, self._holder
        if not (other := neighbour(part, is_up)):
            raise refusal(f"it is the {'first' if is_up else 'last'} already", None)
        is_in_a_list = bool(part.item) and _group(part) == _group(other)
        if is_in_a_list:
            references.refuse_if_numbered(self._file, self._graph, [part, other])
            self._refuse_if_a_variant_names_it(part)
        place = _words(holder.written_at(with_its_copies=True))
        ours, theirs = (
            (*place, _group(each), *[str(each.item)] * is_in_a_list) for each in (part, other)
        )
        first, second = (theirs, ours) if is_up else (ours, theirs)
        wanted = self._order(_words(holder.written_at()) + first[len(place) : -1], is_in_a_list)
        one, two = (list(wanted).index(each[-1]) for each in (first, second))
        expected = list(wanted.values())
        expected.insert(one, expected.pop(two))
        blocks = cut(self._file.text)
        rest = [each for each in blocks if not each.is_in(second)]
        if start := next((n for n, each in enumerate(rest) if each.is_in(first)), 0):
            self._file.text = put_in(rest, start, [each for each in blocks if each.is_in(second)])
        found = self._order(_words(holder.written_at()) + first[len(place) : -1], is_in_a_list)
        if list(found.values()) != expected:
            name = os.path.basename(self._file.path)
            fix = f"that is so if one comes from another design, or has no [heading] in {name}"
            raise refusal(f"it cannot change places with {other.describe()}", None, fix)
        return other.path if is_in_a_list else part.path

    def _order(self, path: Words, by_contents: bool) -> dict[str, object]:
        held = by_name(self._read(path) or ())
        return {name: spelled_out(each) if by_contents else name for name, each in held.items()}

    def set_copies(self, count: int) -> str:
        """Returns the path of the first."""
        file, part, holder = self._file, self._part, self._holder
        own = _group(part) + (f".{part.item}" if part.item else "")
        path = (*_words(holder.written_at(self._together)), *own.split("."))
        copies = [e for e in copies_of(self._graph, part) if e.parent is holder]
        for going in copies[count:]:
            references.follow_removal(file, self._graph, going)
        if part.item and (later := references.later_items(copies[-1])):
            references.refuse_if_numbered(file, self._graph, later)

        def number_of(words: Words) -> int:
            word = words[len(path)] if words[: len(path)] == path and words[len(path) :] else ""
            return int(word) if word.isdecimal() else 0

        file.drop_all(lambda leaf: number_of(leaf.path) > count)
        give(file, holder, f"{own}.copies", count, self._together)
        if count == 1 and not any(number_of(leaf.path) for leaf in file.leaves()):
            before = file.text
            give(file, holder, f"{own}.copies", None, self._together)
            plans = self._read((*_words(holder.written_at()), *own.split(".")))
            if isinstance(plans, PartPlan) and not plans.copies:
                return copies[0].path if part.item else holder.key(own)
            file.text = before  # it has its copies from another design
        return copies[0].path if part.item else holder.key(f"{own}.1")


def _group(part: Part) -> str:
    """The name that it shares with the rest of its list, or with its copies."""
    return part.path.removeprefix(part.parent.key("") if part.parent else "").partition(".")[0]


def _stem(name: str) -> str:
    stem, _, number = name.rpartition("_")
    return stem if stem and number.isdecimal() else name


def neighbour(part: Part, is_up: bool) -> Part | None:
    """Copies stay together."""
    held = [each for each in (part.parent.held if part.parent else ()) if not each.is_automatic]
    if part not in held:
        return None
    way = held[: held.index(part)][::-1] if is_up else held[held.index(part) + 1 :]
    return next((e for e in way if (_group(e), e.item) != (_group(part), part.item)), None)
