"""Pasting a block, picking a table's figure and adding a choice, in a real browser."""

import pytest
from playwright.sync_api import expect

from browsing import at_length_in_a_browser, fill_in, paste, save_rule
from support import built, copy_released, wain

pytestmark = at_length_in_a_browser


@pytest.fixture
def page(tab):
    copy_released()
    return tab


def test_a_block_goes_by_its_headings_and_names(page):
    page.goto("/rules?file=punt.toml&address=timber")
    corner = page.get_by_label("pine, Weight")
    paste(corner, "Wood\tCost\nElm\t3\n")
    expect(page.get_by_role("status")).to_contain_text("no row \u201cElm\u201d")
    paste(corner, "Wood\tCost ($/yd^2)\t\r\nOak\t45\t\r\n\r\n")
    expect(page.get_by_label("oak, Cost")).to_have_value("$45/yd^2")
    save_rule(page)
    assert built("punt.toml")["price"] == pytest.approx(3000)  # as at $5 a square foot


def test_a_pasted_table_gives_an_option_its_percentage(page):
    page.goto("/rules?file=punt.toml&form=table")
    fill_in(page, {"Name": "Paints"})
    block = 'Paint\t"Cost\n($)"\tMarkup\tLook\t\nTar\t50\t0%\tdull\t\nGilt\t$900\t25%\trich\t\n'
    paste(page.get_by_label("Row 1", exact=True), block)
    expect(page.get_by_label("Heading of column 1")).to_have_value("Cost ($)")
    save_rule(page)
    page.goto("/rules?file=punt.toml&form=option&address=barge")
    choices = {"A design gives": "a row of a table", "The table": "Paints", "Figure 1": "Price"}
    fill_in(page, {"Name": "Finish", **choices, "Change 1": "goes up by %", "Amount 1": "mark"})
    page.get_by_role("option", name="Markup from Paints").click()
    save_rule(page)
    assert built("punt.toml --set finish=gilt")["price"] == built("punt.toml")["price"] * 1.25


def test_a_new_material_is_one_form(tab):
    wain("new design tank --from tank")
    tab.goto("/rules?file=tank.toml")
    tab.get_by_role("link", name="such as a new armor material or a new fuel").click()
    expect(tab.get_by_role("heading", name="Which list is it for?")).to_be_visible()
    tab.get_by_label("Add it to").select_option(label="Armor materials")
    expect(tab.get_by_role("heading", name="like wood")).to_be_visible()
    tab.get_by_label("It is most like").select_option(label="metal")
    expect(tab.get_by_role("heading", name="like metal")).to_be_visible()
    fill_in(tab, {"Name": "Mithril", "All of armor weight": "half"})
    expect(tab.locator("#preview")).to_contain_text("Mithril")
    save_rule(tab)
    plate = "tank.toml --set body.armor.quality=standard --set body.armor.material="
    metal, mithril = (built(plate + name, None)["body.armor.rate"] for name in ("metal", "mithril"))
    assert mithril == pytest.approx(metal / 2)
    tab.get_by_role("link", name="Correct").click()
    expect(tab.get_by_label("All of armor weight")).to_have_value("50% less")


def test_a_row_that_other_tables_need_says_so(tab):
    tab.goto("/rules?address=armor_material")
    block = "Material\tRigid\tFirst TL\tMaximum PD\t\nBone\tyes\t0\t3\t\n"
    paste(tab.get_by_label("New row 1, Material"), block)
    expect(tab.locator("#preview")).to_contain_text("until it is in Armor weight and Armor cost")
