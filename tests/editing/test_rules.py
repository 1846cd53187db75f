"""A house rule is named by its identity, and its form gives back what was put in."""

import html
import re
import tomllib
from pathlib import Path

import pytest
from pytest import approx

from html_forms import forms_in
from support import built, catalog, post, wain, write

RULES = Path("house-rules.toml")
PRICE = {"address": "barge.price"}  # $2,400, by the book


@pytest.fixture
def here(client, monkeypatch):
    monkeypatch.chdir("served")
    return client


def saved(client, sort, file="punt.toml", **fields):
    answer = post(client, f"/rules/{sort}", file, **fields)
    assert answer.status_code == 200, answer.text
    return answer.json


def option(client, label, amount, **more):
    effect = {"figure.1": "price", "way.1": "plus", "amount.1": amount}
    return saved(client, "option", address="barge", label=label, **effect | more)


def correct_forms(client, file="punt.toml"):
    links = re.findall(r'href="([^"]+)">Correct', client.get(f"/rules?file={file}").text)
    return [forms_in(client.get(html.unescape(each)).text)["writing"] for each in links]


def price(*options):
    return built("punt.toml" + "".join(f" --set {each}=yes" for each in options), None)["price"]


def amendments():
    return tomllib.loads(RULES.read_text())["amendment"]


@pytest.mark.exhaustive
def test_correcting_one_rule_leaves_another_on_the_same_figure(here):
    saved(here, "change", way="more", formula="10", **PRICE)
    option(here, "Gilt", "$1000", summary="It shines.")
    gilt = amendments()["gilt"]
    saved(here, "change", **correct_forms(here)[0] | {"formula": "15"})
    assert (price(), price("gilt")) == approx((2760, 3760)) and amendments()["gilt"] == gilt
    wain("override barge.price 'previous * 1.2'")
    assert price("gilt") == approx(3880) and amendments()["gilt"] == gilt


def test_opening_a_figure_or_a_table_begins_a_new_rule(here):
    option(here, "Gilt", "$1000")
    saved(here, "grid", address="timber", **{"cell.oak.cost": "5"})
    for address in ("barge.price", "timber"):
        page = here.get(f"/rules?file=punt.toml&address={address}").text
        assert "rule" not in forms_in(page)["writing"] and "This will be a new rule" in page
    saved(here, "change", way="plus", formula="7", **PRICE)
    assert price("gilt") == approx(3000 + 1000 + 7) and len(amendments()) == 3


@pytest.mark.exhaustive
def test_override_will_not_guess_which_of_several_rules_is_meant(here):
    for name, factor in (("one", 2), ("two", 3)):
        wain(f"override barge.price 'previous * {factor}' --id {name} --rules ./barge.toml")
    assert "one and two" in wain("override barge.price 'previous * 5'", 2).stderr
    wain("override barge.price 'previous * 5' --id one")
    assert built("punt.toml --with ./house-rules.toml")["price"] == 2400 * 5 * 3


def test_several_pieces_of_one_rule_change_one_figure(here):
    option(here, "Gilt", "$1000")
    option(here, "Carved", "$50", part_of="house-rules/gilt")
    saved(here, "change", way="plus", formula="3", part_of="house-rules/gilt", **PRICE)
    assert [price(), price("gilt"), price("carved")] == approx([2403, 3403, 2453])
    saved(here, "option", **correct_forms(here)[1] | {"amount.1": "$60"})
    assert price("gilt", "carved") == approx(3463)
    piece = {"form": "option", "address": "barge", "piece": "gilt"}
    saved(here, "remove", id="house-rules/gilt", **piece)
    assert price("carved") == approx(2463)


@pytest.mark.exhaustive
def test_a_further_piece_adds_its_reason_and_is_corrected_by_its_number(here):
    saved(here, "change", way="more", formula="10", summary="Inflation", **PRICE)
    more = {"part_of": "house-rules/barge-price", "summary": "Tax."}
    saved(here, "change", way="plus", formula="100", **PRICE | more)
    assert amendments()["barge-price"]["summary"] == "Inflation. Tax."
    assert "--piece" in wain("override barge.price 'previous * 3'", 2).stderr
    wain("rule change barge.price --in barge-price --piece 2 'formula=7 USD'")
    assert price() == approx(2640 + 7)


@pytest.mark.parametrize(
    ("way", "amount", "wanted"),
    [
        ("plus", "$1,000", 3400),
        ("plus", "$1,000 + $1", 3401),
        ("at most", "$1,200", 1200),
        ("is", "previous + $1,000", 3400),
        ("plus", "10%", 2640),
        ("minus", "25 %", 1800),
    ],
)
def test_an_amount_is_taken_as_people_type_it(here, way, amount, wanted):
    option(here, "Gilt", amount, **{"way.1": way})
    assert price("gilt") == approx(wanted)
    saved(here, "change", way=way, formula=amount, **PRICE)
    assert price() == approx(wanted)


@pytest.mark.parametrize("action", ["remove", "switch"])
def test_a_rule_that_a_design_uses_stays_and_the_design_is_named(here, action):
    option(here, "Gilt", "$1000")
    post(here, "/design/set", name="gilt", value="true")
    said = post(here, f"/rules/{action}", id="house-rules/gilt").json["error"]
    assert "Punt would no longer build" in said and price() == 3400


def test_a_list_of_wraps_applies_in_turn(river):
    catalog(
        '[amendment.a]\nwrap.barge.price = ["previous + $100", "previous * 2"]',
        "h",
        ["./barge.toml"],
    )
    assert built("punt.toml --with ./h.toml")["price"] == 5000


def test_a_second_piece_for_one_cell_is_refused(here):
    saved(here, "grid", address="timber", **{"cell.oak.cost": "5"})
    again = {"address": "timber.oak.cost", "formula": "6", "part_of": "house-rules/timber"}
    assert "already changes" in post(here, "/rules/change", **again).json["error"]


def test_a_corrected_grid_means_what_a_fresh_one_would(here):
    saved(here, "grid", address="timber", **{"cell.oak.cost": "5"})
    saved(here, "grid", **correct_forms(here)[0] | {"column.cost": "x2"})
    assert price() == 600 * 5


@pytest.mark.exhaustive
@pytest.mark.parametrize("by_choice", [[], ["fourth"]])
def test_a_corrected_rule_stops_waiting_for_what_it_no_longer_reads(by_choice):
    wain("new design car --from jeep")
    wain("override seats.normal.cost '100 USD'")
    wain("override vehicle.price 'previous + paste_cost' --with lloyd --preview")
    reading = '[amendment.dear]\nwrap."vehicle.price" = "previous + paste_cost"\n'
    waits = f"only_with = {[*by_choice, 'lloyd/p18-living-metal-paste']}\n"
    write(RULES, RULES.read_text() + reading + waits)
    wain("override vehicle.price 'previous * 2'" + " --with fourth" * bool(by_choice))
    assert amendments()["dear"].get("only_with", []) == by_choice
    if not by_choice:
        assert built("car.toml --with ./house-rules.toml")["price"] == approx(
            2 * built("jeep")["price"]
        )


TYPED = [
    ("change", PRICE | {"way": "plus", "formula": "weight * $1/lb"}),
    ("change", PRICE | {"way": "minus", "formula": "$5 + area * $1/sf"}),
    ("change", PRICE | {"way": "plus", "formula": "-$5"}),
    ("change", PRICE | {"way": "is", "formula": "previous * 2"}),
    ("change", PRICE | {"way": "is", "formula": "previous + $9"}),
    ("change", PRICE | {"way": "at most", "formula": "area * $2/sf"}),
    ("grid", {"address": "timber", "column.cost": "x2", "cell.oak.weight": "20% less"}),
    ("limit", {"address": "barge", "figure": "hold", "bound": "9 cf", "label": "", "when": ""}),
    ("limit", {"address": "barge", "figure": "hold > 9 cf", "comparison": "true"}),
    ("limit", {"address": "barge", "figure": "planks", "comparison": "exactly", "bound": "oak"}),
    ("line", {"address": "barge", "label": "Fee", "formula": "price / 10", "when": "hold > 1 cf"}),
    (
        "option",
        {"address": "barge", "label": "Keels", "answer": "number", "unit": "lb", "max": "9 lb"}
        | {"figure.1": "weight", "way.1": "plus", "amount.1": "keels * 2"}
        | {"figure.2": "price", "way.2": "is", "amount.2": "previous * 2"},
    ),
]


@pytest.mark.parametrize("metric", "01")
@pytest.mark.parametrize(("sort", "answers"), TYPED)
def test_a_form_gives_back_its_answers_and_saves_them_without_a_change(here, sort, answers, metric):
    here.environ_base["HTTP_X_METRIC"] = metric
    saved(here, sort, summary="Why.", **answers)
    [form], before = correct_forms(here), RULES.read_bytes()
    assert {key: form[key].lower() for key in answers} == {k: v.lower() for k, v in answers.items()}
    assert saved(here, sort, **form)["notice"].startswith("Nothing was changed")
    assert RULES.read_bytes() == before


def test_a_limit_is_given_back_without_the_tests_that_were_put_before_it(here):
    saved(here, "option", address="barge", label="Mast", answer="number", unit="ft")
    saved(here, "limit", address="barge", figure="mast", bound="9")
    assert "given(mast)" in RULES.read_text()
    saved(here, "limit", **correct_forms(here)[1] | {"figure": "hold", "bound": "9"})
    assert "given(mast)" not in RULES.read_text()


def test_a_correction_leaves_the_lines_that_it_does_not_change(here):
    rule = (
        '[amendment.a]\nset.timber.oak.cost = "previous*1.25"  # so\nset."timber.oak.weight" = 2\n'
    )
    before = catalog(rule, "house-rules", ["./barge.toml"]).read_text()
    wain("adopt")
    saved(here, "grid", **correct_forms(here)[0] | {"cell.oak.weight": "7"})
    assert RULES.read_text() == before.replace("= 2\n", "= 7\n")


def test_a_correction_does_not_put_the_rules_into_a_design_that_dropped_them(here):
    saved(here, "change", way="more", formula="10", **PRICE)
    post(here, "/variants/catalogs", drop="./house-rules.toml")
    saved(here, "change", **correct_forms(here)[0] | {"formula": "15"})
    assert price() == 2400


def test_removing_a_rule_leaves_the_comments_that_follow_it(river):
    rest = "\n# Ideas:\n# cheap oak\n\n[amendment.b]\nset.barge.keel = 0\n\n# The end.\n"
    heading = catalog("", "house-rules", ["./barge.toml"]).read_text()
    write(RULES, f'{heading}\n# Why.\n[amendment.a]\nset.barge.price = "$1"\n{rest}')
    wain("rule remove a")
    assert RULES.read_text() == heading + rest
    wain("rule remove b")
    assert RULES.read_text() == heading + "\n# Ideas:\n# cheap oak\n\n# The end.\n"


def test_the_form_of_a_rule_that_has_gone_gives_way_to_the_list(here):
    link = saved(here, "change", way="plus", formula="7", **PRICE)["go"]
    saved(here, "remove", id="house-rules/barge-price")
    page = here.get(link)
    assert page.status_code == 200 and "writing" not in forms_in(page.text)
    assert "Removed the house rule" in page.text and "no longer there" in page.text


@pytest.mark.parametrize(
    ("sort", "answers", "field", "unit"),
    [
        ("change", {"address": "barge.weight", "way": "plus"}, "formula", "kg"),
        ("change", {"address": "barge.weight", "way": "more"}, "formula", "%"),
        ("limit", {"address": "barge", "figure": "weight"}, "bound", "kg"),
        ("option", {"address": "barge", "figure.1": "weight", "way.1": "plus"}, "amount.1", "kg"),
        ("option", {"address": "barge", "answer": "number", "unit": "lb"}, "max", "lb"),
    ],
)
def test_a_field_shows_its_unit_before_the_form_is_finished(here, sort, answers, field, unit):
    answer = post(here, f"/rules/{sort}", preview="1", in_metric="1", **answers)
    assert answer.json["regions"][f"unit-{field}"] == unit


def test_an_options_own_figures_are_in_its_own_unit(here):
    own = {"label": "Keel", "answer": "number", "unit": "lb", "max": "9", "in_metric": "1"}
    saved(here, "option", address="barge", **own)
    assert 'max = "9 lb"' in RULES.read_text()
