"""wain library"""

import click

from wainwright.tools.cli import options, saving
from wainwright.tools.cli.author import toml_path
from wainwright.tools.editing.campaign.file_names import DELETED
from wainwright.tools.editing.campaign.folders import Folder
from wainwright.tools.editing.edits import Edit
from wainwright.tools.editing.intentions.library import ACTIONS
from wainwright.tools.formats import tabular


@click.command()
@click.argument("action", type=click.Choice([*ACTIONS]))
@click.argument("design", shell_complete=options.completer("designs"))
@click.argument("name", default="")
@options.formats()
def library(action: str, design: str, name: str, format_name: str) -> None:
    """Copy DESIGN, make a variant of it or rename it, as NAME; or delete or restore it.

    Renaming mends the files that are made from it.
    """
    path = toml_path(design.removesuffix(DELETED))
    edit = Edit(ACTIONS[action](path, name), Folder.around(path))
    options.remark(saving.harm_lines(edit.save()))
    document = {"file": edit.outcome.design, "files": [*edit.changes]}
    advice = " It can be restored." if action == "delete" else ""
    options.answer(format_name, document, tabular.one_line(f"{edit.outcome.message}.{advice}"))
