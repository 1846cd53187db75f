"""Checking a whole folder, be it one catalog or a campaign."""

from wainwright.engine.checkup import Checkup
from wainwright.engine.loading import RulesWanted
from wainwright.rules.reading import read_toml
from wainwright.rules.sources import FileNote, InputError, Problem, joined
from wainwright.tools.editing.campaign.campaigns import Campaign
from wainwright.tools.editing.campaign.folders import Folder, has_heading, is_sample


def check_folder(checkup: Checkup, path: str, asked: RulesWanted) -> None:
    folder = Folder(checkup.files, path)
    headed = [catalog for catalog in folder.catalogs if has_heading(catalog, folder.files)]
    if not headed[1:] and all(
        is_sample(design) or not _is_toml(design, folder) for design in folder.designs
    ):
        checkup.check(path, asked)
        return
    campaign = Campaign(folder)
    for item in campaign.contents():
        checkup.check(item, asked)
    for rules in campaign.house_rules():
        if holdouts := campaign.holdouts(rules, campaign.books_of(rules)):
            names = joined(list(map(folder.name, holdouts)))
            message = f"{names} do{'es' if not holdouts[1:] else ''} not use {folder.name(rules)}"
            checkup.notes.append(
                Problem(message, notes=(FileNote("wain adopt puts that right"),), level="note")
            )


def _is_toml(path: str, folder: Folder) -> bool:
    """Whether a file parses. One that does not is listed as a design, though it may be none."""
    try:
        return read_toml(path, folder.files.read(path)) is not None
    except InputError:
        return False
