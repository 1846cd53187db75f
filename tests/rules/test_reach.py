"""A rule reaches the figure that it names, or is not called sound."""

import os

import pytest

from support import built, catalog, figures, game, refusal, wain, wain_json, write

FAMILY = """
    holds = ["item"]
    value.total = "sum(parts.cost)"
    [kind.item]
    abstract = true
    value.cost = {}
    value.size = "1"
    value.shape = "1"
    [kind.bought]
    extends = "item"
    input.cost = {}
    input.spare = { default = 1 }
    value.size = "2"
    value.shape = "2"
    [kind.made]
    extends = "item"
    value.cost = "10"
    value.size = "3"
"""
DESIGN = "[bought]\ncost = 100\nspare = 7\n[made]"


def amended(edits):
    return figures(f"{FAMILY}\n    [amendment.a]\n    {edits}", DESIGN)


def test_a_limit_on_an_input_with_no_default():
    catalog('[amendment.a]\nset."engine.power" = "min(previous, 50 kW)"', "h", ["errata"])
    assert built("runabout --with ./h.toml", None)["body.engine.power"] == 50


@pytest.mark.parametrize(
    ("edit", "bought", "made"),
    [
        ('set.bought.cost = "previous / 2"', 50, 10),
        ('set.item.cost = "previous * 2"', 200, 20),
        ('set.item.cost = "5"', 5, 5),
        ('set.item.cost = { formula = "previous * 2" }', 200, 20),
        ('set.bought.cost = { default = "previous / 2" }', 50, 10),
        ('set.item.size = "previous * 10"', 20, 30),
    ],
)
def test_a_set_that_could_have_no_effect_means_the_figure(edit, bought, made):
    found, name = amended(edit), edit.split()[0].split(".")[-1]
    assert (found[f"bought.{name}"], found[f"made.{name}"]) == (bought, made)


def test_a_set_that_has_an_effect_keeps_its_meaning():
    found = amended('set.item.shape = "9"\n    set.bought.spare = "previous * 2"')
    assert (found["bought.shape"], found["made.shape"], found["bought.spare"]) == (2, 9, 7)
    assert amended('set.bought.cost = "5"')["bought.cost"] == 100


def test_a_set_is_not_lost_under_an_earlier_wrap():
    found = amended('wrap.made.cost = "4"\n    [amendment.b]\n    set.made.cost = "previous + 1"')
    assert found["made.cost"] == 5


@pytest.mark.parametrize(
    "rules",
    [
        '[amendment.a]\nset.made.cost = "1"\n[amendment.b]\nset.made.cost = "2"',
        "[amendment.a]\nset.t.r.c = 1\n[amendment.b]\nset.t.r.c = 2",
        '[amendment.a]\nsummary = "All is cheaper."',
        '[kind.unused]\nabstract = true\nvalue.x = "1"\n[amendment.a]\nset.unused.x = "2"',
    ],
)
def test_a_rule_that_can_have_no_effect_is_not_called_sound(rules):
    game(f'{FAMILY}\n    [table.t]\n    columns = {{ c = "number" }}\n    rows.r = [0]', DESIGN)
    catalog(rules, "h", ["./game.toml"])
    [problem] = wain_json("check h.toml")["problems"]
    assert "can have no effect" in problem["message"] and "a" in problem["keys"]


def test_check_says_what_a_set_does_not_reach():
    game(FAMILY, DESIGN)
    catalog('[amendment.a]\nset.item.shape = "9"\nset.bought.spare = "2"', "h", ["./game.toml"])
    said = wain("check h.toml").stderr
    assert 'a "shape" of their own: bought' in said and "only a default" in said


def test_previous_inside_a_text_is_only_a_word():
    game("value.owner = \"'Al'\"")
    catalog("[amendment.a]\nset.thing.owner = \"'Bob'\"", "one", ["./game.toml"])
    catalog("[amendment.b]\nset.thing.owner = \"'the previous owner'\"", "two", ["./game.toml"])
    assert "two catalogs replace" in wain("build design.toml --with ./one.toml,./two.toml").stderr
    said = wain("rules --rules ./one.toml --rules ./one.toml,./two.toml").stdout
    assert "\u201cthe previous owner\u201d" in said


def test_previous_in_the_hole_of_a_text_is_read():
    game("value.owner = \"'Al'\"")
    catalog("[amendment.a]\nset.thing.owner = \"'Bob'\"", "one", ["./game.toml"])
    catalog("[amendment.b]\nset.thing.owner = \"text('Sir {previous}')\"", "two", ["./game.toml"])
    assert not wain("build design.toml --with ./one.toml,./two.toml").stderr


def test_a_catalog_comes_after_those_that_it_overrules_and_brings_none():
    game('value.x = "1"')
    catalog('[amendment.a]\nset.thing.x = "2"', "one", ["./game.toml"])
    heading = '[catalog]\nid = "two"\nrequires = ["./game.toml"]\noverrules = ["one"]\n'
    write("two.toml", f'{heading}[amendment.b]\nset.thing.x = "3"')
    done = wain("build design.toml --with ./two.toml,./one.toml --format json")
    assert '"value": 3' in done.stdout and not done.stderr
    assert wain_json("build design.toml --with ./two.toml")["rules"] == ["game", "two"]


def test_a_linked_subfolder_of_a_catalog_is_read_once():
    game('value.x = "1"')
    write("camp/a.toml", '[catalog]\nid = "camp"\nrequires = ["../game.toml"]')
    write("elsewhere/b.toml", '[amendment.b]\nset.thing.x = "previous * 5"')
    try:
        os.symlink(os.path.abspath("elsewhere"), "camp/linked", target_is_directory=True)
        os.symlink(os.path.abspath("camp"), "elsewhere/back", target_is_directory=True)
    except OSError:
        pytest.skip("links cannot be made here")
    assert built("design.toml --with ./camp")["x"] == 5


def test_a_text_that_doubles_again_and_again_is_refused():
    texts = "".join(f'value.t{n + 1} = {{ text = "{{t{n}}}{{t{n}}}" }}\n' for n in range(40))
    for first in ("x", ""):
        model = game(f'value.t0 = {{ text = "{first}" }}\n{texts}')
        assert "limit of 100,000 characters" in refusal(model.evaluate)


def test_a_formula_that_doubles_again_and_again_can_still_be_listed():
    steps = "".join(f'[amendment.a{n}]\nset.thing.x = "previous - previous"\n' for n in range(40))
    game('value.x = "1"')
    catalog(steps, "h", ["./game.toml"])
    assert "thing.x" in wain("rules --rules ./game.toml --rules ./h.toml").stdout


def test_rules_that_differ_only_in_a_condition_differ():
    game("input.x = { default = 1, max = 5 }")
    catalog("[amendment.a]\nset.thing.x = { max = 9 }", "h", ["./game.toml"])
    [found] = wain_json("rules --rules ./game.toml --rules ./h.toml")["differences"]
    assert found == {"address": "thing.x (max)", "formulas": ["5", "9"], "amendments": ["h/a"]}


def test_why_tells_a_rule_from_the_figure_that_it_works_on():
    game(f'{FAMILY}\n    [amendment.a]\n    wrap.item.cost = "previous * 2"', DESIGN)
    assert (
        "previous = 100 (the design; design.toml:4)"
        in wain("why design.toml bought.cost --full").stdout
    )
    assert wain_json("why design.toml bought.cost")["address"] == "item.cost"
