"""Keeping other web sites from reading or driving the workbench through the GM's browser."""

from flask import Flask, Response, abort, request

_UNFRAMED = "frame-ancestors 'none'; form-action 'self'; base-uri 'none'"
PRINTED_PAGE_POLICY = f"default-src 'none'; style-src 'unsafe-inline'; {_UNFRAMED}"
_HEADERS = {
    "Content-Security-Policy": f"default-src 'self'; img-src 'self' data:; {_UNFRAMED}",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def guard(app: Flask) -> None:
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
