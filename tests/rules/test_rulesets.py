import pytest

from support import built, catalog, wain, wain_json, write


@pytest.fixture(autouse=True)
def catalogs():
    catalog('[kind.thing]\nvalue.x = "1"\n[table.t]\ncolumns = { c = "number" }\nrows.r = [1]')
    catalog(
        """
        [amendment.adds]
        add.thing.value.y = "10"
        [amendment.uses]
        set."thing.x" = "previous + y"
        [amendment.double]
        set."thing.x" = "previous * 2"
        [amendment.triple]
        optional = true
        excludes = "double"
        set.thing.x = "previous * 3"
        """,
        "house",
        ["./game.toml"],
    )
    write("design.toml", 'kind = "thing"\nrules = ["./game.toml"]')


@pytest.mark.parametrize(
    ("options", "x", "notice"),
    [
        ("", 1, ""),
        ("--with ./house.toml", 22, ""),
        ("--rules +./house.toml", 22, ""),
        ("--rules ./house.toml,./game.toml,./house.toml", 22, ""),
        ("--rules ./game.toml,-house/double,./house.toml", 11, ""),
        ("--with ./house.toml --without house/adds", 2, "house/uses is switched off: it needs"),
        ("--with ./house.toml,house/triple", 33, "house/double is switched off: it cannot be"),
        ("--with ./house.toml,house/triple --without house/triple", 22, ""),
        ("--with ./house.toml/uses", 11, "house/adds is switched on: house/uses needs it"),
        ("--with ./house.toml --without house", 1, ""),
    ],
)
def test_which_amendments_are_on(options, x, notice):
    assert built(f"design.toml {options}")["x"] == x
    said = wain(f"build design.toml {options}").stderr
    assert notice in said and bool(notice) == bool(said)


def test_unrelated_catalogs_that_replace_one_address_are_reported_once():
    for name, value in (("a", 5), ("b", 6), ("same", 5.0)):
        catalog(f'[amendment.m]\nset."t.r.c" = {value}\nset."thing.x" = 4', name, ["./game.toml"])
    catalog('[amendment.m]\nset."t.r.c" = 7', "later", ["./a.toml"])
    said = wain("build design.toml --with ./a.toml,./b.toml").stderr
    assert said.count('two catalogs replace "t.r.c"') == said.count("warning") == 1
    assert "a.toml:5" in said and "b.toml:5" in said
    for other in ("same", "later"):
        assert not wain(f"build design.toml --with ./a.toml,./{other}.toml").stderr


def test_paths_start_from_the_file_that_names_them():
    catalog('[amendment.m]\nset."thing.x" = 9', "deep", ["../../game.toml"]).rename(
        write("rules/deep/1.toml", "").with_name("0.toml")
    )
    write("fleet/boat.toml", 'kind = "thing"\nrules = ["..\\\\rules\\\\deep"]')
    assert built("fleet/boat.toml")["x"] == 9


def test_amendments_add_rows_and_columns_and_remove_things():
    catalog(
        """
        [amendment.m]
        remove = ["thing.x", "t.r"]
        add.t.columns.d = { unit = "lb", default = 3 }
        add.t.rows.s = [2]
        add.thing.value.z = "sum(row.c * row.d for row in t) / 1 lb"
        """,
        "more",
        ["./game.toml"],
    )
    assert built("design.toml --with ./more.toml") == {"z": 6}


def test_amendments_are_listed_and_searched():
    listed = wain_json("rules --rules ./house.toml")["amendments"]
    assert [(each["id"], each["on"], each["edits"]) for each in listed] == [
        ("house/adds", True, ["thing.y"]),
        ("house/uses", True, ["thing.x"]),
        ("house/double", True, ["thing.x"]),
        ("house/triple", False, ["thing.x"]),
    ]
    assert "1 → the usual figure + y" in wain("rules uses --rules ./house.toml").stdout
    assert "sets thing.x: 1 → previous + y" in wain("rules uses --all --rules ./house.toml").stdout
    found = wain_json("rules p. 22 metal --rules errata")["amendments"]
    assert [each["id"] for each in found] == ["errata/p22-cheap-metal"]


def test_two_rulesets_are_compared_with_no_design():
    differences = wain_json("rules --rules ./game.toml --rules ./house.toml")["differences"]
    assert {each["address"]: each["formulas"] for each in differences} == {
        "thing.x": ["1", "2 * y + 2"],
        "thing.y": [None, "10"],
    }


def test_a_sheet_says_which_rules_it_is_under():
    assert wain_json("build design.toml --with ./house.toml/adds")["rules"] == [
        "game",
        "house/adds",
    ]
    switched = wain_json("build design.toml --with ./house.toml,house/triple")["rules"]
    assert switched == ["game", "house", "-house/double", "house/triple"]


@pytest.mark.parametrize("entry", ["./house.toml", "./house.toml/double"])
def test_leaving_out_a_file_that_a_design_does_not_use_does_nothing(entry):
    assert wain_json(f"build design.toml --without {entry}")["values"]["x"]["value"] == 1
    assert "no amendment" in wain("build design.toml --without ./house.toml/dubble", 2).stderr
