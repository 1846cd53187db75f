"""Writing one piece of a house rule into its amendment, beside whatever other pieces it has."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, TypeAlias

from wainwright.rules.definitions import Amendment, AmendmentEdit, RuleAction
from wainwright.rules.reading import Words, as_list
from wainwright.rules.sources import FileNote, Keys, refusal
from wainwright.tools.editing.check.meaning import Pairs, words_in
from wainwright.tools.editing.drafts.toml_file import TomlFile
from wainwright.tools.editing.writer.operations import is_under

# By their keys within an amendment. In a member's table, "" stands for a key to do without.
RuleLines: TypeAlias = Mapping[tuple[str, ...], object]

_VALUE_KEYS = frozenset(action.key for action in RuleAction if action.gives_value)
_MEMBERS = (("input",), ("value",), ("check",))


def without_blanks(value: Any) -> Any:
    if not isinstance(value, Mapping):
        return value
    return {key: inner for key, inner in value.items() if inner != ""}


def as_table(lines: RuleLines) -> dict[str, Any]:
    """The table of a new amendment that has these lines."""
    table: dict[str, Any] = {}
    for keys, value in without_blanks(lines).items():
        holder = table
        for key in keys[:-1]:
            holder = holder.setdefault(key, {})
        holder[keys[-1]] = without_blanks(value)
    return table


def _subject(keys: Keys) -> Words:
    """A line's subject, which is the same in any spelling, and for a set as for a wrap."""
    words = words_in(keys)
    return (RuleAction.SET.key, *words[1:]) if words[0] in _VALUE_KEYS else words


class PieceWriter:
    """Writes one piece's lines, and no others. `own` has their keys, if the piece is saved."""

    def __init__(
        self,
        file: TomlFile,
        meaning: Pairs,
        amendment: Amendment,
        own: Sequence[Keys],
        is_saved: bool,
    ) -> None:
        self._file, self._meaning = file, meaning
        self._within = amendment.location.as_written()
        self._own = {_subject(keys[len(self._within) :]): file.spelled(keys) for keys in own}
        self._others = [
            edit
            for edit in amendment.edits
            if not any(
                is_under(file.spelled(edit.location.keys), keys) for keys in self._own.values()
            )
        ]
        self._is_a_correction = is_saved
        for keys in self._own.values():
            meaning.revising(keys)

    def write(self, lines: RuleLines, was: RuleLines, kinds: Collection[str]) -> None:
        """Write `lines`, leaving alone those in `was`, which the form would write unchanged.

        A member of one of the `kinds` can be changed by several pieces; nothing else can.
        """
        earlier = {_subject(keys): (keys, value) for keys, value in was.items()}
        new: list[tuple[str, ...]] = []
        for keys, value in lines.items():
            old_keys, old = earlier.get(_subject(keys), (keys, None))
            if not (at := self._saved_at(keys)):
                new.append(keys)
            elif keys[0] in _VALUE_KEYS and old_keys[0] != keys[0]:
                if not self._change_action(at, keys, value):
                    new.append(keys)
            elif old != value:
                self._rewrite(at, value, old)
        self._drop_all_but(lines.keys() - set(new))
        for keys in new:
            later = [*lines][[*lines].index(keys) + 1 :]
            self._add(keys, without_blanks(lines[keys]), later, kinds)

    def _saved_at(self, keys: tuple[str, ...]) -> Keys:
        if keys[0] in _VALUE_KEYS:
            return self._own.get(_subject(keys), ())
        at = self._file.spelled((*self._within, *keys))
        return at if self._is_a_correction and self._file.has(at) else ()

    def _rewrite(self, at: Keys, value: object, old: object) -> None:
        file, saved = self._file, self._file.get(at)
        self._meaning.revising(at)
        is_member = at[-2:-1] in _MEMBERS and isinstance(saved, Mapping)
        if is_member and isinstance(value, Mapping):  # its other keys, such as a page, stay
            was = old if isinstance(old, Mapping) else {}
            for key, new_value in (dict.fromkeys(was, "") | dict(value)).items():
                if new_value == "" and was.get(key) != "" and file.has((*at, key)):
                    file.drop((*at, key))
                elif new_value != "" and new_value != was.get(key):
                    self._assign((*at, key), new_value)
        elif isinstance(saved, Mapping) and "cells" in saved and isinstance(value, list):
            self._assign((*at, "cells"), value)
        else:
            self._assign(at, without_blanks(value))

    def _assign(self, at: Keys, value: object) -> None:
        self._meaning.adding(at, value)
        self._file.assign(at, value)

    def _change_action(self, at: Keys, keys: tuple[str, ...], value: object) -> bool:
        """Move a line to another action, with its comment. False if it cannot be kept."""
        file, target, depth = self._file, (*self._within, *keys), len(self._within) + 1
        if isinstance(at[-1], int) or self._rivals(keys):
            return False
        self._meaning.adding(target, value)
        file.assign(at, value)
        if (
            at[depth:] == keys[1:]
            and len(file.get(at[:depth])) == 1
            and not file.has(target[:depth])
        ):
            file.rename(at[:depth], keys[0])
        else:
            file.move(at, target)
            file.prune(at[:-1], self._within)
        del self._own[_subject(keys)]
        return True

    def _drop_all_but(self, kept: set[tuple[str, ...]]) -> None:
        subjects = set(map(_subject, kept))
        for subject, at in reversed(self._own.items()):
            inner = [
                kept_subject for kept_subject in subjects if kept_subject[: len(subject)] == subject
            ]
            if not inner and self._file.has(at):
                self._file.take_out(at, self._within)
            elif subject not in subjects and isinstance(table := self._file.get(at), Mapping):
                for key in [*table]:  # such as a table's rows, each of which is a line
                    if (*subject, *words_in((key,))) not in inner:
                        self._file.drop((*at, key))

    def _rivals(self, keys: tuple[str, ...]) -> list[AmendmentEdit]:
        """The rule's other edits of the same address."""
        address = words_in(keys[1:])
        return [edit for edit in self._others if words_in(edit.words) == address]

    def _add(
        self,
        keys: tuple[str, ...],
        value: Any,
        later: list[tuple[str, ...]],
        kinds: Collection[str],
    ) -> None:
        rivals = self._rivals(keys) if keys[0] in _VALUE_KEYS else []
        if rivals and (keys[2:] or keys[1].partition(".")[0] not in kinds):
            fix = "correct that piece of it, or make this a new rule"
            address = FileNote(f"it is {'.'.join(keys[1:])}")
            raise refusal("that rule already changes this figure", None, fix, address)
        if rivals:  # a wrap comes after what the rule has, and several apply in turn
            keys = (RuleAction.WRAP.key, *keys[1:])
        at = (*self._within, *keys)
        if self._file.get(at) == value and keys[0] not in _VALUE_KEYS:
            return  # such as a label that another piece has given too
        self._meaning.adding(at, value)
        if wraps := [rival.location.keys for rival in rivals if rival.action.applies_last]:
            listed = wraps[-1][:-1] if isinstance(wraps[-1][-1], int) else wraps[-1]
            self._file.assign(listed, [*as_list(self._file.get(listed)), value])
        elif self._file.has(at) and keys[0] not in _VALUE_KEYS:
            address = FileNote(f"it is {'.'.join(keys[1:])}")
            raise refusal("that rule already has something of this name", None, address)
        else:
            self._file.add(at, value, before=self._key_after(keys, later))

    def _key_after(self, keys: tuple[str, ...], later: list[tuple[str, ...]]) -> str | None:
        """The key to write a `set` before. Sets apply in order, so a column's precedes a cell's."""
        depth = len(self._within) + 1
        sets = (line for line in later if line[0] == keys[0] == RuleAction.SET.key)
        saved = (self._own.get(_subject(line), ()) for line in sets)
        table = self._file.spelled((*self._within, RuleAction.SET.key))
        return next((str(at[depth]) for at in saved if at[:depth] == table), None)
