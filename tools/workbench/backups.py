"""Backing up and restoring, in the web edition, where a browser may clear the campaign."""

import datetime
from pathlib import Path

import msgspec
from flask import Blueprint, Response

from wainwright.tools.editing.sharing.exporting import export
from wainwright.tools.workbench.context import html, workspace
from wainwright.tools.workbench.downloads import attachment

routes = Blueprint("backups", __name__, url_prefix="/backup")
_RECORD = ".wainwright-backup.json"  # it is hidden, and so is in no zip


class _Backup(msgspec.Struct):
    day: datetime.date
    stamp: str  # of the campaign as it was then


def _record() -> Path:
    return Path(workspace().folder, _RECORD)


@routes.get("")
def download() -> Response:
    top, today = workspace().folder, datetime.date.today()
    packed = export([top], workspace().files(), top).packed()
    _record().write_bytes(msgspec.json.encode(_Backup(today, workspace().campaign.stamp)))
    return attachment(packed, f"campaign {today}", "zip")


@routes.get("/status")
def status() -> str:
    record = _record()
    last = msgspec.json.decode(record.read_bytes(), type=_Backup) if record.exists() else None
    return html(
        "backup_status.html",
        last=last,
        is_current=last is not None and last.stamp == workspace().campaign.stamp,
    )
