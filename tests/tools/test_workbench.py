"""The workbench's server. What needs a real browser is in test_browser.py."""

import os
import re
import tomllib
from pathlib import Path

import pytest

from support import (
    ROOT,
    built,
    catalog,
    game,
    house_rule,
    post,
    punt,
    refusal,
    text_of,
    wain,
    write,
)
from wainwright.tools.editing.drafts.toml_file import TomlFile
from wainwright.tools.workbench.app import create_app


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "example.test"},
        {"Host": "localhost.example.test"},
        {"Origin": "http://example.test"},
        {"Origin": "http://localhost:9"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_another_site_can_neither_read_nor_write(client, headers):
    assert client.get("/design?file=punt.toml", headers=headers).status_code in (400, 403)
    assert client.post("/new", json={"sample": "jeep"}, headers=headers).status_code in (400, 403)
    assert not Path("served/jeep.toml").exists()


def test_a_plain_form_cannot_post(client):
    assert client.post("/new", data={"sample": "jeep"}).status_code == 415


@pytest.mark.parametrize(
    "text",
    [
        'from = "../punt.toml"',
        'rules = ["../barge.toml"]',
        'rules = ["./out.toml"]',
        'rules = ["./link.toml"]',
    ],
)
def test_nothing_outside_the_folder_is_read(client, text):
    write("served/out.toml", catalog("", "out", ["../barge.toml"]).read_text())
    if "link" in text:
        try:
            os.symlink(os.path.abspath("barge.toml"), "served/link.toml")
        except OSError:
            pytest.skip("links cannot be made here")
    write("served/boat.toml", f'kind = "barge"\nhold = "1 cf"\n{text}')
    page = client.get("/design?file=boat.toml").text
    assert "outside the folder" in page and "A toy game" not in page and "A small boat" not in page


def test_nothing_outside_the_folder_is_opened_or_written(client):
    for name in ("../punt.toml", os.path.abspath("punt.toml"), "punt.toml\0"):
        assert client.get("/design", query_string={"file": name}).status_code == 422
    change = {"address": "barge.keel", "formula": "0", "save": "1"}
    assert post(client, "/rules/change", into="../mine.toml", **change).status_code == 422
    assert not Path("mine.toml").exists()


def test_typing_previews_and_one_edit_is_one_undo(client):
    before = punt()
    answer = post(client, "/design/set", part="", name="hold", value="1750", preview="1")
    assert "2,000 cf" in answer.json["regions"]["sheet"] and punt() == before
    for typed in ("5", "1750"):
        post(client, "/design/set", part="", name="hold", value=typed)
    assert punt() == before.replace("870 cf", "1750 cf")
    post(client, "/design/undo")
    assert punt() == before.replace("870 cf", "5 cf")
    post(client, "/design/undo")
    assert punt() == before
    post(client, "/design/redo")
    assert '"5 cf"' in punt()


def test_a_half_typed_value_is_not_saved(client):
    before = punt()
    answer = post(client, "/design/set", part="", name="hold", value="12 c")
    assert (answer.status_code, punt()) == (422, before)


def test_an_edit_that_is_sent_again_is_done_once(client):
    sent = {"file": "punt.toml", **client.get("/stamp?file=punt.toml").json, "edit": "e1"}
    sent |= {"part": "", "kind": "fitting", "input-weight": "50"}
    first, second = (client.post("/design/add", json=sent) for _ in range(2))
    assert first.json == second.json and punt().count("50 lb") == 1


def test_a_stamp_outlives_its_server(client, tmp_path):
    sent = {"file": "punt.toml", **client.get("/stamp?file=punt.toml").json}
    again = create_app(str(tmp_path / "served")).test_client()
    again.post("/design/set", json=sent | {"part": "", "name": "hold", "value": "9"})
    assert '"9 cf"' in punt()


@pytest.mark.parametrize(("typed", "choices"), [("35t", ["35 tonnes", "35 tons"]), ("2 * 1 T", [])])
def test_a_form_asks_about_a_figure_in_doubt(client, typed, choices):
    before = punt()
    error = post(client, "/design/set", part="winch", name="weight", value=typed).json["error"]
    assert "could mean metric tonnes" in error and punt() == before
    assert re.findall(r'data-retype="(.*?)"', error) == choices


def test_a_figure_in_doubt_that_is_already_saved_blocks_nothing(client):
    write("served/punt.toml", punt().replace("500 lb", "1 t"))
    assert post(client, "/design/set", part="", name="push", value="5").status_code == 200
    assert "is read as metric tonnes" in client.get("/design?file=punt.toml").text


def test_every_failure_is_answered_in_json(client, monkeypatch):
    assert (
        "no longer has that rule"
        in post(client, "/design/waive", owner="hold", check="x").json["error"]
    )
    too_long = post(client, "/design/set", part="", name="name", value="x" * 2_000_000)
    assert (too_long.status_code, "limit of 1 MB" in too_long.json["error"]) == (413, True)
    monkeypatch.setattr(TomlFile, "contents", lambda _: 1 / 0)
    failed = post(client, "/design/set", part="", name="hold", value="9")
    assert (failed.status_code, "could not do that" in failed.json["error"]) == (500, True)


@pytest.mark.parametrize("route", ["/design/set", "/design/undo"])
def test_a_file_changed_on_disk_is_not_overwritten(client, route):
    stamp = post(client, "/design/set", part="", name="hold", value="5").json["stamp"]
    theirs = write("served/punt.toml", punt() + "# mine\n").read_text()
    sent = {"file": "punt.toml", "stamp": stamp, "part": "", "name": "hold", "value": "9"}
    assert (client.post(route, json=sent).status_code, punt()) == (409, theirs)


def test_parts_are_added_and_removed_even_from_a_variant(client):
    write("served/tug.toml", 'from = "punt.toml"\n[[fitting]]\nweight = "1 lb"\n')
    post(client, "/design/add", "tug.toml", part="", kind="fitting", **{"input-weight": "50"})
    post(client, "/design/set", "tug.toml", part="winch", name="weight", value="100")
    found = built("served/tug.toml")
    assert (found["fitting_2.volume"], found["winch.volume"]) == (1, 2)
    for part in ("winch", "fitting.1"):
        post(client, "/design/remove", "tug.toml", part=part)
    assert [path for path in built("served/tug.toml") if path.endswith(".volume")] == [
        "fitting_2.volume"
    ]


def test_names_stay_text_on_every_page(client):
    post(client, "/design/set", part="winch", name="name", value="<img src=x>")
    post(
        client,
        "/rules/change",
        address="barge.keel",
        formula="0",
        summary="<img src=x>",
        into="h.toml",
        save="1",
    )
    for route in (
        "/design?part=winch&",
        "/audit?",
        "/audit/why?path=keel&",
        "/variants?",
        "/rules?",
    ):
        page = client.get(f"{route}file=punt.toml").text
        assert "&lt;img" in page and "<img" not in page, route


@pytest.mark.exhaustive
@pytest.mark.parametrize("kind", ["vehicle", "spaceship", "attack", "fight", "matchup"])
def test_a_blank_of_each_kind_opens_in_every_view(client, kind):
    assert client.post("/new", json={"kind": kind}).status_code == 200
    for route in ("/design", "/audit", "/variants", "/rules"):
        answer = client.get(f"{route}?file={kind}.toml")
        assert answer.status_code == 200, answer.text


FITTINGS = """from = "punt.toml"

# On the first.
[[fitting]]
weight = "1 lb"
# After the first.

# On the second,
# at length.
[[fitting]]
weight = "2 lb"

# On the spare.
[spare]
kind = "fitting"
weight = "3 lb"
"""


def test_a_comment_stays_with_the_heading_below_it(client):
    tug = write("served/tug.toml", FITTINGS)
    post(client, "/design/set", "tug.toml", part="fitting.2", name="name", value="Oar")
    named = FITTINGS.replace('"2 lb"\n', '"2 lb"\nname = "Oar"\n')
    assert tug.read_text() == named
    post(client, "/design/remove", "tug.toml", part="fitting.1")
    assert tug.read_text() == 'from = "punt.toml"\n\n' + named[named.index("# On the second") :]
    post(client, "/design/remove", "tug.toml", part="fitting.1")
    assert tug.read_text() == 'from = "punt.toml"\n\n' + named[named.index("# On the spare") :]


@pytest.mark.exhaustive
def test_a_file_that_is_not_edited_is_written_as_it_was():
    for path in [*ROOT.glob("catalogs/**/*.toml"), *ROOT.glob("tests/released/**/*.toml")]:
        assert TomlFile(str(path), path.read_bytes()).contents() == path.read_bytes(), path


def test_clearing_an_input_gives_what_is_inherited_and_then_the_default(client):
    tug = write("served/tug.toml", 'from = "punt.toml"\nplanks = "pine"\n')
    post(client, "/design/set", "tug.toml", name="planks", value="")
    assert ">inherited<" in client.get("/design?file=tug.toml").text
    assert built(tug)["planks"] == "oak"
    post(client, "/design/set", "tug.toml", name="planks", value="")
    assert tug.read_text() == 'from = "punt.toml"\nwithout = ["planks"]\n'


def test_one_of_several_copies_can_be_changed(client):
    write("served/tug.toml", 'from = "punt.toml"\n[fitting]\nweight = "1 lb"\ncopies = 2\n')
    post(client, "/design/set", "tug.toml", part="fitting.2", name="weight", value="7")
    found = built("served/tug.toml")
    assert (found["fitting.1.weight"], found["fitting.2.weight"]) == (1, 7)


@pytest.mark.parametrize("first", ["", "[hit]", "[[hit]]"])
def test_parts_whose_order_counts_are_added_to_one_list(client, first):
    hit = first and f'{first}\ntarget = "raider"\nseverity = -4\n'
    heading = 'kind = "fight"\nrules = ["spaceships"]\n[raider]\nfrom = "raider"\n'
    fight = write("served/fight.toml", heading + hit)
    typed = {"input-target": "raider", "input-severity": "-3"}
    for _ in range(2):
        post(client, "/design/add", "fight.toml", part="", kind="hit", **typed)
    assert fight.read_text().count("\n[[hit]]\n") == 2 + bool(first)
    assert built(fight)["hit.1.severity"] == (-4 if first else -3)
    refused = post(client, "/design/remove", "fight.toml", part="raider")
    assert "Shot 1" in refused.json["error"]


def test_dropping_a_catalog_that_another_requires_says_so(client):
    house_rule(client, "0")
    answer = post(client, "/variants/catalogs", drop="./barge.toml")
    assert "is required by" in answer.json["error"]
    assert post(client, "/variants/catalogs", drop="./h.toml").status_code == 200


def test_removing_a_part_leaves_the_one_that_held_it(client):
    client.post("/new", json={"sample": "airship"})
    post(client, "/design/remove", "airship.toml", part="gasbag.lifting_gas")
    assert tomllib.loads(Path("served/airship.toml").read_text("utf-8"))["gasbag"] == {}


def test_a_lone_part_keeps_its_comments_when_it_becomes_a_list(client):
    heading = 'kind = "fight"\nrules = ["spaceships"]\n[raider]\nfrom = "raider"\n'
    hit = '\n# Round one.\n[hit]\ntarget = "raider"  # the near one\n# Rolled.\nseverity = -4\n'
    fight = write("served/fight.toml", heading + hit)
    post(client, "/design/add", "fight.toml", part="", kind="hit", **{"input-severity": "-3"})
    listed = hit.replace("[hit]", "[[hit]]")
    assert fight.read_text() == f"{heading}{listed}\n[[hit]]\nseverity = -3\n"


@pytest.mark.exhaustive
def test_a_borrowed_gun_keeps_the_tl_of_its_vehicle(client):
    gun = 'turret.gun = { bore = "75 mm", action = "breechloader", shot = "apc" }'
    write("served/car.toml", f'from = "starter"\ntl = 6\n{gun}')
    client.post("/new", json={"kind": "attack", "name": "Shot"})
    taken = {"part": "weapon", "instead": "1", "entry": "./car.toml#turret.gun"}
    assert post(client, "/design/borrow", "shot.toml", **taken).status_code == 200
    assert built("served/shot.toml", None)["weapon.weight"] == pytest.approx(2000)


@pytest.mark.exhaustive
def test_the_form_for_a_weapon_leads_with_its_main_choices(client):
    client.post("/new", json={"sample": "jeep"})
    asked = {"file": "jeep.toml", "part": "body", "kind": "missile_round"}
    in_sight = client.get("/design/add", query_string=asked).text.partition("More options")[0]
    assert 'id="input-guidance"' in in_sight and "second_guidance" not in in_sight
    loans = client.get("/design/borrow", query_string=asked).text
    assert "ready_made_missiles#sprint" in loans and "ready_made_guns" not in loans


def test_the_rules_that_an_export_leaves_out_are_named_beside_it(client):
    rules = """
        [kind.thing]
        input.size = { default = 1 }
        check.small = { require = "size < 5", message = "It is <too> big" }
        [export.card]
        kind = "thing"
        piece.document = "Size {size}"
        """
    write("served/game.toml", catalog(rules).read_text())
    heading = 'kind = "thing"\nrules = ["./game.toml"]\n'
    write("served/big.toml", f"{heading}size = 9\n")
    write("served/small.toml", f"{heading}[states.swollen]\nsize = 9\n")

    def menu(query):
        page = client.get(f"/design?{query}").text
        return text_of(page.partition('id="papers"')[2].partition("</details>")[0])

    done = wain("build served/big.toml --as card", 1)
    broken = done.stderr.strip().removeprefix("broken rule: ")
    assert "It is <too> big" in broken
    for query in ("file=big.toml", "file=small.toml&state=swollen"):
        assert "illegal" in menu(query) and broken in menu(query)
        assert client.get(f"/design/export?{query}&as=card").text == done.stdout == "Size 9\n"
    assert "illegal" not in menu("file=small.toml")


@pytest.mark.parametrize("meanings", ['"notes"', '{ ap = "armor-piercing" }'])
def test_a_list_says_what_initials_stand_for(meanings):
    rules = f"""
        input.load = {{ choice = "shots" }}
        [table.shots]
        columns = {{ notes = "text" }}
        rows = {{ ap = ["armor-piercing"], ball = ["-"] }}
        labels.ap = "AP"
        meanings = {meanings}
        """
    game(rules, 'load = "ap"')
    page = create_app(".").test_client().get("/design?file=design.toml").text
    assert ">AP (armor-piercing)</option>" in page and ">ball</option>" in page
    assert "has no" in refusal(game, rules.replace(meanings, '{ he = "x" }'), 'load = "ap"')
