"""What a slip in a house-rule form is answered with, as the workbench shows it."""

from pathlib import Path

import pytest

from support import built, catalog, post, text_of, wain, write
from wainwright.tools.workbench.app import create_app

YARD = """
[table.paints]
columns = { cost = "$" }
rows = { red = [5], gilt = [50] }
meanings.red = "lead"
[kind.cart]
root = true
holds = ["lamp"]
input.finish = { choice = "paints", default = "red" }
input.pay_load = { unit = "lb", default = "40 lb" }
check.light = { require = "pay_load < 35 lb", message = "Too heavy." }
[kind.lamp]
value.weight = { unit = "lb", formula = "2 lb" }
[sheet.lamps]
title = "Lamps"
rows = "lamp"
columns = { Item = "{name}" }
[amendment.blue]
label = "Blue paint"
add.paints.rows.pb = [9]
add.paints.meanings.pb = "Prussian blue"
"""
EASE = {"route": "/rules/ease", "address": "cart.light", "way": "eased"}
LINE = {"route": "/rules/line", "address": "cart", "label": "Tax"}
PART = {"route": "/rules/kind", "address": "lamp", "name": "Lantern"}
COLUMN = {"route": "/rules/column", "address": "sheet.lamps", "formula": "weight"}


@pytest.fixture
def yard():
    catalog(YARD, "yard")
    write("cart.toml", 'kind = "cart"\nrules = ["./yard.toml"]\n')
    return create_app(str(Path.cwd())).test_client()


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        (EASE | {"test": "pay load <"}, "The formula stops short."),
        (LINE | {"formula": "cots from paints"}, 'Did you mean "cost from paints"?'),
        (LINE | {"formula": "paints * 2"}, 'such as "cost from paints"'),
        (LINE | {"formula": "paints.cost"}, 'such as "cost from paints"'),
        (LINE | {"formula": "paints table"}, 'such as "cost from paints"'),
        (PART | {"input-weight": "5 lb +"}, "Weight: the formula stops short."),
        (COLUMN | {"label": "item"}, 'Lamps already has a column "Item".'),
        ({"route": "/design/set", "name": "pay_load", "value": "3 mph"}, '"pay load" is a mass'),
    ],
)
def test_a_slip_is_answered_in_the_forms_words(yard, fields, said):
    error = text_of(post(yard, file="cart.toml", **fields).json["error"])
    assert said in error and "[" not in error


@pytest.mark.parametrize(
    ("test", "status"), [("pay load is at most 40 lb", 0), ("pay load => 41 lb", 1)]
)
def test_a_test_may_compare_in_words(yard, test, status):
    assert post(yard, file="cart.toml", test=test, **EASE).status_code == 200
    built("cart.toml", status)


def test_an_added_row_has_its_meaning_beside_the_others(yard):
    page = yard.get("/design?file=cart.toml").text
    assert "red (lead)" in page and "pb (Prussian blue)" in page


def test_a_sheet_names_its_rules_by_their_labels(yard):
    write("cart.toml", 'kind = "cart"\nrules = ["./yard.toml", "-yard/blue"]\n')
    sheet = wain("build cart.toml", 1).stdout
    assert 'Cart; rules: Yard, without "Blue paint"' in sheet
