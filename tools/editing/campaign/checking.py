"""Checking a whole folder, be it one catalog or a campaign."""

from wainwright.engine.checkup import Checkup
from wainwright.engine.loading import RulesWanted
from wainwright.rules.reading import read_toml
from wainwright.rules.sources import FileNote, InputError, Problem, joined
from wainwright.tools.editing.campaign.campaigns import Campaign
from wainwright.tools.editing.campaign.folders import Folder, has_heading, is_sample


def check_folder(checkup: Checkup, path: str, asked: RulesWanted) -> None:
    """Check a folder as one catalog; or if it has designs or several catalogs, as a campaign."""
    folder = Folder(checkup.files, path)
    headed = [catalog for catalog in folder.catalogs if has_heading(catalog, folder.files)]
    designs = (design for design in folder.designs if not is_sample(design))
    if len(headed) <= 1 and not any(_is_toml(design, folder) for design in designs):
        checkup.check(path, asked)
        return
    campaign = Campaign(folder)
    for item in campaign.contents():
        checkup.check(item, asked)
    for rules in campaign.house_rules():
        if holdouts := campaign.holdouts(rules, campaign.books_of(rules)):
            names = joined(list(map(folder.name, holdouts)))
            verb = "do" if len(holdouts) > 1 else "does"
            message = f"{names} {verb} not use {folder.name(rules)}"
            checkup.notes.append(
                Problem(message, notes=(FileNote("wain adopt puts that right"),), level="note")
            )


def _is_toml(path: str, folder: Folder) -> bool:
    """Whether a file parses. One that does not is listed as a design, though it may be none."""
    try:
        return read_toml(path, folder.files.read(path)) is not None
    except InputError:
        return False
