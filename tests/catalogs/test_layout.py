"""The shipped catalogs are laid out for a GM who reads them with the book open."""

import re
import tomllib

from support import ROOT

CATALOGS = ROOT / "catalogs"
WIDTH = 120
# Released samples are frozen, so they keep the layout that they had.
TEXTS = {
    path.relative_to(CATALOGS): path.read_text("utf-8")
    for path in sorted(CATALOGS.rglob("*.toml"))
    if {"samples", "_released"}.isdisjoint(path.relative_to(CATALOGS).parts)
}


def test_no_line_is_too_long():
    long_lines = [
        f"{path}:{number}"
        for path, text in TEXTS.items()
        for number, line in enumerate(text.splitlines(), 1)
        if len(line) > WIDTH
    ]
    assert long_lines == []


def test_files_and_folders_are_plainly_numbered():
    """An erratum's file is numbered by its page, as p021."""
    names = {name for path in TEXTS for name in path.with_suffix("").parts[1:]}
    assert {name for name in names if not re.fullmatch(r"(\d\d|p\d{3})(-[a-z]+)+", name)} == set()


def test_vehicles_has_a_folder_for_each_chapter_in_the_books_order():
    heading = tomllib.loads((CATALOGS / "vehicles/00-catalog.toml").read_text("utf-8"))
    titles = [*heading["catalog"]["chapters"], "Aids"]
    wanted = [f"{n:02}-{title.lower().replace(' ', '-')}" for n, title in enumerate(titles, 1)]
    found = {path.parts[1] for path in TEXTS if path.parts[0] == "vehicles"}
    assert sorted(found) == ["00-catalog.toml", *wanted]


def test_an_example_comes_after_a_rule_in_the_same_file():
    def opens_with_an_example(text):
        return [key for key in tomllib.loads(text) if key != "chapter"][:1] == ["example"]

    assert [str(path) for path, text in TEXTS.items() if opens_with_an_example(text)] == []
