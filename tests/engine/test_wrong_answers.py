"""Rules that would give a wrong answer without a word are refused, or give the right one."""

import pickle
import re
from pathlib import Path

import pytest
from pytest import approx

from support import built, catalog, game, post, process, refusal, text_of, wain, wain_json, write
from wainwright.engine.certainty.rulings import Rulings
from wainwright.rules.cache import disk
from wainwright.tools.workbench.app import create_app

NAMED = """
    input.n = { default = 1, max = "cap()" }
    value.due = { formula = "tax()", headline = true }
    [formula.cap]
    gives = "10"
    [formula.tax]
    gives = "100"
"""


@pytest.mark.parametrize("order", [1, -1])
def test_a_limit_is_that_of_each_designs_own_rules_whatever_is_remembered(monkeypatch, order):
    monkeypatch.setenv("WAIN_CACHE", str(Path("cache").resolve()))
    game(NAMED)
    catalog('[formula.cap]\ngives = "50"', "more", ["./game.toml"])
    for name in ("game", "more"):
        write(f"under-{name}.toml", f'kind = "thing"\nrules = ["./{name}.toml"]\nn = 20\n')
    process("build", *["under-game.toml", "under-more.toml"][::order]).communicate()
    assert "at most 10" in wain("build under-game.toml", 2).stderr
    assert built("under-more.toml")["n"] == 20


def test_the_last_catalogs_named_formula_wins_in_a_comparison():
    game(NAMED)
    for name, tax in (("a", 200), ("b", 300)):
        catalog(f'[formula.tax]\ngives = "{tax}"', name, ["./game.toml"])
    said = wain("compare design.toml --rules ./a.toml,./b.toml --rules ./b.toml,./a.toml").stdout
    assert next(line for line in said.splitlines() if "Due" in line).split()[1:3] == ["300", "200"]


@pytest.mark.parametrize(
    "formula", ["total * 2", "total / 3", "total * n + total", "if(n > 1, total, total * 2)"]
)
def test_a_value_that_is_a_multiple_of_itself_by_way_of_another_is_refused(formula):
    rules = f'input.n = {{ default = 1 }}\nvalue.base = "{formula}"\nvalue.total = "base * n"'
    assert 'a multiple of itself, by way of "total"' in refusal(game, rules)


def test_a_loop_that_adds_something_may_come_to_nothing():
    game('input.n = { default = 0 }\nvalue.base = "total / 2 + n"\nvalue.total = "base"')
    assert (built("design.toml")["total"], built("design.toml --set n=3")["total"]) == (
        0,
        approx(6),
    )


@pytest.mark.exhaustive
@pytest.mark.parametrize(
    ("rule", "said"),
    [
        ("engine.base_weight 'weight * 2'", "only a multiple of itself"),
        ("vehicle.empty_weight 'loaded_weight * 2'", "would not build with this rule"),
    ],
)
def test_a_rule_that_cannot_work_is_refused_though_no_design_uses_it(rule, said):
    assert said in wain(f"override {rule}", 2).stderr
    address, formula = rule.replace("'", "").split(" ", 1)
    reply = post(
        create_app(".").test_client(), "/rules/change", "", address=address, formula=formula
    )
    assert said in reply.json["error"] and not Path("house-rules.toml").exists()


def test_a_whole_number_that_a_rule_makes_a_fraction_breaks_a_rule():
    game(
        'input.legs = { type = "whole", default = 4 }\n'
        'input.arms = { type = "whole", optional = true }'
    )
    wraps = 'wrap.thing.legs = "previous * 0.6"\nwrap.thing.arms = "previous * 0.5"'
    catalog(f"[amendment.a]\n{wraps}", "h", ["./game.toml"])
    assert "makes it 2.4, but legs must be" in wain("build design.toml --with ./h.toml", 1).stdout
    assert built("design.toml --with ./h.toml --set legs=5 --set arms=2")["legs"] == approx(3)
    wain("build design.toml --with ./h.toml --set legs=5 --set arms=1", 1)


@pytest.mark.parametrize(
    "lines",
    [
        'set."thing.fee" = { formula = "2", alternative = "Nine.", instead = "9" }',
        'set.thing.fee.formula = "2"\nset.thing.fee.alternative = "Nine."\n'
        'set.thing.fee.instead.set."thing.fee" = "9"',
    ],
)
def test_an_alternative_is_read_in_a_set(lines):
    game(f'value.fee = {{ formula = "1", headline = true }}\n[amendment.dear]\n{lines}')
    assert built("design.toml")["fee"] == 2
    assert built("design.toml --with game/instead-dear-thing-fee")["fee"] == 9


def test_an_alternative_in_a_set_is_read_though_it_has_no_words():
    game('value.fee = "1"\n[amendment.a]\nset.thing.fee = { formula = "2", instead = "9" }')
    assert built("design.toml")["fee"] == 2
    assert built("design.toml --with game/instead-a-thing-fee")["fee"] == 9


@pytest.mark.exhaustive
@pytest.mark.parametrize(
    ("rules", "said"),
    [
        ('add.gun_technologies.rows.ray = { "*" = "conventional", power = "-" }', 'chooses "ray"'),
        ('add.weapon.value.reach = { unit = "yd", formula = "range * 2" }', "tried on the sample"),
    ],
)
def test_check_finds_what_a_build_would(rules, said):
    catalog(f"[amendment.a]\n{rules}", "h", ["vehicles"])
    assert said in wain("check h.toml", 1).output


def test_check_finds_a_pattern_that_an_export_would_refuse():
    fields = '"$read" = "{name}"\n"<text> and <text>" = "x"'
    game(f'value.a = "1"\n[export.c]\nkind = "thing"\n[export.c.piece.document.fields]\n{fields}')
    assert "just one <text>" in wain("check game.toml", None).output


def test_two_gms_rules_of_one_id_are_the_cause_of_what_differs():
    game('value.due = { formula = "100", headline = true }')
    for gm, factor in (("ann", 2), ("bob", 3)):
        heading = '[catalog]\nid = "house-rules"\nrequires = ["../game.toml"]\n'
        rule = f'[amendment.dear]\nlabel = "By {gm}"\nset.thing.due = "previous * {factor}"'
        write(f"{gm}/house-rules.toml", heading + rule)
    both = "--rules ann/house-rules.toml --rules bob/house-rules.toml"
    said = wain(f"compare design.toml {both}").stdout
    assert "By ann" in said and "By bob" in said and "order" not in said


def chart(over, **more):
    game(
        'input.fuel = { unit = "gal", default = "9 gal" }\n'
        'value.twice = { unit = "gal", formula = "fuel * 2" }'
    )
    query = {"file": "design.toml", "vary1": "fuel", "range1": over, "show1": "twice", **more}
    return create_app(".").test_client().get("/chart", query_string=query, headers={"X-Metric": 1})


def test_a_chart_asks_what_its_commas_mean():
    assert "read in two ways" in chart("50,100,150").text
    assert chart("1,000..2,000").status_code == chart("50, 100, 150").status_code == 200


def test_a_charts_range_keeps_the_units_that_it_was_typed_in():
    assert "757" in text_of(chart("100, 200", in_metric="").text)  # 200 gallons, in liters
    assert "757" not in text_of(chart("100, 200", in_metric="1").text)


def test_a_switch_that_adds_a_column_says_so():
    rules = 'holds = ["leg"]\nvalue.a = { formula = "1", headline = true }\n'
    rules += '[kind.leg]\nvalue.hp = "3"\n'
    rules += '[sheet.legs]\nrows = "leg"\ncolumns = { Name = "{name}" }\n'
    game(rules + '[amendment.hp]\noptional = true\nset."sheet.legs.columns.HP" = "{hp}"', "[leg]")
    said = create_app(".").test_client().get("/variants/effects?file=design.toml&ids=game/hp")
    assert "Legs: the column HP not shown → shown" in str(said.json)


def test_milliliters_are_a_volume():
    game('input.fuel = { unit = "gal" }', 'fuel = "500 ml"')
    assert built("design.toml")["fuel"] == approx(0.5 / 3.785411784)


def test_a_cache_entry_that_cannot_be_loaded_is_a_miss(monkeypatch):
    monkeypatch.setenv("WAIN_CACHE", str(Path("cache").resolve()))
    disk.put("key", 5)
    [entry] = Path("cache").iterdir()
    body = pickle.dumps(Path).replace(b"Path", b"Gone")
    entry.write_bytes(disk.digest(body) + body)
    assert disk.get("key") is None


def test_another_version_of_a_library_has_other_cache_entries(monkeypatch):
    before = disk._engine.__wrapped__()
    Path("site/lark-99.0.dist-info").mkdir(parents=True)
    monkeypatch.syspath_prepend("site")
    assert disk._engine.__wrapped__() != before


@pytest.mark.parametrize(("switches", "due"), [("game/a,game/b", 3), ("game/b,game/a", 2)])
def test_excluding_works_both_ways(switches, due):
    rules = '[amendment.a]\noptional = true\nexcludes = "b"\nset.thing.due = "previous * 2"\n'
    game(f'value.due = "1"\n{rules}[amendment.b]\noptional = true\nset.thing.due = "previous * 3"')
    assert built(f"design.toml --with {switches}")["due"] == due


@pytest.mark.parametrize("test", ["g < 'good'", "step(g, 1) == 'good'"])
def test_a_changed_rank_is_felt_by_a_comparison(test):
    rules = 'input.g = { choice = "grade", default = "poor" }\n'
    rules += f'value.due = {{ formula = "if({test}, 11, 22)", headline = true }}\n'
    rules += '[table.grade]\ncolumns = { rank = "number" }\nrows.poor = [1]\nrows.good = [2]\n'
    game(rules + "[amendment.a]\noptional = true\nset.grade.poor.rank = 3")
    said = wain("compare design.toml --rules ./game.toml --rules ./game.toml,game/a").stdout
    assert next(line for line in said.splitlines() if "Due" in line).split()[1:3] == ["11", "22"]


def test_the_largest_doubt_comes_first():
    said = 'confidence = "doubtful", ruling = "So.", alternative = "Not so.", headline = true'
    values = zip("abc", (11, 90, 20), strict=True)
    lines = [f'value.{n} = {{ formula = "10", instead = "{x}", {said} }}' for n, x in values]
    model = game("\n".join([*lines, 'value.whole = "a + b + c"']))
    assert [each["id"][-1] for each in wain_json("doubts design.toml")["rulings"]] == [*"bca"]
    rulings = Rulings(*model.graph_and_result())
    assert [each.id[-1] for each in rulings.of_the_sheet] == [*"bca"]
    assert re.findall(r"it would be (\d+)", wain("why design.toml whole").stdout) == [
        "110",
        "40",
        "31",
    ]


def test_mod_takes_two_figures():
    game('value.left = "mod(7, 4)"')
    assert built("design.toml")["left"] == 3 and "takes 2" in refusal(game, 'value.left = "mod(7)"')
