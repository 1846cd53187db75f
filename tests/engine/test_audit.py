# ruff: noqa: E501 - output is pinned as it prints
import itertools
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from random_rules import random_game
from support import built, catalog, draws, game, wain, wain_json, write


def random_design(seed):
    lines, rest, values = random_game(seed, amendments=5)
    game("\n".join(lines) + rest)
    return values[-1]


def with_only(numbers, path):
    """By a whole build, which shares nothing with the blame."""
    off = " ".join(f"--without game/a{n}" for n in range(5) if n not in numbers)
    return built(f"design.toml {off}")[path]


@given(st.integers(0, 10**6))
def test_blame_matches_separate_builds_and_adds_up(seed):
    path = random_design(seed)
    blame = wain_json(f"blame design.toml {path}")
    changes = {change["amendment"]: change for change in blame["changes"]}
    steps = [with_only(range(count), path) for count in range(6)]
    assert (blame["before"], blame["after"]) == approx((steps[0], steps[-1]))
    moved = sum(change["after"] - change["before"] for change in changes.values())
    assert moved == approx(blame["after"] - blame["before"], abs=1e-9)
    for number, (before, after) in enumerate(itertools.pairwise(steps)):
        if change := changes.get(f"game/a{number}"):
            alone = steps[-1] - with_only(set(range(5)) - {number}, path)
            assert (change["before"], change["after"]) == approx((before, after))
            assert change["alone"] == approx(alone, abs=1e-9)
            assert {route[-1] for route in change["routes"]} == {path}
        else:
            assert after == approx(before, rel=1e-10)


@draws(40)
@given(st.integers(0, 10**6))
def test_why_agrees_with_build(seed):
    path = random_design(seed)
    values = built("design.toml")
    waiting = [wain_json(f"why design.toml {path} --depth 20")]
    for node in waiting:
        assert node["value"] == values[node["path"]]
        waiting += node.get("inputs", [])
        if figures := node.get("figures"):  # what it shows is arithmetic that gives the value
            catalog(f'[kind.k]\nvalue.x = "{figures.replace("…", "0")}"', "sum")
            write("sum-design.toml", 'kind = "k"\nrules = "./sum.toml"')
            assert built("sum-design.toml")["x"] == approx(node["value"], rel=1e-5)


def test_why_as_text(river, monkeypatch):
    monkeypatch.setenv("COLUMNS", "140")
    assert wain("why punt.toml price --with ./thursday.toml --full").stdout.startswith(
        """\
price = $3,773.53  [barge.price; barge p. 2; barge.toml:25]
│  = area * planks.cost
│  = 628.9225 sf * $6/sf
│  row timber.oak.cost = $6/sf (thursday/dear-oak p. 3; thursday.toml:12)
│    was $4/sf (barge p. 3; barge.toml:10) until thursday/dear-oak
├─ area = 628.9225 sf  [barge.area; barge p. 2; barge.toml:24]
│  │  = 6 * volume^(2/3)
│  │  = 6 * (1,073.171 cf)^(2/3)
│  └─ volume = 1,073.171 cf  [barge.volume; barge p. 2; barge.toml:23]
│     │  = hold + keel + sum(parts.volume)
│     │  = 870 cf + 193.1707 cf + sum(10 cf)
│     │  solved as a loop: keel, volume
│     ├─ hold = 870 cf  [given at punt.toml:5]
│     ├─ keel = 193.1707 cf  [barge.keel; thursday/deep-keels; thursday.toml:7]
│     │     = previous * 1.5
│     │     = 128.7805 cf * 1.5
│     │     in all, 0.18 * volume
│     │     previous = 0.12 * volume = 0.12 * 1,073.171 cf (barge p. 2; barge.toml:22), amended by thursday/deep-keels
"""
    )


def test_why_can_keep_to_amended_branches_and_draw_a_graph(river):
    options = "punt.toml acceleration --with ./thursday.toml --amended"
    said = wain(f"why {options}").stdout
    assert "keel = " in said and "winch.volume = " not in said and "push = " not in said
    assert "n1 --> n0" in wain(f"why {options} --format mermaid").stdout
    assert "n1 -> n0;" in wain(f"why {options} --format dot").stdout


def test_why_tells_of_a_doubtful_ruling_at_any_depth():
    doubt = 'confidence = "doubtful", ruling = "Read as 2.", alternative = "It may be 3."'
    game(f'value.a = "b"\nvalue.b = "c"\nvalue.c = {{ formula = "2", {doubt} }}')
    assert wain("why design.toml a --depth 0 --full").stdout.endswith("Alternative: It may be 3.\n")


def steps_of(path, **options):
    blame = wain_json(f"blame design.toml {path}", **options)
    return [(each["amendment"], each["before"], each["after"]) for each in blame["changes"]]


def test_blame_covers_text_rules_and_what_was_unknown():
    game(
        """
        value.n = "unknown"
        value.size = "if(n > 5, 'large', 'small')"
        check.fits = { require = "n < 5" }
        [amendment.found]
        set."thing.n" = 3
        [amendment.raised]
        set."thing.n" = 8
        """
    )
    assert steps_of("n") == [("game/found", None, 3), ("game/raised", 3, 8)]
    assert steps_of("size") == [("game/found", None, "small"), ("game/raised", "small", "large")]
    assert "kept → broken" in wain("blame design.toml").stdout


def test_a_step_that_cannot_be_computed_is_joined_to_the_next():
    game(
        """
        value.x = "10 + 0.5 * x"
        [amendment.wild]
        set."thing.x" = "10 + 2 * x"
        [amendment.tame]
        set."thing.x" = "min(previous, 20)"
        """
    )
    [change] = wain_json("blame design.toml x")["changes"]
    assert (change["amendment"], change["before"], change["after"]) == ("game/tame", 20, 20)
    assert change["joined"][0]["amendment"] == "game/wild"
    assert "grows without limit" in change["joined"][0]["reason"]


def test_what_the_design_names_stays_and_its_other_keys_are_ignored():
    game(
        """
        holds = ["box"]
        value.x = "1 + sum(parts.w)"
        [kind.box]
        value.w = "1"
        [amendment.sacks]
        kind.sack = { extends = "box", value.w = "10" }
        set."thing.x" = "previous * 2"
        [amendment.bonus]
        add.thing.input.bonus = { default = 0 }
        set."thing.x" = "previous + bonus"
        """,
        "bonus = 5\n[sack]",
    )
    assert steps_of("x") == [("game/sacks", 11, 22), ("game/bonus", 22, 27)]
    assert wain_json("blame design.toml x")["needed"] == ["game/sacks"]


def test_compare_goes_on_past_a_design_that_a_ruleset_cannot_build(river):
    catalog("[amendment.teak]\nadd.timber.rows.teak = [4, 9]", "teak", ["./thursday.toml"])
    write("fleet/a.toml", 'from = "../punt.toml"')
    write("fleet/b.toml", 'from = "../punt.toml"\nname = "Teak"\nplanks = "teak"')
    rules = "--rules ./barge.toml --rules ./teak.toml"
    plain, teak = wain_json(f"compare fleet {rules}")["designs"]
    assert plain["values"]["price"]["amendments"][1] == ["thursday/deep-keels", "thursday/dear-oak"]
    assert [len(errors) for errors in teak["errors"]] == [1, 0]
    assert 'cannot be built: "teak" is not a choice' in wain(f"compare fleet {rules}").stdout
    assert "<svg" in wain(f"compare fleet {rules} --format html").stdout
    assert "Punt,keel,cf,120.0,193.17" in wain(f"compare fleet {rules} --format csv").stdout
    assert "| Keel | 120 cf |" in wain(f"compare fleet {rules} --format markdown").stdout
    wain("compare fleet --rules ./barge.toml --rules ./misspelt.toml", 2)


def test_compare_credits_the_catalog_whose_own_definition_it_is(river):
    catalog('[add.barge]\nvalue.a = "1"', "a", ["./barge.toml"])
    catalog('[add.barge]\nvalue.b = "2"', "b", ["./a.toml"])
    for rules, sign in (
        ("./barge.toml --rules ./b.toml", ""),
        ("./b.toml --rules ./barge.toml", "-"),
    ):
        [design] = wain_json(f"compare punt.toml --rules {rules}")["designs"]
        credits = {path: each["amendments"][1] for path, each in design["values"].items()}
        assert credits == {"a": [f"{sign}a"], "b": [f"{sign}b"]}


def test_a_choice_that_an_amendment_adds_to_a_list():
    rules = """
        input.m = { choice = ["a", "b"], default = "a" }
        value.fee = "if(m == 'a', 1, 5)"
        [amendment.first]
        set."thing.fee" = "previous * 2"
        [amendment.more]
        set."thing.m" = { choice = ["a", "b", "c"] }
    """
    game(rules, 'm = "c"')
    assert steps_of("fee") == [("game/first", 1, 2), ("game/more", 2, 10)]


def test_an_addition_that_a_plain_definition_is_built_on_is_listed_as_needed():
    game('[amendment.a]\nadd.thing.value.extra = "5"')
    catalog('[add.thing]\nvalue.twice = "extra * 2"', "house", ["./game.toml"])
    assert wain_json("blame design.toml twice --with ./house.toml")["needed"] == ["game/a"]
    said = wain("build design.toml --with ./house.toml --without game/a", 2).stderr
    assert '"extra" comes with game/a' in said


def test_blame_gives_the_route_from_the_edit_to_the_figure(river):
    keels, oak = wain_json("blame punt.toml price --with ./thursday.toml")["changes"]
    assert (keels["routes"], oak["routes"]) == ([["keel", "volume", "area", "price"]], [["price"]])


def test_a_cell_follows_a_row_that_is_added_to_a_table_that_it_uses():
    game(
        """
        value.x = "kit.gun.tl"
        [table.guns]
        by = "from"
        columns = { size = "number" }
        rows.6 = [1]
        [table.kit]
        columns = { tl = "number" }
        rows.gun = ["earliest(guns)"]
        [amendment.early]
        add.guns.rows.4 = [2]
        """
    )
    assert steps_of("x") == [("game/early", 6, 4)]
    [design] = wain_json("compare design.toml --without game/early")["designs"]
    assert design["values"]["x"]["values"] == [4, 6]
    assert wain_json("why design.toml x")["amendments"] == ["game/early"]


@pytest.mark.exhaustive
def test_compare_shows_every_figure_on_the_sheet_that_differs():
    said = wain("compare runabout --rules errata --rules lloyd").stdout
    assert re.search(r"Wheels: HP +15 +23", said) and "Structural weight" in said


def test_compare_says_which_column_is_the_design_as_saved(river):
    write("tug.toml", 'from = "punt.toml"\nrules = ["./thursday.toml", "thursday/heavy-pine"]')
    rules = "--rules ./barge.toml --rules ./thursday.toml"
    assert "No column is the design as saved" in wain(f"compare tug.toml {rules}").stdout
    assert "./barge.toml (as saved)" in wain(f"compare punt.toml {rules}").stdout
    [design] = wain_json(f"compare tug.toml {rules} {rules},thursday/heavy-pine")["designs"]
    assert design["as_saved"] == [False, False, False, True]


def test_only_a_rule_is_called_broken():
    checks = (
        'check.a = { require = "x < 2" }\ncheck.b = { require = "x < 2", level = "caution" }\n'
        'check.c = { require = "x < 2" }\n'
    )
    game(f'value.x = "1"\n{checks}[amendment.m]\nset.thing.x = "3"', "waive.c = true")
    rows = [
        line.split() for line in wain("compare design.toml --without game/m").stdout.splitlines()
    ]
    assert [row[1] for row in rows[3:6]] == ["broken", "caution", "waived"]


def test_the_full_view_shows_what_an_amended_figure_starts_from():
    game(
        """
        input.base = { default = 7 }
        value.speed = "10"
        value.boosted = "amended(speed, base * 2)"
        [amendment.faster]
        set."thing.speed" = "previous + 1"
        """
    )
    text = wain("why design.toml boosted --full").stdout
    assert "boosted = 15" in text
    assert "base = 7" in text
