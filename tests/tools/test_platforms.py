"""What Windows and macOS do differently, played out here."""

import csv
import io
import json
import mimetypes
import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from support import ROOT, game, wain, write
from wainwright.engine import InputError
from wainwright.tools.cli import main, serve
from wainwright.tools.editing.writer import saving

pytestmark = pytest.mark.usefixtures("river")
RULES = "--rules ./thursday.toml"


@pytest.mark.parametrize(
    "line",
    [
        "build punt.toml",
        "why punt.toml price",
        f"blame punt.toml {RULES}",
        f"compare punt.toml {RULES}",
        f"rules {RULES}",
        f"show timber {RULES}",
        f"rulebook {RULES}",
        "schema",
        "check punt.toml",
        'solve punt.toml --vary push --until "acceleration >= 0.1 G"',
        "sweep punt.toml --vary planks",
        f"override barge.keel 0 --into h.toml {RULES} --preview",
    ],
)
def test_output_saves_what_would_be_printed(line):
    assert wain(f"{line} --output saved.txt").stdout == ""
    assert Path("saved.txt").read_text("utf-8") == wain(line).stdout


def test_every_command_that_prints_a_result_has_output():
    lines = set(main.wain.list_commands(None)) - {"serve", "site", "new"}
    for line in (*lines, "new design", "new rules"):
        assert "--output FILE" in wain(f"{line} --help").stdout


def test_the_ending_of_the_file_picks_the_format():
    wain("build punt.toml --output a.json")
    assert json.loads(Path("a.json").read_bytes())["name"] == "Punt"
    wain("build punt.toml --output a.json --format html")
    assert Path("a.json").read_text("utf-8").startswith("<!doctype")
    assert "cannot write html" in wain("why punt.toml price --output a.html", 2).stderr


def test_output_loses_nothing():
    before = Path("punt.toml").read_bytes()
    wain("build punt.toml --output punt.toml", 2)
    wain('build punt.toml --pin "weight=99 ton" --output a.txt', 1)
    wain("build missing.toml --output a.txt", 2)
    assert "It goes under" in Path("a.txt").read_text("utf-8")
    assert Path("punt.toml").read_bytes() == before and not list(Path().glob(".wain*"))


def test_a_saved_csv_is_marked_as_utf_8_once(client):
    wain("sweep punt.toml --vary planks --output a.csv")
    assert Path("a.csv").read_text("utf-8").rindex("\ufeff") == 0
    assert client.get("/design/download/csv?file=punt.toml").data.startswith(b"\xef\xbb\xbfSection")


@pytest.mark.parametrize("text", ["4-6", "1/6", "4/80", "1:30", "3-Mar", "-5 mph"])
def test_a_spreadsheet_takes_a_text_for_neither_a_date_nor_a_formula(text):
    game(f'value.a = {{ text = "{text}" }}\nvalue.b = "-5"')
    rows = list(csv.reader(io.StringIO(wain("build design.toml --format csv").stdout)))
    assert [row[-1] for row in rows[2:]] == [f"'{text}", "-5"]


def test_scripts_are_served_as_scripts_whatever_the_registry_says(client, monkeypatch):
    monkeypatch.setattr(mimetypes, "guess_type", lambda *_, **__: ("text/plain", None))
    for name, sort in (("workbench.js", "text/javascript"), ("workbench.css", "text/css")):
        with client.get(f"/static/{name}") as answer:
            assert answer.mimetype == sort


def refusing(times, monkeypatch):
    """As while a virus scanner holds the file."""
    replace, refusals = os.replace, iter(range(times))

    def held(*paths):
        if next(refusals, None) is not None:
            raise PermissionError(13, "Access is denied")
        replace(*paths)

    monkeypatch.setattr(os, "replace", held)
    monkeypatch.setattr(saving.time, "sleep", lambda _: None)


def test_a_file_that_is_held_for_a_moment_is_saved(monkeypatch):
    refusing(2, monkeypatch)
    wain("new design mine --from punt.toml")
    assert "Mine" in Path("mine.toml").read_text()


def test_a_file_that_stays_held_leaves_nothing_behind(monkeypatch):
    before = set(Path().iterdir())
    refusing(99, monkeypatch)
    assert "Access is denied" in wain("new design mine --from punt.toml", 2).stderr
    assert set(Path().iterdir()) == before


def test_if_one_file_cannot_be_saved_none_is():
    changes = {"new.toml": saving.Rewrite(None, b"a = 1"), "punt.toml": saving.Rewrite(b"?", b"!")}
    with pytest.raises(InputError, match="has changed"):
        saving.save_all(changes)
    assert not Path("new.toml").exists()


def test_the_next_save_clears_up_after_a_killed_one():
    code = "import os; os.replace = lambda *_: os._exit(9); import wainwright.tools.__main__"
    subprocess.run([sys.executable, "-c", code, "new", "design", "mine", "--from", "punt.toml"])
    assert list(Path().glob(".wain*.tmp")) and not Path("mine.toml").exists()
    wain("new design mine --from punt.toml")
    assert not list(Path().glob(".wain*"))


def test_a_busy_port_is_never_shared():
    with serve._listening(0, "a folder") as first, serve._listening(0, "a folder") as second:
        port = first.getsockname()[1]
        assert port != second.getsockname()[1]
        assert "try another --port" in wain(f"serve --no-browser --port {port}", 2).stderr


def test_the_socket_is_not_bound_by_waitress(monkeypatch):
    """It would first ask to reuse the address, which on Windows takes a port that is in use."""
    given = {}

    def create_server(_, **options):
        given.update(options)
        raise SystemExit(0)

    monkeypatch.setattr("waitress.server.create_server", create_server)
    wain("serve --no-browser")
    with given.pop("sockets")[0] as listener:
        assert listener.getsockopt(socket.SOL_SOCKET, socket.SO_ACCEPTCONN) and not given


def test_a_windows_console_is_asked_to_show_bold(monkeypatch):
    asked = []
    monkeypatch.setattr("colorama.just_fix_windows_console", lambda: asked.append(True))
    monkeypatch.setattr(main, "sys", type("Windows", (), {"platform": "win32"}))
    main.show_styles()
    assert asked


@pytest.fixture
def bootstrap(tmp_path):
    """A checkout whose program only says a word, and which needs no library."""
    write("checkout/pyproject.toml", "[project]\ndependencies = []")
    write("checkout/constraints.txt", "")
    write("checkout/tools/__main__.py", "print('old')")
    write("checkout/bootstrap.py", (ROOT / "bootstrap.py").read_text("utf-8"))

    def run(folder="checkout"):
        command = [sys.executable, f"{folder}/bootstrap.py", "wain"]
        return subprocess.run(command, capture_output=True, text=True, check=True)

    return run


@pytest.mark.exhaustive
def test_bootstrap_runs_the_code_that_is_there_and_mends_itself(bootstrap):
    assert bootstrap().stdout == "old\n"
    python = next(Path("checkout/.venv").glob("[bS]*/python*"))
    assert python.is_symlink() == (os.name != "nt")
    assert not [path for path in Path("checkout").rglob("*.pth") if "wain" in path.read_text()]

    os.remove("checkout/tools/__main__.py")  # as git replaces a file
    write("checkout/tools/__main__.py", "print('pulled')")
    write("checkout/tools/.DS_Store", "")
    os.rename("checkout", "moved")
    done = bootstrap("moved")
    assert (done.stdout, done.stderr) == ("pulled\n", "")

    for path in Path("moved/.venv").glob("*/python*"):
        if not path.is_dir():
            path.unlink()
    assert bootstrap("moved").stdout == "pulled\n"
