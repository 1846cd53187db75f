"""Each cause once: amendments against figures, and for each amendment, where its change landed."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from wainwright.engine.audit.blame import Blame, BlameStep, Trail
from wainwright.engine.audit.routes import Revision, is_rewritten
from wainwright.engine.audit.stories.piece_builder import PieceBuilder
from wainwright.engine.audit.stories.pieces import NamedPiece, SumPiece
from wainwright.engine.audit.variants import NodeChange
from wainwright.engine.results.changes import FigureChange, differ
from wainwright.engine.results.slots import Slot, Title
from wainwright.rules.browsing.titles import address_title, amendment_title, catalog_label
from wainwright.rules.checking.rulebook import Rulebook
from wainwright.rules.definitions.catalogs import Amendment


class Attribution(NamedTuple):
    """The change in a sum, parted between what an amendment did itself and what followed."""

    whole: FigureChange
    own: float
    followers: list[FigureChange]  # largest first


@dataclass
class Account:
    """What one amendment, or one catalog's coming or going, did."""

    name: str
    amendment: Amendment | None
    title: str
    # The titles of other steps that cannot be computed without this one, and why.
    joined: list[tuple[str, str]]
    figures: dict[str, FigureChange] = field(default_factory=dict)
    cells: list[Revision] = field(default_factory=list)  # with a cell's title as its address
    itself: list[FigureChange] = field(default_factory=list)  # the figures that it changed directly
    splits: list[Attribution] = field(default_factory=list)

    @property
    def followed(self) -> list[FigureChange]:
        """The figures that say something which `itself` does not."""
        direct = {_gist(moved) for moved in self.itself}
        return [figure for figure in self.figures.values() if _gist(figure) not in direct]


class Ledger(NamedTuple):
    """Some figures' blames, and the same changes sorted by the step that made them."""

    blames: list[Blame]
    titles: Mapping[str, Title]
    accounts: list[Account]

    def title_of(self, change: BlameStep) -> str:
        return next(account.title for account in self.accounts if account.name == change.name)


def _gist(moved: FigureChange) -> tuple[object, ...]:
    """A key that is equal for two figures of one part which would read the same."""
    part = moved.slot.key.rpartition(".")[0]
    return part, moved.slot.type.unit.dimension, str(moved.before), str(moved.after)


def step_title(book: Rulebook, name: str, amendment: Amendment | None) -> str:
    own = name.removeprefix("-")
    amendment = amendment or book.ruleset.amendments.get(own)
    title = amendment_title(book, amendment) if amendment else catalog_label(book, own)
    return title if own == name else f"Without {title}"


def ledger(
    trail: Trail, blames: list[Blame], titles: Mapping[str, Title], builder: PieceBuilder
) -> Ledger:
    """Sort the blames' changes by step. `builder` is of the design at the end of the trail."""
    book = builder.tracer.graph.book
    accounts: dict[int, Account] = {}
    longest: dict[int, BlameStep] = {}
    changes = [(blame, change) for blame in blames for change in blame.changes]
    for blame, change in changes:
        step, key = change.steps.stop, blame.slot.key
        if step not in accounts:
            title = step_title(trail.book_for(change.name, book), change.name, change.amendment)
            accounts[step] = Account(change.name, change.amendment, title, [])
        if differ(change.before, change.after, blame.slot):
            accounts[step].figures[key] = FigureChange(
                blame.slot, titles[key], change.before, change.after
            )
        if len(change.joined) >= len(longest.setdefault(step, change).joined):
            longest[step] = change
    for step, account in accounts.items():
        change = longest[step]
        account.joined = [(step_title(book, name, None), cause) for name, cause in change.joined]
        _AccountFiller(account, trail.moves_over(change), titles, builder).fill(trail, change)
    return Ledger(blames, titles, [accounts[step] for step in sorted(accounts)])


class _AccountFiller:
    """Finds which cells and figures one step changed directly, and what only followed."""

    def __init__(
        self,
        account: Account,
        moves: Mapping[str, NodeChange],
        titles: Mapping[str, Title],
        builder: PieceBuilder,
    ) -> None:
        self._account = account
        self._moves = moves
        self._titles = titles
        self._builder = builder
        self._graph, self._compiled = builder.tracer.graph, builder.tracer.result.compiled

    def fill(self, trail: Trail, change: BlameStep) -> None:
        account, book = self._account, self._graph.book
        readers = self._readers()
        starts = [key for key in readers if is_rewritten(self._moves[key])]
        starts += [
            key for key in account.figures if key in self._moves and not self._moves[key].was
        ]
        edits = {
            revision.address: revision
            for key in starts
            for revision in trail.edits_at(change).get(key, ())
        }
        account.cells = [
            edit._replace(address=address_title(book, address))
            for address, edit in edits.items()
            if address.partition(".")[0] in book.tables and not edit.builds_on_old
        ]
        firsts = self._first_real(starts, readers)
        ranks = {key: number for number, key in enumerate(self._compiled.positions)}
        shown_as = {self._as_on_the_sheet(key, readers) for key in firsts}
        moved = map(
            self._moved, sorted(shown_as, key=lambda key: (ranks.get(key, len(ranks)), key))
        )
        account.itself = list({_gist(figure): figure for figure in moved}.values())
        headlines = [figure for figure in account.figures.values() if figure.slot.headline]
        splits: dict[object, Attribution] = {}
        for figure in headlines or account.figures.values():
            if split := self._split(figure, firsts):
                splits.setdefault((split.own, len(split.followers)), split)
        account.splits = list(splits.values())

    def _readers(self) -> dict[str, list[str]]:
        """Each changed value that leads to a figure, with the changed ones that read it."""
        keys = self._graph.symbols.keys
        waiting = [key for key in self._account.figures if key in self._moves]
        readers: dict[str, list[str]] = {key: [] for key in waiting}
        for key in waiting:
            for read in (keys[number] for number in self._moves[key].reads):
                if read in self._moves and differ(*self._moves[read][2:]):
                    if read not in readers:
                        waiting.append(read)
                    readers.setdefault(read, []).append(key)
        return readers

    def _first_real(self, starts: list[str], readers: Mapping[str, list[str]]) -> set[str]:
        """The first real figures that `starts` lead to, past any inner switches and working."""
        figures, waiting = set(), list(dict.fromkeys(starts))
        seen = set(waiting)
        for key in waiting:
            slot = self._slot(key)
            is_figure = slot.is_shown and not slot.naming.is_working and slot.type.sort != "yes/no"
            if key in self._account.figures or (is_figure and not slot.stands_for):
                figures.add(key)
            else:
                waiting += (
                    fresh := [reader for reader in readers.get(key, ()) if reader not in seen]
                )
                seen.update(fresh)
        return figures

    def _as_on_the_sheet(self, key: str, readers: Mapping[str, list[str]]) -> str:
        """`key`, or the working that the sheet shows it through, such as a total for several."""
        part, figures = key.rpartition(".")[0], self._account.figures
        shown = (
            reader
            for reader in readers.get(key, ())
            if reader in figures
            and reader.rpartition(".")[0] == part
            and self._slot(reader).naming.is_working
        )
        return key if key in figures else next(shown, key)

    def _slot(self, key: str) -> Slot:
        was, now, _, _ = self._moves[key]
        return next(node.slot for node in (now, was) if node)

    def _moved(self, key: str) -> FigureChange:
        if key in self._account.figures:
            return self._account.figures[key]
        slot = self._slot(key)
        return FigureChange(slot, self._compiled.title_of(slot), *self._moves[key][2:])

    def _split(self, whole: FigureChange, firsts: set[str]) -> Attribution | None:
        """A sum's change, parted into direct and following; None unless it has some of each."""
        key = whole.slot.key
        is_figure = isinstance(whole.before, float) and isinstance(whole.after, float)
        if not is_figure or key in firsts or key not in self._compiled.positions:
            return None
        touched = {path.rpartition(".")[0] for path in firsts} - {""}
        own, followers = 0.0, []
        for route in self._addends(key, {key}):
            move = self._moves.get(route[0])
            if move and isinstance(move.before, float) and isinstance(move.after, float):
                if not firsts.isdisjoint(route) or route[0].rpartition(".")[0] in touched:
                    own += move.after - move.before
                elif differ(move.before, move.after):
                    followers.append(self._moved(route[0]))
        followers.sort(key=lambda follower: -abs(follower.after - follower.before))
        return Attribution(whole, own, followers) if own and followers else None

    def _addends(self, key: str, seen: set[str]) -> Iterator[list[str]]:
        """For each addend of the value at `key`, the route of values that only pass it on."""
        piece = self._builder.follow(key)[1]
        terms = zip(piece.signs, piece.operands, strict=True) if isinstance(piece, SumPiece) else ()
        for sign, term in terms:
            if (
                sign == "+"
                and isinstance(term, NamedPiece)
                and term.path in self._moves
                and term.path not in seen
            ):
                seen.add(term.path)
                route, inner = self._builder.follow(term.path)
                is_subtotal = isinstance(inner, SumPiece) and not term.is_item
                yield from self._addends(term.path, seen) if is_subtotal else [route]
