"""The commented files that a new design or catalog starts as."""

import os
from collections.abc import Sequence

import tomli_w

from wainwright.engine.binding.inputs import input_spec
from wainwright.engine.library import addresses
from wainwright.engine.model import Model
from wainwright.engine.request import Request
from wainwright.engine.search.varying import any_value
from wainwright.rules.files import Files
from wainwright.rules.inheritance import Kind
from wainwright.rules.names import listing, titled
from wainwright.rules.problems import InputError, printable
from wainwright.rules.records import Mention
from wainwright.rules.rulebook import Rulebook
from wainwright.rules.shipped import samples
from wainwright.rules.sources import Location
from wainwright.tools.editing.catalogs import catalog_heading, current_text, entry_from, slug
from wainwright.tools.editing.designs import DesignFile
from wainwright.tools.formats.definitions import concrete, described, top_kinds


def _commented(text: str) -> str:
    return "".join(f"# {printable(line)}".rstrip() + "\n" for line in text.splitlines())


def _title(path: str) -> str:
    return titled(slug(os.path.splitext(os.path.basename(path))[0]).replace("-", " "))


def required_inputs(book: Rulebook, kind: Kind) -> list[str]:
    inputs = described(book, kind).get("input", [])
    return [each.name for each in inputs if each.says == "(required)"]


def _stand_ins(book: Rulebook, kind: Kind, depth: int = 0) -> dict[str, object]:
    """Some value for each input that must be given, so that the new design builds."""
    keys: dict[str, object] = {}
    for name in required_inputs(book, kind):
        member = kind.members[name]
        if not member.type.kinds:
            keys[name] = any_value(input_spec(book, member))
        elif depth < 3 and (options := concrete(book, member.type.kinds)):
            inner = min(
                (book.kinds[option] for option in options), key=lambda each: len(each.members)
            )
            keys[name] = {"kind": inner.name, **_stand_ins(book, inner, depth + 1)}
    return keys


def blank_design(path: str, book: Rulebook, kind: Kind, rules: Sequence[Mention]) -> DesignFile:
    entries = [entry_from(os.path.dirname(path), entry) for entry in rules]
    stand_ins = _stand_ins(book, kind)
    advice = [
        f"wain show {kind.name} lists what this kind takes. The figures here are only stand-ins."
    ]
    if held := concrete(book, kind.holds):
        advice.append(
            f"A part is a [heading] with its inputs beneath. This can hold: {listing(held)}."
        )
    keys = {"name": _title(path), "kind": kind.name, "rules": entries, **stand_ins}
    return DesignFile(
        path, (_commented("\n".join(advice)) + tomli_w.dumps(keys)).encode(), is_saved=False
    )


def copied_design(path: str, original: str, named: str, files: Files) -> DesignFile:
    """A copy, comments and all; or a variant of it, if a copy would not find the files it names."""
    copy = DesignFile(path, files.read(original), is_saved=False)
    try:
        Model.bound(Request(path), files.with_draft(path, copy.data()))
    except InputError:
        Model.bound(Request(original), files)
        source = (
            entry_from(os.path.dirname(path), Mention(original, Location.typed("", "")))
            if named not in samples()
            else named
        )
        text = _commented(
            "This starts as the design named below. Write here only what differs."
        ) + tomli_w.dumps({"from": source})
        copy = DesignFile(path, text.encode(), is_saved=False)
    copy.set_input("name", _title(path))
    return copy


def starting_rules(path: str, book: Rulebook, requires: Sequence[Mention]) -> bytes:
    name = os.path.basename(path)
    figures = [
        address
        for kind in top_kinds(book)[:1]
        for address in addresses(book, kind.name)
        if (member := kind.members[address.partition(".")[2]]).sort == "value"
        and member.type.sort == "number"
    ]
    cells = [
        a
        for table in book.tables
        for a in addresses(book, table)
        if current_text(book, a)[:1].isdigit()
    ][:1]
    edits = dict.fromkeys(figures[:1], "previous * 1.1") | {a: current_text(book, a) for a in cells}
    sample = {"amendment": {"my-first-rule": {"summary": "What it does, and why.", "set": edits}}}
    advice = (
        f"Use these rules with:  wain build DESIGN --with ./{name}\n"
        "Each amendment is one house rule. To start one from any rule or cell:\n"
        f"  wain override ADDRESS --into {name}\n"
        "wain why DESIGN PATH prints the address behind a figure. Or take the # off these lines;\n"
        '"previous" is whatever the rule gave before.'
    )
    blocks = catalog_heading(path, requires), _commented(advice), _commented(tomli_w.dumps(sample))
    return "\n".join(blocks).encode()
