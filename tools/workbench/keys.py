"""The key without which the workbench answers nobody, so that the computer's other users cannot."""

import html
import secrets
from pathlib import Path

import platformdirs


def _private(name: str) -> Path:
    """A file that only this user can read. On Windows, that is so of the whole folder."""
    folder = platformdirs.user_state_path("wainwright", appauthor=False)
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    (path := folder / name).touch(mode=0o600)
    return path


def own_key() -> str:
    """The user's key. It never changes, so that bookmarks and pages left open go on working."""
    path = _private("workbench-key")
    if not path.read_text("ascii").strip():
        path.write_text(secrets.token_urlsafe(24), "ascii")
    return path.read_text("ascii").strip()


def page_leading_to(address: str, port: int) -> str:
    """The URL of a private page that leads to `address`, to keep the key off a command line."""
    path, link = _private(f"open-{port}.html"), html.escape(address)
    refresh = f'<meta http-equiv="refresh" content="0;url={link}">'
    path.write_text(f'<!doctype html>{refresh}<a href="{link}">Open the workbench</a>\n', "ascii")
    return path.as_uri()
