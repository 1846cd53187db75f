"""Remedies, and searches that apply them."""

from pathlib import Path

import pytest
from pytest import approx

from support import built, catalog, game, wain, wain_json, write

CART = """
    holds = ["horse", "crate"]
    input.load = { unit = "lb", default = "100 lb" }
    value.pull = { unit = "lb", formula = "sum(parts[horse].strength)" }
    value.weight = { unit = "lb", formula = "load + sum(parts[horse].strength) / 10" }
    value.pay = { formula = "load / 1 lb - pull / 20 lb", headline = true }
    check.moves = { require = "pull >= weight" }
    check.tidy = { require = "load < 500 lb or count(parts[crate]) > 0", level = "caution" }
    [kind.horse]
    input.strength = { unit = "lb", max = "2000 lb" }
    [kind.crate]
    input.size = { unit = "lb" }
    [remedy.stronger]
    label = "Find {count(parts[horse])} stronger horses"
    mends = "thing.moves"
    each = "parts[horse]"
    set.strength = "ceil(root.weight / count(all[horse]), 1 lb)"
    [remedy.crate]
    label = "Pack it"
    mends = "thing.tidy"
    add = "crate"
    set.size = "load"
"""
TEAM = '[horse]\ncopies = 2\nstrength = "100 lb"   # each\n'


def test_a_remedy_is_applied_until_its_check_passes():
    game(CART, 'load = "450 lb"\n' + TEAM)
    [remedy] = wain_json("mend design.toml")["remedies"]
    # Two horses of s pull 450 + 2s/10 when s is 250.
    assert remedy["changes"] == {"horse.1.strength": "250 lb", "horse.2.strength": "250 lb"}
    assert remedy["label"] == "Find 2 stronger horses"
    wain("mend design.toml --use 1")
    assert Path("design.toml").read_text().endswith(TEAM.replace("100", "250"))
    assert "Nothing is wrong" in wain("mend design.toml").stdout
    assert "no remedy 1" in wain("mend design.toml --use 1", 2).stderr


def test_one_that_cannot_work_is_not_offered():
    game(CART, 'load = "4000 lb"\n' + TEAM)
    assert [each["label"] for each in wain_json("mend design.toml")["remedies"]] == ["Pack it"]


def test_a_search_mends_as_it_goes_and_saves_all_of_it():
    game(CART, TEAM)
    line = 'solve design.toml --vary load --until "pay >= 850" --whole'
    assert wain_json(line, 1)["solved"]["value"] == 860
    solved = wain_json(f"{line} --mend --write")["solved"]
    assert solved["value"] == 900  # with horses of 500, which cost 50
    assert solved["changes"]["crate.size"] == "900 lb"
    assert wain_json("build design.toml")["problems"] == []
    assert built("design.toml")["horse.2.strength"] == 500


def test_a_search_says_which_rule_it_cannot_mend():
    game(CART, TEAM)
    said = wain('solve design.toml --vary load=..9000lb --until "pay >= 8000" --mend', 1).stderr
    assert "cannot be met" in said


def test_a_caution_that_was_there_is_left_and_so_is_the_input_that_is_varied():
    game(CART, 'load = "500 lb"\n' + TEAM.replace("100", "900"))
    solved = wain_json('solve design.toml --vary horse.strength --until "pull > 0" --mend --whole')
    assert solved["solved"]["changes"] == {
        "horse.1.strength": "278 lb",
        "horse.2.strength": "278 lb",
    }


@pytest.mark.parametrize(
    ("vary", "changes"),
    [
        ("--vary horse.strength", {"horse.1.strength": 300, "horse.2.strength": 300}),
        ('--vary "horse strength"', {"horse.1.strength": 300, "horse.2.strength": 300}),
        ("--vary horse.2.strength", {"horse.2.strength": 500}),
        ("--vary horse.1.strength --vary load", {"horse.1.strength": 500, "load": 250}),
    ],
)
def test_inputs_move_together_in_proportion(vary, changes):
    game(CART, 'load = "50 lb"\n' + TEAM)
    solved = wain_json(f'solve design.toml {vary} --until "pull >= 600 lb" --write')["solved"]
    assert solved["changes"] == {path: f"{figure} lb" for path, figure in changes.items()}
    assert built("design.toml").items() >= changes.items()


@pytest.mark.parametrize(
    ("vary", "said"),
    [
        ("--vary load --vary horse.strength", "are in no proportion"),
        ("--vary horse.strength --vary load=1..9", "only the first input has bounds"),
    ],
)
def test_inputs_that_cannot_move_together(vary, said):
    game(CART, 'load = "0 lb"\n' + TEAM)
    assert said in wain(f'solve design.toml {vary} --until "pull >= 600 lb"', 2).stderr


@pytest.mark.parametrize(
    ("right", "wrong", "said"),
    [
        ('"thing.moves"', '"thing.move"', 'did you mean "moves"'),
        ("set.strength", "set.strenght", 'did you mean "strength"'),
        ('set.size = "load"', 'set.size = "2 ft"', "but this gives a length"),
        ('"parts[horse]"\n', '"load"\n', "names no part"),
        ('add = "crate"', 'add = "crat"', 'did you mean "crate"'),
    ],
)
def test_a_slip_in_a_remedy_is_found_by_check(right, wrong, said):
    catalog("[kind.thing]" + CART.replace("\n    ", "\n").replace(right, wrong))
    assert said in wain("check game.toml", None).output


@pytest.mark.exhaustive
def test_the_jeep_is_solved_into_a_legal_copy():
    line = 'solve jeep --vary body.drivetrain.power --until "ground.top_speed >= 130 mph"'
    line += " --mend --write"
    assert "to jeep.toml" in wain(line).stderr
    jeep = built("jeep.toml")
    assert jeep["ground.top_speed"] == 130
    assert 0 <= jeep["body.engine.power"] - jeep["body.drivetrain.power"] < 1
    assert 'say "jeep.toml"' in wain(line, 2).stderr


@pytest.mark.exhaustive
def test_a_battery_does_not_stand_in_for_the_engine():
    write("car.toml", 'from = "jeep"\n[body.battery]\nenergy = "5 kWh"\n')
    wain('solve car.toml --vary body.drivetrain.power --until "top speed >= 90 mph" --mend --write')
    car = built("car.toml")
    assert car["power_output"] >= car["power_needed"] > 45


def test_house_rules_that_take_away_what_a_shipped_remedy_reads_still_open():
    gone = '[amendment.free]\nremove = ["vehicle.enough_power", "vehicle.has_controls"]\n'
    catalog(gone, "free", ["errata"])
    assert (
        "Nothing is wrong"
        in wain("mend jeep --with ./free.toml --set body.engine.power=1kW").stdout
    )


BROKEN = {
    "Fit the power plant to its load": ("jeep", 'body.drivetrain.power = "90 kW"'),
    "Add an engine that carries the load": ("jeep", 'without = ["body.engine"]'),
    "Add a tank with an hour's gasoline": ("jeep", 'without = ["body.fuel_tank"]'),
    "Add a bunker with an hour's coal": (
        "jeep",
        'body.steam_engine = { type = "early", power = "9 kW" }',
    ),
    "Enlarge it to hold its contents": ("jeep", 'body.volume = "9 cf"'),
    "Enlarge the body until it floats": ("tank", "flotation_hull = true"),
    "Enlarge the body to carry them": ("tank", 'turret.volume = "900 cf"'),
    "Enlarge the body to bear the mast": ("motorcycle", 'mast.height = "90 ft"'),
    "Shorten the mast": ("jeep", 'mast.height = "9000 ft"'),
    "Make the legs alike, and big enough": ("jeep", 'leg = [{ volume = "1 cf" }, {}]'),
    "Enlarge the socket": ("jeep", 'body.socket = { capacity = "1 cf", module.seat = {} }'),
    "Rate it for what it carries": (
        "jeep",
        'body.hardpoint = { rated_load = "5 lb", stores = "9 lb" }',
    ),
    "Add 2 seats": ("jeep", "passengers = 5"),
    "Add a seat": ("jeep", "crew = 2\npassengers = 3"),
    "Add 4 bunks": ("jeep", "long_occupancy = true\npassengers = 3"),
    "Add maneuver controls": ("jeep", 'without = ["body.controls"]'),
    "Add a crew station": ("jeep", 'without = ["body.driver"]'),
    "Add a terminal": ("tank", 'body.controls.type = "computerized"'),
    "Build the vehicle at a later TL": ("jeep", 'body.thruster.thrust = "9 lbf"'),
    "Lower the streamlining to good": ("jeep", 'streamlining = "very_good"'),
    "Give it very good streamlining": ("runabout", "lifting_body = true"),
    "Add wheels": ("jeep", 'without = ["wheels"]'),
    "Add tracks": ("tank", 'without = ["tracks"]'),
    "Make it waterproof": ("speedboat", "waterproof = false"),
    "Seal it": ("submarine", "sealed = false"),
    "Give the body DR 1 of metal": ("tank", 'without = ["body.armor"]'),
    "Bring the rotor up to DR 5": ("jeep", "[rotor]"),
}


@pytest.mark.exhaustive
@pytest.mark.parametrize("label", BROKEN)
def test_each_shipped_remedy_mends_its_check(label):
    sample, harm = BROKEN[label]
    write("it.toml", f'from = "{sample}"\n{harm}\n')
    remedies = wain_json("mend it.toml")["remedies"]
    number = [each["label"] for each in remedies].index(label)
    wain(f"mend it.toml --use {number + 1}")
    left = [
        f"{p['part']}.{p['check']}".lstrip(".")
        for p in wain_json("build it.toml", None)["problems"]
    ]
    assert remedies[number]["check"] not in left


def test_shares_add_up_to_the_whole():
    shares = """
    [shares.weight]
    kind = "thing"
    whole = "weight"
    slices = { Goods = "load" }
    """
    game(CART + shares, 'load = "180 lb"\n' + TEAM)
    found = wain_json("build design.toml --shares")["shares"]
    assert found == {"Weight": {"Goods": approx(0.9), "All else": approx(0.1)}}
    assert "Goods     180 lb    90%" in wain("build design.toml --shares").stdout
