"""Tests speak the user's own syntax: TOML files and command lines."""

import html
import io
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import textwrap
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner
from hypothesis import settings

from wainwright.engine import InputError, load
from wainwright.tools.cli.main import wain as command_line

ROOT = Path(__file__).parent.parent
# TOML, a file's name, a path, an identifier or an option: none of which a GM should be shown.
PROGRAM_TEXT = re.compile(r"[\[\]{}]|[^<>=]=[^=]|\w_\w|[a-z]\.[a-z\d]|[a-z]{3}/[a-z]{3}|\./| --\w")


def draws(count):
    """So many for a property test in CI, and a fifth as many in the quick run."""
    return settings(max_examples=count if os.environ.get("WAIN_THOROUGH") else count // 5)


def copy_released():
    shutil.copytree(ROOT / "tests/released/format-1", ".", dirs_exist_ok=True)


def write(name, text):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8", newline="")
    return path


def catalog(text, name="game", requires=()):
    heading = f'[catalog]\nid = "{name}"\nrequires = {json.dumps(list(requires))}\n'
    return write(f"{name}.toml", heading + textwrap.dedent(text).lstrip("\n"))


def game(rules, design=""):
    """A model of a `thing`, whose members `rules` begins with. Its first line is line 5."""
    catalog("[kind.thing]\n" + textwrap.dedent(rules).lstrip("\n"))
    heading = 'kind = "thing"\nrules = ["./game.toml"]\n'
    return load(write("design.toml", heading + textwrap.dedent(design).lstrip("\n")))


def figures(rules, design=""):
    """Each value in its declared unit."""
    result = game(rules, design).evaluate()
    return {path: result.plain(path) for path in result}


def value_of(formula, keys="", rules=""):
    """`keys` declares its type, as in `unit = "lb"`."""
    member = f"value.x = {{ formula = {json.dumps(formula)}{keys and ', '}{keys} }}\n"
    return figures(member + textwrap.dedent(rules))["x"]


def refusal(job, *arguments):
    with pytest.raises(InputError) as caught:
        job(*arguments)
    return str(caught.value)


def wain(line, status=0):
    done = CliRunner().invoke(command_line, shlex.split(line), catch_exceptions=False)
    assert status is None or done.exit_code == status, done.output
    return done


def wain_json(line, status=0):
    return json.loads(wain(f"{line} --format json", status).stdout)


def built(line, status=0):
    return {p: each["value"] for p, each in wain_json(f"build {line}", status)["values"].items()}


def written(design, form="writeup"):
    return wain(f"build {design} --as {form}", None).stdout


def gcs(design):
    return json.loads(written(design, "gcs"))


def process(*arguments, **options):
    """`wain` in a process of its own."""
    command = [sys.executable, "-m", "wainwright.tools", *arguments]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options)


def post(client, route, file="punt.toml", **fields):
    """As the workbench's page would send it."""
    stamp = client.get("/stamp", query_string={"file": file}).json
    return client.post(route, json={"file": file, **stamp, **fields})


def house_rule(client, formula, file="punt.toml", address="barge.keel", into="h.toml", **more):
    return post(client, "/rules/change", file, address=address, formula=formula, into=into, **more)


def text_of(page):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", page)).split())


def cells_of(workbook):
    """The rows of a spreadsheet, without their empty cells. A figure is a number."""
    archive = zipfile.ZipFile(io.BytesIO(workbook))
    sheet = ElementTree.fromstring(archive.read("xl/worksheets/sheet1.xml"))
    strings = ElementTree.fromstring(archive.read("xl/sharedStrings.xml"))
    assert not sheet.findall(".//{*}f"), "a cell is a formula"
    assert not sheet.findall(".//{*}hyperlink"), "a cell is a link"

    def content(cell):
        stored = cell.findtext("{*}v")
        return "".join(strings[int(stored)].itertext()) if cell.get("t") == "s" else float(stored)

    return [list(map(content, row)) for row in sheet.findall(".//{*}row")]


def punt():
    return Path("served/punt.toml").read_text()
