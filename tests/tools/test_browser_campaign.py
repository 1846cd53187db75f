"""A campaign's rules, comparisons and charts, in a real browser."""

import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

from browsing import at_length_in_a_browser, fill_in, paste, save_rule, says
from support import ROOT, built, write

pytestmark = at_length_in_a_browser


@pytest.fixture
def page(tab):
    for name in ("barge.toml", "punt.toml"):
        shutil.copy(ROOT / "tests/released/format-1" / name, ".")
    write("tug.toml", 'kind = "barge"\nrules = ["./barge.toml"]\nhold = "880 cf"')
    return tab


def test_a_limit_is_tried_on_the_fleet_and_then_corrected_switched_off_and_removed(page):
    page.goto("/")
    page.get_by_role("link", name="House rules").click()
    page.get_by_role("link", name="A limit").click()
    fill_in(page, {"This figure": "hold", "The limit": "875 mph"})
    expect(page.locator("#writing .error")).to_contain_text("a speed")
    fill_in(page, {"The limit": "875"})
    expect(page.locator("#preview")).to_contain_text("Tug becomes illegal")
    assert not Path("house-rules.toml").exists()
    save_rule(page)
    built("tug.toml", 1)

    page.get_by_role("link", name="Correct").click()
    fill_in(page, {"The limit": "800"})
    save_rule(page)
    built("punt.toml", 1)
    page.get_by_role("button", name="Switch off").click()
    expect(page.get_by_role("status")).to_contain_text("becomes legal")
    page.get_by_role("button", name="Remove").click()
    expect(page.locator("article")).to_have_count(0)
    assert "amendment" not in Path("house-rules.toml").read_text()


def test_a_block_is_pasted_into_a_grid_unless_it_does_not_fit(page):
    page.goto("/rules?file=punt.toml&address=timber")
    corner = page.get_by_label("pine, Weight")
    paste(corner, "1\t2\t3\n4\t5\t6\n")
    expect(page.get_by_role("status")).to_contain_text("does not fit")
    says(page, "Saved")
    paste(corner, "2\t1.5\r\n3\t$5/sf\r\n")
    corner.press("Enter")
    expect(page.get_by_label("oak, Weight")).to_be_focused()
    expect(page.locator("#preview")).to_contain_text("4 → 5")
    save_rule(page)
    assert Path("house-rules.toml").read_text().endswith('\n"timber.oak.cost" = 5\n')
    assert built("punt.toml")["price"] == 3000


def test_an_option_shows_the_fields_that_it_needs(page):
    page.goto("/rules?file=punt.toml&form=option&address=barge")
    expect(page.get_by_label("The choices")).to_be_hidden()
    expect(page.get_by_label("Figure 2")).to_be_hidden()
    answers = {"Name": "Paint", "A design gives": "one of a list", "The choices": "tar, gilt"}
    answers |= {"Figure 1": "Price", "Change 1": "goes up by %", "Amount 1": "25"}
    fill_in(page, answers | {"Choice 1": "gilt"})
    expect(page.get_by_label("Figure 2")).to_be_visible()
    save_rule(page)
    page.get_by_role("link", name="Design").click()
    page.get_by_label("Paint").select_option("gilt")
    expect(page.locator("#sheet")).to_contain_text("$3,000")


@pytest.mark.parametrize(
    ("address", "printed", "left_out"),
    [
        (
            "/rules",
            "Was: area \N{MULTIPLICATION SIGN} (cost from timber for planks). Now: 50% more.",
            "Add something new",
        ),
        ("/rules/handout?catalog=house-rules.toml", "Tolls are up.", None),
        ("/compare?r=-./house-rules.toml&r=saved", "What matters most", "Download it as"),
        ("/variants?file=punt.toml&r=./barge.toml&r=saved", "$3,600 (+$1,200)", "Side by side"),
        ("/chart?file=punt.toml&vary1=hold&range1=1..870&show1=price", "$3,600", "The points"),
    ],
)
def test_it_prints(page, address, printed, left_out):
    page.goto("/rules?address=barge.price")
    answers = {"It": "goes up by %", "New formula, figure or percentage": "50"}
    fill_in(page, answers | {"Why": "Tolls are up."})
    save_rule(page)
    page.goto(address)
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 700, "height": 990})
    expect(page.locator("main")).to_contain_text(printed, use_inner_text=True, ignore_case=True)
    assert not left_out or left_out.lower() not in page.locator("body").inner_text().lower()
    overhangs = "all => all.some(each => each.getBoundingClientRect().right > 701)"
    assert not page.locator("main *").evaluate_all(overhangs)
    assert 1 <= page.pdf().count(b"/Type /Page\n") <= 2


def test_a_draft_keeps_the_units_that_it_was_typed_in(page):
    page.goto("/rules?file=punt.toml&address=timber")
    page.get_by_label("oak, Weight").fill("4")
    page.get_by_label("Metric").check()
    expect(page.locator("#preview")).to_contain_text("14.65 → 19.53")
    expect(page.locator("#writing")).to_contain_text("Weight (lb/sf)")
    save_rule(page)
    assert Path("house-rules.toml").read_text().endswith('\n"timber.oak.weight" = 4\n')


def test_a_table_of_ones_own_is_offered_in_a_formula(page):
    page.goto("/rules?file=punt.toml&form=table")
    fill_in(page, {"Name": "Canal dues", "A row is picked by": "a figure, up to each row's own"})
    fill_in(page, {"In this unit": "cf", "Unit of column 1": "$", "Heading of column 1": "Fee"})
    fill_in(page, {"Row 1": "500\t3\nmore\t8"})
    save_rule(page)
    page.get_by_role("link", name="A line on the sheet").click()
    fill_in(page, {"Name": "Dues"})
    page.get_by_label("Formula").press_sequentially("canal d")
    page.keyboard.press("Tab")
    page.keyboard.type("hold")
    save_rule(page)
    assert built("punt.toml")["dues"] == 8
