"""A house rule that is written but not yet saved, and what it would do to a whole campaign."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress

from wainwright.engine.binding.graph import Graph
from wainwright.engine.loading.request import Request
from wainwright.rules.checking.rulebook import Rulebook
from wainwright.rules.definitions.catalogs import Amendment
from wainwright.rules.definitions.records import Mention
from wainwright.rules.review import advice
from wainwright.rules.review.verdicts import checked_rulebook
from wainwright.rules.selection.select import select
from wainwright.rules.sources.names import listing
from wainwright.rules.sources.problems import InputError, refusal, refuse_any
from wainwright.tools.editing import previews
from wainwright.tools.editing.campaigns import Campaign, uses
from wainwright.tools.editing.folders import Built, Folder
from wainwright.tools.editing.house_rules import RuleDraft
from wainwright.tools.editing.previews import Trial
from wainwright.tools.editing.requirements import make_whole
from wainwright.tools.editing.saving import drafted


class Proposal:
    def __init__(
        self,
        draft: RuleDraft,
        entries: Sequence[Mention],
        folder: Folder,
        adopters: Collection[str] = (),
    ) -> None:
        """The rule was written under `entries`. The `adopters` are to take up its catalog."""
        self.draft = draft
        self._folder = folder
        files = drafted(folder.files, draft.changes())
        book = checked_rulebook(select([*entries, draft.entry], files))
        _refuse_if_amiss(draft, book)
        make_whole(draft, book.ruleset, folder.files)
        self.changes = Campaign(folder).adoption(draft.home, adopters, draft.changes())
        self.book = checked_rulebook(
            select([*entries, draft.entry], drafted(folder.files, self.changes))
        )

    @property
    def amendment(self) -> Amendment:
        return self.book.ruleset.amendments[self.draft.amendment]

    def refuse_to_bring_more(self, design: str, before: Built | None, after: Built) -> None:
        """A design that already uses the catalog must gain the rule, and nothing else."""
        if before is None:
            return
        old, new = (each.model.graph.book.ruleset for each in (before, after))
        known = {each.id for each in old.catalogs}
        gained = [each.id for each in new.catalogs if each.definitions and each.id not in known]
        gained += [
            n for n in new.in_order(new.on - old.on) if not self.draft.holds(new.amendments[n])
        ]
        if gained and self.draft.id in known:
            message = f"this rule would bring {listing(gained)} into {self._folder.name(design)}"
            raise refusal(message, None, "save in another file")

    def designs(self) -> dict[str, bool]:
        """All that it could be for, each with whether it would then use the rule's catalog."""
        after = Folder(
            drafted(self._folder.files, self.changes), self._folder.top, self._folder.designs
        )
        campaign, home = Campaign(after), self.draft.home
        fleet = campaign.fleet(campaign.books_of(home))
        found = {design: uses(after.rules_of(design), home) for design in after.designs}
        return {design: is_user for design, is_user in found.items() if is_user or design in fleet}

    def trials(
        self, designs: dict[str, bool], built: Callable[[str], Built | None], metric: bool = False
    ) -> Iterator[tuple[str, Trial | None]]:
        """None for a design that does not build as it is, or could not adopt the catalog."""
        files = drafted(self._folder.files, self.changes)
        for design, is_user in designs.items():
            found, name = None, self._folder.name(design)
            if before := built(design):
                near: Graph = before.model.graph
                if is_user:
                    found = previews.on_design(
                        name, before, Request(design), files.fork(), self.draft, metric
                    )
                else:
                    with suppress(InputError):
                        own = self._folder.files
                        found, _ = previews.as_if_adopted(
                            design, name, near, self.draft, own, (), metric
                        )
            yield design, found


def _refuse_if_amiss(draft: RuleDraft, book: Rulebook) -> None:
    own = book.ruleset.amendments[draft.amendment].location
    refuse_any(
        problem._replace(level="error")
        for problem in (
            *advice.without_effect(book, draft.id),
            *advice.bands_crossed(book, draft.id),
        )
        if problem.location and problem.location.is_in(own)
    )
