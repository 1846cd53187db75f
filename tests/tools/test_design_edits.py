"""What is saved in a design file is what was shown, however the file is laid out."""

from pathlib import Path

import pytest
from pytest import approx

from support import built, game, post, wain, wain_json, write

LAYOUTS = [
    '"winch.weight" = "1 lb"\n',
    'winch.weight = "1 lb"\n',
    'Winch = { Weight = "1 lb" }\n',
    '[WINCH]\nweight = "1 lb"\n',
    '[winch]\nname = "W"\n[Winch]\nweight = "1 lb"\n',
]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_an_edit_changes_the_key_that_is_there(client, layout):
    tug = write("served/tug.toml", f'from = "punt.toml"\n{layout}')
    post(client, "/design/set", "tug.toml", part="winch", name="weight", value="7")
    assert tug.read_text() == f'from = "punt.toml"\n{layout}'.replace("1 lb", "7 lb")
    wain(f'solve {tug} --vary winch.weight --until "winch.volume >= 1 cf" --write')
    assert tug.read_text() == f'from = "punt.toml"\n{layout}'.replace("1 lb", "50 lb")
    post(client, "/design/set", "tug.toml", part="winch", name="weight", value="")
    assert built(tug)["winch.weight"] == 500


def test_an_input_given_twice_opens_and_both_lines_are_named(client):
    text = 'from = "punt.toml"\n"winch.weight" = "1 lb"\n[winch]\nweight = "2 lb"\n'
    tug = write("served/tug.toml", text)
    said = wain(f"build {tug}").stderr
    assert "on lines 2 and 4" in said and "tug.toml:2 is the one used" in said
    assert built(tug)["winch.weight"] == 1
    post(client, "/design/set", "tug.toml", part="winch", name="weight", value="7")
    assert built(tug)["winch.weight"] == 7


def test_headings_in_other_capitals_are_one_part():
    parts = '[body.seat]\n[Body.Cargo]\ncapacity = "5 cf"\n'
    write("cart.toml", f'kind = "vehicle"\nrules = ["errata"]\ntl = 7\n{parts}')
    found = built("cart.toml", None)
    assert found["body.cargo.capacity"] == 5 and "body.seat.weight" in found


def test_solve_writes_all_that_its_sheet_rests_on(river):
    options = '--set planks=pine --pin "winch.volume=30 cf" --with ./thursday.toml --write'
    solved = wain_json(f'solve punt.toml --vary push --until "acceleration >= 0.1 G" {options}')
    assert built("punt.toml") == approx({p: each["value"] for p, each in solved["values"].items()})


def test_solve_drops_no_option(river):
    line = 'solve punt.toml --vary push --until "acceleration >= 0.1 G" --until "weight > 0"'
    assert "only once" in wain(line, 2).stderr


BOXES = """
    holds = ["box"]
    input.spare = { default = 0 }
    input.best = { part = "box", optional = true }
    value.best_size = "if(given(best), best.size, 0)"
    [kind.box]
    input.size = { default = 1 }
    value.twice = "size * 2"
    check.small = { require = "size < 2" }
"""
THREE = "[[box]]\nsize = 1\n[[box]]\nsize = 2\n[[box]]\nsize = 3\n"
NAMING = """spare = "box.2.size * 10 + box.3.size"
best = "box.3"
pin.box.2.twice = 40
"box.1.size" = 9
waive = { "box.3.small" = "It is a crate." }
[states.big]
box.2.size = 20
spare = "box.3.size"
"""


@pytest.fixture
def boxes(client, monkeypatch):
    monkeypatch.chdir("served")
    return client


@pytest.mark.parametrize("source", ["own", "inherited", "copies"])
def test_removing_an_item_leaves_every_reference_on_its_part(boxes, source):
    copies = "[box]\ncopies = 3\n[box.2]\nsize = 2\n[box.3]\nsize = 3\n"
    game(BOXES, THREE if source == "inherited" else NAMING + (THREE if source == "own" else copies))
    file = "design.toml"
    if source == "inherited":
        file = str(write("variant.toml", f'from = "design.toml"\n{NAMING}'))
    assert post(boxes, "/design/remove", file, part="box.1").status_code == 200
    sheet = wain_json(f"build {file} --states", 1)
    found = {path: each["value"] for path, each in sheet["values"].items()}
    assert [found.get(f"box.{n}.twice") for n in (1, 2, 3)] == [40, 6, None]
    assert (found["spare"], found["best_size"]) == (23, 3)
    assert [each["part"] for each in sheet["waived"]] == ["box.2"]
    assert 'box.1.size = 20\nspare = "box.2.size"' in Path(file).read_text()


def test_inherited_items_are_removed_one_after_another(boxes):
    game(BOXES, THREE)
    write("variant.toml", 'from = "design.toml"')
    for left in ([2, 3], [3], []):
        post(boxes, "/design/remove", "variant.toml", part="box.1")
        assert [
            size for path, size in built("variant.toml", None).items() if ".size" in path
        ] == left


def test_a_part_that_a_formula_names_is_not_removed(boxes):
    game(BOXES, NAMING + THREE)
    assert (
        "name this one" in post(boxes, "/design/remove", "design.toml", part="box.2").json["error"]
    )


@pytest.mark.parametrize(
    "naming", ["pin.box.2.twice = 1", 'spare = "box.2.size"', 'without = ["box.2"]']
)
def test_an_item_is_not_removed_from_under_another_design(boxes, naming):
    game(BOXES, THREE)
    write("variant.toml", f'from = "design.toml"\n{naming}')
    said = post(boxes, "/design/remove", "design.toml", part="box.1").json["error"]
    assert "Variant" in said and "box 2" in said and ".toml" not in said


def test_a_removed_part_takes_its_pins_with_it(boxes):
    game(BOXES, '"box.size" = 3\npin.box.twice = 4\n[box]\n')
    post(boxes, "/design/remove", "design.toml", part="box")
    assert "box" not in Path("design.toml").read_text()


ROWS = """
    holds = ["box"]
    part.slot = { kind = "box", over.size = "-1..2" }
    part.wood = { kind = "plank", over.sort = "timber" }
    check.Never = { require = "false" }
    [table.timber]
    columns = { hard = "yes/no" }
    rows.pine = [false]
    [kind.plank]
    input.sort = { choice = "timber" }
    check.hard = { require = "sort.hard" }
    [kind.box]
    input.size = { default = 5 }
    check.small = { require = "abs(size) < 1" }
"""


def broken(file="design.toml"):
    problems = wain_json(f"build {file}", None)["problems"]
    return [".".join(filter(None, (each["part"], each["check"]))) for each in problems]


@pytest.mark.parametrize("spelling", ['waive."{}" = true\n', "waive.{} = true\n"])
def test_every_broken_rule_is_waived_by_its_printed_path(spelling):
    game(ROWS, "[box]\ncopies = 2")
    paths = broken()
    assert len(paths) == 7
    game(ROWS, "".join(map(spelling.format, paths)) + "[box]\ncopies = 2")
    assert broken() == []


def test_every_broken_rule_is_waived_and_enforced_in_the_workbench(boxes):
    game(ROWS, "[box]\ncopies = 2")
    before, paths = Path("design.toml").read_text(), broken()
    for on in ("1", ""):
        for owner, _, check in (path.rpartition(".") for path in paths):
            post(boxes, "/design/waive", "design.toml", owner=owner, check=check, on=on)
        assert broken() == ([] if on else paths)
    assert Path("design.toml").read_text().split() == before.split()


def test_an_inherited_waiver_can_be_enforced(boxes):
    game('check.never = { require = "false" }', "waive.never = true")
    write("variant.toml", 'from = "design.toml"')
    post(boxes, "/design/waive", "variant.toml", owner="", check="never")
    assert broken("variant.toml") == ["never"]


def test_a_rocket_with_no_fuel_can_be_waived():
    engine = '[body.rocket]\nthrust = "100 lbf"\n'
    write("car.toml", f'from = "runabout"\n{engine}')
    path = "fuel_budget.rocket_fuel.carried"
    assert path in broken("car.toml")
    write("car.toml", f'from = "runabout"\nwaive."{path}" = true\n{engine}')
    assert path not in broken("car.toml")
    by_label = 'waive."fuel_budget.rocket_fuel.Carries the fuel it burns" = true'
    write("car.toml", f'from = "runabout"\n{by_label}\n{engine}')
    assert path not in broken("car.toml")
