"""Rules that are sound, but may not do what is meant: a clash, an override, a missing row."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

from wainwright.rules.cells import cell_content
from wainwright.rules.checking import terms
from wainwright.rules.definitions import Entry
from wainwright.rules.members import Member
from wainwright.rules.names import INHERITED, PREVIOUS, listing
from wainwright.rules.problems import Problem
from wainwright.rules.reading.basics import formula_text
from wainwright.rules.records import Formula, Origin
from wainwright.rules.rulebook import Rulebook
from wainwright.rules.sources import Location


class _Version(NamedTuple):
    text: str
    meaning: object  # equal for two ways of writing one figure
    origin: Origin
    location: Location


def conflicts(book: Rulebook) -> list[Problem]:
    found = []
    for address, versions in _contested(book):
        for loser, winner in itertools.combinations(versions, 2):
            ours, theirs = winner.origin.catalog, loser.origin.catalog
            if (
                ours != theirs
                and theirs not in book.ruleset.requires.get(ours, ())
                and not PREVIOUS.search(winner.text)
                and winner.meaning != loser.meaning
            ):
                notes = (
                    f'{loser.origin.amendment} makes it "{loser.text}", at {loser.location}',
                    f'{winner.origin.amendment} makes it "{winner.text}", and wins by coming later',
                    "if that is meant, have the later catalog require the earlier",
                )
                message = f'two catalogs replace "{address}"'
                found.append(Problem(message, winner.location, notes, level="warning"))
                break
    return found


def _contested(book: Rulebook) -> Iterator[tuple[str, list[_Version]]]:
    touched = [touch.address for touches in book.touches.values() for touch in touches]
    for address in dict.fromkeys(name for name in touched if touched.count(name) > 1):
        owner, _, rest = address.partition(".")
        if owner in book.kinds and (member := book.kinds[owner].members.get(rest)):
            yield (
                address,
                [
                    _Version(f.text, _meaning(f.text), stage.entry.origin, f.location)
                    for stage in member.stages
                    if (f := stage.formula)
                    and stage.entry.action == "set"
                    and stage.entry.kind == owner
                ],
            )
        elif owner in book.tables:
            yield address, list(_cell_versions(book, owner, address))


def _meaning(text: str) -> str:
    return "".join(text.split())


def _cell_versions(book: Rulebook, name: str, address: str) -> Iterator[_Version]:
    table = book.tables[name]
    for (label, row), column in itertools.product(table.rows.items(), table.columns):
        for cell in row.cells[column][1:] if f"{name}.{label}.{column}" == address else ():
            meaning: object = cell_content(cell, table.columns[column].type)
            if isinstance(meaning, Formula):
                term = book.check_cell(table, column, meaning, is_first=False).term
                meaning = term.value if isinstance(term, terms.Constant) else _meaning(meaning.text)
            yield _Version(formula_text(cell.content), meaning, cell.origin, cell.location)


def overriders(book: Rulebook, catalog: str) -> list[Problem]:
    """For each `set` in a catalog, the kinds that keep formulas of their own."""
    found = []
    for kind in book.kinds.values():
        for name, history in kind.histories.items():
            entry = history[-1]
            if (entry.action, entry.kind, entry.origin.catalog) != ("set", kind.name, catalog):
                continue
            deaf = sorted(
                other.name
                for other in book.kinds.values()
                if name in other.members and _overrides(other.name, other.members[name], entry)
            )
            if deaf:
                message = f'this does not reach kinds with a "{name}" of their own: {listing(deaf)}'
                fix = "to change theirs too, write wrap in place of set"
                found.append(Problem(message, entry.location, (fix,), on_key=True, level="note"))
    return found


def _overrides(kind: str, member: Member, entry: Entry) -> bool:
    """Whether `kind` writes the member afresh, after `entry` and without reading it."""
    own = [stage for stage in member.stages if stage.entry.kind == kind != entry.kind]
    texts = [stage.formula.text if stage.formula else "" for stage in own]
    return (
        any(stage.entry is entry for stage in member.stages)
        and bool(own)
        and own[0].entry.action != "wrap"
        and not PREVIOUS.search(texts[0])
        and not any(map(INHERITED.search, texts))
    )


def rows_wanting(book: Rulebook, catalog: str) -> list[Problem]:
    """The choices that a catalog adds to one table, but not to another that is read by them."""
    found = []
    for chosen, other, position in sorted(book.joins()):
        if not book.tables.keys() >= {chosen, other}:
            continue
        table, known = book.tables[chosen], book.tables[other].names(position)
        older = {n for n, origin in table.names().items() if origin.catalog != catalog}
        # A table that lacks older choices too is meant to be partial.
        for name in table.names().keys() - older - known.keys() if older <= known.keys() else ():
            row = next(row for row in table.rows.values() if row.keys[0] == name)
            message = f'"{other}" is looked up by this choice too, but has no "{name}"'
            fix = f"add it under add.{other}.rows; wain show {other} gives the columns"
            found.append(Problem(message, row.location, (fix,), on_key=True, level="warning"))
    return found
