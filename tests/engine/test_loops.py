import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from random_rules import random_game
from support import catalog, figures, game, refusal, value_of, wain_json, write
from wainwright.engine import load

STEPS = """
[table.steps]
by = "from"
columns = { up = "number", down = "number" }
rows.0 = [3, 10]
rows.3 = [4, 10]
rows.5 = [9, 0]
"""


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("10 + 0.12 * x", 10 / 0.88),
        ("10 + 0.999 * x", 10_000),
        ("max(0.1 + 0.12 * x, 0.2)", 0.2),
        ("min(10 + x, 5000)", 5000),
        ("10 + 100 / x", 5 + 125**0.5),
        ("10 - x", 5),
        ("10 - 1.2 * x", 10 / 2.2),
        ("steps[x].up", 4),
        ("0.2 + x^2", (1 - 0.2**0.5) / 2),
    ],
)
def test_a_loop_settles(formula, expected):
    assert value_of(formula, rules=STEPS) == approx(expected, rel=2e-12)


def test_a_slow_smooth_loop_is_accelerated():
    found = figures('value.x = "10 + 0.99999 * z"\nvalue.y = "x"\nvalue.z = "y"')
    assert found["x"] == approx(1e6, rel=1e-10)


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("10 + 1.2 * x", "grows without limit"),
        ("10 + x", "grows without limit"),
        ("10 + 1.00001 * x", "grows without limit"),
        ("10 + x^2", "grows without limit"),
        ("steps[x].down", '"x" flips between 0 and 10'),
        ("if(x > 0, 0, 10)", '"x" flips between 0 and 10'),
        ("10 - 10 * ceil(x / 20)", '"x" flips between 0 and 10'),
        ("max(0, 10 + 0.99999 * x)", "does not settle in 100,000 rounds"),
        ("10 / (x * (x - 1))", '"x" divides by zero'),
    ],
)
def test_a_loop_that_does_not(formula, cause):
    assert cause in refusal(value_of, formula, "", STEPS)


def test_a_runaway_names_every_value_in_it():
    rules = 'value.a = "10 + 1.2 * c"\nvalue.b = "a"\nvalue.c = "b"\nvalue.after = "c"'
    assert refusal(figures, rules).endswith("the loop: a, b, c")


def test_a_loop_that_is_only_in_an_untaken_branch():
    rules = 'value.c = 1\nvalue.a = "if(c > 0, 5, b)"\nvalue.b = "10 / (a - 1) / a"'
    assert figures(rules)["b"] == 0.5
    why = wain_json("why design.toml b")
    assert "loop" not in why and "loop" not in why["inputs"][0]


def test_unknown_spreads_round_a_loop_only_if_it_stays():
    assert value_of("x / 2 + unknown") is None
    assert value_of("if(x < 1, unknown, 4)") == 4


@given(st.floats(-0.99, 0.99), st.floats(-100, 100), st.integers(1, 4))
def test_a_linear_loop_of_any_length(gain, constant, length):
    links = "\n".join(f'value.v{n} = "v{n - 1}"' for n in range(1, length + 1))
    found = figures(f'{links}\nvalue.v0 = "{constant} + {gain} * v{length}"')
    assert found["v0"] == approx(constant / (1 - gain), rel=2e-12)


@given(st.integers(0, 10**6))
def test_the_order_of_keys_and_files_changes_nothing(seed):
    lines, rest, _ = random_game(seed)
    lines += ['holds = ["box"]', 'value.load = "sum(parts.w) + product(parts.w) + load / 7"']
    parts = [f"b{n} = {{ kind = 'box', w = {0.1 + n / 3} }}" for n in range(5)]
    results = []
    for attempt in range(2):
        chance = random.Random(attempt)
        for listed in (lines, parts):
            chance.shuffle(listed)
        heading, rows = rest.split("rows.", 1)
        rows = chance.sample(f"rows.{rows}".splitlines(), 3)
        texts = ["[kind.thing]\n" + "\n".join(lines[:3]), "[add.thing]\n" + "\n".join(lines[3:])]
        texts += [heading + "\n".join(rows), "[kind.box]\ninput.w = {}", catalog("").read_text()]
        for number, text in enumerate(chance.sample(texts, 5)):
            write(f"folder/{number}.toml", text)
        design = write("design.toml", "\n".join(['kind = "thing"', 'rules = "./folder"', *parts]))
        result = load(design).evaluate()
        results.append({path: result.raw(path) for path in result})
    assert results[0] == results[1]


def test_creeping_up_on_the_edge_of_a_step_is_no_solution():
    rules = 'value.pump = "if(spare > 0, 100, 0)"\nvalue.spare = "100 - pump"'
    assert "flips between 0 and 100" in refusal(figures, rules)


@pytest.mark.parametrize("formula", ["x", "x * 2", "0.5 * x / 3", "2 * (x / 4)"])
def test_a_multiple_of_itself_is_refused_rather_than_zero(formula):
    rule = f'value.x = "5"\n[amendment.a]\nsummary = "A."\nset.thing.x = "{formula}"'
    assert 'write "previous"' in refusal(figures, rule)
    assert "multiple of itself" in refusal(figures, "input.x = {}", f'x = "{formula}"')


def test_a_value_may_still_divide_by_itself():
    assert value_of("9 / x") == approx(3)


def test_a_running_total_over_listed_parts_is_a_chain():
    model = game(
        """
        holds = ["link"]
        [kind.link]
        value.reach = "2 + max(0, p.reach for p in parent.parts where p.position < position)"
        """,
        "[link]\ncopies = 200",
    )
    assert model.evaluate()["link.200.reach"] == 400
    assert not any(step.loop for step in model.graph.ordering.steps)
