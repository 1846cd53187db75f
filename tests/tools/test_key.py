"""The workbench answers only a browser that has been given its key."""

import stat
import sys
from pathlib import Path

import pytest

from support import punt
from wainwright.tools.workbench import keys
from wainwright.tools.workbench.app import create_app


@pytest.fixture
def stranger(client):
    return create_app("served", "sesame").test_client()


@pytest.mark.parametrize("cookie", ["", "other", "sésame"])
def test_without_the_key_nothing_is_read_or_saved(stranger, client, cookie):
    before, stamp = punt(), client.get("/stamp?file=punt.toml").json
    stranger.set_cookie("wainwright-key", cookie)
    for rule in stranger.application.url_map.iter_rules():
        if not rule.arguments:
            fields = {"file": "punt.toml", "name": "hold", "value": "5", "key": "other", **stamp}
            method = "POST" if "POST" in rule.methods else "GET"
            answer = stranger.open(rule.rule, method=method, query_string=fields, json=fields)
            assert answer.status_code == 401 and "Punt" not in answer.text, rule
    assert punt() == before


def test_the_printed_address_lets_a_browser_in_for_good(stranger):
    answer = stranger.get("/?key=sesame")
    assert answer.location == "/" and "Max-Age=34560000; HttpOnly" in answer.headers["Set-Cookie"]
    assert stranger.get("/design?file=punt.toml").status_code == 200


@pytest.mark.skipif(sys.platform != "linux", reason="only there does XDG_STATE_HOME surely apply")
def test_the_key_is_kept_where_only_its_user_can_read_it(monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(Path("state").resolve()))
    key = keys.own_key()
    assert len(key) >= 32 and keys.own_key() == key
    assert key not in keys.page_leading_to(f"http://127.0.0.1:1/?key={key}", 1)
    for path in Path("state/wainwright").iterdir():
        assert key in path.read_text() and stat.S_IMODE(path.stat().st_mode) == 0o600
