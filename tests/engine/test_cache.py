import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from support import ROOT, built, catalog, process, wain, write
from wainwright.rules.cache import disk


@pytest.fixture(autouse=True)
def folder(river, tmp_path, monkeypatch):
    monkeypatch.setenv("WAIN_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def price():
    return built("punt.toml")["price"]


def libraries_loaded(*arguments):
    code = f"""
import sys
from wainwright.tools.cli.main import wain
wain({list(arguments)!r}, standalone_mode=False)
print(*sorted({{"sympy", "pint", "networkx", "lark", "numpy"}} & sys.modules.keys()), sep=",")
"""
    said = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    return said.stdout.splitlines()[-1]


def test_a_run_from_the_cache_loads_no_heavy_library():
    assert libraries_loaded("build", "punt.toml") == "lark,networkx,numpy,pint"
    assert libraries_loaded("build", "punt.toml", "--metric") == ""


@pytest.mark.exhaustive
def test_editing_a_design_does_not_parse_its_shipped_rules_again():
    assert "lark" in libraries_loaded("build", "crate.toml")
    assert libraries_loaded("build", "crate.toml", "--set", "tl=9") == ""


def test_an_edit_that_keeps_size_and_time_stamp():
    assert price() == 2400
    path, status = Path("barge.toml"), os.stat("barge.toml")
    path.write_bytes(path.read_bytes().replace(b"[3, 4]", b"[3, 5]"))
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert price() == 3000


def test_a_file_added_to_a_catalog_folder():
    write("house/a.toml", catalog("", "house", ["errata"]).read_text())
    assert built("crate.toml --with ./house")["body.hit_points"] == 900
    write("house/b.toml", '[amendment.a]\nset."frame.medium.hit_points" = 2')
    assert built("crate.toml --with ./house")["body.hit_points"] == 1800


@pytest.mark.parametrize(
    "damage", [lambda b: b"", lambda b: b[:-9], lambda b: b[:99] + b"x" + b[99:]]
)
def test_a_damaged_entry(folder, damage):
    price()
    assert list(folder.iterdir())
    for entry in folder.iterdir():
        entry.write_bytes(damage(entry.read_bytes()))
    assert price() == 2400


def test_a_folder_that_cannot_be_written(monkeypatch):
    monkeypatch.setenv("WAIN_CACHE", str(write("file", "").absolute() / "cache"))
    assert price() == price() == 2400


def test_two_runs_at_once():
    runs = [process("build", "punt.toml", "--format", "json") for _ in range(3)]
    assert [json.loads(run.communicate()[0])["values"]["price"]["value"] for run in runs] == [
        2400
    ] * 3


def test_it_is_bounded(folder, monkeypatch):
    price()
    most = 3 * max(entry.stat().st_size for entry in folder.iterdir())
    monkeypatch.setattr(disk, "MOST_BYTES", most)
    for hold in range(1, 7):
        built(f'punt.toml --set "hold={hold}00 cf"')
    assert 0 < sum(entry.stat().st_size for entry in folder.iterdir()) <= most


def test_messages_and_notices_are_the_same_from_the_cache():
    for line in ('--set "hold=1 cf + 2 * volume"', "--with ./thursday.toml --pin weight=99ton"):
        first, second = (wain(f"build punt.toml {line}", None) for _ in range(2))
        assert (first.output, first.exit_code) == (second.output, second.exit_code)
        assert first.exit_code


def test_a_file_that_appears_under_a_samples_name():
    write("mine.toml", 'from = "raider"')
    assert "sm" in built("mine.toml")
    shutil.copy("punt.toml", "raider")
    assert built("mine.toml")["price"] == 2400


def test_a_changed_engine_does_not_use_the_old_ones_entries(tmp_path):
    for name in ("units", "rules", "engine", "tools"):
        shutil.copytree(ROOT / name, tmp_path / "site/wainwright" / name)
    write("site/wainwright/__init__.py", "")
    write("site/wainwright/catalogs/README", "")
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}

    def sheet():
        return process("build", "punt.toml", env=environment).communicate()[0]

    assert sheet().startswith("Punt  (Barge")
    source = Path("site/wainwright/engine/binding/compiling.py")
    source.write_text(source.read_text().replace("top.label", "top.label.upper()"))
    assert sheet().startswith("PUNT  (Barge")


def test_an_audit_is_the_same_from_what_an_earlier_one_checked():
    runs = [
        process("blame", "punt.toml", "--with", "./thursday.toml").communicate()[0] for _ in "ab"
    ]
    assert "thursday/deep-keels" in runs[0] and runs[0] == runs[1]
