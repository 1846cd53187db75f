"""The workbench's host in a browser: it hands each request to the WSGI application.

The campaign's folder is in memory. The script that calls this fills it from the browser's store,
and stores what a request has changed before the page hears the answer.
"""

import gc
import json
import os
import site
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

import jinja2
from flask import Flask
from werkzeug.test import Client

from wainwright.rules.cache import suppliers
from wainwright.tools.editing.sharing.parcels import MACHINE
from wainwright.tools.formats.pages import environment
from wainwright.tools.site.linked import linked_app
from wainwright.tools.workbench import links
from wainwright.tools.workbench.app import create_app
from wainwright.tools.workbench.editions import Edition
from wainwright.tools.workbench.workspace import Workspace

LINKED = "/linked"


class Request(NamedTuple):
    method: str
    prefix: str  # the path under which this tab shows the workbench
    address: str  # the rest of the path, and the query
    headers: list[tuple[str, str]]
    link: str = ""  # the shared link in the tab's address, if any


class Answer(NamedTuple):
    status: int
    headers: list[tuple[str, str]]
    body: bytes
    changes: dict[str, bytes | None]  # by file; None for one that is gone


def cache_folder() -> Path:
    """Where the cache that was warmed when the site was built is unpacked."""
    return Path(site.getsitepackages()[0], "wainwright-cache")


def use_the_warm_cache(load: Callable[[str], object]) -> None:
    """`load` fetches an entry of the cache, if one of that name was made."""
    suppliers.append(load)
    cache_folder().mkdir(exist_ok=True)
    os.environ["WAIN_CACHE"] = str(cache_folder())
    environment().bytecode_cache = jinja2.FileSystemBytecodeCache(str(cache_folder()))
    gc.set_threshold(600_000)  # loading makes many objects and little garbage


class Host:
    def __init__(self, folder: str, machine: str) -> None:
        """`machine` tells this browser's exports from those of any other."""
        os.environ[MACHINE] = machine
        self._folder = Path(folder)
        self._folder.mkdir(exist_ok=True)
        self._app = create_app(folder, edition=Edition.WEB)
        self._link = ""  # the last, which is remembered when the address has moved on
        self._linked: Flask | None = None
        self._workspace: Workspace = self._app.extensions["workspace"]
        self._stored: dict[str, bytes] = {}
        self._history = self._workspace.history

    def files(self) -> dict[str, bytes]:
        paths = (path for path in self._folder.rglob("*") if path.is_file())
        return {path.relative_to(self._folder).as_posix(): path.read_bytes() for path in paths}

    def load(self, stored: Mapping[str, bytes]) -> None:
        """Makes the folder hold just what the store does."""
        self._stored = {name: bytes(contents) for name, contents in stored.items()}
        for name, contents in _difference(self.files(), self._stored).items():
            path = self._folder / name
            if contents is None:
                path.unlink()
            else:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(contents)

    def answer(self, request_json: str, body: bytes = b"") -> Answer:
        request = Request(**json.loads(request_json))
        if request.link not in ("", self._link):
            self._link, self._linked = request.link, None
        if request.address.startswith(f"{LINKED}/"):
            self._linked = self._linked or linked_app(self._link, self._folder.with_name("linked"))
            address = request.address.removeprefix(LINKED)
            return _ask(
                self._linked,
                request._replace(prefix=request.prefix + LINKED, address=address),
                body,
            )
        self._history = self._workspace.history.copy()
        headers = [*request.headers, (links.HEADER, self._link)]
        answer = _ask(self._app, request._replace(headers=headers), body)
        if request.method == "GET" and "Content-Disposition" not in dict(answer.headers):
            return answer  # only an edit or a backup changes a file
        return answer._replace(changes=_difference(self._stored, self.files()))

    def keep(self) -> None:
        """Notes that the last answer's changes have been stored."""
        self._stored = self.files()

    def take_back(self) -> None:
        """Takes back the last answer's changes, since they could not be stored."""
        self.load(self._stored)
        self._workspace.history = self._history
        self._workspace.forget_answers()


def _ask(app: Flask, request: Request, body: bytes) -> Answer:
    address = urlsplit(request.address)
    response = Client(app, use_cookies=False).open(
        address.path,
        method=request.method,
        base_url=f"http://localhost{request.prefix}",
        query_string=address.query,
        headers=request.headers,
        data=bytes(body),
        buffered=True,
    )
    response.content_security_policy.frame_ancestors = "'self'"
    return Answer(response.status_code, [*response.headers], response.data, {})


def _difference(old: Mapping[str, bytes], new: Mapping[str, bytes]) -> dict[str, bytes | None]:
    return {name: new.get(name) for name in (*old, *new) if old.get(name) != new.get(name)}
