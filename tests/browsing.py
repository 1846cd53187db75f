"""A real browser on a real server, for the tests that work as people do."""

import os
import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from support import process
from web_edition import SITE, SiteServer

CHROMIUM = os.environ.get("WAIN_BROWSER") or shutil.which("chromium")
expect.set_options(timeout=20_000)
needs_a_browser = [
    pytest.mark.skipif(
        not (CHROMIUM or os.environ.get("WAIN_REQUIRE_BROWSER")),
        reason="the browser tests need chromium on the PATH, or its path in WAIN_BROWSER",
    ),
    pytest.mark.browser,
    pytest.mark.xdist_group("browser"),
]
# The quick run does the four jobs in a browser, and leaves the rest of them to CI.
at_length_in_a_browser = [*needs_a_browser, pytest.mark.exhaustive]


class Server:
    def __init__(self, folder, cache):
        self.folder = folder
        self._environment = os.environ | {
            "WAIN_CACHE": str(cache),
            "XDG_STATE_HOME": f"{cache}-state",
        }
        self.start()

    def start(self):
        self._process = process("serve", str(self.folder), "--no-browser", env=self._environment)
        said = self._process.stdout.readline()
        self.printed, self.address = re.search(r"((http://127\.0\.0\.1:\d+/)\S+)", said).groups()
        self.origin = self.address

    def page_in(self, browser, **how):
        """One that has been given the key."""
        page = browser.new_page(base_url=self.address, **how)
        page.request.get(self.printed, max_redirects=0)
        return page

    def stop(self):
        self._process.terminate()
        self._process.communicate()


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture(scope="module")
def server(tmp_path_factory, request):
    folder, base = tmp_path_factory.mktemp("served"), tmp_path_factory.getbasetemp()
    if SITE:
        server = SiteServer(
            folder, base / f"{folder.name}-site", request.getfixturevalue("browser")
        )
    else:
        server = Server(folder, base / "cache")
    yield server
    server.stop()


@pytest.fixture
def tab(browser, server, monkeypatch):
    """It fails the test if a script does, or if a page asks another site for anything."""
    monkeypatch.chdir(server.folder)
    for path in Path().glob("*.*"):
        path.unlink()
    page = server.page_in(browser, viewport={"width": 1366, "height": 820})
    page.set_default_timeout(30_000)
    faults, own = [], (server.origin, "data:")
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda sent: sent.url.startswith(own) or faults.append(sent.url))
    page.on("dialog", lambda dialog: dialog.accept())
    yield page
    page.close()
    assert not faults


def figure(page, path):
    return page.locator(f'#sheet [data-path="{path}"]').first


def part_link(page, name):
    return page.get_by_label("Parts", exact=True).get_by_role("link", name=name, exact=True)


def open_part(page, name):
    part_link(page, name).click()
    expect(page.locator(".tree [aria-current]")).to_have_text(name)


def says(page, state):
    expect(page.locator("#saved")).to_have_text(state)


def paste(field, text):
    field.focus()
    field.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    field.evaluate("(_, text) => navigator.clipboard.writeText(text)", text)
    field.press("ControlOrMeta+v")


def fill_in(page, answers):
    """By their labels. What has a tab in it is pasted."""
    for label, answer in answers.items():
        field = page.locator("#writing").get_by_label(label, exact=True)
        if field.evaluate("field => field.tagName") == "SELECT":
            field.select_option(label=answer)
        elif "\t" in answer:
            paste(field, answer)
        else:
            field.fill(answer)


def save_rule(page):
    page.locator("#writing").evaluate("form => form.dataset.left = 'not yet'")
    page.get_by_role("button", name="Save the house rule").press("Enter")
    refusal = page.locator("#writing .error", has_text="Not saved")
    page.wait_for_function(
        "() => document.querySelector('main') && (!document.querySelector('[data-left]')"
        " || document.querySelector('#saved.unsaved'))"
    )
    assert not refusal.count(), refusal.text_content()
    page.wait_for_load_state()


def write_rule(page, address, answers):
    page.goto(address)
    fill_in(page, answers)
    save_rule(page)
