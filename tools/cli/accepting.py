"""Saving what `solve` or `mend` found."""

import os

import click

from wainwright.engine.aids import InputChanges
from wainwright.engine.loading import Evaluator, Request
from wainwright.rules.sources import is_shipped, refusal
from wainwright.tools.cli import options, saving
from wainwright.tools.editing.campaign.folders import Folder
from wainwright.tools.editing.edits import Edit
from wainwright.tools.editing.intentions.solutions import Accept


def file_to_write(design: str, request: Request) -> str:
    """The file to save in. A sample is never written, so it gets one in the working folder."""
    if not is_shipped(request.path):
        return request.path
    name = os.path.basename(request.path)
    if os.path.lexists(name):
        message = f'"{design}" is a sample, which is never written, and {name} is already here'
        raise refusal(message, None, f'to change that file, say "{name}"')
    return os.path.abspath(name)


def accept(path: str, model: Evaluator, changes: InputChanges) -> None:
    """Saves the changes, and reports on other designs. The command shows this one's figures."""
    folder = Folder.around(path)
    values = {key: change.as_written for key, change in changes.items()}
    edit, name = Edit(Accept(path, model, values), folder), folder.name(path)
    trials = edit.save()
    options.remark(f"Wrote {key} = {text} to {name}." for key, text in edit.outcome.written.items())
    options.remark(saving.harm_lines([trial for trial in trials if trial.design == name]))
    for line in saving.trial_lines([trial for trial in trials if trial.design != name]):
        click.echo(line, err=True)
