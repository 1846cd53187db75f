"""wain library"""

import click

from wainwright.tools.cli import options
from wainwright.tools.cli.author import target
from wainwright.tools.editing import library as shelves
from wainwright.tools.editing.folders import Folder
from wainwright.tools.editing.saving import save_all
from wainwright.tools.formats import tabular


@click.command()
@click.argument("action", type=click.Choice([*shelves.ACTIONS]))
@click.argument("design", shell_complete=options.completer("designs"))
@click.argument("name", default="")
@options.formats()
def library(action: str, design: str, name: str, form: str) -> None:
    """Copy DESIGN, make a variant of it or rename it, as NAME; or delete or restore it.

    Renaming mends the files that are made from it.
    """
    path = target(design.removesuffix(shelves.DELETED))
    folder = Folder.around(path)
    done = shelves.ACTIONS[action](path, name, folder)
    folder.tried(done.changes)
    save_all(done.changes)
    options.answer(form, {"file": done.path, "files": [*done.changes]}, tabular.one_line(done.said))
