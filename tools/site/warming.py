"""Warming the web edition, in Pyodide, when the site is built.

It does what a newcomer does. That fills the cache, shows which modules are needed first, and gives
the pages that are shown until Python is up.
"""

import atexit
import json
import shutil
import sys
from html.parser import HTMLParser
from pathlib import Path
from typing import Any

from wainwright.rules.sources import sample_paths
from wainwright.tools.formats.pages import environment
from wainwright.tools.site.assets import AssetFinder
from wainwright.tools.site.host import Answer, Host, Request, cache_folder, use_the_warm_cache
from wainwright.tools.workbench import app

PREFIX = "/-prefix-"  # the shell puts its tab's own in its place
CAMPAIGN = "/campaign"
_PROVISIONAL = [("X-Provisional", "1")]


class _Page(HTMLParser):
    """What a page says to its scripts: its fragments' addresses, and its sample."""

    def __init__(self, html: bytes) -> None:
        super().__init__()
        self.fragments: list[str] = []
        self.sample = ""
        self.feed(html.decode())

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        said = {name: value or "" for name, value in attrs}
        if "data-load" in said:
            self.fragments.append(said["data-load"].removeprefix(PREFIX))
        if said.get("name") == "sample" and not self.sample:
            self.sample = said["value"]


class _Newcomer:
    def __init__(self, finder: AssetFinder) -> None:
        use_the_warm_cache(finder.load)
        self.host = Host(CAMPAIGN, "the build")

    def get(self, address: str) -> Answer:
        return self._ask(Request("GET", PREFIX, address, _PROVISIONAL))

    def post(self, route: str, **fields: str) -> Any:
        request = Request("POST", PREFIX, route, [("Content-Type", "application/json")])
        return json.loads(self._ask(request, json.dumps(fields).encode()).body)

    def _ask(self, request: Request, body: bytes = b"") -> Answer:
        answer = self.host.answer(json.dumps(request._asdict()), body)
        if answer.status >= 400:
            raise RuntimeError(f"{request.address} answered {answer.status}: {answer.body!r}")
        return answer

    def open(self, address: str) -> dict[str, Answer]:
        """All the answers that a browser needs to show the page at an address."""
        answer = self.get(address)
        if location := dict(answer.headers).get("Location"):
            return {address: answer} | self.open(location.removeprefix(PREFIX))
        fragments = _Page(answer.body).fragments
        return {address: answer} | {fragment: self.get(fragment) for fragment in fragments}

    def start_a_design(self) -> None:
        """Takes the home page's offer of a first design, and opens it."""
        started = self.post("/new", sample=_Page(self.get("/").body).sample)
        self.open(started["go"].removeprefix(PREFIX))


def _as_json(answers: dict[str, Answer]) -> dict[str, Any]:
    return {
        address: {"status": answer.status, "headers": answer.headers, "body": answer.body.decode()}
        for address, answer in answers.items()
    }


def fill_the_cache(output: str, finder: AssetFinder) -> None:
    """Writes the cache, and the answers that need no Python, into a folder."""
    newcomer = _Newcomer(finder)
    static = Path(app.__file__).with_name("static").iterdir()
    files = ["/page.css", *(f"/static/{path.name}" for path in static)]
    answers = {
        "static": {address: newcomer.get(address) for address in files},
        "home": newcomer.open("/"),
    }
    for name in sample_paths():
        answers[f"sample-{name}"] = newcomer.open(f"/sample?name={name}")
    newcomer.start_a_design()
    answers["campaign"] = {"/": newcomer.get("/")}
    for template in environment().list_templates():
        environment().get_template(template)
    atexit._run_exitfuncs()  # which write the cache's small entries
    shutil.copytree(cache_folder(), Path(output, "cache"), copy_function=shutil.copyfile)
    text = json.dumps({group: _as_json(own) for group, own in answers.items()})
    Path(output, "answers.json").write_text(text, "utf-8")


def list_what_is_needed(output: str, finder: AssetFinder, at_start: str) -> None:
    """Writes which modules and assets a first design takes, now that the cache is warm."""
    _Newcomer(finder).start_a_design()
    needed = {"at_start": at_start.split(), "modules": [*sys.modules], "assets": finder.loaded}
    Path(output, "needed.json").write_text(json.dumps(needed), "utf-8")
