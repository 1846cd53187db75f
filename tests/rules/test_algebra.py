"""sympy's spelling, and what its algebra says of formulas."""

import math
import re

import pytest
import sympy
from hypothesis import assume, given
from hypothesis import strategies as st
from pytest import approx

from support import catalog, draws, game, value_of, wain
from wainwright.engine import InputError, load
from wainwright.rules.algebra.reasoning import mean_the_same, simplified

A, B = sympy.symbols("a b")
POINT = {A: sympy.Rational(137, 100), B: sympy.Rational(-271, 100)}
MEMBERS = "value.a = 1.37\nvalue.b = -2.71"
LEAVES = [A, B, sympy.pi, sympy.Integer(3), sympy.Rational(2, 7), sympy.Float(1.25)]
UNARY = [sympy.sin, sympy.cos, sympy.tan, sympy.ceiling, sympy.floor, sympy.Abs, lambda x: -x]
UNARY += [
    lambda x: sympy.log(x**2 + 2),
    lambda x: sympy.exp(A - x**2),
    lambda x: sympy.sqrt(x**2 + 1),
]
BINARY = [sympy.Add, sympy.Mul, sympy.Max, lambda x, y: x / (y**2 + 1), lambda x, y: x - y**3]
TESTS = [A > 1, B >= A, sympy.Eq(A, B), sympy.Ne(A, 2), B < 0]


def grown(inner):
    tests = st.sampled_from(TESTS)
    joined = st.builds(
        lambda word, one, other: word(one, other),
        st.sampled_from([sympy.And, sympy.Or, lambda x, y: sympy.Not(x & y)]),
        tests,
        tests,
    )
    return st.one_of(
        st.builds(lambda function, x: function(x), st.sampled_from(UNARY), inner),
        st.builds(lambda function, x, y: function(x, y), st.sampled_from(BINARY), inner, inner),
        st.builds(lambda t, x, y: sympy.Piecewise((x, t), (y, True)), tests | joined, inner, inner),
    )


@draws(120)
@given(st.recursive(st.sampled_from(LEAVES), grown, max_leaves=5))
def test_what_sympy_prints_parses_to_the_same_value(expression):
    expected = expression.subs(POINT).evalf(30)
    assume(expected.is_real and "E" not in re.findall(r"\w+", str(expression)))
    assert value_of(str(expression), rules=MEMBERS) == approx(float(expected), rel=1e-7, abs=1e-9)


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("2**3**2", 512),
        ("-2**2", -4),
        ("Rational(3, 4)", 0.75),
        ("log(8, 2) + log(exp(2))", 5),
        ("Piecewise((1, And(a > 1, Not(b > 0), Ne(a, b))), (2, True))", 1),
        ("Piecewise((1, Or(a < 1, Eq(b, 0))), (2, b < 0), (3, True))", 2),
        ("sin(30 deg) + sin(pi / 6)", 1),
        ("ceiling(cos(90 deg))", 0),
    ],
)
def test_sympys_spelling(formula, expected):
    assert value_of(formula, rules=MEMBERS) == approx(expected)


def test_a_member_called_pi_wins():
    assert value_of("pi", rules="value.pi = 3") == 3
    assert value_of("pi") == approx(math.pi)


@pytest.mark.parametrize(
    ("formula", "said"),
    [
        ("Piecewise((1, a > 1), (2, b > 1))", "must be True"),
        ("Piecewise(1, 2)", "write Piecewise"),
        ("max((1,5), 2)", "write decimals with a point"),
        ("sin(3 ft)", "an angle"),
        ("log(0)", "logarithm of zero"),
        ("tan(90 deg)", "divides by zero"),
        ("exp(1000)", "too large"),
        ("Symbol('x')", "no function"),
    ],
)
def test_its_slips(formula, said):
    with pytest.raises(InputError, match=said):
        value_of(formula, rules=MEMBERS)


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("x * 2", "2 * x", True),
        ("(x + y)^2", "x*x + 2*x*y + y^2", True),
        ("x * 12 in", "1 ft * X", True),
        ("if(a > b, 50% * x, max(a, b))", "if(b < a, x / 2, max(b, a))", True),
        ("sum(p.w * 2 for p in parts)", "sum(2 * p.w for p in parts)", True),
        ("x * 2", "x * 3", False),
        ("x * 1 ft", "x * 1 lb", False),
        ("if(a > b, x, y)", "if(a > b, y, x)", False),
        ("sqrt(x^2)", "x", False),
        ("9^9^9^9", "9^9^9^8", False),
        ("(a + b + c + d + e)^90", "(a + b + c + d + f)^90", False),
    ],
)
def test_two_ways_to_say_one_thing(one, other, expected):
    assert mean_the_same([one], [other]) is expected


@pytest.mark.parametrize(
    ("versions", "expected"),
    [
        (["x * 2", "previous * 3", "previous / 4"], "1.5 * x"),
        (["area * 3 lb/sf", "previous * 200%"], "6 lb/sf * area"),
        (["weight / 50 lb/cf", "previous / 2"], "weight / 100 lb/cf"),
        (["$5", "previous + previous"], "$10"),
        (["x + 1", "max(previous - 1, y)"], "max(x, y)"),
        (["9", *["previous^9"] * 9], None),
        (["x", *["max(previous, previous + 1)"] * 60], None),
    ],
)
def test_a_stack_reads_as_one_formula(versions, expected):
    assert simplified(versions) == expected


STEPS = [
    "previous * 2",
    "previous - a / 3",
    "-previous",
    "1 / (previous^2 + 1)",
    "b / 7 - previous",
]
STEPS += [
    "sqrt(previous^2 + 1)",
    "if(previous > a or not b < 0, previous, 2^-a)",
    "previous / a / b",
]


@draws(60)
@given(st.lists(st.sampled_from(STEPS), min_size=1, max_size=3))
def test_simplifying_keeps_the_figure(steps):
    plain = "a + b"
    for step in steps:
        plain = step.replace("previous", f"({plain})")
    found = value_of(simplified(["a + b", *steps]), rules=MEMBERS)
    assert found == approx(value_of(plain, rules=MEMBERS))


def test_one_formula_in_two_spellings_is_no_conflict_and_no_difference():
    game('value.x = 3\nvalue.y = "x"')
    for name, formula in (("one", "x * 2"), ("two", "2 * x"), ("three", "x * 3")):
        catalog(f'[amendment.a]\nset.thing.y = "{formula}"', name, ["./game.toml"])
    assert "two catalogs" not in wain("build design.toml --with ./one.toml,./two.toml").output
    assert "two catalogs" in wain("build design.toml --with ./one.toml,./three.toml").output
    assert "thing.y" not in wain("rules --rules ./one.toml --rules ./two.toml").stdout
    assert "thing.y" in wain("rules --rules ./one.toml --rules ./three.toml").stdout


def test_amendments_are_folded_in():
    game("""
        input.x = { unit = "ft", default = "3 ft" }
        value.y = { unit = "in", formula = "x * 2" }
        [amendment.a]
        set.thing.y = "previous * 3"
        [amendment.b]
        wrap.thing.y = "previous + x"
    """)
    assert load("design.toml").expression("y") == 84 * sympy.Symbol("x")
    assert "in all, 7 * x" in wain("why design.toml y --full").stdout
    assert "in all, 7 * x" in wain("show thing.y --all --rules ./game.toml").stdout
