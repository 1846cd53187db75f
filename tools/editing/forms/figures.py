"""Another figure or formula, for a member or a cell."""

from collections.abc import Iterator, Mapping

from wainwright.rules.browsing.changes import change_in
from wainwright.rules.browsing.labelling import Completion, vocabulary_of
from wainwright.rules.browsing.titles import address_title
from wainwright.rules.checking.rulebook import Rulebook
from wainwright.rules.definitions.catalogs import Amendment, Edit
from wainwright.rules.sources.problems import refusal
from wainwright.tools.editing import aims, typed_figures
from wainwright.tools.editing.forms.form import WAYS, Field, Form, Group, Piece, as_typed, in_labels
from wainwright.tools.editing.house_rules import About, RuleDraft


class FigureForm(Form):
    sort, offer = "change", "Change a figure"

    @classmethod
    def pieces(cls, book: Rulebook, amendment: Amendment) -> Iterator[Piece]:
        for edit in amendment.edits:
            if address := aims.plainly_set(book, edit):
                answers = _answers(book, amendment, address, edit)
                title = address_title(book, address)
                yield Piece(cls.sort, address, "", title, (edit.location,), answers)

    @property
    def heading(self) -> str:
        return f"Change {address_title(self.book, self.address)}"

    @property
    def completions(self) -> list[Completion]:
        kind = self.book.kinds.get(self.address.partition(".")[0])
        return vocabulary_of(self.book, kind).completions if kind else []

    def start(self) -> Mapping[str, str]:
        """So that a rule which says just this changes nothing."""
        now = _shown(self.book, self.address, aims.current_text(self.book, self.address))
        return self.piece.answers if self.piece else {"formula": as_typed(now)}

    def groups(self) -> list[Group]:
        declared, member = (
            aims.type_at(self.book, self.address),
            aims.member_at(self.book, self.address),
        )
        unit = typed_figures.unit_shown(declared, self.typed.metric)
        advice = "In a formula, \u201cprevious\u201d is what it gave before your rule."
        advice += f" A figure by itself is in {unit}." * bool(unit)
        fields = [Field("way", "It", "pick", options=WAYS)] * (declared.sort == "number")
        fields.append(Field("formula", "New formula, figure or percentage", "formula", help=advice))
        if member and member.sort == "input":
            label = "Only as a default, for designs that do not give this figure"
            fields.append(Field("as_default", label, "tick"))
        return [Group.of("", *fields)]

    def apply(self, draft: RuleDraft, about: About) -> None:
        book, address, as_default = self.book, self.address, bool(self.answer("as_default"))
        typed = self.answer("formula")
        meant = aims.as_meant(book, address, typed)
        meant = as_typed(meant) if typed.startswith("=") else meant
        text = self.change(self.choice("way", WAYS), meant, aims.type_at(book, address)).formula()
        draft.change(book, address, text, about, as_default=as_default)
        is_same = text.lower() == "previous" or text == aims.current_text(book, address, as_default)
        if is_same and not draft.earlier_text:
            raise refusal("that is what the rule says already", None)


def _shown(book: Rulebook, address: str, formula: str) -> str:
    owner = address.partition(".")[0]
    takes_labels = owner in book.kinds and aims.type_at(book, address).sort != "text"
    return in_labels(book, owner, formula) if takes_labels else formula


def _answers(book: Rulebook, amendment: Amendment, address: str, edit: Edit) -> dict[str, str]:
    change = change_in(typed_figures.with_unit(edit.value, aims.type_at(book, address)))
    entries = (t.entry for t in book.touches.get(amendment.id, ()) if t.address == address)
    member = aims.member_at(book, address)
    is_input = member is not None and member.sort == "input"
    as_default = is_input and any(entry and entry.action == "set" for entry in entries)
    return {
        "way": change.way * (change.way != "is"),
        "formula": as_typed(_shown(book, address, change.amount)),
        "as_default": "on" * as_default,
    }
