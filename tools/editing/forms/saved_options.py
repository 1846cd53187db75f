"""From an option that a rule adds, back to the answers that would write it."""

import itertools
from collections.abc import Iterator

from wainwright.rules.browsing import text_at, tree_of
from wainwright.rules.checking import Rulebook
from wainwright.rules.definitions import YES_NO, Amendment, AmendmentEdit, Entry, Type
from wainwright.rules.formula import nodes, paths_named
from wainwright.rules.sources import spoken, titled
from wainwright.tools.editing.forms import set_or_wrap
from wainwright.tools.editing.forms.form import (
    added_members,
    answer_for,
    in_labels,
    saved_change,
)
from wainwright.tools.editing.intentions.house_rules import RulePiece


def pieces(sort: str, book: Rulebook, amendment: Amendment) -> Iterator[RulePiece]:
    """A piece for each option that an amendment adds, with the edits that are its effects."""
    options = [*added_members(book, amendment, "input")]
    for entry in options:
        label, locations = entry.keys.get("label") or titled(entry.name), [entry.location]
        member = book.kinds[entry.kind].member(entry.name)
        if member is None or not _fits_the_form(entry, member.type):
            continue
        answers = {"label": label} | _answers(book, entry, member.type)
        effects = {
            edit: _effects_in(book, entry, edit)
            for edit in amendment.edits
            if _option_behind(book, options, edit) is entry
        }
        locations += [edit.location for edit in effects]
        for number, row in enumerate(itertools.chain(*effects.values()), 1):
            answers |= {f"{key}.{number}": text for key, text in row.items()}
        yield RulePiece(sort, entry.kind, entry.name, label, tuple(locations), answers)


def is_an_effect(book: Rulebook, amendment: Amendment, edit: AmendmentEdit) -> bool:
    """Whether an edit is what one of the amendment's own options does."""
    return _option_behind(book, [*added_members(book, amendment, "input")], edit) is not None


def _option_behind(book: Rulebook, options: list[Entry], edit: AmendmentEdit) -> Entry | None:
    """The option whose effect an edit is, if any.

    An amount may name other options too. The edit is then the effect of the one that it tests.
    """
    members = ((option, book.kinds[option.kind].member(option.name)) for option in options)
    editable = [entry for entry, member in members if member and _fits_the_form(entry, member.type)]
    claiming = [entry for entry in reversed(editable) if _effects_in(book, entry, edit)]
    return next((entry for entry in claiming if _use_test(entry)), next(iter(claiming), None))


def mentions_option(text: str, option: str) -> bool:
    """Whether a formula names an option, or something inside it."""
    return any(path.partition(".")[0] == option for path in paths_named(text))


def _use_test(option: Entry) -> str:
    """The test for whether a design uses an option; empty if every design does."""
    if option.keys.get("optional"):
        return f"given({option.name})"
    return option.name if "body" in option.keys and option.keys["body"].text == "false" else ""


def _sort_of(declared: Type) -> str:
    if declared.sort == "text":
        return "table" if declared.table else ("list" if declared.choices else "")
    return declared.sort


def _answers(book: Rulebook, entry: Entry, declared: Type) -> dict[str, str]:
    keys = entry.keys
    printed = declared._replace(labels=tuple(keys.get("labels", {}).items()))
    default = keys["body"].text if "body" in keys else ""
    is_a_choice = default in book.choices(declared)
    printed = printed if declared.choices else book.as_printed(declared)
    default = printed.label_of(default) if is_a_choice else in_labels(book, entry.kind, default)
    return {
        "answer": _sort_of(declared),
        "unit": declared.unit.text,
        "choices": ", ".join(map(printed.label_of, declared.choices)),
        "table": declared.table,
        "default": default if declared != YES_NO else "",
        "min": keys["min"].text if "min" in keys else "",
        "max": keys["max"].text if "max" in keys else "",
        "section": keys.get("sheet", ""),
        "help": keys.get("help", ""),
    }


def _fits_the_form(entry: Entry, declared: Type) -> bool:
    """Whether the form can say an option: not if a design must give it, or it defaults to yes."""
    default = entry.keys["body"].text if "body" in entry.keys else ""
    if declared.sort == "yes/no":
        return default == "false"
    return _sort_of(declared) not in ("", "part") and bool(default or entry.keys.get("optional"))


def _effects_in(book: Rulebook, option: Entry, edit: AmendmentEdit) -> list[dict[str, str]]:
    """The form's rows that would write this edit; none, if it is not of their making."""
    text, name = str(edit.value), option.name
    is_ours = edit.words[0] == option.kind and set_or_wrap.plainly_set(book, edit)
    if not (is_ours and mentions_option(text, name)):
        return []
    use_test = _use_test(option)
    cases = [("", text)] if not use_test else []
    match tree_of(text):
        case nodes.Call(value="if", args=(*pairs, nodes.Name(value="previous"))):
            choices = [_choice_tested(text, test, name, use_test) for test in pairs[::2]]
            if None not in choices:
                results = (text_at(text, result) for result in pairs[1::2])
                cases = [
                    (choice or "", result) for choice, result in zip(choices, results, strict=True)
                ]
    member = edit.words[1]
    changes = ((choice, saved_change(book, option.kind, member, text)) for choice, text in cases)
    return [
        {
            "figure": member,
            "way": change.way,
            "amount": answer_for(
                change._replace(amount=in_labels(book, option.kind, change.amount))
            ),
            "choice": option.keys.get("labels", {}).get(choice) or spoken(choice),
        }
        for choice, change in changes
    ]


def _choice_tested(text: str, test: nodes.Node, name: str, use_test: str) -> str | None:
    """The choice that a test asks for.

    It is empty if the test only asks whether the option is used, and None if it asks anything else.
    """
    tests = list(test.args if isinstance(test, nodes.BoolOp) and test.value == "and" else [test])
    if use_test and text_at(text, tests.pop(0)) != use_test:
        return None
    match tests:
        case []:
            return ""
        case [
            nodes.Relation(value="==", args=(nodes.Name(value=tested), nodes.Quoted(value=choice)))
        ]:
            return choice if tested == name else None
    return None
