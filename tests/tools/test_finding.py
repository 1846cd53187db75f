"""The workbench's searches: the box at the top, and those for a part to add."""

import html
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from browsing import needs_a_browser
from support import write

pytestmark = [*needs_a_browser, pytest.mark.exhaustive]


@pytest.fixture
def page(tab):
    write("car.toml", 'from = "runabout"\nname = "Car"')
    tab.goto("/design?file=car.toml")
    return tab


def test_a_part_that_does_not_fit_here_leads_to_where_it_does(page):
    page.get_by_label("Search the parts").fill("diesel engine")
    expect(page.locator("#parts-found li").first).to_contain_text("add it to Body")
    page.keyboard.press("Enter")
    expect(page.locator("#input-type")).to_have_value("diesel")

    box = page.get_by_label("Search the parts")
    for words, kind in (("machine gun", "Gun"), ("gunner", "Crew station"), ("cannon", "Gun")):
        box.fill(words)
        box.press("Enter")
        expect(page.locator("#adding h3")).to_have_text(re.compile(f"^{kind} "))
    box.fill("Mars")
    expect(page.locator("#fitting")).to_contain_text("No part matches")
    box.fill("")
    expect(page.locator("#fitting summary").first).to_be_visible()


def test_a_ready_made_weapon_is_taken_by_its_name_from_each_box(page):
    def take(entry):
        expect(page.get_by_label("Take", exact=True)).to_have_value(entry)
        with page.expect_navigation():
            page.get_by_role("button", name="Take it", exact=True).click()
        assert entry in Path("car.toml").read_text()
        page.goto("/design?file=car.toml&part=body")

    page.get_by_label("Search", exact=True).fill("12-pounder")
    page.get_by_label("First results").get_by_role("link", name="Add to Body").first.click()
    take("ready_made_guns#twelve_pounder")

    page.get_by_label("Search the parts").fill("15mm chaingun")
    page.keyboard.press("Enter")
    take("ready_made_guns#chaingun")

    page.get_by_role("button", name="Take one from another design").click()
    page.get_by_label("Search what there is to take").fill("swivel")
    take("ready_made_guns#swivel_gun")


def test_a_limit_offers_the_main_weights_first(page):
    page.goto("/rules?file=car.toml&form=limit")
    page.get_by_label("This figure").press_sequentially("weight")
    for label in ("Loaded weight", "Empty weight"):
        expect(page.get_by_role("option", name=label, exact=True)).to_be_visible()


@pytest.mark.parametrize("words", ["p. 74", "sealed section", "jeep", "heavy N-PAWS"])
@pytest.mark.served_only
def test_every_result_leads_to_a_page_that_has_it(page, words):
    def fetched(address):
        answer = page.request.get(address)
        assert answer.ok, address
        return answer.text()

    glance = fetched(f"/search/glance?file=car.toml&q={words}")
    links = [html.unescape(link) for link in re.findall(r'href="(.*?)"', glance)]
    assert links and (words != "p. 74" or links[0].endswith("p74-crew-station-weight"))
    for link in links:
        address, _, anchor = link.partition("#")
        text = fetched(address)
        assert "There is nothing at" not in text and (not anchor or f'id="{anchor}"' in text)


def test_a_ready_made_weapon_leads_to_its_own_figures(page):
    page.get_by_label("Search", exact=True).fill("20mm Gatling")
    page.get_by_label("First results").get_by_role("link", name="20mm Gatling").first.click()
    expect(page.locator("#why")).to_contain_text("20mm Gatling")
    expect(page.locator("#sheet tr:has(.chosen)")).to_contain_text("20mm Gatling")


def test_the_switches_and_the_library_have_the_same_search(page):
    page.goto("/variants?file=car.toml")
    shown = page.locator(".switch:visible")
    for words in ("page 74", "the crew statoins weight", "stations weigh"):
        page.get_by_label("Search the amendments").fill("Mars")
        expect(shown).to_have_count(0)
        page.get_by_label("Search the amendments").fill(words)
        expect(page.locator("[id$=p74-crew-station-weight].switch")).to_be_visible()
        assert shown.count() < 10

    write("scarab.toml", 'from = "jeep"\nname = "Scarab"')
    page.goto("/")
    expect(page.locator("[data-item]")).to_have_count(2)
    for words, name in (("cars", "Car"), ("sc", "Scarab")):
        page.get_by_label("Search your designs").fill(words)
        expect(page.locator("[data-item]:visible td:first-child")).to_have_text([name])
