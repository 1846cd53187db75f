"""Saving what `solve` or `mend` found, so that the file builds to the sheet that was printed."""

import os

from wainwright.engine.aids.attempts import InputChanges
from wainwright.engine.audit.routes import differ
from wainwright.engine.loading.evaluator import Evaluator
from wainwright.engine.loading.request import Request, RulesWanted
from wainwright.rules.definitions.records import formula_text
from wainwright.rules.sources.files import Files
from wainwright.rules.sources.locations import is_shipped
from wainwright.rules.sources.problems import refusal
from wainwright.tools.editing.catalogs import entry_from
from wainwright.tools.editing.copies import give_all
from wainwright.tools.editing.designs import DesignFile
from wainwright.tools.editing.documents import as_toml
from wainwright.tools.editing.folders import Built, Folder
from wainwright.tools.editing.saving import drafted, save_all
from wainwright.tools.editing.starters import copied_design


def file_to_write(design: str, request: Request, files: Files) -> DesignFile:
    """A sample is never written, so it is copied into the working folder."""
    if not is_shipped(request.path):
        return DesignFile.opened(request.path, files)
    name = os.path.basename(request.path)
    if os.path.lexists(name):
        message = f'"{design}" is a sample, which is never written, and {name} is already here'
        raise refusal(message, None, f'to change that file, say "{name}"')
    return copied_design(os.path.abspath(name), request.path, RulesWanted(), files)


def write_changes(
    file: DesignFile, inputs: InputChanges, before: Evaluator, after: Evaluator
) -> list[str]:
    """They hold under the request's own rules, inputs and pins, so those are saved too."""
    folder, request, said = Folder.around(file.path), before.request, {}
    own = file.as_read(folder.files).rules
    if (entries := request.rules.entries(own)) != own:
        rules = [entry_from(os.path.dirname(file.path), entry) for entry in entries]
        file.set_input("rules", rules)
        said["rules"] = ", ".join(rules)
    for path, value, _ in request.inputs:
        file.set_input(path, as_toml(value))
        said[path] = value
    for path, value, _ in request.pins:
        file.set_under(("pin",), path, as_toml(value))
        said[f"pin.{path}"] = value
    values = {path: change.as_written for path, change in inputs.items()}
    give_all(file, before.graph, values)
    said |= {path: formula_text(value) for path, value in values.items()}
    changes = file.changes()
    saved = Built.of(Request(file.path), drafted(folder.files, changes)).result
    result = after.result()
    for path in (each for each in result if differ(result.raw(each), saved.comparable(each))):
        message = f'the file would not build to this answer: "{path}" would differ'
        raise refusal(message, None, "make the other changes in the file first, and try again")
    folder.tried(changes)
    save_all(changes)
    name = folder.name(file.path)
    return [f"Wrote {key} = {value} to {name}." for key, value in said.items()]
