"""The rulings that matter to a design or a campaign, in words and as JSON."""

from collections.abc import Iterator, Sequence
from typing import Any

from wainwright.engine.certainty import Doubt, Survey, UnsureRule, by_ruling, unstated_in
from wainwright.engine.results import FigureChange
from wainwright.rules.definitions import Origin
from wainwright.tools.formats import tabular
from wainwright.tools.formats.effects import effect_of
from wainwright.tools.formats.figures import Printer

_MOST_FIGURES, _MOST_DESIGNS, _MOST_UNSTATED = 4, 3, 12


def heading(title: str, origin: Origin) -> str:
    return f"{title} ({origin.reference})" if origin.page else title


def effects_text(doubt: Doubt, metric: bool) -> str:
    """What the other reading would do to a sheet, on one line."""
    if doubt.refusal:
        return f"It would not build: {doubt.refusal}"
    effects = (effect_of(change, metric) for change in doubt.shifts)
    moves = (
        f"{effect.label} {effect.before} \N{RIGHTWARDS ARROW} {effect.after}" for effect in effects
    )
    texts = list(dict.fromkeys(moves))
    if left := len(texts[_MOST_FIGURES:]):
        texts[_MOST_FIGURES:] = [f"and {left} more"]
    return "; ".join(texts)


def of_one_figure(doubt: Doubt, metric: bool) -> str:
    """What the other reading would make of the figure that `why` was asked about."""
    effect, origin = effect_of(doubt.shifts[0], metric), doubt.ruling.origin
    change = f" ({effect.change})" if effect.change else ""
    return (
        f"{heading(doubt.ruling.title, origin)}: it would be {effect.after}{change} "
        f"under the other reading. {origin.alternative}"
    )


def unstated_text(ground: UnsureRule) -> str:
    origin = ground.version.origin
    return f"{heading(ground.title, origin)}: {origin.ruling or 'The sources leave it in doubt.'}"


def as_text(surveys: Sequence[Survey], metric: bool) -> str:
    rulings, unstated = by_ruling(surveys), unstated_in(surveys)
    whose = "these sheets" if surveys[1:] else f"the sheet of {surveys[0].name}"
    lead = "Rulings whose other reading" if rulings else "There is no ruling whose other reading"
    lines = [tabular.bold(f"{lead} would change {whose}")]
    for number, moved in enumerate(rulings, 1):
        lines += ["", *_ruling_lines(number, moved, bool(surveys[1:]), metric)]
    if unstated:
        lines += ["", tabular.bold("Also doubtful, with no other reading to try")]
        lines += [
            tabular.paragraph(unstated_text(ground), "  - ") for ground in unstated[:_MOST_UNSTATED]
        ]
    if left := len(unstated[_MOST_UNSTATED:]):
        lines.append(f"  and {left} more, which --format json lists")
    if rulings or unstated:
        lines += ["", tabular.dim("If you have the book, wain book records what it says.")]
    return "\n".join(lines)


def _ruling_lines(
    number: int, moved: list[tuple[str, Doubt]], with_names: bool, metric: bool
) -> Iterator[str]:
    name, ruling = moved[0][1][:2]
    yield tabular.bold(f"{number}. {heading(ruling.title, ruling.origin)}")
    if ruling.origin.ruling:
        yield tabular.paragraph(ruling.origin.ruling, "   Ruling:  ")
    yield tabular.paragraph(ruling.origin.alternative, "   Instead: ")
    for design, doubt in moved[:_MOST_DESIGNS]:
        text = (f"{design}: " if with_names else "") + effects_text(doubt, metric)
        yield tabular.paragraph(text, "   Then:    ")
    if left := len(moved[_MOST_DESIGNS:]):
        yield f"            and {left} more of the designs"
    yield tabular.dim(f"   To try it: --with {name}")


def changes_json(changes: Sequence[FigureChange], metric: bool) -> dict[str, Any]:
    return {
        change.slot.key: {
            "label": str(change.title),
            "before": (printer := Printer(change.slot, metric)).plain(change.before),
            "after": printer.plain(change.after),
        }
        for change in changes
    }


def doubt_json(doubt: Doubt, metric: bool) -> dict[str, Any]:
    origin = doubt.ruling.origin
    return {
        "id": doubt.id,
        "page": origin.page or None,
        "label": doubt.ruling.title,
        "ruling": origin.ruling,
        "alternative": origin.alternative,
        "changes": changes_json(
            [change for change in doubt.shifts if change.slot.role != "check"], metric
        ),
        "checks": changes_json(
            [change for change in doubt.shifts if change.slot.role == "check"], metric
        ),
        "refusal": doubt.refusal or None,
    }


def as_json(surveys: Sequence[Survey], metric: bool, is_a_campaign: bool) -> dict[str, Any]:
    """The rulings as JSON. In a campaign, one's `changes` are of the design that it moves most."""
    rulings = []
    for moved in by_ruling(surveys):
        designs = {name: doubt_json(doubt, metric)["changes"] for name, doubt in moved}
        rulings.append(
            doubt_json(moved[0][1], metric) | ({"designs": designs} if is_a_campaign else {})
        )
    others = [
        {
            "address": ground.version.address,
            "page": ground.version.origin.page or None,
            "label": ground.title,
            "ruling": ground.version.origin.ruling,
            "unstated": ground.version.origin.unstated,
        }
        for ground in unstated_in(surveys)
    ]
    return {"rulings": rulings, "doubtful": others}
