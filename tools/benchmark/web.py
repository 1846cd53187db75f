"""python -m wainwright.tools.benchmark.web: the web edition beside its peers, in Chromium."""

import functools
import gzip
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import click
from playwright.sync_api import Browser, Frame, sync_playwright

from wainwright.tools.benchmark.timing import command
from wainwright.tools.site import packages

_VISITS, _EDITS = 5, 15
_BARE_PAGE = """<script>
new Worker("bare.js", { type: "module" }).onmessage = () => document.write("<h1>Up</h1>");
</script>"""
_BARE_WORKER = 'import { loadPyodide } from "./pyodide.mjs"; await loadPyodide(); postMessage(1);'
# A page takes a new stamp once it shows what was saved.
_TIME_THE_SAVE = """field => new Promise((resolve) => {
  const start = performance.now();
  const done = () => resolve((performance.now() - start) / 1000);
  new MutationObserver(done).observe(document.body, { attributeFilter: ["data-stamp"] });
  field.form.requestSubmit();
})"""


@contextmanager
def _hosted(folder: Path, asked: list[Path]) -> Iterator[str]:
    """The address of a static host, which notes each file that it is asked for."""

    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *_: object) -> None:
            asked.append(Path(self.translate_path(self.path)))

    handler = functools.partial(Handler, directory=str(folder))
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/index.html"
        server.shutdown()


@contextmanager
def _served(folder: Path) -> Iterator[str]:
    code = f"import sys\n{command('serve', folder, '--no-browser')}"
    with subprocess.Popen([sys.executable, "-uc", code], stdout=subprocess.PIPE) as server:
        assert server.stdout
        yield re.findall(r"http://\S+", server.stdout.readline().decode())[0]
        server.terminate()


def _bare_start(browser: Browser, address: str) -> float:
    with browser.new_page() as tab:
        start = time.perf_counter()
        tab.goto(address)
        tab.wait_for_function("() => document.querySelector('h1')")
        return time.perf_counter() - start


def _start_a_design(page: Frame) -> None:
    page.locator("#first-design button").click()
    page.wait_for_function("() => document.querySelector('html[data-ready] #set-name')")


def _edit(page: Frame, path: str) -> float:
    """The median time from saving a figure to the page that shows it."""
    part, _, name = path.rpartition(".")
    page.goto(f"{page.url}&part={part}")
    field, times = page.locator(f"#set-{name}"), []
    for figure in range(_EDITS + 1):
        field.fill(str(50 + figure))
        page.wait_for_timeout(700)  # for the preview, as a person would
        times.append(float(field.evaluate(_TIME_THE_SAVE)))
    return statistics.median(times[1:])


def _compressed_size(files: list[Path]) -> int:
    contents = (file.read_bytes() for file in files if file.is_file())
    return sum(min(len(data), len(gzip.compress(data))) for data in contents)


def _row(measure: str, own: float, peer: str, its: float) -> str:
    return f"| {measure} | {own * 1000:,.0f} ms | {peer} | {its * 1000:,.0f} ms | {own / its:.2f} |"


@click.command()
@click.argument("site", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--edit", required=True, metavar="PATH", help="An input of the first design.")
def benchmark(site: Path, edit: str) -> None:
    with tempfile.TemporaryDirectory() as temporary, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        bare, asked, starts, visits = Path(temporary), list[Path](), [], []
        pages = {"index.html": _BARE_PAGE.encode(), "bare.js": _BARE_WORKER.encode()}
        for name, contents in (packages.from_npm(packages.PYODIDE, bare) | pages).items():
            (bare / name).write_bytes(contents)
        with _hosted(bare, []) as bare_address, _hosted(site, asked) as address:
            for visit in range(1, _VISITS + 1):
                starts.append(_bare_start(browser, bare_address))
                with browser.new_page() as tab:
                    asked.clear()
                    start = time.perf_counter()
                    tab.goto(address)
                    _start_a_design(page := tab.main_frame.child_frames[0])
                    visits.append(time.perf_counter() - start)
                    downloaded = [*asked]
                    own_edit = _edit(page, edit) if visit == _VISITS else 0.0
        (campaign := bare / "campaign").mkdir()
        with _served(campaign) as address, browser.new_page() as tab:
            tab.goto(address)
            _start_a_design(tab.main_frame)
            served_edit = _edit(tab.main_frame, edit)
    first_visit, own_start = statistics.median(visits), statistics.median(starts)
    click.echo("| Measure | The web edition | Peer | | Ratio |\n|---|--:|---|--:|--:|")
    click.echo(_row("A first visit, to a sheet to edit", first_visit, "Pyodide's start", own_start))
    megabytes = _compressed_size(downloaded) / 1e6
    click.echo(f"| Downloaded by then, compressed | {megabytes:.1f} MB | | | |")
    click.echo(_row("An edit, to its new sheet", own_edit, "`wain serve`", served_edit))


benchmark()
