"""What the workbench says once an edit is saved: what it did, and what that did to the figures."""

from collections.abc import Sequence
from typing import Literal, TypeAlias

from wainwright.tools.editing.check.effects import Trial
from wainwright.tools.formats.effects import Effect
from wainwright.tools.workbench.context import design, design_title, field

# What it tells of the open design's figures. With "side effects" it is silent unless there is more.
Detail: TypeAlias = Literal["figures", "headlines", "no figures", "side effects"]
_EFFECTS_TOLD, _DESIGNS_TOLD = 4, 3


def notice(message: str, trials: Sequence[Trial], detail: Detail) -> str:
    """`message`, followed by what changed on each design.

    The open design comes first. Any that breaks a rule is named, however many there are.
    """
    own = design().name if field("file") else ""

    reaches_others = any(trial.others for trial in trials if trial.design != own)

    def effects(trial: Trial) -> Sequence[Effect]:
        is_silent = detail == "no figures" or (detail == "side effects" and not reaches_others)
        if is_silent and trial.design == own:
            return ()
        # A part that is moved or added brings all of its own figures, which are no news; and nor
        # is the working of a record that is replayed.
        return trial.headlines if detail == "headlines" or trial.is_played else trial.others

    moved = [trial for trial in trials if effects(trial) or trial.breaks or trial.replayed]
    moved.sort(key=lambda trial: (trial.design != own, not trial.breaks))
    named = [trial for number, trial in enumerate(moved) if number < _DESIGNS_TOLD or trial.breaks]
    if not moved and detail == "side effects":
        return ""
    most = _EFFECTS_TOLD if len(moved) == 1 else 2
    lines = [_trial_text(trial, effects(trial), most) for trial in named]
    if untold := len(moved) - len(named):
        lines.append(f"{untold} more changed.")
    if not moved and detail == "figures" and not any(trial.others for trial in trials):
        lines.append("No figure on any sheet changed.")
    return " ".join([message, *lines])


def _trial_text(trial: Trial, effects: Sequence[Effect], most: int) -> str:
    figures = [
        f"{effect.label} {effect.before} \N{RIGHTWARDS ARROW} {effect.after}"
        for effect in effects[:most]
    ]
    if effects[most:]:
        figures.append(f"and {len(effects) - most} more")
    title = design_title(trial.design)
    verdict = f"{trial.verdict.rstrip('.')}." if trial.verdict else ""
    if figures:
        text = f"{title}: {'; '.join(figures)}." + (f" It {verdict}" if verdict else "")
    else:
        text = f"{title} {verdict}" if verdict else f"{title}:"
    return f"{text} {trial.replay}".rstrip()
