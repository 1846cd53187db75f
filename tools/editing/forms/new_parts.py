"""A new sort of part, from a family or like an existing one."""

from collections.abc import Iterator

from wainwright.rules.assembly import Member
from wainwright.rules.browsing import WordedRule, change_in
from wainwright.rules.checking import Rulebook
from wainwright.rules.definitions import Amendment, Entry
from wainwright.rules.sources import gist, mid_sentence, refusal, sentence
from wainwright.tools.editing.drafts.toml_file import number_or_text
from wainwright.tools.editing.forms import cells, typed_figures
from wainwright.tools.editing.forms.form import (
    FormField,
    Group,
    KindForm,
    as_typed,
    in_labels,
    missing_name,
    unused_name,
)
from wainwright.tools.editing.forms.ways import as_grid_text
from wainwright.tools.editing.forms.whole_figures import kept_whole, unrounded
from wainwright.tools.editing.intentions.house_rules import RulePiece, Writing

_INHERITED = "inherited"


class PartForm(KindForm):
    """The form for a new kind. Its address is the kind that the new one extends."""

    sort, offer = "kind", "A part"

    @classmethod
    def pieces(cls, book: Rulebook, amendment: Amendment) -> Iterator[RulePiece]:
        for block in amendment.adds.kinds:
            parent = book.kinds.get(block.extends[0].name) if len(block.extends) == 1 else None
            if parent is None or block.name not in book.kinds:
                continue
            plain = [
                entry
                for entry in block.entries
                if entry.name in parent.members and _is_plain(entry, parent.members[entry.name])
            ]
            label = sentence(book.kinds[block.name].label)
            answers = {f"input-{entry.name}": _answer(book, parent.name, entry) for entry in plain}
            locations = tuple(entry.location for entry in plain)
            yield RulePiece(
                cls.sort,
                parent.name,
                block.name,
                label,
                locations,
                answers | {"name": label},
                block.location,
            )

    @property
    def heading(self) -> str:
        return f"A new part, {'a sort of' if self.kind.abstract else 'like:'} {self.kind.label}"

    @property
    def _members(self) -> list[Member]:
        """The members that the new kind can change, with any that it must give first."""
        members = [
            member
            for member in self.kind.members.values()
            if member.sort in ("input", "value") and member.type.sort != "part"
            if self._is_main(member)
            or _is_open(member)
            or not (member.naming.is_working or _is_wording(member))
        ]
        return sorted(members, key=lambda member: not _is_lacking(member))

    def _is_main(self, member: Member) -> bool:
        """Whether the family leaves `member` for each part to give, and does not work it out."""
        if _is_lacking(member) or f"input-{member.name}" in self.start():
            return True
        checks = filter(None, self.book.stages_in_use(member).values()) if _is_open(member) else ()
        read = (self.kind.members.get(name) for check in checks for name in check.own_reads)
        return _is_open(member) and not any(
            source and _is_open(source) and source.entries[0].kind != member.entries[0].kind
            for source in read
        )

    def _field(self, member: Member) -> FormField:
        declared, name = self.book.as_printed(member.type, member), f"input-{member.name}"
        stage = [stage for stage in member.stages if not stage.entry.action.applies_last][-1]
        address = f"{self.kind.name}.{member.name}"
        now = WordedRule(self.book, stage.formula, address).words if stage.formula else ""
        hint = "needed" if _is_lacking(member) else now
        choices = self.book.listed_choices(member.type, member)
        choices = {"true": "yes", "false": "no"} if declared.sort == "yes/no" else choices
        if choices and self.start().get(name, "") in ("", *choices):
            options = {"": "choose\u2026" if _is_lacking(member) else "as usual"} | choices
            return FormField(name, member.label, "pick", options=options)
        unit = typed_figures.unit_shown(declared, self.typed.metric)
        return FormField(name, member.label, "formula", hint, unit=unit)

    def groups(self) -> list[Group]:
        main = [member for member in self._members if self._is_main(member)]
        advice = (
            "Give a figure, a formula, or a change such as 20% less. Leave the rest as they are."
        )
        groups = [
            Group.of("", FormField("name", "Name"), *map(self._field, main))._replace(help=advice)
        ]
        for title, sort in (
            ("What it has unless a design says otherwise", "input"),
            ("Its other figures", "value"),
        ):
            rest = [
                self._field(member)
                for member in self._members
                if member.sort == sort and member not in main
            ]
            groups += [Group.of(title, *rest, is_folded=True)] if rest else []
        return groups

    def writing(self) -> Writing:
        if not (label := self.answer("name")):
            raise missing_name()
        others = [
            kind
            for kind in self.book.kinds.values()
            if not (self.piece and kind.name == self.piece.name)
        ]
        if any(gist(kind.label) == gist(label) and not kind.abstract for kind in others):
            raise refusal(f'there is already a part called "{label}"', None, "choose another name")
        name = (
            self.piece.name
            if self.piece
            else unused_name(label, {*self.book.kinds, *self.book.tables})
        )
        lines: dict[tuple[str, ...], object] = {
            ("kind", name, "label"): mid_sentence(label),
            ("kind", name, "extends"): [self.kind.name],
        }
        for member in self._members:
            if _is_lacking(member):
                self.needed(f"input-{member.name}", f'give its "{member.label}"')
            if self.answer(f"input-{member.name}"):
                with cells.naming(member.label):
                    value = self._toml_value(member)
                lines["kind", name, member.sort, member.name] = (
                    {"default": value} if member.sort == "input" else value
                )
        return Writing(lines, label)

    def _toml_value(self, member: Member) -> object:
        """The answer for a member, as a catalog writes it."""
        typed = self.answer(f"input-{member.name}")
        if _is_wording(member):
            return (
                typed if member.sort == "input" else {"text": self.wording(f"input-{member.name}")}
            )
        if typed in ("true", "false"):
            return typed == "true"
        if typed in self.book.choices(member.type):
            return typed if member.sort == "input" else f"'{typed}'"
        wording = self.formula_wording
        if worded := self.worded_change(typed, member.type, wording, member.name, _INHERITED):
            return kept_whole(self.book, self.kind.name, member.name, worded, _INHERITED)
        formula = self.formula(f"input-{member.name}")
        formula = self.change_formula(formula, member.type, _INHERITED)
        is_figure = typed_figures.figure_in(formula, self.book.ruleset.units)
        return number_or_text(formula if is_figure else self.parsed(formula))


def _is_plain(entry: Entry, inherited: Member) -> bool:
    """Whether one field can say all that an entry does."""
    if entry.keys.keys() != {"body"} or entry.sort != inherited.sort or entry.sort == "check":
        return False
    return entry.keys["body"].is_template == (_is_wording(inherited) and entry.sort == "value")


def _is_open(member: Member) -> bool:
    """Whether a member is a value that its family leaves blank or at 0."""
    first = member.stages[0].formula
    is_blank = member.sort == "value" and (first is None or first.text == "0")
    return is_blank and not (_is_wording(member) or member.conditions)


def _is_lacking(member: Member) -> bool:
    """Whether a member is a value that has no formula yet."""
    return member.sort == "value" and all(
        stage.formula is None for stage in member.stages if not stage.entry.action.applies_last
    )


def _is_wording(member: Member) -> bool:
    return member.type.sort == "text" and not member.type.is_choice


def _answer(book: Rulebook, parent: str, entry: Entry) -> str:
    text = entry.keys["body"].text
    if entry.keys["body"].is_template:
        return in_labels(book, parent, entry.keys["body"])
    if (choice := text.strip("'")) in book.choices(book.kinds[parent].members[entry.name].type):
        return choice
    declared = book.kinds[parent].members[entry.name].type
    text = unrounded(book, parent, entry.name, text, _INHERITED)
    change = change_in(typed_figures.with_unit(text, declared), _INHERITED)
    return as_grid_text(change._replace(amount=as_typed(in_labels(book, parent, change.amount))))
