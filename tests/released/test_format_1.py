"""Files in every released format open, and give figures that were worked out apart."""

import pytest
from pytest import approx

from support import built, wain, wain_json

pytestmark = pytest.mark.usefixtures("river")

PUNT = {"volume": 1000, "keel": 120, "area": 600, "weight": 2300, "price": 2400}
PUNT |= {"acceleration": 100 / 2300, "winch.volume": 10}


def gives(found, expected):
    assert {path: found[path] for path in expected} == approx(expected, rel=1e-6)


@pytest.mark.parametrize("options", ["", '--set "push=444.82216 N"'])
def test_the_punt(options):
    gives(built(f"punt.toml {options}"), PUNT)


def test_a_mass_for_a_force_is_refused():
    assert "write lbf" in wain('build punt.toml --set "push=100 lb"', 2).stderr


def test_inputs_can_be_set():
    found = built('punt.toml --set "winch.weight=20 ton" --set planks=pine')
    gives(found, {"winch.volume": 800})


def test_house_rules_apply():
    gives(built("punt.toml --with ./thursday.toml"), {"volume": 1073.1707, "price": 3773.535})


def test_blame_on_the_punt():
    blame = wain_json("blame punt.toml price --with ./thursday.toml")
    assert (blame["before"], blame["unit"], blame["needed"]) == (2400, "$", [])
    assert [(c["amendment"], c["after"], c["alone"]) for c in blame["changes"]] == [
        ("thursday/deep-keels", approx(2515.690), approx(173.535, abs=1e-3)),
        ("thursday/dear-oak", approx(3773.535), approx(1257.845)),
    ]


def test_compare_on_the_punt():
    rules = "--rules ./barge.toml --rules ./thursday.toml,-thursday/deep-keels"
    [design] = wain_json(f"compare punt.toml {rules}")["designs"]
    assert list(design["values"]) == ["price"]
    assert design["values"]["price"]["values"] == [2400, 3600]
    assert design["values"]["price"]["amendments"] == [[], ["thursday/dear-oak"]]


def test_solve_on_the_punt():
    solved = wain_json('solve punt.toml --vary push --until "acceleration >= 0.1 G"')
    assert solved["values"]["push"] == {"value": 230, "unit": "lbf"}


def test_the_crate():
    expected = {"body.volume": 1000, "body.area": 600, "body.hit_points": 900, "price": 39463.30}
    expected |= {"wheels.volume": 100, "wheels.area": 129.2661, "body.armor.weight": 3000}
    gives(built("crate.toml"), expected | {"empty_weight": 6417.064, "loaded_weight": 6417.064})


def test_blame_on_the_crate():
    blame = wain_json("blame crate.toml empty_weight --rules lloyd")
    assert (blame["before"], blame["needed"]) == (approx(4917.064), [])
    assert [(change["amendment"], change["after"]) for change in blame["changes"]] == [
        ("errata/p22-cheap-metal", approx(6417.064)),
        ("lloyd/p7a-free-wheels", approx(6720.788)),
    ]


def test_the_duel():
    expected = {"target.robustness": 17, "target.armor_potential": 16, "severity": -3}
    gives(built("duel.toml"), expected | {"weapon.wound_potential": 16, "hits_to_death_check": 16})
