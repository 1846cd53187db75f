"""Whole designs: listed, copied, varied, renamed, deleted and restored, and put on paper."""

import csv
import io
from pathlib import Path

import pytest
from playwright.sync_api import expect

from browsing import needs_a_browser
from support import built, catalog, wain, wain_json, write

pytestmark = pytest.mark.usefixtures("river")
RAFTS = """
[kind.raft]
input.logs = { sheet = "main" }
value.load = { unit = "lb", formula = "logs * 100 lb", headline = true, sheet = "main" }
check.narrow = { require = "logs < 10", message = "Too wide." }
[sheet.main]
"""


def raft(name, logs, more=""):
    text = f'name = "{name}"\nkind = "raft"\nrules = ["./game.toml"]\nlogs = {logs}\n{more}'
    return write(f"{name.lower()}.toml", text)


def test_a_variant_follows_its_original_and_a_copy_does_not():
    wain("library copy punt Twin")
    wain("library variant punt 'Mk. II'")
    write("punt.toml", Path("punt.toml").read_text().replace("870 cf", "860 cf"))
    assert [built(name)["hold"] for name in ("twin.toml", "mk-ii.toml")] == [870, 860]
    assert wain_json("build mk-ii.toml")["name"] == "Mk. II"
    assert "already a twin.toml" in wain("library rename punt twin", 2).stderr


def test_renaming_mends_all_that_names_it():
    write("a/tug.toml", 'FROM = "..\\\\punt.toml" # Ours.\n[spare]\nfrom = "../punt.toml#winch"')
    catalog('[example.e]\ndesign = "punt.toml"\nexpect.hold = "870 cf"', "h", ["./barge.toml"])
    before = built("a/tug.toml", None)
    wain("library rename punt.toml 'Old Faithful'")
    assert built("a/tug.toml", None) == before and "# Ours." in Path("a/tug.toml").read_text()
    assert "1 example passed" in wain("check h.toml").stdout and not Path("punt.toml").exists()


def test_deleting_has_a_way_back_and_takes_nothing_from_another():
    before = Path("punt.toml").read_bytes()
    wain("library variant punt tug")
    assert "tug is made from it" in wain("library delete punt", 2).stderr
    for name in ("tug", "punt"):
        wain(f"library delete {name}")
    write("punt.toml", 'kind = "barge"')
    assert "It is in punt-2.toml" in wain("library restore punt").stdout
    assert Path("punt-2.toml").read_bytes() == before


def test_several_designs_make_a_table_or_a_booklet():
    catalog(RAFTS)
    files = f"{raft('Wide', 12)} {raft('=Slim', 2)}"
    rows = [*csv.reader(io.StringIO(wain(f"build {files} --format csv", 1).stdout))]
    assert rows[1:] == [["Wide", "1,200 lb", "breaks a rule"], ["'=Slim", "200 lb", "legal"]]
    page = wain(f"build {files} --booklet --format html", 1).stdout
    assert 'href="#design-2"' in page and 'id="design-2"' in page and "Too wide." in page
    assert [each["name"] for each in wain_json(f"build {files}", 1)["designs"]] == ["Wide", "=Slim"]


@pytest.mark.parametrize("form", ["text", "json", "html", "csv", "markdown"])
def test_the_players_sheet_has_nothing_of_the_gms(form):
    catalog(RAFTS)
    raft("Odd", 12, 'note = "Cursed"\nwaive.narrow = "Magic"\npin.load = "5 lb"')
    whole, theirs = (
        wain(f"build odd.toml --format {form} {each}").stdout for each in ("", "--player")
    )
    for secret in ("Cursed", "Magic", "computed"):
        assert secret in whole and secret not in theirs


@pytest.mark.exhaustive
@needs_a_browser[0]
@needs_a_browser[1]
def test_the_library_in_a_browser(tab):
    catalog(RAFTS)
    for name, logs in (("Wide", 12), ("Slim", 2), ("Fair", 5)):
        raft(name, logs)
    tab.goto("/")
    names = tab.locator("#library td:first-child:visible")
    expect(names).to_have_text(["Fair", "Slim", "Wide"])
    tab.get_by_role("link", name="Load").click()
    expect(names).to_have_text(["Slim", "Fair", "Wide"])
    tab.get_by_label("Search your designs").fill("breaks")
    expect(names).to_have_text(["Wide"])

    tab.get_by_label("More for Wide").click()
    tab.get_by_label("A new name for Wide").fill("Slim")
    tab.keyboard.press("Enter")
    tab.get_by_role("button", name="Rename").click()
    expect(tab.locator("#library .error:visible")).to_contain_text("name is taken by")
    tab.get_by_label("A new name for Wide").fill("Broad")
    tab.get_by_role("button", name="Rename").click()
    expect(names).to_have_text(["Broad"])
    tab.get_by_label("More for Broad").click()
    tab.get_by_role("button", name="Delete").click()
    tab.get_by_text("Deleted (1)").click()
    tab.get_by_role("button", name="Restore", exact=True).click()
    expect(names).to_have_text(["Broad"])

    with tab.expect_popup() as opened:
        tab.get_by_role("button", name="Print a booklet").click()
    opened.value.wait_for_load_state()
    assert opened.value.pdf().count(b"/Type /Page\n") == 4
    tab.get_by_text("Samples of other games").click()
    tab.get_by_role("link", name="Raider", exact=True).click()
    expect(tab.get_by_role("heading", name="Raider")).to_be_visible()
    assert len([*Path().glob("*.toml")]) == 4
