"""Answers that leave the workbench: as a file, or as a page to print."""

from flask import Response

from wainwright.tools.editing.campaign.file_names import slug
from wainwright.tools.formats import tabular
from wainwright.tools.workbench.guards import PRINTED_PAGE_POLICY


def download(text: str, title: str, form: str, ending: str = "") -> Response:
    name = slug(title).encode("ascii", "ignore").decode().strip("-") or "sheet"
    ending = ending or tabular.ENDINGS[form][0]
    headers = {"Content-Disposition": f'attachment; filename="{name}.{ending}"'}
    data = tabular.file_bytes(text, form)
    return Response(data, mimetype="application/octet-stream", headers=headers)


def printable(page: str) -> Response:
    return Response(page, headers={"Content-Security-Policy": PRINTED_PAGE_POLICY})
