"""The least that a rule needs, said so that it brings no other catalog with it."""

from collections.abc import Sequence
from typing import NamedTuple

from wainwright.engine.loading import shipped_among_entries, typed_rules
from wainwright.rules.definitions import Amendment, Catalog, Mention, Ruleset
from wainwright.rules.review import checked_rulebook
from wainwright.rules.selection import select
from wainwright.rules.sources import Files, InputError
from wainwright.tools.editing.campaign.entries import entry_for_catalog
from wainwright.tools.editing.campaign.own_catalogs import OwnCatalog
from wainwright.tools.editing.drafts.catalog_heading import require
from wainwright.tools.editing.drafts.draft import Draft
from wainwright.tools.editing.drafts.toml_file import TomlFile


class Needs(NamedTuple):
    """What a rule waits for, and what its catalog must require."""

    awaited: list[str]  # shipped catalogs and amendments, for `only_with`
    required: list[Mention]  # the GM's other catalogs, or a book to stand on


def declare_needs(
    draft: Draft, catalog: OwnCatalog, rule: str, before: Ruleset, after: Ruleset
) -> None:
    """Bring a rule's `only_with`, and its catalog's `requires`, into line with what it uses.

    The rule stops waiting for what it no longer uses, but not for what it waits for by choice.
    """
    amendment, needs = after.amendments[rule], _needs(draft, catalog, rule, after)
    written = [mention.name for mention in amendment.only_with]
    was = _needs(Draft(draft.folder), catalog, rule, before).awaited if written else []
    awaited = [name for name in written if name in needs.awaited or name not in was]
    awaited += [name for name in needs.awaited if name not in awaited]
    require(draft, catalog, needs.required)
    if awaited != written:
        path, keys = amendment.location.source.path, _only_with(amendment)
        draft.pairs(path).removing(keys).adding(keys, awaited)
        _write_only_with(draft.open(TomlFile, path), amendment, awaited)


def _only_with(amendment: Amendment) -> tuple[str | int, ...]:
    return amendment.location.at("only_with").as_written()


def _write_only_with(file: TomlFile, amendment: Amendment, names: list[str]) -> None:
    if names:
        file.assign(_only_with(amendment), names)
    elif file.has(_only_with(amendment)):
        file.drop(_only_with(amendment))


def _needs(draft: Draft, catalog: OwnCatalog, rule: str, ruleset: Ruleset) -> Needs:
    """What a rule needs, whatever shipped rules it says it waits for. `ruleset` is the draft's."""
    amendment, needs = ruleset.amendments[rule], Needs([], [])
    catalogs = {other.id: other for other in ruleset.catalogs}
    for needed in map(ruleset.amendments.__getitem__, ruleset.in_order(ruleset.needs[rule])):
        if needed.location.source.is_shipped:
            needs.awaited.append(needed.id)
        elif catalog.holds(needed):
            needs.awaited.extend(mention.name for mention in needed.only_with)
        else:
            needs.required.append(entry_for_catalog(catalogs[needed.origin.catalog], needed.id))
    shipped = shipped_among_entries(typed_rules(needs.awaited))
    others = [
        mention.name for mention in amendment.only_with if not shipped_among_entries([mention])
    ]
    trial = draft.fork()
    _write_only_with(
        trial.open(TomlFile, amendment.location.source.path), amendment, [*others, *needs.awaited]
    )
    require(trial, catalog, needs.required)
    missing = _catalogs_missing(catalog, ruleset, shipped, trial.files())
    required = ruleset.requires[catalog.id]
    # A catalog that stands on no book yet must stand on one.
    beyond_the_book = missing if required else missing[1:]
    laid_over = [other for other in beyond_the_book if other.location.source.is_shipped]
    needs.required.extend(entry_for_catalog(other) for other in missing if other not in laid_over)
    needs.awaited.extend(other.id for other in laid_over if other.id not in required)
    # What it `needs` in so many words is brought in, and so need not be waited for.
    brought = {mention.name for mention in amendment.needs}
    return needs._replace(
        awaited=[name for name in dict.fromkeys(needs.awaited) if name not in brought]
    )


def _catalogs_missing(
    catalog: OwnCatalog, ruleset: Ruleset, awaited: Sequence[Mention], files: Files
) -> list[Catalog]:
    """The further catalogs that `catalog` needs: none, one, or all of those with definitions.

    Raises InputError if even all of them will not do.
    """
    bases = [
        other for other in ruleset.catalogs if other.defines_anything and other.id != catalog.id
    ]
    errors: list[InputError] = []
    for more in ([], *([base] for base in bases[1:] or bases), bases):
        entries = [*awaited, *map(entry_for_catalog, more), catalog.entry]
        try:
            checked_rulebook(select(entries, files.fork()))
        except InputError as error:
            errors.append(error)
        else:
            return more
    raise errors[0]
