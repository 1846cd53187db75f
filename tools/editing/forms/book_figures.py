"""The very cells and constants that a doubt is about, and what may be typed for each."""

import math
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from wainwright.engine.audit import Version, history_of
from wainwright.engine.results import to_literal
from wainwright.rules.browsing import WordedRule, address_title, text_at, tree_of
from wainwright.rules.checking import Rulebook
from wainwright.rules.definitions import NO_ENTRY, Amendment, Formula, Type
from wainwright.rules.formula import nodes
from wainwright.rules.reading import EVERY
from wainwright.rules.sources import Span, find, listing, refusal
from wainwright.tools.editing.forms import set_or_wrap, typed_figures
from wainwright.tools.editing.forms.figures_in_force import InForce
from wainwright.units.dimensions import DICE, TEMPERATURE
from wainwright.units.known import unit_named
from wainwright.units.reading import Figure
from wainwright.units.unit import PLAIN, DeclaredUnits

_YES_OR_NO = {"true": "yes", "false": "no"}
_LONGEST_CONTEXT = 70


class Blank(NamedTuple):
    """One figure to copy from the book. It is in the book's own unit, even on a metric page."""

    address: str
    label: str
    now: str  # empty if only the other reading has a figure
    type: Type
    choices: Mapping[str, str] = {}  # the label of each
    may_be_negative: bool = False
    formula: str = ""  # the formula that it is a constant of, if any
    span: Span = (0, 0)
    units: DeclaredUnits = ()  # the ruleset's own

    @property
    def unit(self) -> str:
        return typed_figures.unit_shown(self.type, metric=False)

    @property
    def _in_force(self) -> InForce:
        now, unit = typed_figures.figure_in(self.now, self.units), self.type.unit
        figure = now and typed_figures.as_figure(now, unit)
        in_force = InForce(self.label, self.type, figure, unit, units=self.units)
        is_a_modifier = unit.offset or not unit.dimension
        return in_force._replace(plus_means="the figure") if is_a_modifier else in_force

    def read(self, typed: str) -> object:
        """What a catalog would say for the text typed in this blank. Raises InputError."""
        if self.choices:
            names = {label: name for name, label in self.choices.items()}
            if not (name := find(typed, self.choices) or names.get(find(typed, names) or "")):
                raise refusal(f'"{typed}" is not a choice', None, f"give one of: {listing(names)}")
            return name == "true" if self.type.sort == "yes/no" else name
        is_a_figure = self.type.sort == "number" and self.type.unit.dimension != DICE
        if not is_a_figure or (typed in NO_ENTRY and not self.formula):
            return typed
        figure = self._in_force.after(typed) or typed_figures.figure_in(typed, self.units)
        fix = f"give one figure such as {self.now}" if self.now else self.type.what_to_give()
        if figure is None:
            raise refusal(f'"{typed}" is not a figure', None, fix)
        unit = self.type.unit if figure.unit == PLAIN else figure.unit
        if unit.dimension != self.type.unit.dimension:
            given = Type("number", unit).describe()
            message = f'"{self.label}" is {self.type.describe()}, but this gives {given}'
            raise refusal(message, None, fix)
        if figure.number < 0 and not self.may_be_negative:
            raise refusal(f'"{self.label}" cannot be less than nothing', None)
        return to_literal(figure.number, unit)

    def is_unchanged(self, value: object) -> bool:
        """Whether a value is the same as the figure that is in force."""
        now, typed = (typed_figures.figure_in(text, self.units) for text in (self.now, str(value)))
        if now and typed:
            unit = self.type.unit if now.unit == PLAIN else now.unit
            return math.isclose(unit.to_base(now.number), typed.base)
        return self.shown(value) == self.now

    def shown(self, value: object) -> str:
        return self.choices.get(str(value).lower(), str(value))


def blanks_at(book: Rulebook, address: str) -> list[Blank]:
    """The blanks for a cell, or for each constant of a formula, as the book has them."""
    base = book.ruleset.catalogs[0].id
    versions = (version for version in history_of(book, address) if version.origin.catalog == base)
    printed_versions = [version for version in versions if not _is_an_alternative(book, version)]
    if not printed_versions:
        return []
    version, declared = printed_versions[-1], set_or_wrap.type_at(book, address)
    title, member = address_title(book, address), set_or_wrap.member_at(book, address)
    printed = book.as_printed(declared, member)
    choices = {choice: printed.label_of(choice) for choice in book.choices(declared)}
    choices = _YES_OR_NO if declared.sort == "yes/no" else choices
    is_whole = not member or (version.is_input and version.text in choices)
    if is_whole:
        now = choices.get(version.text, version.text)
        is_a_figure = typed_figures.figure_in(now, book.ruleset.units)
        if version.formula and not (version.text in choices or is_a_figure):
            now = WordedRule(book, version.formula, address).words
        is_signed = _has_negatives(book, address)
        return [Blank(address, title, now, declared, choices, is_signed, units=book.ruleset.units)]
    if not version.formula or version.formula.is_template:
        return []
    return [*_constants(book, address, title, version.formula, declared)]


def _is_an_alternative(book: Rulebook, version: Version) -> bool:
    amendment = book.ruleset.amendments.get(version.origin.amendment)
    return bool(amendment and amendment.instead_of)


def _has_negatives(book: Rulebook, address: str) -> bool:
    """Whether a cell's column has negatives; or is of plain modifiers, with a 0 among them."""
    for name, _, column in set_or_wrap.cells_at(book, address):
        table = book.tables[name]
        contents = (row.cells[column][0].content for row in table.rows.values())
        least = min((content for content in contents if isinstance(content, float)), default=1.0)
        dimension = table.columns[column].type.unit.dimension
        return least < 0 or dimension == TEMPERATURE or (least == 0 and not dimension)
    return False


def _numbers(node: nodes.Node, around: nodes.Node) -> Iterator[tuple[nodes.Node, nodes.Node]]:
    """Each number in a formula, with the node around it. A power is no figure from the book."""
    is_signed = isinstance(node, nodes.Sum) and node.value == "-"
    if isinstance(node.args[0] if is_signed else node, nodes.Number):
        yield node, around
    else:
        for argument in node.args[:1] if isinstance(node, nodes.Power) else node.args:
            yield from _numbers(argument, node)


def _type_of(book: Rulebook, figure: Figure) -> Type:
    """The type of a figure in a formula's tree, where the ruleset's own units are unmeasured."""
    return Type("number", unit_named(figure.unit.text, book.ruleset.units))


def _constants(
    book: Rulebook, address: str, title: str, formula: Formula, of: Type
) -> Iterator[Blank]:
    """A blank for each constant of a formula.

    A 0 or a 1 is mere working, as in dividing out a unit, unless it is the whole formula.
    """
    text, worded = formula.text, WordedRule(book, formula, address)
    tree = tree_of(text)
    if not tree:
        return
    constants = []
    for node, around in _numbers(tree, tree):
        has_a_sign = bool(node.args)
        figure = (node.args[0] if has_a_sign else node).value
        if has_a_sign or figure.number not in (0, 1) or node is tree:
            constants.append((node, around, figure))
    for node, around, figure in constants:
        now = text_at(text, node)
        context = worded.words_at(around.span)
        if node is tree:
            label = title
        elif len(constants) > 1 and around is not tree and 0 < len(context) <= _LONGEST_CONTEXT:
            label = f"The {now} in {context}"
        else:
            label = f"The {now}"
        declared = of if node is tree and of.sort == "number" else _type_of(book, figure)
        is_signed = bool(node.args) or declared.unit.dimension == TEMPERATURE
        yield Blank(
            address, label, now, declared, {}, is_signed, text, node.span, book.ruleset.units
        )


def blanks_of(book: Rulebook, alternative: Amendment) -> list[Blank]:
    """The blanks that a ruling is about, which may lie in another place than the ruling does."""
    ruling = alternative.instead_of.address if alternative.instead_of else ""
    blanks = blanks_at(book, ruling) if set_or_wrap.cells_at(book, ruling) else []
    for edit in alternative.edits:
        address = set_or_wrap.plainly_set(book, edit)
        if not address or any(blank.address == address for blank in blanks):
            continue
        if address == ruling or not set_or_wrap.member_at(book, address):
            if EVERY not in edit.words:
                blanks += blanks_at(book, address)
            continue
        match tree_of(text := str(edit.value)):  # one figure for one case
            case nodes.Call(
                value="if", args=(_, nodes.Number() as number, nodes.Name(value="previous"))
            ):
                declared, title = _type_of(book, number.value), address_title(book, address)
                blank = Blank(address, title, "", declared, formula=text, span=number.span)
                blanks.append(blank._replace(units=book.ruleset.units))
    return blanks


def filled_in(values: Mapping[int, object], blanks: list[Blank]) -> dict[str, object]:
    """What to set at each address, from the value for each blank by its index."""
    by_address: dict[str, object] = {}
    for index in sorted(values, key=lambda index: blanks[index].span, reverse=True):
        blank, value = blanks[index], values[index]
        if blank.formula:
            text, (start, end) = str(by_address.get(blank.address, blank.formula)), blank.span
            value = f"{text[:start]}{value}{text[end:]}"
        by_address[blank.address] = value
    return by_address
