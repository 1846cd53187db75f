"""What was saved with each release still opens. The files beside this one are never edited."""

import shutil
from pathlib import Path

import pytest

from support import built, wain, wain_json, write
from wainwright.engine.loading.library import shipped_catalogs
from wainwright.rules.selection.needs import with_every_amendment
from wainwright.rules.sources.files import Files
from wainwright.rules.sources.releases import first_text_of, releases
from wainwright.rules.sources.shipped import sample_paths
from wainwright.rules.sources.words import gist

COMMITS = ("7b4df7f", "18fe8a8")  # oldest first
HERE = Path(__file__).parent


def saved(pattern):
    paths = [path for commit in COMMITS for path in sorted((HERE / commit).glob(pattern))]
    return pytest.mark.parametrize("path", paths, ids=lambda p: f"{p.parts[-3]}-{p.stem}")


def names_in(commit):
    lines = (HERE / commit / "names.txt").read_text("utf-8").splitlines()
    return {(sort, owner): names for sort, owner, *names in map(str.split, lines[1:])}


@pytest.fixture(scope="module")
def book():
    return with_every_amendment(tuple(shipped_catalogs(Files())))


@pytest.mark.exhaustive
@saved("samples/*.toml")
def test_a_sample_is_still_legal(path):
    shutil.copy(path, ".")
    assert wain_json(f"build {path.name}")["unknown"] == []


@saved("samples/*.toml")
def test_a_released_sample_is_frozen(path):
    """Those that changed before this was a rule are kept as they first were."""
    shipped = sample_paths()[path.stem]
    first = first_text_of(shipped) if path.parts[-3] == COMMITS[0] else None
    assert Path(first or shipped).read_text("utf-8") == path.read_text("utf-8")


@pytest.mark.parametrize(
    "change",
    [
        '[turret.cannon]\nkind = "weapon"\nweight = "5,000 lb"',
        'without = ["turret.cannon.accuracy"]\n[turret.cannon]\nweight = "5,000 lb"',
    ],
)
def test_a_design_made_from_the_first_tank_opens(change):
    write("mine.toml", f'from = "tank"\n{change}\n')
    found = built("mine.toml", None)
    assert (found["turret.cannon.weight"], found["turret.cannon.cost"]) == (5000, 90_000)
    assert "version 0.1.0" in wain("build mine.toml", None).stderr


def test_a_slip_in_a_design_made_from_the_tank_is_still_reported():
    write("mine.toml", 'from = "tank"\n[turret.cannon]\nboar = "90 mm"\n')
    assert 'did you mean "bore"' in wain("build mine.toml", 2).stderr


@pytest.mark.exhaustive
@saved("cookbook/*.toml")
def test_a_recipe_still_gives_its_figures(path):
    shutil.copytree(path.parent, ".", dirs_exist_ok=True)
    checked = wain_json(f"check {path.name}")
    assert checked["problems"] == []
    assert checked["examples_passed"] == path.read_text("utf-8").count("[example.")


def names_now(book, sort, owner):
    if sort == "members":
        members = book.kinds[owner].members.values()
        return {f"{m.name}:{m.sort}:{m.type.unit.text or m.type.sort}" for m in members}
    if owner != "-":
        return set(getattr(book.tables[owner], sort))
    found = {"catalogs": [each.id for each in book.ruleset.catalogs], "samples": sample_paths()}
    found |= {
        "amendments": book.ruleset.amendments,
        "sections": book.sections,
        "states": book.states,
    }
    return set(found[sort])


@pytest.mark.parametrize("commit", COMMITS)
def test_every_name_is_still_there_with_its_unit(book, commit):
    lost = {key: set(names) - names_now(book, *key) for key, names in names_in(commit).items()}
    assert {where: names for where, names in lost.items() if names} == {}


def test_no_check_takes_the_label_by_which_a_design_may_waive_another(book):
    for kind in book.kinds.values():
        labels = [gist(each.label) for each in kind.members.values() if each.sort == "check"]
        assert len(set(labels)) == len(labels), kind.name


def test_the_lists_that_the_engine_goes_by_are_the_releases():
    for commit, known in zip(COMMITS, releases(), strict=True):
        listed = {k: {n.partition(":")[0] for n in names} for k, names in names_in(commit).items()}
        assert known.items() <= listed.items()
        assert {sort for sort, _ in listed.keys() - known} == {"catalogs", "amendments", "samples"}
