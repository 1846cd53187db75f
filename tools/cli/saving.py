"""Saving an edit from the command line, and telling what it did to each design."""

from collections.abc import Iterator, Sequence
from typing import Any

from wainwright.tools.cli import options
from wainwright.tools.editing.check.effects import Trial
from wainwright.tools.editing.edits import Edit
from wainwright.tools.editing.intentions.intention import Outcome
from wainwright.tools.formats import tabular
from wainwright.tools.formats.effects import Effect

_MOST_ROWS = 8
_ROWS_IN_A_FLEET = 3


def row(effect: Effect) -> list[str]:
    return [effect.label, f"{effect.before} → {effect.after}", effect.change]


def trial_lines(trials: Sequence[Trial]) -> Iterator[str]:
    moved = [each for each in trials if each.shows_something]
    most = _ROWS_IN_A_FLEET if moved[3:] else _MOST_ROWS
    for each in moved:
        supposing = ", if it adopts these rules" if each.is_supposed else ""
        yield tabular.bold(f"On {each.design}{supposing}:")
        if each.verdict:
            yield tabular.paragraph(f"It {each.verdict}")
        if each.replayed:
            yield tabular.paragraph(each.replay)
        for found in (each.aimed, each.others):
            yield from tabular.aligned(list(map(row, found[:most])), right=False)
            if found[most:]:
                yield tabular.dim(f"  and {len(found) - most:,} more")
    if still := [each.design for each in trials if not each.shows_something]:
        yield tabular.paragraph(f"Nothing changes on {', '.join(still)}.", "")


def harm(trials: Sequence[Trial]) -> list[str]:
    """A line for each design that breaks a rule which it did not."""
    return [f"{each.design} {each.verdict}" for each in trials if each.is_harmed]


def trial_json(trial: Trial) -> dict[str, Any]:
    return {
        "name": trial.design,
        "changes": [each._asdict() for each in (*trial.aimed, *trial.others)],
        "compounded": trial.compounded,
        "legal": trial.is_legal,
        "breaks": trial.breaks,
        "uses_it": not trial.is_supposed,
    }


def carry_out(edit: Edit[Outcome], said: str, is_preview: bool, form: str) -> None:
    trials = edit.trials() if is_preview else edit.save()
    document = {
        "files": [*edit.changes],
        "saved": not is_preview,
        "designs": list(map(trial_json, trials)),
    }
    options.answer(form, document, "\n".join([tabular.one_line(said), *trial_lines(trials)]))
