"""A GM's own fuel and options, as refusals, notices, searches and the players' page tell them."""

from pathlib import Path

import pytest

from support import catalog, post, text_of, wain, write

GAME = """
    [kind.cart]
    root = true
    holds = ["burner", "cart"]
    input.load = { unit = "lb", default = "1 lb" }
    value.weight = { unit = "lb", formula = "load + sum(parts[cart].weight)", headline = true }
    part.budget = { kind = "budget", over.fuel = "fuels" }
    [kind.budget]
    when = "any(b.fuel == fuel for b in parent.parts[burner])"
    input.fuel = { choice = "fuels" }
    [kind.burner]
    aliases = ["paint job"]
    input.fuel = { choice = "fuels" }
    value.is_smoky = { formula = "fuel == 'oil'" }
    [table.fuels]
    offered_as = "a new fuel"
    columns = { weight = "lb" }
    rows.oil = [1]
    rows.coal = [2]
"""
HOUSE = """
    [amendment.peat]
    add.fuels.rows.peat = ["1 kg"]
    wrap."burner.is_smoky" = "if(fuel == 'peat', as_if(fuel, 'oil'), previous)"
    [amendment.paint]
    add.cart.input.paint_job = { label = "Paint job", default = false }
"""
HEADING = 'kind = "cart"\nrules = ["./game.toml", "./house.toml"]\n'


@pytest.fixture
def here(client, monkeypatch):
    for path in Path("served").iterdir():
        path.unlink()
    monkeypatch.chdir("served")
    catalog(GAME)
    catalog(HOUSE, "house", ["./game.toml"])
    burners = (f'{name} = {{ kind = "burner", fuel = "peat" }}\n' for name in ("lamp", "stove"))
    write("wagon.toml", HEADING + "".join(burners))
    write("convoy.toml", HEADING + 'wagon.from = "./wagon.toml"\n')
    return client


def test_a_refusal_names_the_design_and_the_parts_with_the_fault_once(here):
    refused = text_of(post(here, "/rules/switch", "", id="house/peat").json["error"])
    assert "Wagon would no longer build" in refused and "Convoy" not in refused
    assert 'Lamp and Stove: "peat" is not a choice' in refused and refused.count("peat") == 1


def test_a_notice_leads_with_the_design_that_was_edited(here):
    notice = post(here, "/design/set", "wagon.toml", name="load", value="5").json["notice"]
    assert notice.index("Wagon: Weight 1 lb → 5 lb") < notice.index("Convoy: ")


def test_a_search_leaves_out_the_figures_of_a_part_that_does_not_apply(here):
    def figures_found(words):
        return text_of(here.get(f"/search?file=wagon.toml&q={words}").text).count("in this design")

    assert figures_found("budget peat") and not figures_found("budget coal")


def test_an_option_of_the_gms_own_comes_before_a_part_that_has_it_as_an_alias(here):
    listed = wain("search 'paint job' --rules game.toml,house.toml").stdout
    assert listed.index("cart.paint_job") < listed.index("burner")


@pytest.mark.exhaustive
def test_namesakes_in_a_search_are_told_apart():
    assert "Gun (Space combat)" in wain("search cannon").stdout


def test_the_players_page_is_free_of_working(here):
    page = text_of(wain("rulebook --only house.toml").stdout)
    assert "As for oil, if fuel is peat" in page and "fuel is oil" not in page
    assert "2.2" in page and "2.2046" not in page


def test_a_change_in_the_wrong_unit_is_refused_as_it_was_typed(here):
    refused = wain("override fuels.oil.weight '5 ft more' --into house.toml", 2).stderr
    assert '"5 ft" is a length' in refused and "previous" not in refused


def test_a_new_choice_begins_by_asking_which_list(here):
    page = text_of(here.get("/rules?file=wagon.toml&form=choice").text)
    assert "Which list is it for? A new fuel" in page and "a new one, like" not in page
    assert "A choice in a list, such as a new fuel" in page
