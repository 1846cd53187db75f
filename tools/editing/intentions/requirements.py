"""The least that a rule needs, said so that it brings no other catalog with it."""

from collections.abc import Sequence
from typing import NamedTuple

from wainwright.engine.loading import shipped_among_entries, typed_rules
from wainwright.rules.definitions import Amendment, Catalog, Mention, Ruleset
from wainwright.rules.review import checked_rulebook
from wainwright.rules.selection import select
from wainwright.rules.sources import Files, InputError
from wainwright.tools.editing.campaign.entries import entry_naming
from wainwright.tools.editing.campaign.own_catalogs import OwnCatalog
from wainwright.tools.editing.drafts.catalog_heading import require
from wainwright.tools.editing.drafts.draft import Draft
from wainwright.tools.editing.drafts.toml_file import TomlFile


class Needs(NamedTuple):
    awaited: list[str]  # shipped catalogs and amendments, for `only_with`
    required: list[Mention]  # the GM's other catalogs, or a book to stand on


def settle_needs(
    draft: Draft, catalog: OwnCatalog, rule: str, before: Ruleset, after: Ruleset
) -> None:
    """It stops waiting for what it no longer uses. What it waits for by choice, it still does."""
    amendment, needs = after.amendments[rule], _needs(draft, catalog, rule, after)
    written = [mention.name for mention in amendment.only_with]
    was = _needs(Draft(draft.folder), catalog, rule, before).awaited if written else []
    awaited = [name for name in written if name in needs.awaited or name not in was]
    awaited += [name for name in needs.awaited if name not in awaited]
    require(draft, catalog, needs.required)
    if awaited != written:
        path, keys = amendment.location.source.path, _only_with(amendment)
        draft.pairs(path).without(keys).saying(keys, awaited)
        _say(draft.open(TomlFile, path), amendment, awaited)


def _only_with(amendment: Amendment) -> tuple[str | int, ...]:
    return amendment.location.at("only_with").as_written()


def _say(file: TomlFile, amendment: Amendment, names: list[str]) -> None:
    if names:
        file.assign(_only_with(amendment), names)
    elif file.has(_only_with(amendment)):
        file.drop(_only_with(amendment))


def _needs(draft: Draft, catalog: OwnCatalog, rule: str, ruleset: Ruleset) -> Needs:
    """Whatever shipped rules it says that it waits for. `ruleset` is of the draft."""
    own, needs = ruleset.amendments[rule], Needs([], [])
    catalogs = {each.id: each for each in ruleset.catalogs}
    for needed in map(ruleset.amendments.__getitem__, ruleset.in_order(ruleset.needs[rule])):
        if needed.location.source.is_shipped:
            needs.awaited.append(needed.id)
        elif catalog.holds(needed):
            needs.awaited.extend(mention.name for mention in needed.only_with)
        else:
            needs.required.append(entry_naming(catalogs[needed.origin.catalog], needed.id))
    shipped = shipped_among_entries(typed_rules(needs.awaited))
    others = [mention.name for mention in own.only_with if not shipped_among_entries([mention])]
    trial = draft.fork()
    _say(trial.open(TomlFile, own.location.source.path), own, [*others, *needs.awaited])
    require(trial, catalog, needs.required)
    missing = _catalogs_missing(catalog, ruleset, shipped, trial.files())
    required = ruleset.requires[catalog.id]
    # A catalog that stands on no book yet must stand on one.
    laid_over = [each for each in missing[not required :] if each.location.source.is_shipped]
    needs.required.extend(entry_naming(each) for each in missing if each not in laid_over)
    needs.awaited.extend(each.id for each in laid_over if each.id not in required)
    # What it `needs` in so many words is brought in, and so need not be waited for.
    brought = {mention.name for mention in own.needs}
    return needs._replace(awaited=[n for n in dict.fromkeys(needs.awaited) if n not in brought])


def _catalogs_missing(
    catalog: OwnCatalog, ruleset: Ruleset, awaited: Sequence[Mention], files: Files
) -> list[Catalog]:
    """None, or one, or all of those with definitions. Raises InputError if even all will not do."""
    bases = [each for each in ruleset.catalogs if each.definitions and each.id != catalog.id]
    faults: list[InputError] = []
    for more in ([], *([each] for each in bases[1:] or bases), bases):
        entries = [*awaited, *map(entry_naming, more), catalog.entry]
        try:
            checked_rulebook(select(entries, files.fork()))
        except InputError as error:
            faults.append(error)
        else:
            return more
    raise faults[0]
