"""The answer to `compare`."""

import itertools
from typing import Any, NamedTuple

from wainwright.engine.audit import ComparedFigure, Comparison, rank_amendments
from wainwright.tools.formats import leaders, ledgers
from wainwright.tools.formats.figures import Printer
from wainwright.tools.formats.ledgers import LedgerReport
from wainwright.tools.formats.report import (
    Block,
    Columns,
    Divider,
    Heading,
    Page,
    Paragraph,
    Report,
)


class ComparisonReport(NamedTuple):
    """Some designs under some rulesets, ready to print. `variants` are the rulesets' headings."""

    variants: list[str]
    comparisons: list[Comparison]
    metric: bool = False
    show_all: bool = False

    def figures(self, comparison: Comparison) -> list[ComparedFigure]:
        """The figures to list. The steps between the sheet's own are only for --all and JSON."""
        return [figure for figure in comparison.figures if figure.is_on_sheet or self.show_all]

    def baseline(self, comparison: Comparison) -> str:
        """The heading of the first variant under which the design builds."""
        return self.variants[comparison.refusals.index(())]

    def cells(self, figure: ComparedFigure) -> list[str]:
        printer = Printer(figure.slot, self.metric)
        cells = []
        for value, blame in zip(figure.values, figure.blames, strict=True):
            moved = blame and blame.changes and printer.difference(blame.before, blame.after)
            cells.append(
                printer.shown(value)
                + (f" ({printer.change(blame.before, blame.after)})" if blame and moved else "")
            )
        return cells

    def table(self, comparison: Comparison) -> tuple[list[str], list[list[str]]]:
        rows = [[str(figure.title), *self.cells(figure)] for figure in self.figures(comparison)]
        marks = itertools.zip_longest(self.variants, comparison.as_saved)
        mark = "rules as saved" if comparison.has_changes else "as saved"
        headings = [
            f"{name} ({mark})" if is_saved and name.lower() != mark else name
            for name, is_saved in marks
        ]
        return ["", *headings], rows

    def leaders(self) -> list[leaders.RankingReport]:
        """The amendments that matter most on the way to each later variant, for a fleet only."""
        if not self.comparisons[1:]:
            return []
        return [
            leaders.RankingReport(self.variants[0], variant, ranking, self.metric)
            for number, variant in enumerate(self.variants)
            if (ranking := rank_amendments(self.comparisons, number)).leaders
        ]

    def statements(self, comparison: Comparison) -> list[LedgerReport]:
        """The causes, from the first variant that builds to each later one that differs."""
        return [
            LedgerReport(ledger, self.baseline(comparison), name, self.metric, is_brief=True)
            for name, ledger in zip(self.variants, comparison.ledgers, strict=False)
            if ledger and ledger.accounts
        ]

    def remarks(self, comparison: Comparison) -> list[str]:
        lines = [
            f"Under {variant}, it cannot be built: "
            + "; ".join(filter(None, (problem.message, *problem.notes[:1])))
            for variant, problems in zip(self.variants, comparison.refusals, strict=True)
            for problem in problems[:3]
        ]
        if comparison.saved_rules and not any(comparison.as_saved):
            own = comparison.saved_rules_in_words
            lines.append(f"No column is the design as saved, whose rules are: {own}.")
        for variant, columns in zip(self.variants, comparison.column_changes, strict=False):
            lines += [
                f"Under {variant}, {column.section_title} "
                f"{'gains' if column.is_gained else 'loses'} the column {column.heading}."
                for column in columns
            ]
        is_alike = not (self.figures(comparison) or any(comparison.column_changes))
        if is_alike and sum(not refusal for refusal in comparison.refusals) > 1:
            lines.append(
                "Nothing on the sheet differs." if comparison.figures else "Nothing differs."
            )
        return lines


def title_of(report: ComparisonReport) -> str:
    names = [comparison.name for comparison in report.comparisons]
    return f"{f'{len(names)} designs' if names[1:] else names[0]}: rules compared"


def causes(figure: ComparedFigure) -> list[str]:
    """The ids of the amendments that move a figure, each after any that is counted with it."""
    changes = [change for blame in figure.blames if blame for change in blame.changes]
    return list(
        dict.fromkeys(
            name
            for change in changes
            for name in (*(companion for companion, _ in change.joined), change.name)
        )
    )


def report_of(report: ComparisonReport) -> Report:
    return Report(
        lambda width: _blocks(report, width),
        lambda: _records(report),
        lambda: Page("comparison.html", {"report": report}),
        lambda: _wide_blocks(report),
    )


def _blocks(report: ComparisonReport, width: int | None) -> list[Block]:
    blocks: list[Block] = []
    for ranking in report.leaders():
        blocks.append(Heading(ranking.heading, level=2, gap=1 if blocks else 0))
        blocks.append(Columns(leaders.HEADINGS, ranking.rows, has_figure_columns=False))
        blocks += [Paragraph(text, is_indented=False) for text in ranking.rest]
    for comparison in report.comparisons:
        headings, rows = report.table(comparison)
        blocks.append(Heading(comparison.name, level=2, gap=1 if blocks else 0))
        if rows:
            blocks.append(Columns(headings, rows, has_figure_columns=False))
        blocks += map(Paragraph, report.remarks(comparison))
        for statement in report.statements(comparison):
            blocks.append(Divider(f"From {statement.start} to {statement.end}", gap=1))
            blocks += ledgers.blocks_of(statement, width)
    return blocks


def _wide_blocks(report: ComparisonReport) -> list[Block]:
    """A table for each design, with the amendments that move each figure beside it."""
    blocks: list[Block] = []
    for comparison in report.comparisons:
        (_, *variants), _ = report.table(comparison)
        titles = {
            account.name: account.title
            for ledger in filter(None, comparison.ledgers)
            for account in ledger.accounts
        }
        rows = [
            [
                str(figure.title),
                *map(Printer(figure.slot, report.metric).shown, figure.values),
                "; ".join(titles[name] for name in causes(figure) if name in titles),
            ]
            for figure in report.figures(comparison)
        ]
        blocks.append(Heading(comparison.name, gap=1))
        if rows:
            blocks.append(Columns(["Figure", *variants, "Because of"], rows))
        blocks += map(Paragraph, report.remarks(comparison))
    return blocks


def _records(report: ComparisonReport) -> list[list[object]]:
    rows: list[list[object]] = [
        ["Design", "Value", "Unit", *report.variants, "Because of", "Label"]
    ]
    for comparison in report.comparisons:
        for figure in report.figures(comparison):
            printer = Printer(figure.slot, report.metric)
            cells = [
                printer.plain(value) if isinstance(value, float) else printer.shown(value)
                for value in figure.values
            ]
            rows.append(
                [
                    comparison.name,
                    figure.slot.key,
                    printer.unit.text,
                    *cells,
                    ", ".join(causes(figure)),
                    str(figure.title),
                ]
            )
        if comparison.saved_rules:
            marks = ["yes" if is_saved else "no" for is_saved in comparison.as_saved]
            rows.append([comparison.name, "rules as saved", "", *marks, "", ""])
        if any(comparison.refusals):
            refusals = [problems[0].message if problems else "" for problems in comparison.refusals]
            rows.append([comparison.name, "refused", "", *refusals, "", ""])
    return rows


def as_json(report: ComparisonReport) -> dict[str, Any]:
    def described(figure: ComparedFigure) -> dict[str, Any]:
        printer = Printer(figure.slot, report.metric)
        return {
            "label": str(figure.title),
            "unit": printer.unit.text,
            "values": [printer.plain(value) for value in figure.values],
            "differences": [
                blame and printer.difference(blame.before, blame.after) for blame in figure.blames
            ],
            "amendments": [
                [change.name for change in blame.changes] if blame else []
                for blame in figure.blames
            ],
        }

    return {
        "variants": report.variants,
        "most_telling": {
            table.variant: [leader.name for leader in table.ranking.leaders]
            for table in report.leaders()
        },
        "designs": [
            {
                "name": comparison.name,
                "saved_rules": list(comparison.saved_rules),
                "as_saved": list(comparison.as_saved) or [False] * len(report.variants),
                "values": {
                    figure.slot.key: described(figure)
                    for figure in comparison.figures
                    if figure.slot.role != "check"
                },
                "checks": {
                    figure.slot.key: described(figure)
                    for figure in comparison.figures
                    if figure.slot.role == "check"
                },
                "errors": [
                    [problem.as_json() for problem in problems] for problems in comparison.refusals
                ],
            }
            for comparison in report.comparisons
        ],
    }
