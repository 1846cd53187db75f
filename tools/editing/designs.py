"""Edits to a design file."""

import re
from collections.abc import Mapping, MutableMapping
from typing import Any

import tomlkit
from tomlkit.items import AoT, InlineTable, Table

from wainwright.rules.design import PartPlan, Plans, by_name
from wainwright.rules.files import Files
from wainwright.rules.names import find, fold
from wainwright.rules.problems import InputError, refusal
from wainwright.rules.reading.designs import read_design
from wainwright.rules.reading.shapes import as_list
from wainwright.tools.editing.saving import TomlFile


class DesignFile(TomlFile):
    def _part(self, path: str) -> Any:
        """The table of the part at `path`, begun if the file only inherits or implies that part."""
        table: Any = self.document
        for word in path.split(".") if path else ():
            if isinstance(table, list):
                table = table[int(word) - 1]
            else:
                key = find(word, table) or word
                if key not in table:
                    table[key] = _blank(table, is_only_a_way=True)
                table = table[key]
        return table

    def _is_written(self, path: str) -> bool:
        table: Any = self.document
        for word in path.split("."):
            if isinstance(table, list):
                table = table[int(word) - 1]
            elif key := find(word, table):
                table = table[key]
            else:
                return False
        return True

    def set_input(self, path: str, value: object) -> None:
        """None takes the input out."""
        part, _, name = path.rpartition(".")
        if value is None and not self._is_written(path):
            return
        table = self._part(part)
        key = find(name, table) or name
        if value is None:
            table.pop(key, None)
        else:
            table[key] = value

    def set_under(self, part: str, heading: str, name: str, value: object) -> None:
        """A pin or a waiver. None takes it out."""
        table = self._part(part)
        key = find(heading, table) or heading
        if key not in table:
            table[key] = tomlkit.inline_table()
        if value is not None:
            table[key][name] = value
        else:
            table[key].pop(find(name, table[key]) or name, None)
        if not table[key]:
            del table[key]

    def add_part(self, holder: str, name: str, keys: Mapping[str, object]) -> None:
        table = self._part(holder)
        part = _blank(table)
        part.update(keys)
        table[name] = part

    def add_to_list(self, holder: str, name: str, keys: Mapping[str, object], files: Files) -> int:
        """Its number in the list. One that stood alone becomes the first."""
        table = self._part(holder)
        key = find(name, table) or name
        if isinstance(table.get(key), list):
            table[key].append(dict(keys))
            return len(table[key])
        lone = table.pop(key, None)
        design = read_design(self.path, files.with_draft(self.path, self.data()))
        if find("copies", lone or ()) or _has_part(design.root, f"{holder}.{name}".lstrip(".")):
            raise _list_by_hand(name)
        if isinstance(lone, Table) and not isinstance(table, InlineTable):
            table[key] = AoT([lone])  # the very table, so that its comments come along
            table[key].append(dict(keys))
        else:
            table[key] = [*([] if lone is None else [lone.unwrap()]), dict(keys)]
        return len(table[key])

    def remove_part(self, path: str, files: Files) -> None:
        """One that comes `from` another file is put under `without`."""
        holder, _, name = path.rpartition(".")
        table = self._part(holder)
        if isinstance(table, list):
            del table[int(name) - 1]
            if not table:
                self.remove_part(holder, files)
        elif name.isdecimal() and any(key.isdecimal() for key in table):
            raise _by_hand(holder)
        elif name.isdecimal() and (copies := find("copies", table)):
            table[copies] -= 1
            if not table[copies]:
                self.remove_part(holder, files)
        else:
            table.pop(find(name, table) or name, None)
            design = read_design(self.path, files.with_draft(self.path, self.data()))
            if _has_part(design.root, path):
                self._leave_out(path)
            elif holder and not _has_part(design.root, holder):  # only that heading implied it
                outer, _, own_name = holder.rpartition(".")
                del self._part(outer)[find(own_name, self._part(outer))]
                self.add_part(outer, own_name, {})

    def _leave_out(self, path: str) -> None:
        words = path.split(".")
        for depth in reversed(range(len(words))):
            table = self._part(".".join(words[:depth]))
            if isinstance(table, list) or not find("from", table):
                continue
            key, inner = find("without", table) or "without", ".".join(words[depth:])
            old = as_list(table.get(key, []))
            listed = re.match(r".*?\.(?=\d+(\.|$))", inner)
            if listed and any(entry.startswith(listed[0]) for entry in old):
                raise _by_hand(listed[0].rstrip("."))
            table[key] = [*old, inner]
            return


def _by_hand(name: str) -> InputError:
    message = f'taking this out would change which "{name}" the other numbers in the file mean'
    return refusal(message, None, "edit the file itself")


def _list_by_hand(name: str) -> InputError:
    message = f'"{name}" comes from another file or from copies, so one more cannot be listed'
    return refusal(message, None, f"write them all in this file, each as [[{name}]]")


def _blank(holder: MutableMapping[str, Any], is_only_a_way: bool = False) -> Any:
    if isinstance(holder, InlineTable):
        return tomlkit.inline_table()
    return tomlkit.table(None if is_only_a_way else False)


def _has_part(plans: Plans, path: str) -> bool:
    for word in map(fold, path.split(".")):
        if word.isdecimal() and isinstance(plans, PartPlan):
            plans = plans.as_list()
        known = by_name(plans)
        if word not in known:
            return False
        plans = known[word]
    return True
