"""Writing the answers to overlaps into the catalogs, and taking them out again.

The rule that loses `gives_way` wherever the other is in use, so the two can never stack later.
A rule of theirs that the GM takes is required by the GM's own catalog, and stays in their file.
"""

from collections.abc import Collection, Iterable
from typing import Any

from wainwright.rules.definitions import Amendment, Catalog
from wainwright.rules.reading import as_list
from wainwright.rules.sources import Files, Keys, Location
from wainwright.tools.editing.drafts.toml_file import TomlFile
from wainwright.tools.editing.sharing.claims import Claim
from wainwright.tools.editing.sharing.overlaps import Answer, Overlap, ids_of, rules_of
from wainwright.tools.editing.sharing.references import path_text
from wainwright.tools.editing.sharing.revising import revised


class Staged:
    """The new contents of the files that an import would change. One that would go has None."""

    def __init__(self, saved: Files, contents: dict[str, bytes | None]) -> None:
        self._saved, self.contents = saved, contents

    def files(self) -> Files:
        return self._saved.with_drafts(self.contents)

    def _read(self, path: str) -> bytes:
        return self.contents.get(path) or self._saved.read(path)

    def get(self, location: Location, *keys: str) -> Any:
        path = location.source.path
        return TomlFile(path, self._read(path)).get((*location.as_written(), *keys))

    def put(self, location: Location, keys: Keys, value: object) -> None:
        path = location.source.path
        self.contents[path] = revised(
            path, self._read(path), {(*location.as_written(), *keys): value}
        )

    def extend(self, location: Location, keys: tuple[str, ...], texts: Iterable[str]) -> None:
        listed = as_list(self.get(location, *keys) or [])
        if missing := [text for text in dict.fromkeys(texts) if text not in listed]:
            self.put(location, keys, [*listed, *missing])


def _pick_entry(holder: Catalog, path: str, rule: str) -> str:
    """The entry by which `holder` requires just one rule of the catalog at `path`."""
    name = rule.partition("/")[2]
    mark = "" if name and path.lower().endswith(".toml") else "#"
    return f"{path_text(holder.location.source.path, path)}/{mark}{name}"


def _takes_theirs(overlap: Overlap, answer: str) -> bool:
    """Whether the GM's designs get their rule. One design cannot have two things of one name."""
    return answer == "theirs" or (answer == "both" and not overlap.is_of_a_name)


def settle(staged: Staged, overlap: Overlap, answer: Answer) -> None:
    if answer == "theirs":
        _give_way(staged, overlap, overlap.mine, overlap.theirs)
    elif not _takes_theirs(overlap, answer):
        _give_way(staged, overlap, overlap.theirs, overlap.mine)
    for holder in (rule.holder for rule in rules_of(overlap.mine)):
        taken = rules_of(overlap.theirs) if _takes_theirs(overlap, answer) else []
        entries = (_pick_entry(holder, rule.catalog.path, rule.id) for rule in taken)
        staged.extend(holder.location, ("requires",), entries)


def _give_way(
    staged: Staged, overlap: Overlap, losers: Collection[Claim], winners: Collection[Claim]
) -> None:
    for rule in rules_of(losers):
        addresses = [
            overlap.address
            if claim.can_spare and not overlap.is_of_a_name and claim.owner in rule.book.kinds
            else claim.as_written or claim.address
            for claim in losers
            if claim.rule is rule
        ]
        for winner in ids_of(winners):
            staged.extend(rule.location, ("gives_way", winner), addresses)


def drop_giving_way(staged: Staged, catalog: Catalog, ids: Collection[str]) -> None:
    """Have a catalog give way no longer to the rules of the catalogs with these ids."""
    parts: list[Catalog | Amendment] = [catalog, *catalog.amendments]
    for part in (part for part in parts if part.gives_way):
        rivals = staged.get(part.location, "gives_way") or {}
        kept = {name: at for name, at in rivals.items() if name.partition("/")[0] not in ids}
        if kept != rivals:
            staged.put(part.location, ("gives_way",), kept or None)


def drop_picks(staged: Staged, holder: Catalog, path: str, rules: Iterable[str]) -> None:
    """Have `holder` no longer require these rules of the catalog at `path`."""
    picks = {_pick_entry(holder, path, rule) for rule in rules}
    required = as_list(staged.get(holder.location, "requires") or [])
    if not picks.isdisjoint(required):
        kept = [entry for entry in required if entry not in picks]
        staged.put(holder.location, ("requires",), kept or None)
