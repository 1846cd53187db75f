"""The workbench's first screen, its samples, and its fit on a phone, a laptop and paper."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from browsing import at_length_in_a_browser, figure
from support import wain

pytestmark = at_length_in_a_browser
PHONE, LAPTOP = {"width": 375, "height": 667}, {"width": 1280, "height": 720}
IS_UNCOVERED = """control => {
  const { x, y, width, height } = control.getBoundingClientRect();
  return control.contains(document.elementFromPoint(x + width / 2, y + height / 2));
}"""


def test_a_newcomer_starts_in_one_click_from_the_first_screen(tab):
    tab.set_viewport_size(PHONE)
    tab.goto("/")
    start = tab.get_by_role("button", name="Start with a family car")
    expect(start).to_be_in_viewport(ratio=1)
    start.click()
    expect(figure(tab, "empty_weight")).to_have_text("2,111 lb")
    assert [path.name for path in Path().glob("*.toml")] == ["runabout.toml"]


def test_a_sample_is_audited_and_makes_no_file(tab):
    tab.goto("/")
    tab.get_by_role("link", name="Raider", exact=True).click()
    tab.get_by_role("link", name="change this rule").first.click()
    expect(tab.locator("#writing")).to_be_attached()  # though the campaign has another book

    tab.goto("/sample?name=runabout")
    figure(tab, "empty_weight").click()
    expect(tab.locator("#why h1")).to_have_text("Empty weight = 2,111 lb")
    tab.reload()
    expect(tab.locator("#why")).to_contain_text("207.2 lb")
    expect(tab.locator('#why a[href^="/design"]')).to_have_count(0)
    assert not [*Path().glob("*.toml")]


@pytest.mark.parametrize("size", [PHONE, LAPTOP], ids=["phone", "laptop"])
def test_the_header_the_menu_and_the_comparison_fit(tab, size):
    wain("new design the-colonels-staff-car.toml --from jeep")
    tab.set_viewport_size(size)
    tab.goto("/design?file=the-colonels-staff-car.toml")
    if size is LAPTOP:
        assert tab.locator(".file").evaluate("name => name.scrollWidth <= name.clientWidth")
    tab.get_by_text("Print or download").click()
    expect(tab.locator("#papers form")).to_be_in_viewport(ratio=0.99)
    tab.keyboard.press("Escape")
    expect(tab.locator("#papers form")).to_be_hidden()
    assert tab.evaluate("document.documentElement.scrollWidth") == size["width"]

    tab.get_by_role("link", name="Variants").click()
    expect(tab.get_by_role("heading", name="Side by side")).to_be_in_viewport()
    for name in ("Compare", "Draw"):
        button = tab.get_by_role("button", name=name)
        button.evaluate("button => button.scrollIntoView()")
        assert button.evaluate(IS_UNCOVERED)


def test_a_doubt_leads_to_its_card_among_pages_in_order(tab):
    wain("new design jet.toml --from jet")
    tab.goto("/audit?file=jet.toml&show=doubts")
    card = tab.locator(".card", has_text="Jets and rockets")
    card.get_by_role("link", name="Look it up").click()
    expect(tab.locator(".led-to")).to_be_in_viewport()
    expect(tab.locator("header [aria-current]")).to_have_text("Your book")
    pages = tab.locator("#queries nav a").all_inner_texts()
    numbers = [int(page.partition("p. ")[2].split()[0].split("-")[0].strip(",")) for page in pages]
    assert numbers[1:] and numbers == sorted(numbers)
    tab.locator(".led-to").get_by_role("button", name="Use the other reading").click()
    expect(tab.locator("#queries")).to_contain_text("propulsion: the other reading")
