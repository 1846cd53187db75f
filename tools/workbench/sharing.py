"""Exporting designs, and looking over another GM's files before importing them."""

import base64
import binascii
import os
import secrets
from typing import Any

from flask import Blueprint, Response, request
from werkzeug.exceptions import RequestEntityTooLarge

from wainwright.engine.audit import compare_rulesets
from wainwright.engine.loading import Request
from wainwright.rules.sources import refusal
from wainwright.tools.editing.edits import Edit
from wainwright.tools.editing.sharing import archive, review
from wainwright.tools.editing.sharing.exporting import export
from wainwright.tools.editing.sharing.importing import ImportParcel
from wainwright.tools.editing.sharing.overlaps import ANSWERS
from wainwright.tools.editing.sharing.parcels import Parcel, received
from wainwright.tools.editing.sharing.plans import Answers, Plan
from wainwright.tools.editing.sharing.visiting import Visit
from wainwright.tools.formats.comparisons import ComparisonReport
from wainwright.tools.workbench.context import field, fields, html, is_metric, root, url, workspace
from wainwright.tools.workbench.downloads import attachment
from wainwright.tools.workbench.edits import Action, carry_out, edit

routes = Blueprint("sharing", __name__, url_prefix="/sharing")
LARGEST_UPLOAD = archive.USUAL_LIMITS.size
_UPLOADS_KEPT = 4
_KEEP = "keep."  # before an overlap's address, in the name of its field


@routes.get("/export")
def exported() -> Response:
    top = workspace().folder
    paths = [top] if field("whole") else list(map(workspace().path, request.args.getlist("design")))
    if not paths:
        raise refusal("tick the designs that you want to export", None)
    title = os.path.basename(top if paths[1:] else paths[0]).removesuffix(".toml")
    return attachment(export(paths, workspace().files(), top).packed(), title, "zip")


def _uploads() -> dict[str, Parcel]:
    """The parcels that are being looked over. They are held in memory, and never on the disk."""
    uploads: dict[str, Parcel] = workspace().cached("uploads", None, dict)
    return uploads


@routes.post("/upload")
def upload() -> dict[str, Any]:
    request.max_content_length = 2 * LARGEST_UPLOAD  # with room for base64
    try:
        sent = {
            name: base64.b64decode(text, validate=True)
            for name, text in request.get_json()["files"].items()
        }
    except RequestEntityTooLarge:
        raise archive.too_large(archive.USUAL_LIMITS) from None
    except (binascii.Error, LookupError, AttributeError, TypeError, ValueError):
        raise refusal("that file did not arrive whole", None, "choose it again") from None
    parcel = received(sent)
    plan = Plan(workspace().contents(), parcel, Answers({}))  # which refuses what cannot be used
    if field("restore") and plan.destination.is_empty:  # there is nothing that it could disturb
        return carry_out(Action(ImportParcel(plan, Answers({})), next_page=_home_page))
    return {"go": page_for(parcel)}


def page_for(parcel: Parcel) -> str:
    """The address of the page on which a parcel is looked over."""
    uploads = _uploads()
    uploads[key := secrets.token_hex(8)] = parcel
    for old in [*uploads][:-_UPLOADS_KEPT]:
        del uploads[old]
    return url("/sharing/import", upload=key)


def _home_page(_: object) -> str:
    return f"{root()}/"


def _parcel() -> Parcel:
    if parcel := _uploads().get(field("upload")):
        return parcel
    raise refusal("that file is no longer open", None, "choose it again on the home page")


def _intention() -> ImportParcel:
    answers = Answers(
        {
            name.removeprefix(_KEEP): answer
            for name, text in fields().items()
            for answer in ANSWERS
            if name.startswith(_KEEP) and text == answer
        }
    )
    plan = Plan(workspace().contents(), _parcel(), answers)
    return ImportParcel(plan, answers, bool(field("adopt")))


@routes.get("/import")
def page() -> str:
    intention = _intention()
    plan = intention.plan
    return html(
        "importing.html",
        plan=plan,
        answers=intention.answers,
        adopts=intention.adopts,
        upload=field("upload"),
        query=request.query_string.decode(),
        arrivals=[*review.arrivals(plan, plan.settled(intention.answers).files())],
        questions=[*review.questions(plan, is_metric())],
        agreed=review.agreement_text(plan),
    )


@routes.get("/figures")
def figures() -> str:
    intention = _intention()
    outlooks = review.outlooks(intention.plan, field("address"), intention.answers, is_metric())
    return html("import_figures.html", outlooks=outlooks)


@routes.get("/outcome")
def outcome() -> str:
    intention = _intention()
    left = len(intention.plan.unanswered(intention.answers))
    trials = [] if left else Edit(intention, intention.plan.folder).trials(is_metric())
    return html("import_outcome.html", left=left, trials=trials)


@routes.get("/compare")
def compared() -> str:
    visit = Visit.of(_parcel(), workspace().contents())
    if not visit.designs:
        raise refusal("there is no design here to compare them on", None)
    requests = ([Request(design), visit.in_place_of_own(design)] for design in visit.designs)
    comparisons = [*compare_rulesets(requests, visit.files)]
    report = ComparisonReport(["Your rules", "Their rules"], comparisons, is_metric())
    return html("import_comparison.html", report=report)


@edit(routes, "/import", with_rules=True)
def imported() -> Action[Any]:
    return Action(_intention(), next_page=_home_page)
