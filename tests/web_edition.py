"""The web edition on a static host. WAIN_SITE names the folder that `wain site` wrote."""

import base64
import functools
import hashlib
import json
import os
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urljoin, urlsplit

from wainwright.tools.site.building import write_version

SITE = os.environ.get("WAIN_SITE") and Path(os.environ["WAIN_SITE"]).resolve()
SUB_PATH = "/games/our club/wain/"


def copy_of_the_site(folder, changes):
    """Writes the site as another version. `changes` has a function for each file to alter."""
    [version] = (SITE / "versions").iterdir()
    files = {path.name: path.read_bytes() for path in version.iterdir()}
    files |= {name: change(files[name]) for name, change in changes.items()}
    write_version(folder, files, (SITE / "licences.txt").read_bytes())
    return folder


class _Handler(SimpleHTTPRequestHandler):
    def translate_path(self, path):
        self.directory = str(self.server.site)
        inside = path.removeprefix(SUB_PATH.replace(" ", "%20"))
        return super().translate_path(f"/{inside}" if inside != path else "/nowhere")

    def guess_type(self, path):
        is_too_new = path.endswith((".mjs", ".wasm"))  # for many a host
        return "application/octet-stream" if is_too_new else super().guess_type(path)

    def do_GET(self):
        self.server.asked.append(self.path)
        if self.server.is_down or any(map(self.path.endswith, self.server.withheld)):
            self.close_connection = True
        else:
            super().do_GET()

    def log_message(self, *_):
        pass


class StaticHost(ThreadingHTTPServer):
    """It serves a site under a sub-path, and notes what it is asked for."""

    def __init__(self, site, handler=_Handler):
        super().__init__(("127.0.0.1", 0), handler)
        self.site, self.asked, self.withheld, self.is_down = site, [], [], False
        self.origin = f"http://127.0.0.1:{self.server_port}"
        self.address = self.origin + SUB_PATH.replace(" ", "%20")
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def handle_error(self, *_):
        """A browser drops its connections when a tab closes."""

    def stop(self):
        self.shutdown()
        self.server_close()


# The workbench's other tests read and write its files. So for them, the site's store is a folder.
FOLDER_STORE = """
export class Overtaken extends Error {}
export const machine = async () => "the tests";
const post = (body) => fetch("/folder", { method: "POST", body });
const ask = async (job) => (await post(JSON.stringify(job))).json();
export async function read(known) {
  const { revision, files } = await ask({ known });
  const decoded = ([name, text]) => [name, Uint8Array.fromBase64(text)];
  return { revision, files: files && new Map(Object.entries(files).map(decoded)) };
}
export async function write(known, changes) {
  const encoded = ([name, data]) => [name, data?.toBase64() ?? null];
  const { revision } = await ask({ known, changes: [...changes].map(encoded) });
  if (!revision) throw new Overtaken();
  return revision;
}
"""


class _FolderHandler(_Handler):
    def _files(self):
        folder = self.server.folder
        paths = sorted(path for path in folder.rglob("*") if path.is_file())
        files = {
            path.relative_to(folder).as_posix(): base64.b64encode(path.read_bytes()).decode()
            for path in paths
        }
        return hashlib.sha256(repr(files).encode()).hexdigest(), files

    def _save(self, name, text):
        path = self.server.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if text is None:
            path.unlink()
        else:
            (unfinished := self.server.site / "saving").write_bytes(base64.b64decode(text))
            unfinished.replace(path)

    def do_POST(self):
        job = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        revision, files = self._files()
        is_known = revision == job["known"]
        for name, text in job.get("changes", ()) if is_known else ():
            self._save(name, text)
        if "changes" in job:
            answer = {"revision": self._files()[0] if is_known else ""}
        else:
            answer = {"revision": revision} | ({} if is_known else {"files": files})
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps(answer).encode())


class SiteServer:
    """It stands in for `wain serve`. One tab holds Python, and each test has another of its own."""

    def __init__(self, folder, site, browser):
        copy_of_the_site(site, {"store.js": lambda _: FOLDER_STORE.encode()})
        self._host = StaticHost(site, _FolderHandler)
        self.folder = self._host.folder = folder
        self.origin = self._host.origin
        self._context = browser.new_context()
        shell = self._context.new_page()
        shell.goto(self._host.address)
        shell.locator("html[data-up]").wait_for(state="attached", timeout=120_000)
        self.address = shell.frame("workbench").url
        shell.frame("workbench").goto("about:blank")

    def page_in(self, browser, viewport=None, **how):
        if len(self._context.pages) == 1:
            self._context.clear_cookies()
            self._context.pages[0].evaluate("localStorage.clear()")
        page = self._context.new_page()
        if viewport:
            page.set_viewport_size(viewport)
        page.goto = functools.partial(self._goto, page.goto)
        return page

    def _goto(self, goto, address, **how):
        """A route goes under this tab's root. A page's own links already have that."""
        is_a_route = address.startswith("/") and not address.startswith(urlsplit(self.address).path)
        return goto(urljoin(self.address, f".{address}" if is_a_route else address), **how)

    def stop(self):
        self._context.close()
        self._host.stop()
