"""A folder whose designs use other rules than the shipped ones."""

import re
from pathlib import Path

import pytest

from support import built, catalog, post, text_of, wain, wain_json, write
from wainwright.tools.workbench.app import create_app

GAME = """
[unit.Cr]
[table.armor]
columns = { cost = "Cr/ton" }
rows.Steel = [10]
[kind.ship]
holds = ["cabin"]
input.hull = { unit = "ton", stand_in = "100 ton" }
input.armor = { choice = "armor", default = "Steel" }
value.price = { unit = "Cr", formula = "hull * armor.cost", headline = true }
[kind.cabin]
value.berths = "2"
[kind.fleet]
holds = ["ship"]
value.size = "count(parts)"
"""


@pytest.fixture(autouse=True)
def scout():
    catalog(GAME)
    write("scout.toml", 'kind = "ship"\nrules = ["./game.toml"]\nhull = "50 ton"\n[cabin]')


def test_commands_start_from_its_rules():
    assert "ship.price" in (matches := wain("search price").stdout) and "vehicle" not in matches
    assert list(wain_json("show")["catalogs"]) == ["game"]
    assert "Units: Cr" in wain("show game").stdout
    wain("override armor.steel.cost '2 Cr/ton more'")
    wain("rule choice armor.steel name=Mithril")
    assert "Mithril" in wain("show armor").stdout
    wain("new design tug --kind ship")
    assert built("tug.toml")["price"] == pytest.approx(1200)


def test_a_game_that_no_design_uses_yet_counts_too():
    Path("scout.toml").unlink()
    wain("new design first")
    assert 'rules = ["./game.toml"]' in Path("first.toml").read_text()


def test_a_fault_in_the_only_game_is_told():
    catalog(GAME + 'value.slip = "nothing"')
    assert "game.toml:" in wain("search price", 2).stderr


@pytest.mark.exhaustive
def test_beside_the_shipped_rules_both_are_searched():
    write("car.toml", 'from = "runabout"')
    matches = wain("search price --all").stdout
    assert "ship.price" in matches and "vehicle.price" in matches


@pytest.mark.exhaustive
def test_the_workbench_starts_from_them(tmp_path):
    client = create_app(str(tmp_path)).test_client()
    assert re.findall(r'<option value="(\w+)"', client.get("/blanks").text)[:2] == ["ship", "fleet"]
    assert "Samples of other games" in text_of(client.get("/").text)
    assert post(client, "/new", file="", kind="ship", name="Tug").status_code == 200
    assert built("tug.toml")["price"] == pytest.approx(1000)


def test_a_design_with_no_sheet_gives_only_the_headlines_of_those_that_it_holds():
    write("fleet.toml", 'kind = "fleet"\nrules = ["./game.toml"]\n[ship]\nfrom = "scout.toml"')
    assert wain("build fleet.toml").stdout.split()[-6:] == [
        "Size",
        "1",
        "Scout",
        "Price",
        "500",
        "Cr",
    ]
    assert "Berths" in wain("build fleet.toml --all").stdout


def test_the_samples_of_every_game_in_use_are_offered_first(client):
    write("served/bike.toml", 'from = "motorcycle"')
    write("served/tug.toml", 'from = "punt.toml"')
    offered, _, others = text_of(client.get("/").text).partition("Samples of other games")
    assert "Helicopter" in offered and "Raider" in others
