import copy
import json
import tomllib
from pathlib import Path

import jsonschema
import pytest
import tomli_w
from hypothesis import given
from hypothesis import strategies as st

from support import ROOT, catalog, draws, figures, refusal, value_of, wain, write
from wainwright.engine import InputError, load
from wainwright.engine.sheets.sheet import sheet_of
from wainwright.rules.sources.positions import positions

RICH = tomllib.loads("""
catalog = { id = "game", requires = [] }
table.t = { columns = { c = "lb", d = { choice = "t" } }, rows.r = [1, "r"] }
table.g = { by = ["name", "up to lb"], across = "from", columns = [1], unit = "ft", rows.a.2 = [3] }
sheet.s = { title = "S", rows = "box", columns = { W = "{w}" }, boxes = "n", where = "true" }
state.e = { kind = "thing", set.k = "r" }
kind.base = { abstract = true, value.w = { unit = "lb" } }
kind.box = { extends = "base", when = "n > 0", input.n = { default = 1, min = 0 }, value.w = 0 }
[kind.thing]
holds = ["box"]
input.k = { choice = "t", default = "r", sheet = "s", label = "K" }
input.p = { part = "box", optional = true }
value.x = { unit = "lb", formula = "k.c + sum(parts.w)", when = "true" }
check.ok = { require = "x > 9 lb", message = "{x}", level = "caution" }
part.row = { kind = "box", over.n = "1..2" }
part.one = { kind = "box", set.n = "2" }
[amendment.m]
needs = []
about = "box"
remove = ["g"]
set = { "thing.x" = { label = "X" }, "t.r.c" = "previous * 2", "sheet.s" = { order = 1 } }
wrap."base.w" = "previous * 2"
add.t = { rows.s = { c = 1, d = "r" }, columns.e = { default = 1, cells.r = 2 } }
add.thing.value.y = "1"
""")
DESIGN = {"kind": "thing", "rules": ["./game.toml"], "k": "r", "box": [{"n": 2, "copies": 2}]}
DESIGN |= {
    "pin": {"x": "1 lb"},
    "waive": {"ok": "so"},
    "p": {"name": "P"},
    "states": {"a": {"k": "r"}},
}
JUNK = ["", "x", "box", "thing", "t", "-", "a.b", "1..2", "previous", "{", "\0", "²", "./game.toml"]
JUNK += [0, -1, 1.5, 10**400, float("nan"), float("inf"), True, [], [[]], ["x"], [1], [{}], {}]
JUNK += [{"x": {}}, {"x": 1}, tomllib.loads("d = 1979-05-27")["d"]]


def places(tree, keys=()):
    for key, inner in tree.items() if isinstance(tree, dict) else enumerate(tree):
        yield (*keys, key)
        if isinstance(inner, dict | list):
            yield from places(inner, (*keys, key))


def build(documents):
    for name, document in documents.items():
        Path(f"{name}.toml").write_text(tomli_w.dumps(document), encoding="utf-8")
    return sheet_of(load("design.toml").evaluate())


def test_the_files_to_be_damaged_are_sound():
    assert build({"game": RICH, "design": DESIGN}).sections


@draws(1000)
@given(
    st.sampled_from(list(places({"game": RICH, "design": DESIGN}))).filter(lambda keys: keys[1:]),
    st.sampled_from(JUNK),
    st.sampled_from(["value", "value", "key", "drop"]),
)
def test_a_damaged_file_gives_a_sheet_or_a_located_message(keys, junk, damage):
    documents = copy.deepcopy({"game": RICH, "design": DESIGN})
    holder = documents
    for key in keys[:-1]:
        holder = holder[key]
    if damage == "value":
        holder[keys[-1]] = junk
    elif damage == "key" and isinstance(holder, dict):
        holder[str(junk)] = holder.pop(keys[-1])
    else:
        del holder[keys[-1]]
    try:
        assert build(documents).name
    except InputError as error:
        assert error.problems and all(each.as_json()["line"] for each in error.problems)


def test_every_key_of_the_shipped_catalogs_is_found_in_its_text():
    for path in (ROOT / "catalogs").rglob("*.toml"):
        text = path.read_text("utf-8")
        assert set(positions(text)) == set(places(tomllib.loads(text))), path


def test_the_schema_takes_real_catalogs_and_refuses_a_slip():
    validator = jsonschema.Draft202012Validator(json.loads(wain("schema").stdout))
    for path in (ROOT / "catalogs/errata").glob("*.toml"):
        validator.validate(tomllib.loads(path.read_text("utf-8")))
    assert validator.is_valid(RICH)
    assert not validator.is_valid({"kind": {"x": {"value": {"y": {"formla": "1"}}}}})


def nested_requires():
    for number in range(103):
        catalog("", f"c{number}", [f"./c{number + 1}.toml"] if number < 102 else [])
    load(write("design.toml", 'kind = "thing"\nrules = ["./c0.toml"]'))


BOXES = 'holds = ["thing"]'


@pytest.mark.parametrize(
    ("job", "limit"),
    [
        (lambda: figures("#" * 5_300_000), "5 MB"),
        (lambda: value_of("1+" * 5000 + "1"), "10,000 characters"),
        (lambda: value_of("(" * 101 + "1" + ")" * 101), "100 levels"),
        (lambda: value_of("-" * 5000 + "x"), "100 levels"),
        (lambda: value_of("if(" + "true, 1, " * 500 + "1)"), "100 levels"),
        (lambda: value_of("sum(1 for n in 0..10000)"), "10,000 numbers"),
        (lambda: value_of("sum(sum(1 for m in 1..9999) for n in 1..9999)"), "250,000 terms"),
        (lambda: figures(BOXES, "[[thing]]\n" * 20_001), "20,000 parts"),
        (lambda: figures(BOXES, "thing = { copies = 999, thing.copies = 999 }"), "20,000 parts"),
        (lambda: figures(BOXES, "[" + "thing." * 101 + "thing]"), "100 levels"),
        (lambda: figures(BOXES, "a" + ".a" * 500_000 + " = 1"), "100 levels"),
        (lambda: figures(BOXES, "a = " + "[" * 500_000), "100 levels"),
        (lambda: figures('part.again = { kind = "thing" }'), "100 levels"),
        (nested_requires, "100 levels"),
    ],
)
def test_past_a_limit(job, limit):
    assert limit in refusal(job)


def test_just_within_the_limits():
    assert len(figures(BOXES + '\nvalue.x = "1"', "[" + "thing." * 99 + "thing]")) == 101
    assert figures(BOXES + '\nvalue.n = "count(parts)"', "[[thing]]\n" * 20_000)["n"] == 20_000


def test_circles_are_refused():
    catalog("", "a", ["./b.toml"])
    catalog("", "b", ["./a.toml"])
    assert "require each other in a circle: a, b" in wain("check a.toml", 2).stderr
    assert "extend each other in a circle" in refusal(figures, 'extends = "thing"')
    assert "in a circle" in refusal(figures, "", 'from = "design.toml"')
    cells = 'value.x = "t.a.c"\n[table.t]\ncolumns = { c = "number" }\nrows.a = ["t.a.c + 1"]'
    assert "cells use each other in a circle" in refusal(figures, cells)
