"""What a house rule does, in old and new figures."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from wainwright.engine.audit.variants import Variants
from wainwright.engine.audit.walks import may_matter
from wainwright.engine.binding.emitter import cell_values
from wainwright.engine.loading.request import Request, RulesWanted
from wainwright.engine.results.slots import Slot
from wainwright.rules.browsing.titles import address_title
from wainwright.rules.checking.rulebook import Rulebook
from wainwright.rules.definitions.records import Mention
from wainwright.rules.reading.designs import read_design
from wainwright.rules.review import advice
from wainwright.rules.selection.select import catalogs_named
from wainwright.rules.sources import shipped
from wainwright.rules.sources.files import Files, is_within
from wainwright.rules.sources.problems import InputError
from wainwright.tools.editing import aims
from wainwright.tools.editing.folders import Built, Folder
from wainwright.tools.editing.house_rules import RuleDraft
from wainwright.tools.editing.saving import drafted
from wainwright.tools.formats.effects import Effect, effect_of, effects, effects_on
from wainwright.tools.formats.figures import Printer
from wainwright.units.printing import print_number


class Trial(NamedTuple):
    """A rule, tried on one design."""

    design: str
    aimed: list[Effect]  # the figures at the rule's own address
    others: list[Effect]  # the rest of the sheet
    compounded: list[str]  # the figures that the GM's rules change twice over

    @property
    def shows_something(self) -> bool:
        return bool(self.aimed or self.others)


def cell_effect(address: str, before: Rulebook, after: Rulebook, metric: bool) -> Effect | None:
    """None for a member, which has no figure apart from a design."""
    if address.partition(".")[0] not in before.tables:
        return None
    cell = aims.cell_at(before, address)
    was, now = (cell_values(book).cell(*cell) for book in (before, after))
    return effect_of(
        Slot(address, "value", aims.type_at(after, address)),
        address_title(after, address),
        was,
        now,
        metric,
    )


def compoundings(book: Rulebook, amendment: str) -> list[advice.Compounding]:
    return [each for each in advice.compoundings(book) if amendment in each.amendments]


def trial(
    name: str, address: str, amendment: str, before: Built, after: Built, metric: bool = False
) -> Trial:
    owner, _, member = address.partition(".")
    labels = {
        part.key(member): str(after.result.compiled.title(part.key(member)))
        for part in after.model.graph.parts
        if owner in part.kind.lineage and part.key(member) in after.result.compiled.positions
    }
    aimed = effects_on(labels, before.result, after.result, metric)
    said = {each[1:] for each in aimed}  # a total of one part repeats the part's own figure
    sheet = effects(before.result, after.result, metric)
    others = [each for each in sheet if each.path not in labels and each[1:] not in said]
    return Trial(name, aimed, others, list(_compounded(amendment, after, metric)))


def _compounded(amendment: str, built: Built, metric: bool) -> Iterator[str]:
    graph, result = built.model.graph, built.result
    ruleset = graph.book.ruleset
    for found in compoundings(graph.book, amendment):
        on = ruleset.on - ruleset.with_dependents(found.amendments)
        for part in (each for each in graph.parts if each.kind.name in found.kinds):
            path = part.key(found.later.name)
            plain, now = Variants(graph).under(ruleset, on).value(path), result.raw(path)
            if isinstance(plain, float) and isinstance(now, float) and plain and plain != now:
                printer = Printer(result.compiled.slot(path), metric)
                yield (
                    f"{result.compiled.title(path)} goes from {printer.shown(plain)} "
                    f"without these rules to {printer.shown(now)}, x{print_number(now / plain, 6)}."
                )
                break


def witness(
    draft: RuleDraft, address: str, book: Rulebook, more: Sequence[Mention], folder: Folder
) -> Trial | None:
    """The rule, tried on the first of the GM's designs, or else the samples, that it changes."""
    changed = drafted(folder.files, draft.changes())
    amendment = book.ruleset.amendments[draft.amendment]
    is_compounded = bool(compoundings(book, draft.amendment))
    earlier_rules = (*more, draft.entry) if os.path.lexists(draft.home) else tuple(more)
    first, last = None, None
    for name, path in _candidates(book, folder):
        with suppress(InputError):
            before = Built.of(
                Request(path, RulesWanted(more=earlier_rules)), folder.files.fork(), last
            )
            last = before.model.graph
            if may_matter(amendment, last):
                after = Built.of(
                    Request(path, RulesWanted(more=(*more, draft.entry))), changed.fork(), last
                )
                found = trial(name, address, draft.amendment, before, after)
                if found.shows_something and (found.compounded or not is_compounded):
                    return found
                first = first or (found if found.shows_something else None)
    return first


def _candidates(book: Rulebook, folder: Folder) -> Iterator[tuple[str, str]]:
    catalogs = book.ruleset.catalogs
    for path in (each for each in folder.designs if is_within(each, folder.top)):
        with suppress(InputError):
            reading: Files = folder.files.fork()
            if catalogs[0].id in {
                c.id for c in catalogs_named(read_design(path, reading).rules, reading)
            }:
                yield folder.name(path), path
    for name, path in shipped.samples().items():
        if any(is_within(path, catalog.path) for catalog in catalogs):
            yield f"the sample {name}", path
