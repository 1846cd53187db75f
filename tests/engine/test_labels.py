"""What the sheet calls something can be typed back."""

import math
from pathlib import Path

import pytest

from support import ROOT, built, catalog, figures, game, refusal, value_of, wain, wain_json, write
from wainwright.engine import load
from wainwright.engine.results.on_sheet import sheet_figures


@pytest.mark.parametrize(
    ("typed", "path"),
    [
        ("top speed", "ground.top_speed"),
        ("TOP_SPEED", "ground.top_speed"),
        ("gMR", "ground.mr"),
        ("maneuver rating", "ground.mr"),
        ("HT", "health"),
        ("cost", "price"),
        ("the weight of the engine", "body.engine.total_weight"),
        ("Driver's seat: Volume", "body.driver.total_volume"),
        ("Ground performance: range at top speed", "ground.range"),
        ("Safe speed in a 15° bend", "ground.safe_bend_speed"),
        ("Maintenance a week (estimate)", "maintenance"),
    ],
)
def test_a_figure_by_its_label(typed, path, cars):
    assert cars.path_named(typed) == path


@pytest.fixture(scope="module")
def cars():
    return load("runabout")


@pytest.mark.parametrize("sample", ["runabout", "jet", "skirmish"])
def test_every_title_of_a_figure_on_the_sheet_leads_back_to_that_figure(sample):
    model = load(sample)
    result = model.evaluate()
    for path, title in sheet_figures([result]).items():
        if isinstance(result.raw(path), float):
            assert result.raw(model.path_named(str(title))) == result.raw(path), title


def test_two_meanings_are_listed_and_no_others():
    said = wain('why jet "top speed"', 2).stderr
    assert 'say which: "Ground: Top speed" or "Air: Top speed"\n' in said
    assert 'did you mean "Ground: Top speed"?' in wain('why runabout "top sped"', 2).stderr


@pytest.mark.exhaustive
def test_labels_in_a_search_give_what_paths_do():
    by_path = "--vary body.drivetrain.power --until 'ground.top_speed >= 130 mph and price < $20k'"
    by_label = (
        "--vary 'drivetrain power' --until 'Top speed at least 130 mph and Price is under $20k'"
    )
    solved = [wain_json(f"solve runabout {each}", None)["solved"] for each in (by_path, by_label)]
    assert solved[0] == solved[1] and solved[0]["met"]
    line = "sweep runabout --vary 'Frame strength' --show HT --where 'loaded weight < 2 ton'"
    assert wain(line).stdout.split()[:3] == ["Frame", "strength", "HT"]


@pytest.mark.exhaustive
def test_a_change_by_its_label():
    changed = built('runabout --set "Tech level=8" --set "trunk capacity=20 cf" --pin "HT=9"')
    assert (changed["tl"], changed["cargo_capacity"], changed["health"]) == (8, 20, 9)
    assert load("runabout").evaluate({"tech level": 8})["tl"] == 8


@pytest.mark.exhaustive
def test_what_solve_writes_is_a_path():
    write("car.toml", 'from = "runabout"')
    line = 'solve car.toml --set "tech level=8" --vary "drivetrain power" --write'
    wain(f'{line} --until "top speed >= 130 mph"', None)
    assert built("car.toml", None)["tl"] == 8 and built("car.toml", None)["ground.top_speed"] == 130


def test_a_hit_names_its_ship_and_weapon_as_the_sheet_does():
    text = (ROOT / "catalogs/spaceships/samples/skirmish.toml").read_text()
    labelled = text.replace('"cruiser"', '"Patrol cruiser"').replace(
        '"raider.railgun"', '"Railgun"'
    )
    assert labelled != text
    write("fight.toml", labelled)
    assert built("fight.toml") == built("skirmish")


@pytest.mark.exhaustive
def test_a_rule_by_its_label():
    assert wain_json('show "top speed"')["address"] == "movement.top_speed"
    line = 'override "armor weight: cheap metal, TL7" "=previous*0.8" --into h.toml'
    assert wain_json(line)["address"] == "armor_weight.metal.cheap.7"
    assert "0.48" in wain("show armor_weight.metal --rules ./h.toml").stdout
    wain('override "ground base speed" "Speed factor * 2 mph" --into h.toml')
    assert built("runabout --with ./h.toml")["ground.base_speed"] == 32


def test_a_choice_is_shown_and_typed_by_its_label():
    rules = """
        input.fuel = { choice = "fuels" }
        input.grade = { choice = ["a", "b"], labels.a = "first class" }
        value.line = { text = "{fuel}, {grade}" }
        [table.fuels]
        columns = { weight = "lb" }
        labels.lox = "liquid oxygen"
        rows.lox = [1]
    """
    found = figures(rules, 'fuel = "Liquid oxygen"\ngrade = "a"')
    assert (found["fuel"], found["line"]) == ("lox", "liquid oxygen, first class")


def test_a_kind_can_be_compared_with_its_name_whatever_its_label():
    catalog(
        "[add.vehicle]\nvalue.jets = \"count(p for p in all where p.kind == 'jet')\"",
        "h",
        ["vehicles"],
    )
    assert built("jet --with ./h.toml")["jets"] == 1


def test_a_sheet_line_says_when_and_how_it_shows():
    rules = """
        input.a = { default = 1 }
        value.b = { formula = "a / 3", sheet = "s", digits = 2, sheet_when = "a > 0" }
        value.c = { formula = "a * 2", sheet = "s", sheet_label = "Twice {a}", sheet_text = "{c}+" }
        [sheet.s]
    """
    assert game(rules).evaluate()["b"] == pytest.approx(1 / 3)
    assert wain("build design.toml").stdout.split()[-5:] == [
        "B",
        "0.33",
        "Twice",
        "1",
        "2+",
    ]
    assert "B " not in wain("build design.toml --set a=0").stdout


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("min(no_limit, 5)", 5),
        ("min(round(no_limit * 1.1, 5) / 2 - 7, 1e30)", 1e30),
        ("10 / no_limit", 0),
        ("if(no_limit * 2 == no_limit, 1, 2)", 1),
    ],
)
def test_no_limit_is_more_than_any_figure(formula, value):
    assert value_of(formula) == value


def test_no_limit_is_not_given_as_a_number():
    model = game('value.x = { unit = "mph", formula = "max(no_limit, 3 mph) / 2" }')
    assert model.evaluate()["x"].magnitude == math.inf and built("design.toml")["x"] is None
    assert "no limit" in wain("build design.toml").stdout


@pytest.mark.parametrize(
    ("rules", "said"),
    [
        ('[table.t]\nheadings = ["A"]\ncolumns.x = "lb"', "takes 2 headings, not 1"),
        ('[table.t]\nlabels.oaks = "Oak"\ncolumns.x = "lb"\nrows.oak = [1]', 'mean "oak"'),
        ('input.a = { choice = ["b"], labels.c = "C" }', '"c" is not one of its choices'),
        ('value.a = { formula = "1", digits = 0 }', "digits is from 1 to 12"),
    ],
)
def test_words_that_fit_nothing_are_refused(rules, said):
    assert said in refusal(game, rules)


@pytest.mark.exhaustive
def test_a_rule_is_typed_with_a_share_of_a_parts_figure():
    wain('override "vehicle price" "previous + 50% of Body HP * 1 USD" --into h.toml')
    assert "previous + 50% * body.hit_points * 1 USD" in Path("h.toml").read_text()
