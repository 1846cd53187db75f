"""The one way in which any file is changed: an intention is written, checked, tried and saved.

An intention about a design's parts starts from `intentions.subjects.DesignEditor`.
"""

import functools
from collections.abc import Collection
from typing import Generic

from wainwright.engine.aids import lapsed, record_of, to_write_down
from wainwright.engine.loading import Build, Built
from wainwright.rules.sources import Files, InputError, identity, refusal, titled
from wainwright.tools.editing.campaign.folders import Folder
from wainwright.tools.editing.check.effects import (
    Trial,
    design_at_fault,
    trial_of,
    with_replay,
    would_not_build,
)
from wainwright.tools.editing.check.mismatch import Mismatch
from wainwright.tools.editing.check.outline import stray_settings
from wainwright.tools.editing.drafts.draft import Draft
from wainwright.tools.editing.intentions.intention import Intention, OutcomeT
from wainwright.tools.editing.intentions.records import KeepRecord
from wainwright.tools.editing.writer.saving import (
    Changes,
    combined_changes,
    drafted,
    folders_for,
    save_all,
)


class ChangedFolder:
    """A folder as some changes would leave it."""

    def __init__(self, folder: Folder, changes: Changes, may_break: Collection[str] = ()) -> None:
        """`may_break` names designs that an undo takes back to a state that did not build."""
        self.mended: set[str] = set()  # designs that come to build, once they have been tried
        self._may_break = may_break
        self.folder = folder
        self.changes = changes
        self._builds: dict[str, Build] = {}

    @functools.cached_property
    def files(self) -> Files:
        return drafted(self.folder.files, self.changes)

    def build(self, design: str) -> Build:
        """A design as changed. The build is kept, so ask only for the few that are edited."""
        if design not in self._builds:
            self._builds[design] = self._built(design, design)
        return self._builds[design]

    def _built(self, design: str, origin: str) -> Build:
        """A design as changed, bound as a difference from the saved `origin`. It is not kept."""
        is_new = origin in self.changes and self.changes[origin].before is None
        earlier = None if is_new else self.folder.build(origin).graph
        return self._builds.get(design) or self.folder.build_with(
            design, self.files.fork(), earlier
        )

    def _origins(self) -> dict[str, str]:
        """Each design that the changes reach, with the one that it is to be compared with."""
        return {design: design for design in self.folder.reached(self.changes)}

    def trials(self, metric: bool = False) -> list[Trial]:
        """What the changes do to each design. Refuses if one would stop building."""
        trials = []
        for design, origin in self._origins().items():
            name, before = self.folder.name(design), self.folder.build(origin)
            after = self._built(design, origin)
            if after.sound and not before.sound:
                self.mended.add(design)
            if before.sound and not after.sound and design not in self._may_break:
                raise self._refusal(design, after)
            if before.sound and after.sound:
                self._vet(design, before.sound, after.sound)
                trial = trial_of(name, before.sound.result, after.sound.result, metric)
                if not self._keeps_its_rules(before.sound, after.sound):
                    trial = with_replay(trial, before.sound, after.sound)
                trials.append(trial)
        return trials

    def _refusal(self, design: str, after: Build) -> InputError:
        """Why a design stops building. If one that it takes in stops too, that one is named."""
        at_fault = design_at_fault(self.folder, after.problems)
        if at_fault and self.folder.built(at_fault) and not self.build(at_fault).sound:
            design, after = at_fault, self.build(at_fault)
        return would_not_build(self.folder, design, after.problems)

    def _keeps_its_rules(self, before: Built, after: Built) -> bool:
        was, now = (built.model.graph.book.ruleset for built in (before, after))
        return self._changes_only_designs and was.summary() == now.summary()

    @functools.cached_property
    def _changes_only_designs(self) -> bool:
        return set(map(identity, self.changes)) <= set(map(identity, self.folder.designs))

    def _vet(self, design: str, before: Built, after: Built) -> None:
        """A hook by which a subclass may refuse what the changes do to one design."""

    def save(self, metric: bool = False) -> list[Trial]:
        trials = self.trials(metric)
        with folders_for(self.changes if self._makes_folders else {}, self.folder.top):
            save_all(self.changes)
        return trials

    @property
    def _makes_folders(self) -> bool:
        return True


class Edit(ChangedFolder, Generic[OutcomeT]):
    """An intention that has been written and read back, and is not saved until it is told to be."""

    def __init__(self, intention: Intention[OutcomeT], folder: Folder) -> None:
        draft, self.intention = Draft(folder), intention
        self.outcome: OutcomeT = intention.write(draft)
        super().__init__(folder, draft.changes())
        with_a_meaning = {identity(meaning.path) for meaning in draft.meanings}
        if unasked := [path for path in self.changes if identity(path) not in with_a_meaning]:
            raise Mismatch(unasked[0], "be changed unasked")
        for meaning in (*draft.meanings, *draft.details):
            meaning.check(self)
        if self._changes_only_designs and not isinstance(intention, KeepRecord):
            for design in self._origins():
                self._keep_record(design)

    def _keep_record(self, design: str) -> None:
        """Follow the edit with a `KeepRecord`, if it would alter what happened at the table."""
        before = self.folder.build(design).sound
        after = self.build(design).sound if before and record_of(before) else None
        if not (before and after and self._keeps_its_rules(before, after)):
            return
        was, now, outcome = record_of(before), record_of(after), self.outcome
        if not (was and now):
            return
        fresh = outcome.fresh if design == outcome.design else ()
        to_write = to_write_down(was, now, fresh)
        lapsed_inputs = {part.path: names for part, names in lapsed(was, now).items()}
        if to_write or lapsed_inputs:
            intention = KeepRecord(design, to_write, bool(to_write and not fresh), lapsed_inputs)
            follow_up = Edit(intention, self.folder.as_changed(self.files, self.build))
            self.changes = combined_changes(self.changes, follow_up.changes)
            self.files, self._builds = follow_up.files, follow_up._builds
            self.outcome = outcome.also(follow_up.outcome.message)

    @property
    def _makes_folders(self) -> bool:
        return self.outcome.makes_folders

    def _origins(self) -> dict[str, str]:
        return super()._origins() | dict(self.outcome.origins)

    def _vet(self, design: str, before: Built, after: Built) -> None:
        name = self.folder.title(design)
        strays = stray_settings(after.model.graph) - stray_settings(before.model.graph)
        if strays and design not in self.changes:
            state = titled(min(strays)[0])
            message = f'{name} is made from this design, and lacks a part that "{state}" would name'
            raise refusal(message, None, "change that state there first, so that it has its own")
        if self.outcome.vet:
            self.outcome.vet(name, before, after)
