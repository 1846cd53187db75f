"""A house rule, tried on a campaign's designs before it is saved. The engine does the trying."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress

from wainwright.engine.previews import ProposedRule, RulePreview
from wainwright.rules.definitions import Mention
from wainwright.rules.sources import InputError
from wainwright.tools.editing.campaign.campaigns import Campaign, uses
from wainwright.tools.editing.campaign.folders import Folder
from wainwright.tools.editing.check.effects import Trial
from wainwright.tools.editing.edits import Edit
from wainwright.tools.editing.intentions.house_rules import RuleOutcome


class Preview:
    """Chooses the designs that a house rule could be for, and words its impact on each."""

    def __init__(self, edit: Edit[RuleOutcome], metric: bool = False) -> None:
        self._edit, self._folder, self._metric = edit, edit.folder, metric
        outcome, catalog = edit.outcome, edit.outcome.catalog
        is_new = not os.path.lexists(catalog.home)
        rule = ProposedRule(
            outcome.amendment, outcome.book, outcome.addresses, catalog.entry, is_new
        )
        self._rule = RulePreview(rule, edit.folder.files, edit.files, metric)

    def designs(self) -> dict[str, bool]:
        """The designs to try it on, each with whether it would then use the rule's catalog."""
        after = Folder(self._edit.files.fork(), self._folder.top, self._folder.designs)
        campaign, home = Campaign(after), self._edit.outcome.catalog.home
        fleet = campaign.fleet(campaign.books_of(home))
        designs = {design: uses(after.rules_of(design), home) for design in after.designs}
        return {
            design: is_user for design, is_user in designs.items() if is_user or design in fleet
        }

    def trials(self, designs: dict[str, bool]) -> Iterator[tuple[str, Trial | None]]:
        """Each design with its trial, or None if it does not build or could not adopt the rule."""
        for design, is_user in designs.items():
            trial, name = None, self._folder.name(design)
            before = self._folder.built(design)
            if before and is_user:
                trial = Trial.of(name, self._rule.on_user(design, before), self._metric)
            elif before:
                with suppress(InputError):
                    impact, _ = self._rule.if_adopted(design, before.model.graph)
                    trial = Trial.of(name, impact, self._metric)._replace(is_supposed=True)
            yield design, trial

    def sample_trial(self, more: Sequence[Mention]) -> Trial | None:
        """The rule, tried on the first sample that it changes."""
        if sample := self._rule.telling_sample(more):
            name, impact = sample
            return Trial.of(f"the sample {name}", impact, self._metric)
        return None

    def refuse_if_it_cannot_work(self, more: Sequence[Mention]) -> None:
        """Refuses a rule that reaches none of the GM's designs, and fails on the samples tried."""
        reached = self._folder.reached(self._edit.changes)
        graphs = (self._edit.build(design).graph for design in reached)
        self._rule.refuse_if_it_cannot_work(graphs, more)
