"""A GM's own export."""

import json

import pytest

from support import catalog, wain, write

RULES = """
[kind.thing]
holds = ["lamp"]
input.size = { default = 12345 }

[kind.lamp]
input.sort = { type = "text", default = "'oil'" }
value.details = { text = "{sort}, bright" }

[export.mine]
kind = "thing"
"""


def run(export, status=0, form="mine", design=""):
    catalog(RULES + export)
    write("design.toml", f'name = "A <b>"\nkind = "thing"\nrules = ["./game.toml"]\n{design}')
    return wain(f"build design.toml --as {form}", status).output.strip()


def test_like_takes_pieces_and_replaces_some():
    export = """
        replace = { "<" = "(" }
        piece.document = { join = ["<{name}", { use = "tail" }] }
        piece.tail = "size {size}"
        [export.other]
        like = "mine"
        piece.tail = ""
        """
    assert run(export) == "<A (b>, size 12,345"
    assert run(export, form="other") == "<A (b>"


def test_use_may_say_what_goes_between():
    export = 'piece.document = { use = "two", between = "/" }\npiece.two.join = ["a", "b"]'
    assert run(export) == "a/b"


def test_shared_parts_are_told_once_and_a_name_is_not_echoed():
    export = 'piece.document = { kinds = ["lamp"], text = "{name}, {details}", shared = true }'
    design = '[[lamp]]\nname = "Oil"\n' + '[[lamp]]\nname = "Spare"\n' * 2
    found = run(export, design=design)
    assert found.startswith("Oil, bright, 2 \N{MULTIPLICATION SIGN} Spare")
    assert found.count("oil, bright") == 1


def test_json_has_numbers_that_a_program_can_read():
    export = (
        """piece.document.fields = { a = "{size}", b = "{size} yd", c = ["{size}", "x", ""] }"""
    )
    assert json.loads(run(export)) == {"a": 12345, "b": "12345 yd", "c": [12345, "x"]}


@pytest.mark.parametrize(
    ("export", "words"),
    [
        ('piece.document.use = "a"\npiece.a.use = "document"', '"document" uses itself'),
        ('piece.document.use = "tial"\npiece.tail = "x"', 'there is no piece "tial"'),
        ('piece.document.join = ["a", { fields.b = 1 }]', "mixes texts with objects"),
        ('like = "yours"', 'there is no other export "yours"'),
        ('piece.document = "{sise}"', "sise"),
    ],
)
def test_a_faulty_export_is_refused(export, words):
    assert words in run(export, status=2)


def test_check_reports_a_typo():
    catalog(RULES + 'piece.document = { kinds = ["lamp"], text = "{detials}" }')
    done = wain("check game.toml", None)
    assert done.exit_code
    assert 'did you mean "details"' in done.output
