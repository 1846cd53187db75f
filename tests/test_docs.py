"""The docs are run: TOML blocks are saved, commands are typed, and Python is executed."""

import re

import pytest

from support import ROOT, wain, write

PAGES = sorted([ROOT / "README.md", *(ROOT / "docs").glob("*.md")])
BLOCK = re.compile(r"^```(toml|console|python)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def shows(output, expected):
    """Each expected line is there, in order. `...` stands for any text."""
    lines = iter(output.splitlines())
    for wanted in expected:
        pattern = ".*".join(re.escape(piece.strip()) for piece in wanted.split("..."))
        if wanted.strip() not in ("", "..."):
            assert any(re.fullmatch(pattern, line.strip()) for line in lines), f"{wanted}\n{output}"


@pytest.mark.parametrize(
    "page",
    [
        pytest.param(p, id=p.name, marks=() if p.stem == "tutorial" else pytest.mark.exhaustive)
        for p in PAGES
        if BLOCK.search(p.read_text("utf-8"))
    ],
)
def test_a_page_does_what_it_says(page):
    for language, text in BLOCK.findall(page.read_text("utf-8")):
        if language == "toml":
            write(re.match(r"# (\S+\.toml)\n", text)[1], text)
        elif language == "python":
            exec(text, {})
        for command in (
            re.split(r"^\$ wain ", text, flags=re.MULTILINE)[1:] if language == "console" else ()
        ):
            line, *expected = command.splitlines()
            done = wain(line, None)
            assert done.exit_code < 2 or any(each.startswith("error") for each in expected), (
                done.output
            )
            shows(done.output, expected)


@pytest.mark.exhaustive
def test_the_commands_in_the_readmes_table():
    rows = [
        line
        for line in (ROOT / "README.md").read_text("utf-8").splitlines()
        if line.startswith("|")
    ]
    elsewhere = ("serve", "site FOLDER")  # the browser's tests run on these
    lines = re.findall(r"`wain ([^`]+)`", "\n".join(rows))
    commands = [line for line in lines if line not in elsewhere]
    assert len(commands) > 5
    for line in commands:
        assert wain(line).stdout


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
