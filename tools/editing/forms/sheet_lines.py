"""A new figure on the sheet: a line of its own, or a column of one of its tables."""

from collections.abc import Iterator

from wainwright.rules.assembly import Kind
from wainwright.rules.browsing import text_at
from wainwright.rules.checking import Rulebook
from wainwright.rules.definitions import Amendment, RuleAction, Type
from wainwright.rules.formula import parse_template
from wainwright.rules.sources import find, refusal, sentence, titled
from wainwright.tools.editing.drafts.rule_lines import RuleLines
from wainwright.tools.editing.forms import conditions
from wainwright.tools.editing.forms.form import (
    FormField,
    Group,
    KindForm,
    Typed,
    added_members,
    in_labels,
    is_ticked,
    label_key,
    missing_name,
)
from wainwright.tools.editing.intentions.house_rules import RulePiece, Writing
from wainwright.units.naming import usual_unit


class LineForm(KindForm):
    """The form that adds a value to a kind, as a line on the sheet."""

    sort, offer = "line", "A line on the sheet"

    @classmethod
    def pieces(cls, book: Rulebook, amendment: Amendment) -> Iterator[RulePiece]:
        for entry in added_members(book, amendment, "value"):
            keys, label = entry.keys, entry.keys.get("label") or titled(entry.name)
            texts = (keys[key].text if key in keys else "" for key in ("when", "body"))
            when = conditions.own_condition(cls(book, entry.kind, Typed()), *texts)
            answers = {
                "label": label,
                "formula": in_labels(book, entry.kind, keys.get("body")),
                "unit": keys["type"].unit.text if "type" in keys else "",
                "section": keys.get("sheet", ""),
                "when": in_labels(book, entry.kind, when),
                "headline": "on" if keys.get("headline", False) else "",
            }
            if "body" in keys and not keys["body"].is_template:
                yield RulePiece(cls.sort, entry.kind, entry.name, label, (entry.location,), answers)

    @property
    def heading(self) -> str:
        return f"{sentence(self.kind.label)}: a line on the sheet"

    def start(self) -> dict[str, str]:
        """The opening answers, which choose the section where most of the kind's figures are."""
        sections = [
            member.keys["sheet"] for member in self.kind.members.values() if "sheet" in member.keys
        ]
        return {"section": max(sections, key=sections.count, default="")} | {**super().start()}

    def groups(self) -> list[Group]:
        return [
            Group.of(
                "",
                FormField("label", "Name"),
                FormField("formula", "Formula", "formula", "start typing a figure's name"),
                FormField("unit", "Shown in", hint="the usual unit"),
                self.section_field("not listed: it is for other rules to use"),
                conditions.WHEN,
                FormField("headline", "Show it among the headline figures", "tick"),
            )
        ]

    def writing(self) -> Writing:
        if not (label := self.answer("label")):
            raise missing_name()
        self.needed("formula", "give its formula")
        name, formula = self.new_name(label), self.formula("formula")
        keys = label_key(label) | self._declared(self.checked(formula).term.type)
        keys |= {"when": conditions.condition(self, formula), "formula": formula}
        more = {
            "sheet": self.answer("section"),
            "headline": is_ticked(self.answer("headline")) or "",
        }
        line: RuleLines = {(RuleAction.ADD.key, self.kind.name, "value", name): keys | more}
        return Writing(line, label, (f"{self.kind.name}.{name}",))

    def _declared(self, given: Type) -> dict[str, str]:
        if given.sort == "part":
            raise refusal(
                "this is a part, where a figure is wanted", None, "name one of its figures"
            )
        is_figure = given.sort not in ("text", "yes/no")
        return {
            "unit": (self.answer("unit") or usual_unit(given.unit).text) if is_figure else "",
            "choice": given.table,
            "type": given.sort if not is_figure and not given.table else "",
        }


class ColumnForm(KindForm):
    """The form that adds a column to a table of the sheet. Its address is that section."""

    sort, offer = "column", "A column on the sheet"

    @classmethod
    def pieces(cls, book: Rulebook, amendment: Amendment) -> Iterator[RulePiece]:
        for edit in amendment.edits:
            match edit.words:
                case ("sheet", name, "columns", *words) if rows := book.sections[name].rows:
                    heading, text = ".".join(words), str(edit.value)
                    tree = parse_template(text)
                    formula = text_at(text, tree.args[0]) if tree.value == ("", "") else ""
                    answers = {"label": heading, "formula": in_labels(book, rows.name, formula)}
                    title = f"{book.sections[name].title}: {heading}"
                    if formula:
                        yield RulePiece(
                            cls.sort, f"sheet.{name}", heading, title, (edit.location,), answers
                        )

    @property
    def kind(self) -> Kind:
        rows = self.book.sections[self.address.partition(".")[2]].rows
        return self.book.kinds[rows.name if rows else ""]

    @property
    def heading(self) -> str:
        return (
            f"A column for the sheet's {self.book.sections[self.address.partition('.')[2]].title}"
        )

    def groups(self) -> list[Group]:
        shown = FormField(
            "formula", f"For each {self.kind.label}, show", "formula", "a figure's name"
        )
        return [Group.of("", FormField("label", "Heading"), shown)]

    def writing(self) -> Writing:
        heading = self.needed("label", "give it a heading")
        section = self.book.sections[self.address.partition(".")[2]]
        others = [other for other in section.columns if not self.piece or other != self.piece.name]
        if taken := find(heading, others):
            message = f'{section.title or "it"} already has a column "{taken}"'
            raise refusal(message, None, "choose another heading")
        self.needed("formula", "say what it shows")
        self.checked(formula := self.formula("formula"))
        return Writing(
            {(RuleAction.SET.key, self.address, "columns", heading): f"{{{formula}}}"},
            f"{heading} column",
        )
