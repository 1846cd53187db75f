"""wain library"""

import functools
import os
from typing import Any

import click

from wainwright.rules.sources import Files, design_path, listing, refusal
from wainwright.tools.cli import options, saving
from wainwright.tools.cli.author import toml_path
from wainwright.tools.cli.importing import import_file
from wainwright.tools.cli.options import Strings
from wainwright.tools.editing.campaign.file_names import DELETED
from wainwright.tools.editing.campaign.folders import Folder
from wainwright.tools.editing.edits import Edit
from wainwright.tools.editing.intentions.library import ACTIONS
from wainwright.tools.editing.sharing.exporting import export
from wainwright.tools.editing.sharing.overlaps import ANSWERS, Answer
from wainwright.tools.editing.writer.saving import atomic_write, refuse_shipped
from wainwright.tools.formats import tabular


def _with_zip_as_output(command: Any) -> Any:
    """For an export, --output names the zip, and not a file for what the command says."""

    @functools.wraps(command)
    def redirected(output: str | None, **given: Any) -> Any:
        is_an_export = given["action"] == "export"
        zip_name, output = (output, None) if is_an_export else (None, output)
        return command(output=output, zip_name=zip_name, **given)

    return redirected


@click.command()
@click.argument("action", type=click.Choice([*ACTIONS, "export", "import"]))
@click.argument(
    "names",
    nargs=-1,
    required=True,
    metavar="DESIGN [NAME]",
    shell_complete=options.completer("designs"),
)
@options.once("--keep", type=click.Choice(ANSWERS), help="For an import: how to settle overlaps.")
@click.option("--adopt", is_flag=True, help="For an import: use all its rules in your designs.")
@click.option("--preview", is_flag=True, help="For an import: show it, and save nothing.")
@_with_zip_as_output
@options.formats()
def library(
    action: str,
    names: Strings,
    keep: Answer | None,
    adopt: bool,
    preview: bool,
    format_name: str,
    zip_name: str | None,
) -> None:
    """Copy DESIGN, make a variant of it or rename it, as NAME; or delete or restore it.

    Renaming mends the files that are made from it.

    export DESIGN... --output FILE.zip packs designs with all that they rest on. Given a folder,
    it makes a backup.

    import FILE brings such a zip, a design or a catalog into this folder.
    """
    if action != "import" and (keep or adopt or preview):
        raise click.UsageError("--keep, --adopt and --preview are only for import")
    if action == "export":
        _export(names, zip_name, format_name)
    elif extra := names[1 if action == "import" else 2 :]:
        raise click.UsageError(f"Got unexpected extra argument ({extra[0]})")
    elif action == "import":
        import_file(_path_of(names[0]), keep, adopt, preview, format_name)
    else:
        _act(action, names[0], "".join(names[1:]), format_name)


def _act(action: str, design: str, name: str, format_name: str) -> None:
    path = toml_path(design.removesuffix(DELETED))
    folder = Folder.around(path)
    edit = Edit(ACTIONS[action](path, name), folder)
    saved = edit.outcome.design
    options.remark(saving.harm_lines(edit.save()))
    document = {"file": saved, "files": [*edit.changes]}
    advice = " It can be restored." if action == "delete" else f" It is in {folder.name(saved)}."
    options.answer(format_name, document, tabular.one_line(f"{edit.outcome.message}.{advice}"))


def _path_of(name: str) -> str:
    """The file or folder that a name stands for. A file's ending may be left off."""
    if os.path.isfile(toml_path(name)) and not os.path.exists(name):
        return toml_path(name)
    is_a_path = os.path.exists(name) or name.lower().endswith(".zip")
    return os.path.abspath(name) if is_a_path else design_path(name, os.getcwd())


def _export(names: Strings, zip_name: str | None, format_name: str) -> None:
    if not (zip_name and zip_name.lower().endswith(".zip")):
        raise refusal("an export is saved as a zip", None, "name it, as in --output designs.zip")
    parcel = export(list(map(_path_of, names)), Files())
    path, packed = os.path.abspath(os.path.expanduser(zip_name)), parcel.packed()
    refuse_shipped(path)
    with atomic_write(path) as file:
        file.write(packed)
    left_out = [name for name in parcel.left_out if not name.lower().endswith(".zip")]
    lines = [
        tabular.one_line(f"Packed into {zip_name}:"),
        tabular.paragraph(", ".join(sorted(parcel.files))),
    ]
    if left_out:
        lines += ["Left out, as neither designs nor rules:", tabular.paragraph(listing(left_out))]
    document = {"file": path, "files": sorted(parcel.files), "left_out": left_out}
    options.answer(format_name, document, "\n".join(lines))
