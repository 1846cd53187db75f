"""Whole rows and columns, bands' limits, and looking back at other addresses."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support import catalog, draws, figures, game, refusal, wain, wain_json, write

TABLES = """
input.size = { choice = "seats", default = "normal" }
input.load = { unit = "ton", default = "2.5 ton" }
value.weight = { unit = "lb", formula = "size.weight", headline = true }
value.cost = { unit = "$", formula = "otherwise(size.cost, $7)", headline = true }
value.soft = { type = "yes/no", formula = "size.soft" }
value.trim = { type = "text", formula = "size.trim" }
value.fee = { unit = "$", formula = "toll[load].fee", headline = true }
value.plate = { formula = "otherwise(plating['iron', 'cheap', load / 1 ton], -1)" }
[table.seats]
columns = { weight = "lb", cost = "$", soft = "yes/no", trim = "text" }
rows.cramped = [20, "-", false, "wood"]
rows.normal = [30, 100, false, "cloth"]
rows.roomy = [40, 300, true, "hide"]
[table.toll]
by = "up to ton"
columns = { fee = "$" }
rows.2 = [5]
rows.4 = [8]
rows.more = [20]
[table.plating]
by = ["name", "name"]
across = "from"
columns = [1, 2, 6]
rows.iron.cheap = ["-", 4, 3]
rows.iron.fine = [9, 2, 1]
rows.wood.cheap = [8, 7, 6]
[amendment.rule]
"""


def under(rule, design=""):
    return figures(TABLES + rule, design)


@pytest.mark.parametrize(
    ("rule", "design", "path", "expected"),
    [
        ('set."seats.*.cost" = "previous * 2"', "", "cost", 200),
        ('set."seats.*.cost" = "previous * 2"', 'size = "roomy"', "cost", 600),
        ('set."seats.*.cost" = "previous * 2"', 'size = "cramped"', "cost", 7),  # a dash stays
        ('set."seats.*.cost" = 55', 'size = "cramped"', "cost", 55),
        ('set."seats.*.cost" = "otherwise(previous, $1) * 2"', "", "cost", 200),
        ('set."seats.cramped.cost" = "otherwise(previous, $1) * 2"', 'size = "cramped"', "cost", 2),
        ('set."seats.normal.*" = "previous / 2"', "", "weight", 15),
        ('set."seats.normal.*" = "previous / 2"', "", "trim", "cloth"),
        ('set."seats.normal.*" = true', "", "soft", True),
        ('set."seats.*" = "previous * 3"', 'size = "roomy"', "weight", 120),
        ('set."seats.normal.*" = "roomy + cramped"', "", "weight", 60),
        ('set."seats.normal.*" = "roomy + cramped"', "", "cost", 7),
        ('set."plating.*.2" = "previous * 10"', "", "plate", 40),
        ('set."plating.iron.*" = "previous * 10"', 'load = "7 ton"', "plate", 30),
        ('set."plating.wood.*" = "previous * 10"', "", "plate", 4),
        ('set."plating.*.cheap.TL6" = 50', 'load = "7 ton"', "plate", 50),
        ('set."plating.*.*.*" = "previous + 1"', 'load = "1 ton"', "plate", -1),
        ('set."toll.2.limit" = 3', "", "fee", 5),
        ('set."toll.2.limit" = "3 ton"\nset."toll.2.fee" = 6', "", "fee", 6),
        ('set."toll.4.limit" = 2.25', "", "fee", 20),
        ('set."plating.*.2.limit" = 3', "", "plate", -1),
        ('remove = ["plating.wood.*"]', "", "plate", 4),
    ],
)
def test_one_line_reaches_many_cells(rule, design, path, expected):
    assert under(rule, design)[path] == expected


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ('"roomy"', (40, 300, True, "hide")),
        ('"blend(normal, seats.roomy, 25%)"', (32.5, 150, False, "cloth")),
        ('"min(roomy, cramped)"', (20, 7, True, "hide")),
        ('{ "*" = "roomy * 2", cost = 50, trim = "silk" }', (80, 50, True, "silk")),
    ],
)
def test_a_row_is_made_from_other_rows(row, expected):
    found = under(f"add.seats.rows.plush = {row}", 'size = "plush"')
    assert (found["weight"], found["cost"], found["soft"], found["trim"]) == expected


def test_a_band_is_made_from_its_neighbours():
    assert under('add.toll.rows.3 = "blend(toll.2, toll.4, 50%)"')["fee"] == 6.5


SWAP = """
set."seats.normal.weight" = "previous(seats.roomy.weight)"
set."seats.roomy.weight" = "previous(seats.normal.weight)"
"""


def test_two_cells_are_swapped():
    assert [under(SWAP, f'size = "{size}"')["weight"] for size in ("normal", "roomy")] == [40, 30]


def test_the_same_words_look_back_to_their_own_amendment():
    twice = f"{SWAP}[amendment.again]{SWAP}"
    assert [under(twice, f'size = "{size}"')["weight"] for size in ("normal", "roomy")] == [30, 40]
    assert wain("check game.toml").stdout == "No problems found.\n"


def test_a_formula_looks_back_at_a_table_or_at_another_formula():
    rule = """
    set."seats.*.weight" = "previous * 2"
    add.thing.value.gain = { unit = "lb", formula = "weight - previous(seats[size].weight)" }
    set."thing.cost" = "previous(thing.fee)"
    set."thing.fee" = "previous(cost) + $1"
    """
    found = under(rule, 'size = "roomy"')
    assert (found["gain"], found["cost"], found["fee"]) == (40, 8, 301)
    assert "before “Rule”" in wain("why design.toml gain").stdout
    assert "previous(cost)" in wain("why design.toml fee --full").stdout
    assert game(TABLES + rule).expression("fee").free_symbols


def test_switching_an_earlier_amendment_moves_what_is_looked_back_at():
    earlier = '[amendment.first]\nset."seats.roomy.weight" = 45\nset."thing.fee" = "$9"\n'
    rule = SWAP + 'set."thing.cost" = "previous(fee)"\nset."thing.fee" = "$1"'
    game(TABLES.replace("[amendment.rule]", f"{earlier}[amendment.rule]") + rule)
    text = wain("compare design.toml --without game/first").stdout
    assert all(figure in text for figure in ("45 lb", "40 lb", "$9", "$8"))


@draws(30)
@given(order=st.permutations(["cramped", "normal", "roomy"]))
def test_rows_can_be_put_in_any_order(order):
    weights = {"cramped": 20, "normal": 30, "roomy": 40}
    moved = dict(zip(weights, order, strict=True))
    rule = "\n".join(f'set."seats.{row}.*" = "previous({other})"' for row, other in moved.items())
    assert [under(rule, f'size = "{row}"')["weight"] for row in moved] == [
        weights[r] for r in order
    ]


def test_a_default_falls_back_where_its_cell_is_a_dash():
    rule = """
    add.thing.input.paid = { unit = "$", default = "size.cost" }
    [amendment.mended]
    set."thing.paid" = "otherwise(previous, $3)"
    """
    assert [under(rule, f'size = "{size}"')["paid"] for size in ("cramped", "roomy")] == [3, 300]
    assert "$3" in wain("sweep design.toml --vary size --show paid").stdout


def test_a_star_needs_no_amendment_that_adds_a_row():
    rule = """
    optional = true
    add.seats.rows.plush = "roomy"
    [amendment.dear]
    set."seats.*.cost" = "previous * 2"
    [amendment.but]
    set."seats.roomy.cost" = 1
    """
    assert under(rule)["cost"] == 200
    assert "plush" not in wain("show seats --rules ./game.toml").stdout
    assert wain("check game.toml").stdout == "No problems found.\n"


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ('set."*.cost" = 1', "a * stands only for a table's rows or columns"),
        ('set."seats.*.price" = 1', 'has no column "price"'),
        ('set."plating.tin.*" = 1', 'has no row "tin.*"'),
        ('set."seats.normal" = "previous * 2"', 'for a whole row, write "seats.normal.*"'),
        ('set."toll.2.limit" = 4', "another band already has that limit"),
        ('set."toll.2.limit" = "3 lb"', "is not a number"),
        ('set."seats.normal.limit" = 4', "only a band has a limit"),
        ('add.seats.rows.plush = "romy"', 'did you mean "roomy"'),
        ('set."thing.fee" = "previous($3)"', "takes the address of a cell or a figure"),
        (
            'add.seats.rows.plush = "roomy"\nset."seats.normal.cost" = "previous(plush)"',
            "nothing stood there before",
        ),
        ('[add.thing]\nvalue.x = "previous(plate)"', "only an amendment can look back"),
    ],
)
def test_slips_are_named(rule, message):
    assert message in refusal(under, rule)


SLOTS = """
part.slot = { kind = "slot", over.number = "1..3" }
value.total = { unit = "lb", formula = "sum(slot.load) + sum(all[crate].load)" }
holds = ["crate"]
[kind.slot]
holds = ["crate"]
input.number = {}
input.load = { unit = "lb", default = "number * 1 lb" }
[kind.crate]
input.load = { unit = "lb", default = "100 lb" }
"""


def test_a_design_writes_in_a_part_that_over_made():
    assert figures(SLOTS, '[slot.3]\nload = "10 lb"\n[slot.2.crate]')["total"] == 113
    write("more.toml", 'from = "./design.toml"\n[slot.3]\ncrate = {}')
    assert wain_json("build more.toml --set 'slot.1.load=2 lb'")["values"]["total"]["value"] == 214
    assert 'has no row "4"' in refusal(figures, SLOTS, '[slot.4]\nload = "1 lb"')
    assert 'its "number" is fixed' in refusal(figures, SLOTS, "[slot.3]\nnumber = 9")
    assert 'there is no "crate.2"' in refusal(figures, SLOTS, '[crate.2]\nload = "1 lb"')


@pytest.mark.parametrize(
    ("rules", "speed"),
    [
        ("./h.toml", 12),
        ("./h.toml,./oars.toml", 12 + 2 * 3),
        ("./oars.toml,./h.toml,-oars/rowing", 12),
        ("./oars.toml,./h.toml,-h/strong", 12 + 3),
    ],
)
def test_a_rule_that_is_only_with_another_waits_for_it(rules, speed):
    game("value.speed = 10")
    rowing = 'add.thing.value.oars = 3\nwrap."thing.speed" = "previous + oars"'
    catalog(f"[amendment.rowing]\n{rowing}", "oars", ["./game.toml"])
    house = """
    [amendment.fast]
    set."thing.speed" = 12
    [amendment.strong]
    only_with = "oars/rowing"
    set."thing.oars" = "previous * 2"
    """
    catalog(house, "h", ["./game.toml"])
    assert wain_json(f"build design.toml --rules {rules}")["values"]["speed"]["value"] == speed


@pytest.mark.parametrize("heading", ["", "[amendment.later]"])
def test_a_row_made_from_others_is_not_doubled_twice(heading):
    rule = f'add.seats.rows.plush = "roomy"\n{heading}\nset."seats.*.cost" = "previous * 2"'
    assert under(rule, 'size = "plush"')["cost"] == 2 * 300
