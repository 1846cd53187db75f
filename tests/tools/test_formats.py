import csv
import io
import json
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from support import cells_of, game, wain

HOSTILE = "=1+1<script>|[a](b)\x1b[2J"


@pytest.fixture(autouse=True)
def hostile_words():
    words = json.dumps(HOSTILE)
    game(
        f"""
        holds = ["box"]
        input.n = {{ default = 1, sheet = "s", label = {words}, note = {words}, page = {words} }}
        value.t = {{ text = {words}, sheet = "s" }}
        check.c = {{ require = "false", level = "caution", message = {words} }}
        [kind.box]
        value.hp = "7"
        [sheet.s]
        title = {words}
        rows = "box"
        columns = {{ {words} = "{{name}}", HP = "{{hp}}" }}
        boxes = "hp"
        [amendment.a]
        summary = {words}
        page = {words}
        set."thing.n" = 2
        """,
        f"name = {words}\n[box]\nname = {words}",
    )


COMPARE = "compare design.toml --without game/a"


@pytest.mark.parametrize(
    "line",
    ["build design.toml", "blame design.toml", COMPARE, "sweep design.toml --vary n=1,2 --show t"],
)
def test_users_text_stays_text(line):
    assert "\x1b" not in wain(line).output
    page = wain(f"{line} --format html").stdout
    assert "&lt;script&gt;" in page and "<script" not in page and "\x1b" not in page
    assert not re.search(r"(src|href)=.?(http|//)", page)
    cells = [
        cell for row in csv.reader(io.StringIO(wain(f"{line} --format csv").stdout)) for cell in row
    ]
    assert any("=1+1" in cell for cell in cells)
    assert not any(cell.startswith("=") for cell in cells)
    wain(f"{line} -o saved.xlsx")
    assert "=1+1" in str(cells_of(Path("saved.xlsx").read_bytes()))


def test_text_stays_text_in_a_spreadsheet():
    texts = ["=A1", "{=A1}", "https://example.com", "007", "1e5", "<r>a & b</r>", "<r></r>"]
    lines = "".join(
        f"""value.v{number} = {{ formula = "'{text}'", sheet = "main" }}\n"""
        for number, text in enumerate(texts)
    )
    game(lines + "[sheet.main]")
    wain("build design.toml -o saved.xlsx")
    assert [row[1] for row in cells_of(Path("saved.xlsx").read_bytes())[-len(texts) :]] == texts


def test_a_spreadsheet_has_labels_and_figures_as_they_print():
    game("""
        value.empty_weight = { unit = "lb", formula = "53468.00056127 lb", sheet = "main" }
        value.rebate = { unit = "$", formula = "-$12.50", sheet = "main" }
        value.share = { unit = "%", formula = "15%", sheet = "main" }
        value.crew = { formula = "'4-6'", sheet = "main" }
        [sheet.main]
        title = "Main"
        """)
    wain("build design.toml --format spreadsheet -o saved")
    assert cells_of(Path("saved").read_bytes())[-4:] == [
        ["Empty weight", 53468],
        ["Rebate", -12.5],
        ["Share", 0.15],
        ["Crew", "4-6"],
    ]
    assert "#,##0&quot; lb&quot;" in zipfile.ZipFile("saved").read("xl/styles.xml").decode()
    assert "--output" in wain("build design.toml --format spreadsheet", 2).stderr


@pytest.mark.parametrize(
    "line", ["why design.toml n", "rules --rules ./game.toml", "show thing --rules ./game.toml"]
)
def test_no_escape_reaches_a_terminal(line):
    from click.testing import CliRunner

    from wainwright.tools.cli.main import wain as command_line

    said = CliRunner().invoke(command_line, line.split(), color=True).output
    assert "=1+1" in said and "\x1b[2J" not in said


def test_markdown_and_graphs_are_escaped():
    assert r"=1+1\<script\>\|\[a\](b)" in wain("build design.toml --format markdown").stdout
    assert "<script" not in wain("why design.toml t --format mermaid").stdout


def test_a_printed_sheet_has_a_box_for_each_point():
    assert wain("build design.toml --format html").stdout.count('type="checkbox"') == 7


def test_the_rulebook_words_formulas_and_says_who_changed_what(river):
    page = wain("rulebook --rules ./thursday.toml").stdout
    assert "push / weight" in page
    assert "replaced by Thursday: Deep keels" in page
    assert "<script" not in wain("rulebook --rules ./game.toml").stdout
    assert set(re.findall(r'href="#([^"]+)"', page)) <= set(re.findall(r'id="([^"]+)"', page))


def test_headlines_that_share_a_label_say_whose_they_are():
    game("""
        part.road = { kind = "road", set.speed = "3" }
        part.sea = { kind = "sea", set.speed = "9" }
        [kind.road]
        input.speed = { sheet = "road", headline = true }
        [kind.sea]
        input.speed = { sheet = "sea", headline = true }
        [sheet.road]
        title = "By road"
        [sheet.sea]
        title = "By sea"
        """)
    page = wain("build design.toml --format html").stdout
    assert re.findall(r"<dt>Speed \((\w+)\)</dt><dd>(\d)", page) == [("road", "3"), ("sea", "9")]


TABS = """
from wainwright.tools.formats.report import Renderer

def render(report):
    return "\\n".join("\\t".join(map(str, record)) for record in report.records())

RENDERER = Renderer("tabs", "Tabs", ("tsv",), render)
"""
WITH_ONE_MORE_MODULE = """
from wainwright.tools.formats import renderers
renderers.__path__.append("more")
from wainwright.tools.cli.main import wain
wain(["blame", "design.toml", "--format", "tabs"])
"""


def test_a_format_is_added_by_adding_one_module(tmp_path):
    (tmp_path / "more").mkdir()
    (tmp_path / "more" / "tabs.py").write_text(TABS, "utf-8")
    command = [sys.executable, "-c", WITH_ONE_MORE_MODULE]
    printed = subprocess.run(command, capture_output=True, check=True, encoding="utf-8").stdout
    headings = next(csv.reader(io.StringIO(wain("blame design.toml --format csv").stdout)))
    assert printed.splitlines()[0].split("\t") == headings
