import pytest
from pytest import approx

from support import built, figures, game, refusal, wain, wain_json, write
from wainwright.engine import load

pytestmark = pytest.mark.usefixtures("river")


def test_an_input_may_be_a_formula_in_a_loop():
    found = built('punt.toml --set "winch.weight=root.weight / 10"')
    assert found["winch.weight"] == approx(found["weight"] / 10)
    assert found["weight"] == approx(found["area"] * 3 / 0.9)


def test_a_pin_is_used_and_the_computed_figure_is_shown_beside_it():
    write("real.toml", 'from = "punt.toml"\npin.area = "500 sf"')
    values = wain_json("build real.toml")["values"]
    assert values["area"] == {"value": 500, "unit": "sf", "computed": 600}
    assert values["price"]["value"] == 2000
    assert "500 sf (pinned; computed 600 sf)" in wain("build real.toml").stdout


def test_a_broken_rule_is_exit_1_unless_it_is_waived():
    write("lead.toml", 'from = "punt.toml"\npin.weight = "40 ton"')
    [problem] = wain_json("build lead.toml", 1)["problems"]
    assert problem.items() >= {"part": "", "check": "floats", "level": "rule"}.items()
    assert "Broken rules\n  - It goes under." in wain("build lead.toml", 1).stdout
    write("magic.toml", 'from = "lead.toml"\nwaive.floats = "It is enchanted"')
    assert "Waived\n  - It goes under. (reason: It is enchanted)" in wain("build magic.toml").stdout


def test_a_caution_is_exit_0():
    game('check.c = { require = "false", level = "caution", message = "Mind." }')
    assert "Cautions\n  - Mind." in wain("build design.toml").stdout


def test_variants_reuse_and_copies():
    write(
        "fleet/tug.toml",
        """
        from = "../punt.toml"
        rules = ["+../thursday.toml"]
        without = ["winch", "planks"]
        [crane]
        from = "../punt.toml#winch"
        copies = 3
        """,
    )
    found = built('fleet/tug.toml --set "crane.2.weight=100 lb"')
    assert "winch.weight" not in found
    assert [found[f"crane.{n}.volume"] for n in (1, 2, 3)] == [10, 2, 10]
    assert (found["planks"], found["volume"]) == ("pine", approx(892 / 0.82))


def test_states_side_by_side():
    write("laden.toml", 'from = "punt.toml"\n[states.light]\nplanks = "pine"')
    states = wain_json("build laden.toml --states")["states"]
    assert [(s["name"], s["values"]["weight"]["value"]) for s in states] == [
        ("As designed", 2300),
        ("Light", 1700),
    ]


def test_metric():
    values = wain_json("build punt.toml --metric")["values"]
    assert values["weight"] == {"value": approx(2300 * 0.45359237), "unit": "kg"}
    assert "28.32 m³" in wain("build punt.toml --metric").stdout


def test_evaluate_leaves_the_model_as_it_was():
    model = load("punt.toml")
    assert model.evaluate({"hold": "78 cf"})["volume"].magnitude == 100
    assert model.evaluate({"hold": "winch.volume * 7.8"})["volume"].magnitude == 100
    assert model.evaluate()["volume"].magnitude == 1000
    assert load("punt.toml", rules=["./thursday.toml"]).evaluate()["price"].magnitude > 3773
    assert 'did you mean "hold"?' in refusal(model.evaluate, {"hodl": "1 cf"})


def test_giving_an_input_from_python_makes_it_given():
    model = game('input.a = { default = 1 }\nvalue.b = "if(given(a), a, -1)"')
    assert [model.evaluate(each)["b"] for each in ({}, {"a": 5.0}, {"a": 6.0}, {})] == [
        -1,
        5,
        6,
        -1,
    ]


@pytest.mark.parametrize("given", ["-1", "1.5", '"1 - 2"', '"3 / 2"'])
def test_limits_hold_for_figures_and_formulas_alike(given):
    rules = 'input.n = { type = "whole", min = 0 }'
    assert '"n" must be a whole number, at least 0' in refusal(figures, rules, f"n = {given}")


def test_a_formula_given_from_python_sees_the_other_changes():
    model = game("input.a = { default = 1 }\ninput.b = { default = 1 }")
    assert model.evaluate({"a": 5.0, "b": "if(given(a), a, -1)"})["b"] == 5


def test_a_default_must_keep_its_own_limits():
    assert "must be at least 0" in refusal(figures, "input.n = { min = 0, default = -1 }")


def test_a_variant_changes_or_leaves_out_items_of_a_list():
    boxes = "".join(f'[[fitting]]\nweight = "{n} lb"\n' for n in (1, 2, 40))
    write("three.toml", f'from = "punt.toml"\n{boxes}')

    def weights(lines):
        write("less.toml", f'from = "three.toml"\n{lines}')
        return [
            v for p, v in built("less.toml").items() if p.startswith("fitting") and "weight" in p
        ]

    assert weights('without = ["fitting.1", "fitting.2"]') == [40]
    assert weights('[fitting.2]\nweight = "7 lb"') == [1, 7, 40]
    write("less.toml", 'from = "three.toml"\n[fitting]\nweight = "7 lb"')
    assert "change one with [fitting.1]" in wain("build less.toml", 2).stderr
    write("two.toml", 'from = "punt.toml"\n[winch]\ncopies = 2\n[winch.2]\nweight = "50 lb"')
    assert [built("two.toml")[f"winch.{n}.volume"] for n in (1, 2)] == [10, 1]
