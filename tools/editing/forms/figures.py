"""Another figure or formula, for a member or a cell."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping

from wainwright.rules.browsing import Completion, address_title
from wainwright.rules.checking import Rulebook, percentage_advice
from wainwright.rules.definitions import Amendment, AmendmentEdit, Formula
from wainwright.rules.sources import Location, refusal
from wainwright.tools.editing.drafts.toml_file import number_or_text
from wainwright.tools.editing.forms import cells, saved_options, set_or_wrap, typed_figures
from wainwright.tools.editing.forms.form import (
    WAYS,
    Form,
    FormField,
    Group,
    Typed,
    answer_for,
    as_typed,
    in_labels,
    is_ticked,
    named,
    refuse_if_unclear,
    saved_change,
    unit_for,
)
from wainwright.tools.editing.forms.ways import way_in
from wainwright.tools.editing.forms.whole_figures import kept_whole
from wainwright.tools.editing.forms.worded_formulas import FormulaWording
from wainwright.tools.editing.intentions.house_rules import RulePiece, Writing

_USUAL_FIGURE = re.compile(r"\b(?:the )?usual figure\b", re.IGNORECASE)


class FigureForm(Form):
    """The form that changes one member or cell."""

    sort, offer = "change", "Change a figure"

    @classmethod
    def pieces(cls, book: Rulebook, amendment: Amendment) -> Iterator[RulePiece]:
        counts = Counter[str]()
        for edit in amendment.edits:
            address = set_or_wrap.plainly_set(book, edit)
            if address and not saved_options.is_an_effect(book, amendment, edit):
                counts[address] += 1
                name = str(counts[address]) if counts[address] > 1 else ""
                answers = _answers(book, amendment, address, edit)
                title = address_title(book, address) + (f" ({name})" if name else "")
                yield RulePiece(cls.sort, address, name, title, (edit.location,), answers)

    @property
    def heading(self) -> str:
        return f"Change {address_title(self.book, self.address)}"

    @property
    def completions(self) -> list[Completion]:
        wording = _wording_at(self.book, self.address)
        return wording.completions if wording else []

    def start(self) -> Mapping[str, str]:
        """The opening answers. For a new rule, they are the ones that would change nothing."""
        now = _shown(self.book, self.address, set_or_wrap.current_text(self.book, self.address))
        return self.piece.answers if self.piece else {"formula": as_typed(now)}

    def groups(self) -> list[Group]:
        declared, member = (
            set_or_wrap.type_at(self.book, self.address),
            set_or_wrap.member_at(self.book, self.address),
        )
        advice = "In a formula, \u201cprevious\u201d is the usual answer, before your rule."
        if declared.sort == "number":
            advice = (
                "You can type a change, such as 10% more or x 2. In a formula, \u201cthe usual "
                "figure\u201d or \u201cprevious\u201d is what it was before your rule."
            )
        fields = [FormField("way", "It", "pick", options=WAYS)] if declared.sort == "number" else []
        fields.append(
            FormField("formula", "New formula, figure or percentage", "formula", help=advice)
        )
        if member and member.sort == "input":
            label = "Only as a default, for designs that do not give this figure"
            fields.append(FormField("as_default", label, "tick"))
        return [Group.of("", *fields)]

    def units(self) -> dict[str, str]:
        declared = set_or_wrap.type_at(self.book, self.address)
        return {"formula": unit_for(self.current_answer("way"), declared, self.typed.metric)}

    def writing(self) -> Writing:
        book, address, as_default = self.book, self.address, is_ticked(self.answer("as_default"))
        owner, _, name = address.partition(".")
        change = self.change_typed(
            self.choice("way", WAYS),
            _with_previous(book, address, self.answer("formula")),
            set_or_wrap.type_at(book, address),
            _wording_at(book, address),
            name,
        )
        text = kept_whole(book, owner, name, change)
        writing = figure_writing(book, address, text, as_default)
        is_same = text.lower() == "previous" or text == set_or_wrap.current_text(
            book, address, as_default
        )
        if is_same and not self.piece:
            raise refusal("that is what the rule says already", None)
        return writing


def _with_previous(book: Rulebook, address: str, typed: str) -> str:
    """A typed formula, with `previous` for the words by which a rule is read back."""
    is_figure = set_or_wrap.type_at(book, address).sort == "number"
    return _USUAL_FIGURE.sub("previous", typed) if is_figure else typed


def _wording_at(book: Rulebook, address: str) -> FormulaWording | None:
    """The wording of a member's formulas. A table's cell has none."""
    kind = book.kinds.get(address.partition(".")[0])
    is_formula = set_or_wrap.type_at(book, address).sort != "part"
    return FormulaWording(book, kind) if kind and is_formula else None


def formula_from_shell(book: Rulebook, address: str, typed: str) -> str:
    """The formula for a figure, a formula or a worded change that is given on a command line."""
    declared, wording = set_or_wrap.type_at(book, address), _wording_at(book, address)
    if declared.sort not in ("number", "yes/no"):
        return typed
    form, text = (
        Form(book, address, Typed(is_from_shell=True)),
        _with_previous(book, address, typed.strip()),
    )
    owner, _, name = address.partition(".")
    if worded := form.worded_change(text, declared, wording, name):
        amount = typed_figures.figure_in(worded.amount, book.ruleset.units)
        if amount and amount.unit.text and worded.way not in ("more", "less"):
            cells.refuse_misfit(form, declared, worded.amount)
        return kept_whole(book, owner, name, worded)
    refuse_if_unclear(text, declared)
    return named(text, wording).removeprefix("=").strip()


def figure_writing(book: Rulebook, address: str, text: str, as_default: bool) -> Writing:
    """The line that gives `address` the formula `text`, as a set or a wrap."""
    at, member = Location.typed("VALUE", text), set_or_wrap.member_at(book, address)
    title = address_title(book, address)
    if not text.strip():
        raise refusal(f'give the new formula or figure for "{title}"', at)
    if advice := percentage_advice(text, set_or_wrap.type_at(book, address)):
        raise refusal("a change cannot be written like that", at, advice)
    if as_default and not (member and member.sort == "input"):
        raise refusal(f'"{title}" is not an input, so it has no default', None)
    has_default = member and any(stage.is_input and stage.formula for stage in member.stages)
    if as_default and not has_default and Formula(text, at).mentions("previous"):
        raise refusal(f'"{title}" has no default for "previous" to mean', at)
    line = (set_or_wrap.action_for(book, address, as_default).key, address)
    return Writing({line: number_or_text(text)}, title, (address,), name=address)


def _shown(book: Rulebook, address: str, formula: str) -> str:
    owner = address.partition(".")[0]
    takes_labels = owner in book.kinds and set_or_wrap.type_at(book, address).sort != "text"
    return in_labels(book, owner, formula) if takes_labels else formula


def _answers(
    book: Rulebook, amendment: Amendment, address: str, edit: AmendmentEdit
) -> dict[str, str]:
    formula = typed_figures.with_unit(edit.value, set_or_wrap.type_at(book, address))
    owner, _, name = address.partition(".")
    change = saved_change(book, owner, name, formula) if owner in book.kinds else way_in(formula)
    entries = (touch.entry for touch in book.touches.get(amendment.id, ()) if touch.edit is edit)
    member = set_or_wrap.member_at(book, address)
    is_input = member is not None and member.sort == "input"
    as_default = is_input and any(entry and entry.action.overwrites for entry in entries)
    return {
        "way": change.way if change.way != "is" else "",
        "formula": answer_for(change._replace(amount=_shown(book, address, change.amount))),
        "as_default": "on" if as_default else "",
    }
