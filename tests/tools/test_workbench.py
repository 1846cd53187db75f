"""The workbench's server. What needs a real browser is in test_browser.py."""

import os
import shutil
from pathlib import Path

import pytest

from support import built, catalog, write
from wainwright.tools.workbench.app import create_app


@pytest.fixture
def client(river, tmp_path):
    os.mkdir("served")
    for name in ("barge.toml", "punt.toml"):
        shutil.copy(name, "served")
    client = create_app(str(tmp_path / "served")).test_client()
    assert client.get("/design?file=punt.toml").status_code == 200
    return client


def post(client, route, file="punt.toml", **fields):
    client.get(f"/design?file={file}")
    stamp = client.get(f"/stamp?file={file}").json
    return client.post(route, json={"file": file, **stamp, **fields})


def punt():
    return Path("served/punt.toml").read_text()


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
    answer = client.get("/design?file=boat.toml")
    assert (answer.status_code, "outside the folder" in answer.text) == (422, True)


def test_nothing_outside_the_folder_is_opened_or_written(client):
    for name in ("../punt.toml", os.path.abspath("punt.toml"), "punt.toml\0"):
        assert client.get("/design", query_string={"file": name}).status_code == 422
    change = {"address": "barge.keel", "formula": "0", "save": "1"}
    assert post(client, "/rules/change", into="../mine.toml", **change).status_code == 422
    assert not Path("mine.toml").exists()


def test_an_edit_is_saved_with_the_comments_and_can_be_undone(client):
    before = punt()
    for typed in ("1", "17", "1750"):
        answer = post(client, "/design/set", part="", name="hold", value=typed)
    assert "2,000 cf" in answer.json["regions"]["sheet"]
    assert punt() == before.replace("870 cf", "1750 cf")
    post(client, "/design/undo")
    assert punt() == before
    post(client, "/design/redo")
    assert "1750 cf" in punt()


def test_a_half_typed_value_is_not_saved(client):
    before = punt()
    answer = post(client, "/design/set", part="", name="hold", value="12 c")
    assert (answer.status_code, answer.json["regions"], punt()) == (422, {}, before)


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


@pytest.mark.parametrize("kind", ["vehicle", "spaceship", "attack", "fight", "matchup"])
def test_a_blank_of_each_kind_opens_in_every_view(client, kind):
    assert client.post("/new", json={"kind": kind}).status_code == 200
    for route in ("/design", "/audit", "/variants", "/rules"):
        answer = client.get(f"{route}?file={kind}.toml")
        assert answer.status_code == 200, answer.text
