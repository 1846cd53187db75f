"""Packing designs with what they rest on, and a zip as it comes from a stranger."""

import io
import stat
import zipfile
from pathlib import Path

import pytest

from support import catalog, refusal, wain, write
from wainwright.tools.editing.sharing.archive import Archive, Limits, pack, unpack

GAME = """
[kind.thing]
value.price = { unit = "$", formula = "$600", headline = true }
"""


def contents_of(name):
    with zipfile.ZipFile(name) as zipped:
        return {file: zipped.read(file) for file in zipped.namelist()}


def zipped(*entries):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as file:
        for name, contents in entries:
            file.writestr(name, contents)
    return packed.getvalue()


def test_an_export_has_what_the_designs_rest_on_and_nothing_else():
    catalog(GAME)
    write("rules/0.toml", '[catalog]\nid = "ours"\nrequires = ["../game.toml"]\n')
    write("rules/1.toml", '[amendment.dear]\nwrap."thing.price" = "previous * 2"\n')
    catalog("[amendment.idle]\n", "off", ["./game.toml"])
    write("base.toml", 'kind = "thing"\nrules = ["./rules", "-./off.toml/idle"]\n')
    write("cart.toml", 'from = "base.toml"\n')
    write("secret.toml", 'from = "cart.toml"\n')
    wain("library export cart --output cart.zip")
    packed = contents_of("cart.zip")
    names = ["base.toml", "cart.toml", "game.toml", "off.toml", "rules/0.toml", "rules/1.toml"]
    assert packed == {name: Path(name).read_bytes() for name in names}
    wain("library export rules --output rules.zip")
    assert [*contents_of("rules.zip")] == ["game.toml", "rules/0.toml", "rules/1.toml"]
    assert "--output designs.zip" in wain("library export cart", 2).stderr
    Path("off.toml").unlink()
    assert "base.toml rests on ./off.toml" in wain("library export cart -o b.zip", 2).stderr


def test_a_file_from_outside_the_folder_is_moved_in():
    catalog(GAME)
    write("home/game.toml", "# another file of that name\n")
    write("home/cart.toml", 'kind = "thing"  # mine\nrules = ["../game.toml"]\n')
    write("home/notes.txt", "")
    assert "notes.txt" in wain("library export home -o home.zip").stdout
    packed = contents_of("home.zip")
    assert packed["cart.toml"] == b'kind = "thing"  # mine\nrules = ["./game-2.toml"]\n'
    assert packed["game-2.toml"] == Path("game.toml").read_bytes()


@pytest.mark.parametrize(
    "names",
    [
        *(["/a.toml"], ["../a.toml"], ["a/../../b.toml"], ["a\\b.toml"], ["C:a.toml"], ["../"]),
        *(["aux.toml"], ["con/a.toml"], ["a.toml."], ["a:b.toml"], ["a//b.toml"], ["a" * 300]),
        *(["a.toml", "A.toml"], ["a/b.toml", "A/c.toml"], ["a.toml", "a.toml/b.toml"]),
    ],
)
def test_a_name_that_is_unsafe_on_any_machine_is_refused(names):
    assert refusal(unpack, zipped(*((name, "") for name in names)))


def test_links_and_what_is_past_the_limits_are_refused():
    link = zipfile.ZipInfo("a.toml")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    assert "is a link" in refusal(unpack, zipped((link, "b.toml")))
    three = pack(Archive(dict.fromkeys("abc", b"x" * 1000)))
    assert unpack(three, Limits(3, 3000)).files["c"] == b"x" * 1000
    assert "limit of 2 files" in refusal(unpack, three, Limits(2, 3000))
    assert "past the limit" in refusal(unpack, three, Limits(3, 2999))
    understated = three.replace((1000).to_bytes(4, "little"), (10).to_bytes(4, "little"))
    assert "damaged" in refusal(unpack, understated, Limits(3, 2999))
    assert "damaged" in refusal(unpack, three[:-30])
