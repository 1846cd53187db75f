"""The four jobs, done in a real browser."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from browsing import figure, needs_a_browser, open_part
from support import built

pytestmark = needs_a_browser


@pytest.fixture
def page(tab):
    """A new copy of the runabout, open in the design view, and saved as `page.file`."""
    tab.goto("/")
    tab.file = Path("car.toml")
    tab.get_by_label("Call it").fill("Car")
    tab.get_by_role("button", name="Runabout").click()
    tab.wait_for_url("**/design?*")
    return tab


def test_build(page):
    open_part(page, "Drivetrain")
    expect(page.get_by_role("heading", name="Drivetrain")).to_be_focused()
    power, weight = page.locator("#set-power"), figure(page, "body.drivetrain.total_weight")
    power.fill("100")
    expect(weight).to_have_text("180 lb")  # 1.5 lb a kW, and 30 lb
    power.press("Enter")
    page.get_by_role("button", name="Undo").click()
    expect(weight).to_have_text("142.5 lb")

    page.get_by_label("So that").fill("body.drivetrain.weight >= 330 lb")
    page.get_by_role("button", name="Solve").click()
    page.get_by_role("button", name="Use it").click()
    expect(power).to_have_value("200")

    open_part(page, "Body")
    page.get_by_label("Search the parts").fill("thruster")
    page.keyboard.press("Enter")
    page.locator("#input-thrust").fill("10")
    page.keyboard.press("Enter")
    expect(page.locator("#findings")).to_contain_text("It needs TL9")
    expect(page.locator(".tree [aria-current] .flag")).to_be_visible()
    page.get_by_role("button", name="Waive").click()
    expect(page.locator("#sheet")).to_contain_text("Waived")

    page.get_by_label("Metric").check()
    expect(weight).to_have_text("149.7 kg")
    page.get_by_text("Download").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="markdown").click()
    assert "149.7 kg" in download.value.path().read_text("utf-8")
    assert "# Sheet steel." in page.file.read_text()


def test_audit(page):
    page.get_by_role("link", name="Audit", exact=True).click()
    expect(figure(page, "empty_weight")).to_have_class("moved")
    expect(figure(page, "tl")).not_to_have_class("moved")
    figure(page, "body.driver.total_weight").click()
    expect(page.locator("#why h1")).to_have_text("body.driver.total_weight = 30 lb")
    expect(page.locator(".waterfall")).to_contain_text("errata/p74-crew-station-weight")
    expect(page.locator(".waterfall rect.rise")).to_be_visible()
    page.get_by_role("link", name="change this").first.click()
    expect(page.get_by_label("New formula")).to_have_value("previous")


def test_variants(page):
    page.get_by_role("link", name="Variants", exact=True).click()
    station = "errata/p74-crew-station-weight"
    expect(page.locator(f'[id="effect-{station}"]')).to_contain_text(
        "If off: Empty weight 2,111 lb → "
    )
    page.locator(f'[id="switch-{station}"]').click()
    expect(page.get_by_role("button", name=f"Drop -{station}")).to_be_visible()
    assert built(page.file)["body.driver.weight"] == 0

    page.get_by_label("Against", exact=True).fill("errata")
    page.get_by_role("button", name="Compare").click()
    expect(page.locator("#comparison")).to_contain_text(station)
    page.get_by_label("Vary", exact=True).select_option("frame")
    page.get_by_role("button", name="Draw").click()
    expect(page.locator("#chart circle")).to_have_count(6)


def test_house_rules(page):
    before = built(page.file)["structure_weight"]
    page.get_by_role("link", name="House rules").click()
    page.get_by_role("link", name="frame", exact=True).click()
    page.locator('[id="frame.light.weight"] a').click()
    page.get_by_label("New formula").fill("2 lb")
    expect(page.locator("#changing .error")).to_contain_text("but this gives a mass")
    page.get_by_label("New formula").fill("previous * 2")
    expect(page.locator("#preview")).to_contain_text("Empty weight")
    assert not Path("house-rules.toml").exists()
    page.get_by_role("button", name="Save the house rule").click()
    expect(page.get_by_role("heading", name="house-rules/frame-light-weight")).to_be_visible()
    assert built(page.file)["structure_weight"] == pytest.approx(before * 2)

    page.get_by_role("link", name="House rules").click()
    for label, typed in {
        "Name": "Tea urn",
        "Base weight": "12",
        "Base volume": "1",
        "Base cost": "40",
    }.items():
        page.get_by_label(label).fill(typed)
    page.get_by_role("button", name="Save the house rule").click()
    expect(page.get_by_role("heading", name="house-rules/tea-urn")).to_be_visible()
    page.get_by_role("link", name="Design").click()
    open_part(page, "Body")
    page.get_by_role("button", name="Tea urn").click()
    page.get_by_role("button", name="Add it").click()
    expect(figure(page, "body.tea_urn.total_weight")).to_have_text("12 lb")


def test_a_file_changed_on_disk_is_loaded_again(page):
    page.file.write_text(page.file.read_text().replace('"75 kW"', '"20 kW"'))
    expect(figure(page, "body.drivetrain.total_weight")).to_have_text("60 lb")
    expect(page.get_by_role("status")).to_contain_text("changed on disk")
