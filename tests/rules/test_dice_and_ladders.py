"""Dice, significant figures, ladders, and named formulas and rows."""

import numpy
import pytest
from hypothesis import given
from hypothesis import strategies as some
from pytest import approx

from support import built, catalog, figures, game, refusal, value_of, wain

X = "\N{MULTIPLICATION SIGN}"
ROLL = 'input.roll = { unit = "dice", default = "1d" }\n'


def shown(formula, typed="1d"):
    model = game(ROLL + f'value.x = {{ text = "{{{formula}}}" }}', f'roll = "{typed}"')
    return model.evaluate().printed("x")


@pytest.mark.parametrize(
    ("typed", "printed", "average"),
    [
        ("3d6+2", "3d+2", 12.5),
        (f"6d{X}9(2)", f"6d{X}9(2)", 189),
        ("6D x 1,200 (0.5)", f"6d{X}1200(0.5)", 25_200),
        ("1d\N{MINUS SIGN}2", "1d-2", 1.5),
        ("2d10", "2d10", 11),
        ("2.6 dice", "3d-1", 9.1),
    ],
)
def test_dice_are_typed_and_printed(typed, printed, average):
    assert shown("roll", typed) == printed
    assert built("design.toml")["roll"] * 3.5 == approx(average)


@pytest.mark.parametrize(
    ("formula", "printed"),
    [
        ("roll * 2", f"6d{X}18(2)"),
        ("roll / 3", f"6d{X}3(2)"),
        ("roll + dice('1d+1')", "55d+1"),
        ("roll > dice('53d')", "yes"),
        ("roll == dice('54d')", "yes"),
        ("max(roll, dice('6dx10(3)'))", f"6d{X}10(3)"),
        ("divisor(roll)", "2"),
        ("roll / 1 dice", "54"),
        ("dice(2, 1)", "2d+1"),
        ("dice(6, 0, 5, 10)", f"6d{X}5(10)"),
    ],
)
def test_dice_are_scaled_and_compared(formula, printed):
    assert shown(formula, "6dx9(2)") == printed


@pytest.mark.parametrize(
    ("text", "roll"),
    [
        ("3d + 2 cutting", "3d+2"),
        ("6dx1,200(10), 2d", "6d\xd71200(10)"),
        ("2d + 1d", "2d"),
        ("6d(2)[4d]", "6d(2)"),
        ("HT-3", "0d"),
    ],
)
def test_dice_are_read_from_the_start_of_a_text(text, roll):
    rules = 'input.said = { type = "text" }\nvalue.x = { unit = "dice", formula = "dice(said)" }'
    assert game(rules, f'said = "{text}"').evaluate().printed("x") == roll


def test_a_change_of_divisor_alone_is_a_change():
    rules = """value.x = { unit = "dice", formula = "dice('6d')", headline = true }
        [amendment.sharp]
        set."thing.x" = "6d(2)\""""
    game(rules.replace("        ", ""))
    assert "6d(2)" in wain("blame design.toml x").stdout


@pytest.mark.parametrize("typed", ["3d+", "d6", "3d(0)", "three", "3 lb"])
def test_what_is_no_roll_is_refused(typed):
    assert "design.toml:3" in refusal(game, ROLL, f'roll = "{typed}"')


@given(some.integers(1, 10**9), some.integers(-12, 6))
def test_significant_figures_agree_with_decimal_arithmetic(whole, power):
    from decimal import ROUND_HALF_UP, Context, Decimal

    exact = Decimal(whole).scaleb(power)
    wanted = float(Context(2, ROUND_HALF_UP).create_decimal(exact))
    assert value_of(f"significant({exact:f}, 2)") == approx(wanted, rel=1e-12)


def test_significant_figures_are_counted_in_a_unit_and_in_a_sweep_too():
    rules = 'input.a = { unit = "mm", default = "1 mm" }\n'
    model = game(rules + 'value.x = { unit = "mm", formula = "significant(a, 2, 1 mm)" }')
    swept = model.sweep({"a": ["0 mm", "2025 mm", "-0.0455 mm", "99.5 mm"]})["x"].magnitude
    assert swept == approx(numpy.array([0, 2000, -0.046, 100]))
    assert "needs its unit" in refusal(value_of, "significant(3 lb, 2)", 'unit = "lb"')


LADDER = """
    input.grade = { choice = "grades", default = "fair" }
    input.steps = { default = 0 }
    value.x = { choice = "grades", formula = "step(grade, steps)" }
    value.is_good = "x >= 'good'"
    [table.grades]
    columns = { rank = "number" }
    rows = { good = [30], poor = [10], fair = [20] }
"""


@pytest.mark.parametrize(("steps", "grade"), [(0, "fair"), (1, "good"), (5, "good"), (-9, "poor")])
def test_a_step_goes_by_rank_and_stops_at_the_ends(steps, grade):
    found = figures(LADDER, f"steps = {steps}")
    assert (found["x"], found["is_good"]) == (grade, grade == "good")


def test_a_house_rule_can_put_in_a_rung_or_move_one():
    game(LADDER, "steps = 1")
    catalog(
        '[amendment.a]\nadd.grades.rows.fine = [25]\n[amendment.b]\nset."grades.poor.rank" = 22',
        "mine",
        ["./game.toml"],
    )
    assert built("design.toml --with ./mine.toml --without mine/b")["x"] == "fine"
    assert built("design.toml --with ./mine.toml")["x"] == "poor"
    assert "not a choice that has an order" in refusal(value_of, "step('a', 1)")


NAMED = """
    input.wood = { choice = "timber", default = "oak" }
    input.length = { unit = "ft", default = "4 ft" }
    row.stock = "timber[wood]"
    value.x = { unit = "lb", formula = "doubled(stock.weight * length, 1 lb)" }
    [formula.doubled]
    takes = ["figure", "least"]
    gives = "if(figure > least, figure * 2, least)"
    [table.timber]
    columns = { weight = "lb/ft" }
    rows.oak = [3]
"""


def test_a_named_formula_and_a_named_row_are_put_in_where_they_are_used():
    assert figures(NAMED)["x"] == 24
    assert "doubled(3 lb/ft * 4 ft, 1 lb)" not in wain("why design.toml x").stdout
    assert f"3 lb/ft {X} 4 ft" in wain("why design.toml x").stdout
    assert "doubled(3 lb/ft * 4 ft, 1 lb)" in wain("why design.toml x --full").stdout
    catalog('[amendment.a]\nset."timber.oak.weight" = 5', "mine", ["./game.toml"])
    assert "+16 lb" in wain("blame design.toml x --with ./mine.toml").stdout


def test_a_named_row_can_begin_a_total():
    least = NAMED.replace("stock.weight * length", "min(stock.weight, 2 lb/ft) * length")
    assert figures(least)["x"] == 16


@pytest.mark.parametrize(
    ("right", "wrong", "said"),
    [
        ("figure * 2", "length * 2", "not one of the things that this formula takes"),
        ("figure * 2", "doubled(figure, least)", '"doubled" uses itself'),
        (", 1 lb)", ")", "doubled takes figure, least"),
        (", 1 lb)", ", 1 ft)", '"doubled" is defined at game.toml:'),
        ("stock.weight", "stock.wieght", 'did you mean "weight"'),
        ('"timber[wood]"', '"wood"', "a row is named as"),
    ],
)
def test_a_fault_in_one(right, wrong, said):
    assert said in refusal(game, NAMED.replace(right, wrong))


def test_named_formulas_cannot_blow_up():
    chain = "".join(
        f'[formula.f{n}]\ntakes = "x"\ngives = "f{n - 1}(x) + f{n - 1}(x)"\n' for n in range(1, 40)
    )
    rules = f'value.x = "f39(1)"\n[formula.f0]\ntakes = "x"\ngives = "x"\n{chain}'
    assert "past the limit" in refusal(game, rules)
