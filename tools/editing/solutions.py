"""Saving what `solve` found, so that the file builds to the sheet that was printed."""

import os

from wainwright.engine.audit.routes import differ
from wainwright.engine.loading.request import Request
from wainwright.engine.search.targets import Solution
from wainwright.rules.sources.problems import refusal
from wainwright.tools.editing.catalogs import entry_from
from wainwright.tools.editing.designs import DesignFile
from wainwright.tools.editing.documents import as_toml
from wainwright.tools.editing.folders import Built, Folder
from wainwright.tools.editing.saving import drafted, save_all


def write_solution(file: DesignFile, found: Solution) -> list[str]:
    """The answer holds under the request's own rules, inputs and pins, so those are saved too."""
    folder, request, said = Folder.around(file.path), found.request, {}
    own = file.as_read(folder.files).rules
    if (entries := request.rules.entries(own)) != own:
        rules = [entry_from(os.path.dirname(file.path), entry) for entry in entries]
        file.set_input("rules", rules)
        said["rules"] = ", ".join(rules)
    for path, value, _ in request.inputs:
        file.set_input(path, as_toml(value))
        said[path] = value
    for path, value, _ in request.pins:
        file.set_under("pin", path, as_toml(value))
        said[f"pin.{path}"] = value
    file.set_input(found.path, found.as_written)
    said[found.path] = str(found.as_written)
    changes = file.changes()
    saved = Built.of(Request(file.path), drafted(folder.files, changes)).result
    for path in (
        each for each in found.result if differ(found.result.raw(each), saved.comparable(each))
    ):
        message = f'the file would not build to this answer: "{path}" would differ'
        raise refusal(message, None, "make the other changes in the file first, and solve again")
    folder.tried(changes)
    save_all(changes)
    return [f"{key} = {value}" for key, value in said.items()]
