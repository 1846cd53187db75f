"""wain library import"""

import os
from collections.abc import Iterator, Sequence
from typing import Any

import click

from wainwright.rules.sources import Files, listing
from wainwright.tools.cli import options, saving
from wainwright.tools.editing.campaign.folders import Folder
from wainwright.tools.editing.edits import Edit
from wainwright.tools.editing.sharing import review
from wainwright.tools.editing.sharing.exporting import parcel_at
from wainwright.tools.editing.sharing.importing import ImportParcel
from wainwright.tools.editing.sharing.overlaps import ANSWERS, Answer
from wainwright.tools.editing.sharing.plans import Answers, Plan
from wainwright.tools.editing.sharing.review import Arrival, Outlook, Question, Side
from wainwright.tools.formats import tabular

UNSETTLED = 1


def import_file(
    path: str, keep: Answer | None, adopts: bool, is_preview: bool, format_name: str
) -> None:
    folder, answers = Folder(Files(), os.getcwd()), Answers({}, keep)
    plan = Plan(folder, parcel_at(path), answers)
    is_unsettled = bool(plan.unanswered(answers))
    questions = [
        question
        for question in review.questions(plan)
        if not question.earlier_answer
        or (plan.asks_again and keep not in (None, question.earlier_answer))
    ]
    outlooks = {
        question.address: review.outlooks(plan, question.address, answers, metric=False)
        for question in (questions if is_unsettled or is_preview else ())
    }
    edit = None if is_unsettled else Edit(ImportParcel(plan, answers, adopts), folder)
    arrivals = [*review.arrivals(plan, plan.settled(answers).files())]
    idle = {} if adopts else plan.adoptable()
    trials = [] if not edit else edit.trials() if is_preview else edit.save()
    document = {
        "overlaps": [overlap for question in questions for overlap in _overlaps_json(question)],
        "figures": {at: [*map(_outlook_json, designs)] for at, designs in outlooks.items()},
        "imported": [arrival._asdict() for arrival in arrivals],
        "files": [*edit.changes] if edit else [],
        "saved": bool(edit) and not is_preview,
        "designs": list(map(saving.trial_json, trials)),
    }
    lines = [*_arrival_lines(plan, arrivals, bool(edit) and not is_preview, bool(questions))]
    for question in questions:
        lines += _question_lines(question, outlooks.get(question.address), keep)
    if edit:
        lines += saving.trial_lines(trials)
        lines += [] if trials or not plan.own_designs else ["None of your designs changes."]
        lines += [
            tabular.one_line(f"To use all its rules in your designs: wain adopt --rules {name}")
            for name in map(folder.name, idle)
            if not is_preview
        ]
    else:
        lines.append("Nothing was imported. Settle the overlaps with --keep mine, theirs or both.")
    options.answer(format_name, document, "\n".join(lines))
    if is_unsettled and not is_preview:
        click.get_current_context().exit(UNSETTLED)


def _in_words(sides: Sequence[Side]) -> str:
    return " ".join(side.in_words() for side in sides)


def _overlaps_json(question: Question) -> Iterator[dict[str, str]]:
    mine, theirs = _in_words(question.mine), _in_words(question.theirs)
    return ({"address": address, "mine": mine, "theirs": theirs} for address in question.addresses)


def _outlook_json(outlook: Outlook) -> dict[str, Any]:
    rows = [dict(zip(("label", *ANSWERS), row, strict=True)) for row in outlook.rows]
    return {"design": outlook.design, "figures": rows}


def _arrival_lines(
    plan: Plan, arrivals: Sequence[Arrival], is_saved: bool, has_questions: bool
) -> Iterator[str]:
    name = plan.parcel.name
    if all(arrival.standing == "here already" for arrival in arrivals):
        again = f"{name} was imported before, and this changes your answers."
        yield tabular.one_line(again if has_questions else f"There is nothing new in {name}.")
    else:
        yield tabular.bold(tabular.one_line(f"Imported {name}:" if is_saved else f"From {name}:"))
    for arrival in arrivals:
        yield tabular.paragraph(
            f"{arrival.name} {arrival.fate}. {arrival.remark}".rstrip(), "  ", "    "
        )
    if plan.parcel.left_out:
        left_out = listing(plan.parcel.left_out)
        yield tabular.paragraph(f"Left out, as neither designs nor rules: {left_out}.")
    if same := review.agreement_text(plan):
        yield tabular.paragraph(same)


def _question_lines(
    question: Question, outlooks: Sequence[Outlook] | None, answer: Answer | None
) -> Iterator[str]:
    yield tabular.bold(tabular.one_line(f"Overlap: {question.title}"))
    yield tabular.paragraph(_in_words(question.mine), "  Mine:   ")
    yield tabular.paragraph(_in_words(question.theirs), "  Theirs: ")
    for choice in [answer] if answer else ANSWERS:
        yield tabular.paragraph(question.meanings[choice], f"  --keep {choice}: ", "    ")
    for outlook in outlooks or ():
        yield from tabular.aligned(outlook.rows, [f"On {outlook.design}", *ANSWERS])
