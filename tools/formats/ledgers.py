"""What amendments did, as `blame`, `compare` and `why` say it."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from wainwright.engine.audit import Account, Attribution, Blame, Ledger
from wainwright.engine.results import FigureChange
from wainwright.rules.definitions import ABSENT, Failure
from wainwright.rules.sources import mid_sentence, sentence
from wainwright.tools.formats.figures import Printer
from wainwright.tools.formats.report import (
    Block,
    Bullets,
    Columns,
    Heading,
    Paragraph,
)

_MOST_COLUMNS = 4
_MOST_FOLLOWERS = 4
_MOST_CELLS = 4


class LedgerTable(NamedTuple):
    headings: list[str]
    rows: list[list[str]]


class LedgerReport(NamedTuple):
    """A ledger, ready to print. `start` and `end` are what to call the rules on either side."""

    ledger: Ledger
    start: str
    end: str
    metric: bool = False
    is_brief: bool = False  # where a table above has every figure already

    @property
    def columns(self) -> list[Blame]:
        """The headlines that moved; or if none did, the first few figures that did."""
        moved = [blame for blame in self.ledger.blames if blame.changes]
        moved = [blame for blame in moved if ABSENT not in (blame.before, blame.after)] or moved
        figures = [blame for blame in moved if blame.slot.type.sort == "number"] or moved
        return [blame for blame in moved if blame.slot.headline] or figures[: _MOST_COLUMNS - 1]

    def grids(self, width: int = 0) -> list[LedgerTable]:
        """Amendments against figures, in as many tables as it takes to keep within `width`."""
        ledger_tables: list[LedgerTable] = []
        columns: list[Blame] = []
        for blame in self.columns:
            wider = self._grid([*columns, blame])
            widths = (
                max(map(len, cells)) + 2 for cells in zip(wider.headings, *wider.rows, strict=True)
            )
            is_full = sum(widths) > width if width else len(columns) == _MOST_COLUMNS
            if columns and is_full:
                ledger_tables.append(self._grid(columns))
                columns = []
            columns.append(blame)
        return [*ledger_tables, self._grid(columns)] if columns else []

    def _grid(self, columns: list[Blame]) -> LedgerTable:
        printers = {column.slot.key: Printer(column.slot, self.metric) for column in columns}
        rows = [
            [self.start, *(printers[column.slot.key].shown(column.before) for column in columns)]
        ]
        for account in self.ledger.accounts:
            moves = {key: account.figures.get(key) for key in printers}
            if any(moves.values()):
                cells = (
                    printers[key].change(moved.before, moved.after) if moved else ""
                    for key, moved in moves.items()
                )
                rows.append([account.title, *cells])
        rows.append(
            [self.end, *(printers[column.slot.key].shown(column.after) for column in columns)]
        )
        return LedgerTable(["", *(str(self.ledger.titles[key]) for key in printers)], rows)

    def remarks(self) -> list[str]:
        causes = (
            column.before.cause for column in self.columns if isinstance(column.before, Failure)
        )
        return [f"{self.start}: {cause}." for cause in dict.fromkeys(causes)]

    def consequences(self, account: Account) -> list[tuple[str, list[str]]]:
        """What one amendment did and what followed from it, as headings with their lines."""
        in_table = {column.slot.key for column in self.columns}
        cells = [f"{title}: {old} → {new}" for title, old, new, _ in account.cells]
        if left := len(cells[_MOST_CELLS:]):
            cells[_MOST_CELLS:] = [f"and {left} more cells"]
        is_told = self.is_brief and len(self.ledger.accounts) == 1
        rest = (
            []
            if is_told
            else [moved for moved in account.followed if moved.slot.key not in in_table]
        )
        sections = [
            (
                "Counted with it",
                [f"{title}, since alone {cause}" for title, cause in account.joined],
            ),
            ("What it did itself", [*cells, *self._by_part(account.itself)]),
            ("What followed", [*map(self._split, account.splits), *self._by_part(rest)]),
        ]
        return [(heading, lines) for heading, lines in sections if lines]

    def _change(self, moved: FigureChange) -> str:
        printer = Printer(moved.slot, self.metric)
        if moved.before is ABSENT and moved.slot.role != "check":
            return f"now {printer.shown(moved.after)}"
        if moved.after is ABSENT and moved.slot.role != "check":
            return "no longer applies"
        return printer.change(moved.before, moved.after)

    def _by_part(self, moves: Iterable[FigureChange]) -> Iterator[str]:
        """The changes, a line to a part. Parts that changed alike share a line."""
        changes_by_part: dict[str, dict[str, str]] = {}
        for moved in moves:
            whose, label = moved.title.whose, moved.title.label
            changes_by_part.setdefault(whose, {})[label] = (
                f"{mid_sentence(label)} {self._change(moved)}"
            )
        alike: dict[str, list[str]] = {}
        for whose, changes in changes_by_part.items():
            alike.setdefault("; ".join(changes.values()), []).append(whose)
        for text, parts in alike.items():
            whose = "; ".join(filter(None, parts))
            yield f"{whose}: {text}" if whose else sentence(text)

    def _split(self, split: Attribution) -> str:
        whole, own, followers = split
        printer = Printer(whole.slot, self.metric)
        named = [
            " ".join([*filter(None, [whose]), mid_sentence(label), printer.change(before, after)])
            for _, (whose, label), before, after in followers[:_MOST_FOLLOWERS]
        ]
        if followers[_MOST_FOLLOWERS:]:
            named.append("the rest in smaller amounts")
        return (
            f"{whole.title}: {printer.change(whole.before, whole.before + own)} is its own doing, "
            f"and {printer.change(whole.before + own, whole.after)} followed ({'; '.join(named)})"
        )


def table_blocks(statement: LedgerReport, width: int | None) -> list[Block]:
    tables = enumerate(statement.grids(width) if width else statement.grids())
    columns = [
        Columns(table.headings, table.rows, gap=1 if number else 0) for number, table in tables
    ]
    return [*columns, *map(Paragraph, statement.remarks())]


def blocks_of(statement: LedgerReport, width: int | None) -> list[Block]:
    blocks = table_blocks(statement, width)
    for account in statement.ledger.accounts:
        code = account.name if account.amendment else ""
        blocks.append(Heading(account.title, level=3, code=code, gap=1))
        if account.amendment and account.amendment.summary:
            blocks.append(Paragraph(account.amendment.summary))
        blocks += [Bullets(texts, lead) for lead, texts in statement.consequences(account)]
    return blocks
