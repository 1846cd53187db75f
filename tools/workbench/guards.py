"""Keeping other web sites and other users from reading or driving the workbench."""

import hmac
from datetime import timedelta

from flask import Flask, Response, abort, redirect, request
from werkzeug.wrappers import Response as Redirect

_UNFRAMED = "frame-ancestors 'none'; form-action 'self'; base-uri 'none'"
PRINTED_PAGE_POLICY = f"default-src 'none'; style-src 'unsafe-inline'; {_UNFRAMED}"
_HEADERS = {
    "Content-Security-Policy": f"default-src 'self'; img-src 'self' data:; {_UNFRAMED}",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}
_COOKIE = "wainwright-key"
_REMEMBERED = timedelta(days=400)  # the most that browsers allow


def require_key(app: Flask, key: str) -> None:
    """Refuses any request without the key.

    The address that `wain serve` prints has the key. The browser then keeps it, for bookmarks.
    """

    def is_right(given: str) -> bool:
        return hmac.compare_digest(given.encode(errors="replace"), key.encode())

    @app.before_request
    def refuse_strangers() -> Redirect | None:
        if request.path == "/" and is_right(request.args.get("key", "")):
            response = redirect("/")
            response.set_cookie(_COOKIE, key, _REMEMBERED, httponly=True, samesite="Lax")
            return response
        if not is_right(request.cookies.get(_COOKIE, "")):
            abort(401, "Open the workbench by the address that wain serve printed, with its key.")
        return None


def guard(app: Flask) -> None:
    """Refuses requests from other sites and oversized ones, and adds protective headers."""
    # A site that points its own name at this machine still sends that name as the Host.
    app.config["TRUSTED_HOSTS"] = ["127.0.0.1", "localhost"]
    app.config["MAX_CONTENT_LENGTH"] = 1024 * 1024

    @app.before_request
    def refuse_other_sites() -> None:
        own = f"http://{request.host}"
        is_from_here = request.headers.get("Sec-Fetch-Site", "none") in ("none", "same-origin")
        if request.headers.get("Origin", own) != own or not (is_from_here or request.path == "/"):
            abort(403, "The workbench answers only its own pages.")
        # No other site's form can send JSON, and its scripts cannot without asking first.
        if request.method == "POST" and not request.is_json:
            abort(415)

    @app.after_request
    def add_headers(response: Response) -> Response:
        for name, value in _HEADERS.items():
            response.headers.setdefault(name, value)
        return response
