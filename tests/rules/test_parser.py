import copy
import pickle
from contextlib import suppress

import sympy
from hypothesis import assume, given
from hypothesis import strategies as st
from pytest import approx

from support import draws, figures, value_of
from wainwright.engine import InputError
from wainwright.rules.formula.parser import parse

LEAVES = {"a": sympy.Rational(3, 2), "S": sympy.Integer(7), "2": sympy.Integer(2)}
LEAVES["0.25"] = sympy.Rational(1, 4)
SUM, PRODUCT, SIGN, POWER, ATOM = range(5)


def within(tree, tightness):
    text, _, own = tree
    return text if own >= tightness else f"({text})"


def grow(trees):
    """Each is text with no more brackets than it needs, its value by sympy, and how it binds."""

    def joined(left, operator, right):
        a, b = left[1], right[1]
        level = SUM if operator in "+-" else PRODUCT
        value = {"+": a + b, "-": a - b, "*": a * b, "/": a / b}[operator]
        return f"{within(left, level)} {operator} {within(right, level + 1)}", value, level

    return st.one_of(
        st.builds(joined, trees, st.sampled_from("+-*/"), trees),
        st.builds(lambda t: (f"-{within(t, SIGN)}", -t[1], SIGN), trees),
        st.builds(
            lambda t, n: (f"{within(t, ATOM)}^{n}", t[1] ** n, POWER),
            trees,
            st.sampled_from([-1, 2, 3]),
        ),
    )


@draws(150)
@given(st.recursive(st.sampled_from([(k, v, ATOM) for k, v in LEAVES.items()]), grow, max_leaves=9))
def test_arithmetic_agrees_with_sympy(tree):
    text, expected, _ = tree
    assume(expected.is_finite)
    try:
        found = value_of(text, rules="value.a = 1.5\nvalue.S = 7")
    except InputError as error:  # sympy takes 1 / (1 / 0) for 0
        assert "divides by zero" in str(error)
        assume(False)
    assert found == approx(float(expected), rel=1e-9, abs=1e-9)


def test_the_tree_stays_as_written():
    tree = parse("0 * w + v - v")
    for twin in (copy.deepcopy(tree), pickle.loads(pickle.dumps(tree))):
        assert twin.value == "++-"
        assert len(twin.args) == 3


WORDS = [*"()[],.+-*/^<>='\"{}$% ", "..", "==", "if(", "sum(", "min(", "given(", "text('", "round("]
WORDS += [
    "x",
    "n",
    "c",
    "t",
    "oak",
    "parts",
    "parent",
    "root",
    "all",
    "box",
    "w",
    "previous",
    "name",
]
WORDS += [
    " for ",
    " in ",
    " where ",
    " is ",
    " and ",
    "not ",
    "1",
    "0",
    "2.5",
    "9e307",
    " lb",
    " F",
]
WORDS += ["unknown", "earliest(", "join(", "count(", "\0", "é", "²", "__import__"]


@draws(1500)
@given(st.lists(st.sampled_from(WORDS), max_size=12).map("".join))
def test_any_text_gives_a_figure_or_a_located_message(text):
    rules = """
        holds = ["box"]
        input.n = { default = 2 }
        input.c = { choice = "t", default = "oak" }
        [table.t]
        columns = { w = "number" }
        rows.oak = [1]
        [kind.box]
        value.w = "3"
    """
    try:
        assert isinstance(value_of(text, rules=rules), float | str | bool | None)
    except InputError as error:
        assert all(problem.as_json()["line"] for problem in error.problems)


def test_no_text_of_a_catalog_reaches_generated_source():
    from support import game

    model = game(
        """
        input.marker_one = { type = "text", default = "marker_two" }
        value.marker_three = { text = "marker_four {marker_one} {if(1 > 0, 'marker_five', '')}" }
        value.marker_six = "unknown('marker_seven')"
        """
    )
    steps = [step for half in model.compiled.program.steps for step in half]
    source = "\n".join(line for step in steps for line in step.lines())
    assert "phrase(" in source
    assert "marker" not in source


def test_python_in_a_formula_is_not_run():
    with suppress(InputError):
        figures("""value.x = "__import__('os').mkdir('made')" """)
    assert not __import__("os").path.exists("made")
