"""The least that a new rule needs, said so that it brings no other catalog with it."""

from collections.abc import Iterator, Sequence

from wainwright.engine.loading.own_rules import shipped_among_entries
from wainwright.engine.loading.request import typed_rules
from wainwright.rules.definitions.catalogs import Catalog
from wainwright.rules.definitions.records import Mention
from wainwright.rules.definitions.ruleset import Ruleset
from wainwright.rules.review.verdicts import checked_rulebook
from wainwright.rules.selection.select import select
from wainwright.rules.sources.files import Files
from wainwright.rules.sources.problems import InputError
from wainwright.tools.editing.catalogs import entry_naming
from wainwright.tools.editing.house_rules import RuleDraft
from wainwright.tools.editing.saving import drafted


def make_whole(draft: RuleDraft, ruleset: Ruleset, files: Files) -> None:
    """`ruleset` has the draft in it. A shipped catalog is waited for; one of the GM's, required."""
    own = ruleset.amendments[draft.amendment]
    awaited = [*(each.name for each in own.only_with), *_amendments_awaited(draft, ruleset)]
    draft.wait_for(own, awaited)
    missing = _catalogs_missing(draft, ruleset, shipped_among_entries(typed_rules(awaited)), files)
    required = ruleset.requires[draft.id]
    # A catalog that stands on no book yet must stand on one.
    laid_over = [each for each in missing[not required :] if each.location.source.is_shipped]
    draft.require(entry_naming(each) for each in missing if each not in laid_over)
    draft.wait_for(own, [each.id for each in laid_over if each.id not in required])


def _amendments_awaited(draft: RuleDraft, ruleset: Ruleset) -> Iterator[str]:
    catalogs = {each.id: each for each in ruleset.catalogs}
    for name in ruleset.in_order(ruleset.needs[draft.amendment]):
        needed = ruleset.amendments[name]
        if needed.location.source.is_shipped:
            yield name
        elif draft.holds(needed):
            yield from (each.name for each in needed.only_with)
        else:
            draft.require([entry_naming(catalogs[needed.origin.catalog], name)])


def _catalogs_missing(
    draft: RuleDraft, ruleset: Ruleset, awaited: Sequence[Mention], files: Files
) -> list[Catalog]:
    """None, or one, or all of those with definitions. Raises InputError if even all will not do."""
    bases = [each for each in ruleset.catalogs if each.definitions and each.id != draft.id]
    faults: list[InputError] = []
    for more in ([], *([each] for each in bases[1:] or bases), bases):
        entries = [*awaited, *map(entry_naming, more), draft.entry]
        try:
            checked_rulebook(select(entries, drafted(files, draft.changes())))
        except InputError as error:
            faults.append(error)
        else:
            return more
    raise faults[0]
