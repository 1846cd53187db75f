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


def effect_row(effect: Effect) -> list[str]:
    return [effect.label, f"{effect.before} → {effect.after}", effect.change]


def trial_lines(trials: Sequence[Trial]) -> Iterator[str]:
    moved = [trial for trial in trials if trial.shows_something]
    most = _ROWS_IN_A_FLEET if moved[3:] else _MOST_ROWS
    for trial in moved:
        supposing = ", if it adopts these rules" if trial.is_supposed else ""
        yield tabular.bold(f"On {trial.design}{supposing}:")
        if trial.verdict:
            yield tabular.paragraph(f"It {trial.verdict}")
        if trial.replayed:
            yield tabular.paragraph(trial.replay)
        for effects in (trial.aimed, trial.others):
            yield from tabular.aligned(list(map(effect_row, effects[:most])), right=False)
            if effects[most:]:
                yield tabular.dim(f"  and {len(effects) - most:,} more")
    if still := [trial.design for trial in trials if not trial.shows_something]:
        yield tabular.paragraph(f"Nothing changes on {', '.join(still)}.", "")


def harm_lines(trials: Sequence[Trial]) -> list[str]:
    """A line for each design that breaks a rule which it did not."""
    return [f"{trial.design} {trial.verdict}" for trial in trials if trial.is_harmed]


def trial_json(trial: Trial) -> dict[str, Any]:
    return {
        "name": trial.design,
        "changes": [effect._asdict() for effect in (*trial.aimed, *trial.others)],
        "compounded": trial.compounded,
        "legal": trial.is_legal,
        "breaks": trial.breaks,
        "uses_it": not trial.is_supposed,
    }


def carry_out(edit: Edit[Outcome], message: str, is_preview: bool, format_name: str) -> None:
    """Saves or previews an edit, and says `message` and what it does to each design."""
    trials = edit.trials() if is_preview else edit.save()
    document = {
        "files": [*edit.changes],
        "saved": not is_preview,
        "designs": list(map(trial_json, trials)),
    }
    options.answer(
        format_name, document, "\n".join([tabular.one_line(message), *trial_lines(trials)])
    )
