"""An option on existing parts, with what it does to them."""

from collections.abc import Iterator
from typing import Any

from wainwright.rules.checking import Rulebook
from wainwright.rules.definitions import NUMBER, YES_NO, Amendment, RuleAction, Table, Type
from wainwright.rules.formula import for_brackets
from wainwright.rules.reading import type_named
from wainwright.rules.sources import (
    Location,
    find,
    name_from,
    normalized,
    refusal,
    sentence,
    spoken,
    suggest,
)
from wainwright.tools.editing.drafts.toml_file import number_or_text
from wainwright.tools.editing.forms import saved_options
from wainwright.tools.editing.forms.form import (
    WAYS,
    Form,
    FormField,
    GridRow,
    Group,
    KindForm,
    label_key,
    missing_name,
    unit_for,
)
from wainwright.tools.editing.forms.whole_figures import kept_whole
from wainwright.tools.editing.forms.worded_formulas import FormulaWording, NewOption
from wainwright.tools.editing.intentions.house_rules import RulePiece, Writing

_SORTS = {
    "yes/no": "yes or no",
    "number": "a figure",
    "list": "one of a list",
    "table": "a row of a table",
}
_SPARE_EFFECTS = 6


def _own_first(table: Table) -> tuple[bool, str]:
    return table.location.source.is_shipped, table.label


class OptionForm(KindForm):
    """The form for a new input on a kind, with its effects on the kind's figures."""

    sort, offer = "option", "An option"

    @classmethod
    def pieces(cls, book: Rulebook, amendment: Amendment) -> Iterator[RulePiece]:
        return saved_options.pieces(cls.sort, book, amendment)

    @property
    def heading(self) -> str:
        return f"{sentence(self.kind.label)}: an option"

    @property
    def _effect_numbers(self) -> range:
        return range(1, 1 + _SPARE_EFFECTS + sum(key.startswith("figure.") for key in self.start()))

    def groups(self) -> list[Group]:
        named = (table for table in self.book.tables.values() if table.keys[0].mode == "name")
        tables = {table.name: table.label for table in sorted(named, key=_own_first)}
        figure, valued = ("answer", "number"), ("answer", "number", "list", "table")
        return [
            Group.of(
                "",
                FormField("label", "Name"),
                FormField("answer", "A design gives", "pick", options=_SORTS),
                FormField("unit", "In this unit", hint="none; or lb, mph, %", only_if=figure),
                FormField(
                    "choices", "The choices", hint="with commas between", only_if=("answer", "list")
                ),
                FormField(
                    "table", "The table", "pick", options=tables, only_if=("answer", "table")
                ),
                FormField(
                    "default",
                    "If it gives none",
                    "formula",
                    "the option is not used",
                    only_if=valued,
                ),
                FormField("min", "At least", only_if=figure),
                FormField("max", "At most", only_if=figure),
                self.section_field("not listed"),
                FormField("help", "A line of help", hint="shown under its field"),
            ),
            Group(
                "What it does",
                [self._effect_row(number) for number in self._effect_numbers],
                ("This figure", "", "Amount", ""),
                "An amount may be a change, such as 10% more, or a formula that names the option. "
                "For a figure from your own table, start typing its heading.",
            ),
        ]

    def _effect_row(self, number: int) -> GridRow:
        members = [
            member for member in self.kind.members.values() if member.sort in ("input", "value")
        ]
        chosen = {text for key, text in self.start().items() if key.startswith("figure.")}
        figures = {
            member.name: member.label
            for member in sorted(members, key=lambda member: member.label)
            if (member.type.sort == "number" and not member.naming.is_working)
            or member.name in chosen
        }
        cells = [
            FormField(f"figure.{number}", f"Figure {number}", "pick", options={"": ""} | figures),
            FormField(f"way.{number}", f"Change {number}", "pick", options=WAYS),
            FormField(f"amount.{number}", f"Amount {number}", "formula"),
            FormField(
                f"choice.{number}",
                f"Choice {number}",
                hint="for any choice",
                only_if=("answer", "list", "table"),
            ),
        ]
        return GridRow(cells, is_spare=number > 1)

    def units(self) -> dict[str, str]:
        own = self.current_answer("unit") if self.current_answer("answer") == "number" else ""
        units = dict.fromkeys(("default", "min", "max"), own)
        for number in self._effect_numbers:
            member = self.kind.members.get(self.current_answer(f"figure.{number}"))
            way, metric = self.current_answer(f"way.{number}"), self.typed.metric
            units[f"amount.{number}"] = unit_for(way, member.type, metric) if member else ""
        return units

    def writing(self) -> Writing:
        if not (label := self.answer("label")):
            raise missing_name()
        name, (declared, keys) = self.new_name(label), self._declared()
        default = self._default(declared)
        bounds = {
            key: self._own_figure(declared, self.answer(key)) if declared.sort == "number" else ""
            for key in ("min", "max")
        }
        keys |= {"default": default, "optional": default == "" or "", **bounds}
        keys |= {"sheet": self.answer("section"), "help": self.answer("help")}
        blank = dict.fromkeys(("label", "unit", "choice", "labels"), "")
        lines: dict[tuple[str, ...], object] = {
            (RuleAction.ADD.key, self.kind.name, "input", name): blank | label_key(label) | keys
        }
        is_used = name if declared == YES_NO else (f"given({name})" if default == "" else "")
        effects = self._effects(name, label, declared, is_used)
        lines |= {(RuleAction.WRAP.key, address): text for address, text in effects.items()}
        return Writing(lines, label, tuple(effects))

    def _declared(self) -> tuple[Type, dict[str, Any]]:
        sort = self.choice("answer", _SORTS)
        if sort == "number" and (unit := self.answer("unit")):
            return type_named(unit, Location.typed("", unit), self.book.ruleset.units), {
                "unit": unit
            }
        if sort == "table":
            table = self.choice("table", self.book.tables)
            return Type("text", table=table), {"choice": table}
        if sort == "list":
            typed = [
                choice.strip() for choice in self.needed("choices", "list the choices").split(",")
            ]
            labels = {name_from(choice): choice for choice in typed if name_from(choice)}
            unspelled = {name: label for name, label in labels.items() if label != spoken(name)}
            declared = Type("text", choices=tuple(labels), labels=tuple(labels.items()))
            return declared, {"choice": [*labels], "labels": unspelled or ""}
        return YES_NO if sort == "yes/no" else NUMBER, {}

    def _choice_named(self, declared: Type, typed: str) -> str | None:
        printed = declared if declared.choices else self.book.as_printed(declared)
        labels = {printed.label_of(choice): choice for choice in self.book.choices(declared)}
        return labels.get(find(typed, labels) or "") or find(typed, labels.values())

    def _default(self, declared: Type) -> object:
        if declared == YES_NO:
            return False
        choice = self._choice_named(declared, self.answer("default"))
        return choice or self._own_figure(declared, self.formula("default"))

    def _own_figure(self, declared: Type, typed: str) -> object:
        """A typed figure, read in the option's own unit, whatever the page is shown in."""
        plain = Form(self.book, "", self.typed._replace(metric=False))
        return number_or_text(plain.figure(declared, typed))

    def _effects(self, name: str, label: str, declared: Type, is_used: str) -> dict[str, str]:
        """For each address, a formula with a case for each row that changes it."""
        cases: dict[str, list[str]] = {}
        wording = FormulaWording(self.book, self.kind, NewOption(name, label, declared))
        for number in self._effect_numbers:
            if not (self.answer(f"figure.{number}") or self.answer(f"amount.{number}")):
                continue
            self.needed(f"figure.{number}", "say which figure the option changes")
            member = self.kind.members[self.choice(f"figure.{number}", self.kind.members)]
            self.needed(f"amount.{number}", f'say what the option does to "{member.label}"')
            way, amount = self.choice(f"way.{number}", WAYS), self.answer(f"amount.{number}")
            change = self.change_typed(way, amount, member.type, wording, member.name)
            formula = kept_whole(self.book, self.kind.name, member.name, change)
            tests = [is_used, self._test_of_choice(name, declared, self.answer(f"choice.{number}"))]
            test = " and ".join(filter(None, tests)) or "true"
            if test in (listed := cases.setdefault(f"{self.kind.name}.{member.name}", []))[::2]:
                raise refusal(f'"{member.label}" is changed twice', None, "say both in one formula")
            if test == "true" and not saved_options.mentions_option(formula, name):
                message = f'every design has a figure for "{label}", so this would change them all'
                fix = 'name the option in the amount, or empty "If it gives none"'
                raise refusal(message, None, fix)
            listed += [test, for_brackets(formula)]
        return {
            address: arguments[1]
            if arguments[0] == "true"
            else f"if({', '.join(arguments)}, previous)"
            for address, arguments in cases.items()
        }

    def _test_of_choice(self, name: str, declared: Type, typed: str) -> str:
        if not (typed and declared.is_choice):
            return ""
        if choice := self._choice_named(declared, typed):
            return f"{name} == '{choice}'"
        fix = suggest(normalized(typed), self.book.choices(declared))
        raise refusal(f'"{typed}" is not one of its choices', None, fix)
