"""A folder as a campaign: adopting its rules, trying one on the fleet, and telling the players."""

import html
import re
from pathlib import Path

import pytest

from support import built, cells_of, post, text_of, wain, wain_json, write
from wainwright.tools.formats.renderers import renderers
from wainwright.tools.formats.report import Renderer

pytestmark = pytest.mark.usefixtures("river")


@pytest.fixture
def fleet(client):
    """The punt, a variant of it, and a tug that carries more."""
    write("served/skiff.toml", 'from = "punt.toml"\nhold = "100 cf"')
    write("served/tug.toml", 'kind = "barge"\nrules = "./barge.toml" # Hers.\nhold = "880 cf"')
    return client


def prices():
    return [built(f"served/{name}.toml", None)["price"] for name in ("punt", "skiff", "tug")]


def preview(client, route, **fields):
    while (answer := post(client, route, "", preview="1", **fields).json)["again"]:
        pass
    return text_of(answer["regions"]["preview"])


def test_one_step_adopts_and_one_undoes(fleet):
    before = prices()
    post(fleet, "/rules/change", "", address="barge.price", way="more", formula="50")
    assert prices() == before
    assert "not used by Punt, Skiff and Tug" in fleet.get("/").text
    post(fleet, "/rules/adopt", "", catalog="house-rules.toml")
    assert prices() == pytest.approx([1.5 * each for each in before])
    assert "rules" not in Path("served/skiff.toml").read_text()  # it has them from the punt
    assert "# Hers." in Path("served/tug.toml").read_text()
    post(fleet, "/design/undo", "")
    assert prices() == before


def test_a_second_design_joins_the_same_file(fleet):
    post(fleet, "/rules/change", address="barge.price", way="more", formula="50")
    assert "Barge: Price" in fleet.get("/rules?file=tug.toml").text
    post(fleet, "/rules/change", "tug.toml", address="timber.oak.cost", formula="5")
    assert [each.name for each in Path("served").glob("*rules*")] == ["house-rules.toml"]
    assert prices()[0] == pytest.approx(2400 * 1.5 * 5 / 4)


def test_a_preview_tells_of_every_design_and_saves_nothing(fleet):
    before = {path: path.read_bytes() for path in Path("served").iterdir()}
    limit = {"address": "barge", "figure": "hold", "bound": "875", "adopt": "on"}
    said = preview(fleet, "/rules/limit", **limit)
    assert "Tug becomes illegal: Hold is 880 cf, and must be at most 875 cf." in said
    assert "Nothing would change on the sheet of Punt and Skiff" in said
    said = preview(fleet, "/rules/change", address="fitting.weight", formula="previous * 2")
    assert "Punt if it adopts these rules Winch: Weight 500 lb 1,000 lb" in said
    assert {path: path.read_bytes() for path in Path("served").iterdir()} == before


def test_a_design_that_would_stop_building_is_named_as_it_is_typed(fleet):
    rule = {"address": "barge.price", "formula": "$1 * 1 cf / (hold - 880 cf)", "adopt": "on"}
    assert "Tug would no longer build" in preview(fleet, "/rules/change", **rule)
    assert post(fleet, "/rules/change", "", **rule).status_code == 422
    assert not Path("served/house-rules.toml").exists()


@pytest.mark.exhaustive
def test_a_new_design_uses_the_house_rules_of_its_own_book():
    wain("override seats.normal.cost '250 USD'")
    wain("new design car --from runabout")
    wain("new design ship --from raider")
    wain("new design bare --from runabout --rules errata")
    rules = [wain_json(f"build {name}.toml")["rules"] for name in ("car", "ship", "bare")]
    assert rules == [["vehicles", "errata", "house-rules"], ["spaceships"], ["vehicles", "errata"]]
    wain("rule line spaceship label=Crew formula=3")
    wain("adopt")
    assert wain_json("build ship.toml")["rules"] == ["spaceships", "house-rules-spaceships"]
    assert wain_json("build car.toml")["rules"] == rules[0]


def test_a_whole_campaign_is_checked(fleet):
    post(fleet, "/rules/limit", "tug.toml", address="barge", figure="hold", bound="875")
    write("served/raft.toml", 'from = "punt.toml"\nhold = "3 mph"')
    done = wain("check served", 2)
    for said in (done.stderr, text_of(fleet.get("/rules/check").text)):
        assert "raft.toml" in said and "must be at most 875 cf" in said
        assert "not use house-rules.toml" in said


def test_a_campaigns_switch_reaches_every_design(fleet):
    dear = '\n[amendment.dear]\noptional = true\nset."barge.price" = "previous * 2"'
    write("served/barge.toml", Path("served/barge.toml").read_text() + dear)
    before = prices()
    [name] = re.findall(r'name="id" value="(\S+/dear)"', fleet.get("/variants").text)
    assert "$2,400 → $4,800" in post(fleet, "/variants/switch", "", id=name, on="on").json["notice"]
    assert prices() == pytest.approx([2 * each for each in before])


def test_a_comparison_can_be_downloaded_in_every_format(fleet, monkeypatch):
    tabs = Renderer("tabs", "Tabs", ("tsv",), lambda report: "\t".join(report.records()[0]))
    monkeypatch.setitem(renderers(), "tabs", tabs)
    page = fleet.get("/compare?r=saved&r=./barge.toml").text
    assert "as text , Markdown , a spreadsheet , a web page or Tabs ." in text_of(page)
    links = dict(re.findall(r'href="/compare/(\w+)\?([^"]+)"', page))
    assert [*links] == [name for name in renderers() if name != "csv"]
    assert fleet.get(f"/compare/tabs?{html.unescape(links['tabs'])}").text.startswith("Design\t")


def test_a_fleets_report_leads_with_what_matters_most(fleet):
    for address, share in (("timber.oak.weight", 1), ("barge.price", 30)):
        post(fleet, "/rules/change", "", address=address, way="more", formula=share, adopt="on")
    query = "r=-./house-rules.toml&r=saved"
    said = text_of(fleet.get(f"/compare?{query}").text)
    assert "What matters most, from Without: House rules to As saved" in said
    assert (
        said.index("Barge: Price 3")
        < said.index("Timber: oak, weight 2")
        < said.index("From Without")
    )
    rows = cells_of(fleet.get(f"/compare/spreadsheet?{query}").data)
    assert ["Price", 2400, 3120, "House rules: Barge: Price"] in rows


@pytest.mark.parametrize(
    ("span", "points"),
    [("133..170 cf", [133, *range(134, 171, 2)]), ("100..400", [*range(100, 401, 20)])],
)
def test_a_chart_takes_round_steps(client, span, points):
    saved = client.get(f"/chart/spreadsheet?file=punt.toml&vary1=hold&range1={span}&show1=price")
    assert [row[0] for row in cells_of(saved.data)[1:]] == points


@pytest.mark.exhaustive
def test_the_players_get_each_rule_in_the_books_order():
    wain("override seats.*.cost 'previous * 2' --summary '<b>Dear</b> cloth.'")
    wain("override frame.light.weight 0.4 --summary 'Better alloys.'")
    wain("override vehicle.price 'min(previous, 9000 USD)' --id unused")
    wain("rule off unused")
    page = wain("rulebook --only house-rules").stdout
    said = text_of(page[page.index("<body") :])
    assert said.index("Better alloys.") < said.index("<b>Dear</b> cloth.") and "<b>Dear" not in page
    assert "light 0.5 → 0.4" in said and "cycle 50 → 100" in said and "9000" not in said
    assert len(said) < 500


def test_a_comparison_keeps_the_house_rules_on_top_of_each_ruleset(fleet):
    post(fleet, "/rules/change", address="barge.price", way="more", formula="50")
    query = "/compare?file=punt.toml&r=saved&r=./barge.toml"
    assert "$3,600 $2,400" in text_of(fleet.get(query).text)
    assert "Nothing differs" in text_of(fleet.get(f"{query}&keep-r=on").text)


def test_undo_takes_back_the_last_thing_done_here_or_to_the_campaign(fleet):
    post(fleet, "/design/set", part="", name="planks", value="pine")
    post(fleet, "/rules/change", "", address="barge.price", way="more", formula="50", adopt="on")
    post(fleet, "/design/undo")
    assert prices()[0] == 600 * 1.5 and not Path("served/house-rules.toml").exists()
    post(fleet, "/design/undo", "")
    assert prices()[0] == 600 * 4


def test_a_message_is_metric_however_its_unit_was_spelled(fleet):
    post(fleet, "/rules/limit", address="barge", figure="weight", bound="1 tons")
    assert "at most 0.91 t" in wain("build served/punt.toml --metric", 1).stdout


def test_adopting_reaches_no_design_outside_the_campaign(monkeypatch):
    design = 'from = "{}punt.toml"'
    others = [
        write(f"{name}.toml", design.format("../" * name.count("/")))
        for name in ("beside", "ours/theirs/a", "ours/camp/samples/a")
    ]
    write(
        "ours/theirs/house-rules.toml",
        '[catalog]\nid = "house-rules"\nrequires = ["../../barge.toml"]',
    )
    write("ours/boats/a.toml", design.format("../../"))
    others = {path.resolve(): path.read_text() for path in others}
    monkeypatch.chdir("ours")
    wain("override barge.price 'previous * 2' --rules ../barge.toml")
    assert wain("adopt").stdout.startswith("Added the house rules to boats/a.toml.")
    assert {path: path.read_text() for path in others} == others
    wain("new design theirs/b --from ../punt.toml")
    assert built("theirs/b.toml")["price"] == 2400


def test_taking_out_one_piece_leaves_the_rest_of_its_rule(fleet):
    cells = {"cell.oak.cost": "5", "cell.oak.weight": "2"}
    post(fleet, "/rules/grid", address="timber", **cells)
    post(fleet, "/rules/kind", address="fitting", name="Urn", part_of="house-rules/timber")
    for form, address, piece, price in (
        ("change", "timber.oak.weight", "", 3000),
        ("kind", "fitting", "urn", 3000),
        ("grid", "timber", "", 2400),
    ):
        named = {"form": form, "address": address, "piece": piece}
        assert post(fleet, "/rules/remove", id="house-rules/timber", **named).status_code == 200
        assert prices()[0] == price
    assert "amendment" not in Path("served/house-rules.toml").read_text()


def test_one_designs_fault_does_not_shut_the_campaigns_pages(fleet):
    for name in "abcd":
        write(f"served/{name}.toml", 'kind = "barge"\nrules = ["./barge.toml", "./gone.toml"]')
    assert [fleet.get(page).status_code for page in ("/", "/rules", "/variants")] == [200] * 3


def test_a_rule_that_is_off_is_corrected_and_stays_off(fleet):
    rule = {"address": "barge.price", "way": "more"}
    post(fleet, "/rules/change", formula="50", **rule)
    post(fleet, "/rules/switch", id="house-rules/barge-price")
    [link] = re.findall(r'href="([^"]+)">Correct', fleet.get("/rules?file=punt.toml").text)
    assert ">50</textarea>" in fleet.get(link.replace("&amp;", "&")).text
    post(fleet, "/rules/change", formula="25", rule="house-rules/barge-price", piece="", **rule)
    assert prices()[0] == 2400
    post(fleet, "/rules/switch", id="house-rules/barge-price", on="1")
    assert prices()[0] == 3000
