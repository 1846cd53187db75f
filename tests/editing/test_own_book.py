"""An answer from the GM's book goes to the very figure that is in doubt, in the unit shown."""

import tomllib
from pathlib import Path

import pytest
from pytest import approx

from support import built, game, post, text_of, wain, wain_json, write
from wainwright.tools.workbench import own_book

RULES = """
    page = "3"
    confidence = "single source"
    value.weight = { unit = "lb", formula = "crates.small.weight", headline = true }
    value.volume = { unit = "cf", formula = "weight / 20 lb/cf", headline = true }
    value.upkeep = { unit = "h", formula = "0.5 h * sqrt(weight / 1 lb) + 2 h", headline = true }
    value.burns = { unit = "$", formula = "fuels[crates.small.fuel].cost", headline = true }
    value.bonus = { formula = "crates.small.bonus", headline = true }
    [table.fuels]
    columns = { cost = "$" }
    rows.oil = [1]
    rows.coal = [2]
    [table.crates]
    page = "3"
    confidence = "single source"
    columns = { weight = "lb", fuel = { choice = "fuels" }, bonus = "number" }
    rows.large = [90, "oil", -1]
    rows.small = [40, "oil", 2]
"""


@pytest.fixture
def here(client, monkeypatch):
    for each in Path("served").iterdir():
        each.unlink()
    monkeypatch.chdir("served")
    game(RULES)
    return client


def answer(client, keys, verdict="says", **typed):
    return post(client, "/book/answer", "", keys=keys, verdict=verdict, **typed)


def test_a_typed_figure_is_recorded_when_all_the_rest_are_ticked(here):
    typed = {"says-0-crates.small.weight": "60"}
    said = answer(here, "crates.small.weight thing.volume", "same", **typed).json["notice"]
    assert 'as 60 lb and "Thing: Volume" as in your book' in said
    assert built("design.toml")["weight"] == 60


def test_a_card_is_in_the_books_units_on_a_metric_page(here):
    here.environ_base["HTTP_X_METRIC"] = "1"
    card = text_of(here.get("/book/queries").text)
    assert "weight = 40 lb" in card and "What your book says lb" in card
    answer(here, "crates.small.weight", **{"says-0-crates.small.weight": "3"})
    assert built("design.toml")["weight"] == 3


def test_an_answer_changes_one_constant_of_a_formula(here):
    wain("book thing.volume --says 10")
    assert "1. The 0.5 h" in wain("book thing.upkeep --says 3", 2).stderr
    wain("book thing.upkeep --says 2=3")
    found = built("design.toml")
    assert (found["volume"], found["upkeep"]) == approx((4, 0.5 * 40**0.5 + 3))
    assert "--forget" in wain("book thing.upkeep --says 1=2", 2).stderr
    wain("book thing.upkeep --forget")
    wain("book thing.upkeep --says 'weight / 10 lb/h'")
    assert built("design.toml")["upkeep"] == approx(4)


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("crates.small.weight --says '-5 lb'", "less than nothing"),
        ("crates.small.weight --says heavy", "not a figure"),
        ("thing.volume --says '-5'", "less than nothing"),
        ("crates.small.fuel --says peat", "oil, coal"),
    ],
)
def test_what_the_book_cannot_say_is_refused(here, line, said):
    assert said in wain(f"book {line}", 2).stderr and not Path("my-book.toml").exists()


def test_what_the_book_says_may_be_a_change_to_what_stands(here):
    wain("book crates.small.weight --says half")
    wain("book thing.upkeep --says '2=x 3'")
    assert built("design.toml")["weight"] == 20


def test_a_modifier_may_be_negative_and_the_same_figure_is_a_tick(here):
    wain("book crates.small.bonus --says -2")
    wain("book crates.small.weight --says '40 lbs.'")
    assert built("design.toml")["bonus"] == -2
    assert {each["verdict"] for each in wain_json("book")["checked"]} == {"says", "as printed"}


def test_a_design_that_has_dropped_the_book_is_left_alone(here):
    wain("book crates.small.weight --says 60")
    post(here, "/variants/catalogs", "design.toml", drop="./my-book.toml")
    before = Path("design.toml").read_text()
    assert "not used by design.toml" in wain("book thing.volume --as-printed").stderr
    assert Path("design.toml").read_text() == before
    assert "Your answers are not used by Design" in here.get("/book/queries").text


@pytest.mark.parametrize("where", ["part_of", "into"])
def test_no_house_rule_is_saved_among_the_answers(here, where):
    wain("book crates.small.weight --says 60")
    before = Path("my-book.toml").read_text()
    [name] = tomllib.loads(before)["amendment"]
    assert "my-book/" not in here.get("/rules?file=design.toml&address=thing.weight").text
    place = {where: f"my-book/{name}" if where == "part_of" else "my-book.toml"}
    rule = {"address": "thing.volume", "way": "more", "formula": "5", **place}
    assert "only for what" in post(here, "/rules/change", "design.toml", **rule).json["error"]
    assert Path("my-book.toml").read_text() == before


@pytest.mark.exhaustive
def test_the_shipped_doubts_take_their_answers_where_they_belong():
    parts = "[body.computer]\ntl = 5\n[body.engine]\ntype = 'hp_gasoline'"
    write("car.toml", f'from = "runabout"\n{parts}')
    before = built("car.toml", None)
    wain("book vehicles/instead-computers-small-5 --says '1 cf'")
    wain("book vehicles/instead-engine-types-hp-gasoline --says 1=gasoline")
    wain("book vehicle.maintenance --says 0.04")
    found = built("car.toml", None)
    assert (found["body.computer.volume"], found["body.engine.fuel"]) == (approx(1), "gasoline")
    assert found["body.computer.cost"] == before["body.computer.cost"]
    assert found["maintenance"] == approx(0.04 * found["price"] ** 0.5)


def test_a_request_tries_what_it_has_time_for_and_the_next_carries_on(here, monkeypatch):
    doubt = 'confidence = "doubtful", ruling = "One.", alternative = "Two.", instead = "2"'
    values = (f'value.{name} = {{ formula = "1", headline = true, {doubt} }}' for name in "abc")
    game('page = "3"\n' + "\n".join(values))
    monkeypatch.setattr(own_book, "_LONGEST_WAIT", -1)
    pages = [text_of(here.get("/book/queries").text) for _ in range(4)]
    assert pages[:3] == ["Going over your designs: 0 of 1…"] * 3
    assert "3 to look up" in pages[3] and pages[3].count("Then in design.toml") == 3
