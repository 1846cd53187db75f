"""Switching a saved house rule off or on, and removing it or a piece of it."""

from wainwright.rules.definitions.catalogs import Amendment
from wainwright.rules.definitions.ruleset import Ruleset
from wainwright.rules.reading.shapes import as_list
from wainwright.rules.sources.names import find, normalized
from wainwright.rules.sources.problems import InputError, refusal
from wainwright.rules.sources.words import joined
from wainwright.tools.editing.catalogs import CatalogFile
from wainwright.tools.editing.designs import DesignFile
from wainwright.tools.editing.folders import Folder
from wainwright.tools.editing.forms.form import Piece
from wainwright.tools.editing.saving import Rewrite

_ONLY_ABOUT_IT = {"label", "summary", "only_with", "needs", "page", "note"}


def _file_of(amendment: Amendment, folder: Folder) -> CatalogFile:
    return CatalogFile.opened(amendment.location.source.path, folder.files)


def _refuse_if_built_on(ruleset: Ruleset, amendment: Amendment, among: frozenset[str]) -> None:
    users = ruleset.in_order(ruleset.with_dependents([amendment.id]) & among - {amendment.id})
    if users:
        titles = joined([f'"{ruleset.amendments[each].label}"' for each in users])
        raise refusal(
            f"{titles} use{'s' * (not users[1:])} what this rule adds", None, "see to that first"
        )


def switched(
    ruleset: Ruleset, amendment: Amendment, on: bool, folder: Folder
) -> dict[str, Rewrite]:
    """For every design that does not name it. One that is off is what a catalog calls optional."""
    file, keys = _file_of(amendment, folder), amendment.location.as_written()
    if on and file.has((*keys, "optional")):
        file.take_out((*keys, "optional"), keys)
    elif not on:
        usual = frozenset(name for name, each in ruleset.amendments.items() if not each.optional)
        _refuse_if_built_on(ruleset, amendment, usual)
        file.write_in(keys, {("optional",): True})
    return file.changes()


def removed(ruleset: Ruleset, amendment: Amendment, folder: Folder) -> dict[str, Rewrite]:
    """With every mention that switches it, in the designs and in its own catalog."""
    _refuse_if_built_on(ruleset, amendment, frozenset(ruleset.amendments))
    file = _file_of(amendment, folder)
    file.drop(amendment.location.as_written())
    changes = file.changes()
    for path in folder.designs:
        try:
            design = DesignFile.opened(path, folder.files)
        except InputError:
            continue
        entries = as_list(design.document.get(find("rules", design.document) or "", []))
        kept = [each for each in entries if str(each).strip().lstrip("+-").lower() != amendment.id]
        if kept != entries:
            design.set_input("rules", kept or None)
            changes |= design.changes()
    return changes


def without_piece(
    ruleset: Ruleset, amendment: Amendment, piece: Piece, folder: Folder
) -> dict[str, Rewrite]:
    """A rule that it leaves with nothing to do goes too."""
    file, within = _file_of(amendment, folder), amendment.location.as_written()
    for keys in filter(
        file.has, (each.keys for each in ([piece.whole] if piece.whole else piece.locations))
    ):
        file.take_out(keys, within)
    is_left_empty = set(map(normalized, file.at(within))) <= _ONLY_ABOUT_IT
    return removed(ruleset, amendment, folder) if is_left_empty else file.changes()
