"""What the formulas do with a choice from a table: what they look up by it, and ask of it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from wainwright.rules.assembly import Member
from wainwright.rules.browsing import address_title, text_at, tree_of
from wainwright.rules.checking import Rulebook
from wainwright.rules.definitions import RuleAction, Table
from wainwright.rules.formula import for_brackets, mentions, nodes
from wainwright.tools.editing.forms.ways import bracketed

_NEW = "'<the new choice>'"


def lists(book: Rulebook) -> list[Table]:
    """The tables from which a design chooses, in order of their labels."""
    return book.memoized(_lists, None)


def _lists(book: Rulebook, _: None) -> list[Table]:
    chosen = {
        member.type.table
        for kind in book.kinds.values()
        for member in kind.members.values()
        if member.sort == "input"
    }
    tables = (table for table in book.tables.values() if table.name in chosen and table.rows)
    return sorted(tables, key=lambda table: table.label.lower())


def tables_looked_up(book: Rulebook, listing: Table) -> list[tuple[Table, int]]:
    """Each other table that formulas look up by a choice from `listing`, and by which key."""
    for member, _, _ in _members_beside(book, listing):
        book.stages_in_use(member)  # a rulebook knows the look-ups of the formulas it has checked
    positions = {other: key for chosen, other, key in book.joins() if chosen == listing.name}
    return [
        (table, positions[name])
        for name, table in book.tables.items()
        if positions.get(name, len(table.keys)) < len(table.keys)
    ]


def tables_lacking(before: Rulebook, after: Rulebook) -> Iterator[tuple[Table, str, list[Table]]]:
    """Each choice that is new in `after`, with the tables that all the others are in but it."""
    for name, listing in after.tables.items():
        older = before.tables[name].names().keys() if name in before.tables else None
        for choice in sorted(listing.names().keys() - older) if older else ():
            lacking = [
                table
                for table, key in tables_looked_up(after, listing)
                if older and older <= table.names(key).keys() and choice not in table.names(key)
            ]
            if lacking:
                yield listing, choice, lacking


class SpecialCase(NamedTuple):
    """A limit or a figure whose formula singles out one choice, and would pass over a new one."""

    address: str
    title: str
    action: RuleAction
    template: str  # the formula that treats a new choice alike; empty if none can be made

    def formula_for(self, choice: str) -> str:
        return self.template.replace(_NEW, f"'{choice}'")


def _members_beside(book: Rulebook, listing: Table) -> Iterator[tuple[Member, str, str]]:
    """Each member of a kind that chooses from `listing`, with its address, and the chooser."""
    for kind in book.kinds.values():
        members = kind.members.values()
        for chooser in (member for member in members if member.type.table == listing.name):
            for member in members:
                if member.stages and member.stages[0].entry.kind == kind.name:
                    yield member, f"{kind.name}.{member.name}", chooser.name


def _formulas(member: Member) -> list[str]:
    """The texts of a member's formulas that are in force, the latest first."""
    texts = []
    for stage in reversed(member.stages):
        if stage.formula and not stage.formula.is_template:
            texts.append(stage.formula.text)
            if not (stage.formula.mentions("previous") or stage.formula.mentions("inherited")):
                break
    return texts


def special_cases(book: Rulebook, listing: Table, choice: str) -> list[SpecialCase]:
    """The limits and figures that single out `choice`, in the kinds that choose from `listing`."""
    cases: dict[str, SpecialCase] = {}
    for member, address, chooser in _members_beside(book, listing):
        texts = _formulas(member)
        is_check = member.sort == "check"
        template = (_eased if is_check else _extended)(texts, chooser, choice)
        is_named = any(f"'{choice}'" in text and mentions(chooser, text) for text in texts)
        if member.name != chooser and (template or (is_named and not is_check)):
            action = RuleAction.SET if member.sort == "input" else RuleAction.WRAP
            case = SpecialCase(address, address_title(book, address), action, template)
            cases.setdefault(address, case)
    return list(cases.values())


def _eased(texts: list[str], chooser: str, choice: str) -> str:
    """A limit's test, eased so that a new choice passes wherever `choice` does by its name."""
    conditions = [way for text in texts for way in _ways_to_pass(text, chooser, choice)]
    test, either = f"previous or {chooser} == {_NEW}", " or ".join(conditions)
    if not conditions:
        return ""
    if not all(conditions):
        return test
    return f"{test} and {bracketed(either) if conditions[1:] else either}"


def _extended(texts: list[str], chooser: str, choice: str) -> str:
    """A figure's formula, with a case that works it out for a new choice as for `choice`."""
    is_for_another = re.compile(rf"if\({chooser} == '(?!{choice}')\w+', .*, previous\)").fullmatch
    own = [" ".join(text.split()) for text in texts if not is_for_another(text)]
    if len(own) != 1 or mentions("previous", own[0]) or mentions("inherited", own[0]):
        return ""
    tests = rf"(?<![\w.]){chooser} (?:[=!]= '\w+'|in \[[^\]]*\])"
    text = re.sub(tests, lambda test: test[0].replace(f"'{choice}'", _NEW), own[0])
    return f"if({chooser} == {_NEW}, {for_brackets(text)}, previous)" if _NEW in text else ""


def _joined_by(word: str, tree: nodes.Node) -> list[nodes.Node]:
    return list(tree.args) if isinstance(tree, nodes.BoolOp) and tree.value == word else [tree]


def _ways_to_pass(text: str, chooser: str, choice: str) -> Iterator[str]:
    """For each of a test's alternatives that asks for the choice, what else it asks."""
    tree = tree_of(text)
    for alternative in _joined_by("or", tree) if tree else ():
        tests = _joined_by("and", alternative)
        for test in tests:
            if (asked := _as_for(text, test, chooser, choice)) is not None:
                rest = [_operand(text, other) for other in tests if other is not test]
                yield " and ".join(filter(None, [asked, *rest]))
                break


def _operand(text: str, test: nodes.Node) -> str:
    words = " ".join(text_at(text, test).split())
    return bracketed(words) if isinstance(test, nodes.BoolOp) else words


def _as_for(text: str, test: nodes.Node, chooser: str, choice: str) -> str | None:
    """What a test of the chooser still asks if it holds `choice`; None for any other test."""
    match test:
        case nodes.Relation(value="==", args=(nodes.Name(value=name), other)) if name == chooser:
            if isinstance(other, nodes.Quoted):
                return "" if other.value == choice else None
            return f"{text_at(text, other)} == '{choice}'"
    words = text_at(text, test)
    return "" if words.startswith(f"{chooser} in ") and f"'{choice}'" in words else None
