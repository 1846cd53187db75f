"""Everything that a model is made from, other than the contents of files."""

import os
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from wainwright.rules.records import Formula, Mention, Setting
from wainwright.rules.sources import Location
from wainwright.rules.types import Type


class Question(NamedTuple):
    """A formula put to a design from outside. Its answer is the node with this key."""

    key: str
    formula: Formula
    wanted: Type | None = None


class Request(NamedTuple):
    path: str
    rules: tuple[Mention, ...] | None = None  # in place of the design's own
    more_rules: tuple[Mention, ...] = ()
    inputs: tuple[Setting, ...] = ()
    pins: tuple[Setting, ...] = ()
    questions: tuple[Question, ...] = ()

    def with_rules(self, entries: Iterable[Mention] | None) -> "Request":
        """A list that starts with + or - adds to the design's own; any other replaces it."""
        if entries is None:
            return self
        listed = tuple(entries)
        if listed and listed[0].name.startswith(("+", "-")):
            return self._replace(more_rules=listed + self.more_rules)
        return self._replace(rules=listed)

    def fingerprint(self) -> str:
        rules = [[each.name for each in listed or ()] for listed in (self.rules, self.more_rules)]
        changes = [[(s.path, repr(s.value)) for s in listed] for listed in (self.inputs, self.pins)]
        questions = [(key, formula.text) for key, formula, _ in self.questions]
        folder = (
            os.getcwd()
            if any("." in name or "~" in name for names in rules for name in names)
            else ""
        )
        return repr((self.path, self.rules is None, rules, folder, changes, questions))


def typed_rules(
    entries: Iterable[str | os.PathLike[str]] | str, option: str = "rules"
) -> list[Mention]:
    """Ruleset entries as a caller gives them; one text may list several, with commas."""
    if isinstance(entries, str):
        entries = [entry.strip() for entry in entries.split(",") if entry.strip()]
    names = [entry if isinstance(entry, str) else os.path.abspath(entry) for entry in entries]
    return [Mention(name, Location.typed(option, name)) for name in names]


def typed_settings(changes: Mapping[str, Any], option: str = "changes") -> tuple[Setting, ...]:
    return tuple(
        Setting(path, value, Location.typed(option, f"{path}={value}"))
        for path, value in changes.items()
    )
