"""What `without` leaves of a part."""

from dataclasses import replace

from wainwright.rules.definitions.designs import PartPlan, by_name
from wainwright.rules.definitions.records import Mention
from wainwright.rules.sources.names import normalized, suggest
from wainwright.rules.sources.problems import refusal


def without(plan: PartPlan, words: list[str], path: Mention) -> PartPlan:
    """`plan`, less the part or the input that `words` lead to."""
    word, *rest = words
    parts = dict(plan.parts)
    inputs = {key: setting for key, setting in plan.inputs.items() if normalized(key) != word}
    around = plan.left_behind and replace(
        plan.left_behind, dropped=plan.left_behind.dropped | {word}
    )
    is_around = plan.left_behind and word in plan.left_behind.inputs
    if word not in parts and not rest and (is_around or len(inputs) < len(plan.inputs)):
        return replace(plan, inputs=inputs, left_behind=around)
    if word not in parts:
        raise refusal(f'there is no "{word}" to leave out', path.location, suggest(word, parts))
    inner = parts.pop(word)
    if rest and isinstance(inner, PartPlan) and inner.copies and rest[0].isdecimal():
        inner = inner.as_list()
    if rest and isinstance(inner, PartPlan):
        parts = {**plan.parts, word: without(inner, rest, path)}
    elif rest:
        left = without(PartPlan(path.location, parts=by_name(inner)), rest, path).parts
        items = tuple(
            replace(item, item_as_written=item.item_as_written or int(number))
            for number, item in left.items()
            if isinstance(item, PartPlan)
        )
        parts = {**plan.parts, word: items} if items else parts
    return replace(plan, parts=parts)
