"""An option on existing parts, with what it does to them."""

import itertools
from collections.abc import Iterator
from typing import Any

from wainwright.rules.browsing.changes import change_in, text_at, tree_of
from wainwright.rules.checking.rulebook import Rulebook
from wainwright.rules.definitions.catalogs import Amendment, Edit, Entry
from wainwright.rules.definitions.types import NUMBER, YES_NO, Type
from wainwright.rules.formula import nodes
from wainwright.rules.formula.earlier import paths_named
from wainwright.rules.reading.basics import type_named
from wainwright.rules.sources.locations import Location
from wainwright.rules.sources.names import find, normalized, spoken, suggest, titled
from wainwright.rules.sources.problems import refusal
from wainwright.rules.sources.words import name_from, sentence
from wainwright.tools.editing import aims
from wainwright.tools.editing.documents import as_toml
from wainwright.tools.editing.forms.form import (
    WAYS,
    Field,
    Group,
    KindForm,
    Piece,
    Row,
    added_members,
    in_labels,
    label_key,
    nameless,
)
from wainwright.tools.editing.house_rules import Writing

_SORTS = {
    "yes/no": "yes or no",
    "number": "a figure",
    "list": "one of a list",
    "table": "a row of a table",
}
_SPARE_EFFECTS = 6


class OptionForm(KindForm):
    sort, offer = "option", "An option"

    @classmethod
    def pieces(cls, book: Rulebook, amendment: Amendment) -> Iterator[Piece]:
        for entry in added_members(book, amendment, "input"):
            label, locations = entry.keys.get("label") or titled(entry.name), [entry.location]
            member = book.kinds[entry.kind].member(entry.name)
            if member is None or not _is_sayable(entry, member.type):
                continue
            answers = {"label": label} | _answers(book, entry, member.type)
            effects = {edit: _effects_in(book, entry, edit) for edit in amendment.edits}
            locations += [edit.location for edit, rows in effects.items() if rows]
            for number, row in enumerate(itertools.chain(*effects.values()), 1):
                answers |= {f"{key}.{number}": text for key, text in row.items()}
            yield Piece(cls.sort, entry.kind, entry.name, label, tuple(locations), answers)

    @property
    def heading(self) -> str:
        return f"{sentence(self.kind.label)}: an option"

    @property
    def _effect_numbers(self) -> range:
        return range(1, 1 + _SPARE_EFFECTS + sum(key.startswith("figure.") for key in self.start()))

    def groups(self) -> list[Group]:
        named = (each for each in self.book.tables.values() if each.keys[0].mode == "name")
        tables = {each.name: each.label for each in sorted(named, key=lambda each: each.label)}
        figure, valued = ("answer", "number"), ("answer", "number", "list", "table")
        return [
            Group.of(
                "",
                Field("label", "Name"),
                Field("answer", "A design gives", "pick", options=_SORTS),
                Field("unit", "In this unit", hint="none; or lb, mph, %", only_if=figure),
                Field(
                    "choices", "The choices", hint="with commas between", only_if=("answer", "list")
                ),
                Field("table", "The table", "pick", options=tables, only_if=("answer", "table")),
                Field(
                    "default",
                    "If it gives none",
                    "formula",
                    "the option is not used",
                    only_if=valued,
                ),
                Field("min", "At least", only_if=figure),
                Field("max", "At most", only_if=figure),
                self.section_field("not listed"),
                Field("help", "A line of help", hint="shown under its field"),
            ),
            Group(
                "What it does",
                [self._effect_row(number) for number in self._effect_numbers],
                ("This figure", "", "Amount", ""),
                "An amount may be a formula that names the option, and \u201cprevious\u201d.",
            ),
        ]

    def _effect_row(self, number: int) -> Row:
        members = [each for each in self.kind.members.values() if each.sort in ("input", "value")]
        chosen = {text for key, text in self.start().items() if key.startswith("figure.")}
        figures = {
            each.name: each.label
            for each in sorted(members, key=lambda each: each.label)
            if (each.type.sort == "number" and not each.naming.is_working) or each.name in chosen
        }
        cells = [
            Field(f"figure.{number}", f"Figure {number}", "pick", options={"": ""} | figures),
            Field(f"way.{number}", f"Change {number}", "pick", options=WAYS),
            Field(f"amount.{number}", f"Amount {number}", "formula"),
            Field(
                f"choice.{number}",
                f"Choice {number}",
                hint="for any choice",
                only_if=("answer", "list", "table"),
            ),
        ]
        return Row(cells, is_spare=number > 1)

    def writing(self) -> Writing:
        if not (label := self.answer("label")):
            raise nameless()
        name, (declared, keys) = self.new_name(label), self._declared()
        default = self._default(declared)
        bounds = {
            key: as_toml(self.figure(declared, self.answer(key)))
            if declared.sort == "number"
            else ""
            for key in ("min", "max")
        }
        keys |= {"default": default, "optional": default == "" or "", **bounds}
        keys |= {"sheet": self.answer("section"), "help": self.answer("help")}
        blank = dict.fromkeys(("label", "unit", "choice", "labels"), "")
        lines: dict[tuple[str, ...], object] = {
            ("add", self.kind.name, "input", name): blank | label_key(name, label) | keys
        }
        is_used = name if declared == YES_NO else f"given({name})" * (default == "")
        effects = self._effects(name, label, declared, is_used)
        lines |= {(aims.action_for(self.book, each), each): text for each, text in effects.items()}
        return Writing(lines, label, tuple(effects))

    def _declared(self) -> tuple[Type, dict[str, Any]]:
        sort = self.choice("answer", _SORTS)
        if sort == "number" and (unit := self.answer("unit")):
            return type_named(unit, Location.typed("", unit)), {"unit": unit}
        if sort == "table":
            table = self.choice("table", self.book.tables)
            return Type("text", table=table), {"choice": table}
        if sort == "list":
            typed = [each.strip() for each in self.needed("choices", "list the choices").split(",")]
            labels = {name_from(each): each for each in typed if name_from(each)}
            unspelled = {name: label for name, label in labels.items() if label != spoken(name)}
            declared = Type("text", choices=tuple(labels), labels=tuple(labels.items()))
            return declared, {"choice": [*labels], "labels": unspelled or ""}
        return YES_NO if sort == "yes/no" else NUMBER, {}

    def _choice_named(self, declared: Type, typed: str) -> str | None:
        printed = declared if declared.choices else self.book.as_printed(declared)
        labels = {printed.label_of(each): each for each in self.book.choices(declared)}
        return labels.get(find(typed, labels) or "") or find(typed, labels.values())

    def _default(self, declared: Type) -> object:
        if declared == YES_NO:
            return False
        choice = self._choice_named(declared, self.answer("default"))
        return choice or as_toml(self.figure(declared, self.formula("default")))

    def _effects(self, name: str, label: str, declared: Type, is_used: str) -> dict[str, str]:
        """For each address, a formula with a case for each row that changes it."""
        cases: dict[str, list[str]] = {}
        for number in self._effect_numbers:
            if not (self.answer(f"figure.{number}") or self.answer(f"amount.{number}")):
                continue
            self.needed(f"figure.{number}", "say which figure the option changes")
            member = self.kind.members[self.choice(f"figure.{number}", self.kind.members)]
            self.needed(f"amount.{number}", f'say what the option does to "{member.label}"')
            amount = self.formula(f"amount.{number}", {name: label})
            change = self.change(self.choice(f"way.{number}", WAYS), amount, member.type)
            tests = [is_used, self._test_of_choice(name, declared, self.answer(f"choice.{number}"))]
            test = " and ".join(filter(None, tests)) or "true"
            if test in (listed := cases.setdefault(f"{self.kind.name}.{member.name}", []))[::2]:
                raise refusal(f'"{member.label}" is changed twice', None, "say both in one formula")
            listed += [test, change.formula()]
        return {
            address: each[1] if each[0] == "true" else f"if({', '.join(each)}, previous)"
            for address, each in cases.items()
        }

    def _test_of_choice(self, name: str, declared: Type, typed: str) -> str:
        if not (typed and declared.is_choice):
            return ""
        if choice := self._choice_named(declared, typed):
            return f"{name} == '{choice}'"
        fix = suggest(normalized(typed), self.book.choices(declared))
        raise refusal(f'"{typed}" is not one of its choices', None, fix)


def _sort_of(declared: Type) -> str:
    if declared.sort == "text":
        return "table" if declared.table else "list" * bool(declared.choices)
    return declared.sort


def _answers(book: Rulebook, entry: Entry, declared: Type) -> dict[str, str]:
    keys = entry.keys
    printed = declared._replace(labels=tuple(keys.get("labels", {}).items()))
    default = in_labels(book, entry.kind, keys.get("body"))
    return {
        "answer": _sort_of(declared),
        "unit": declared.unit.text,
        "choices": ", ".join(map(printed.label_of, declared.choices)),
        "table": declared.table,
        "default": default * (declared != YES_NO),
        "min": keys["min"].text if "min" in keys else "",
        "max": keys["max"].text if "max" in keys else "",
        "section": keys.get("sheet", ""),
        "help": keys.get("help", ""),
    }


def _is_sayable(entry: Entry, declared: Type) -> bool:
    """Not if a design must give it, nor if it is yes unless a design says no."""
    default = entry.keys["body"].text if "body" in entry.keys else ""
    if declared.sort == "yes/no":
        return default == "false"
    return _sort_of(declared) in _SORTS and bool(default or entry.keys.get("optional"))


def _effects_in(book: Rulebook, option: Entry, edit: Edit) -> list[dict[str, str]]:
    """The rows that would write this edit; none, if it is not of their making."""
    text, name = str(edit.value), option.name
    is_ours = edit.words[0] == option.kind and aims.plainly_set(book, edit)
    if not (is_ours and any(each.partition(".")[0] == name for each in paths_named(text))):
        return []
    is_a_switch = "body" in option.keys and option.keys["body"].text == "false"
    is_used = f"given({name})" if option.keys.get("optional") else name * is_a_switch
    cases = [("", text)] * (not is_used)
    match tree_of(text):
        case nodes.Call(said="if", args=(*pairs, nodes.Name(said="previous"))):
            choices = [_choice_tested(text, test, name, is_used) for test in pairs[::2]]
            if None not in choices:
                results = (text_at(text, result) for result in pairs[1::2])
                cases = [
                    (each or "", result) for each, result in zip(choices, results, strict=True)
                ]
    changes = ((choice, change_in(result)) for choice, result in cases)
    return [
        {
            "figure": edit.words[1],
            "way": change.way,
            "amount": in_labels(book, option.kind, change.amount),
            "choice": option.keys.get("labels", {}).get(choice) or spoken(choice),
        }
        for choice, change in changes
    ]


def _choice_tested(text: str, test: nodes.Node, name: str, is_used: str) -> str | None:
    """Empty if it only asks whether the option is used; None if it asks anything else."""
    tests = list(test.args if isinstance(test, nodes.Logic) and test.said == "and" else [test])
    if is_used and text_at(text, tests.pop(0)) != is_used:
        return None
    match tests:
        case []:
            return ""
        case [
            nodes.Comparison(said="==", args=(nodes.Name(said=tested), nodes.Words(said=choice)))
        ]:
            return choice if tested == name else None
    return None
