"""A part as it is read, whatever it takes from other files, and the keys to spell it out."""

from typing import Any

from wainwright.rules.definitions.designs import EVERY_PART, PartPlan, Plans, by_name
from wainwright.rules.reading.leaves import Words
from wainwright.rules.sources.names import normalized


def plans_at(plans: Plans, path: Words) -> Plans | None:
    for word in map(normalized, path):
        if word.isdecimal() and isinstance(plans, PartPlan) and plans.copies:
            plans = plans.as_list()
        known = by_name(plans)
        if word not in known:
            return None
        plans = known[word]
    return plans


def spelled_out(plans: Plans, kind: str = "") -> Any:
    """With `kind`, that is what it says of its own."""
    if isinstance(plans, tuple):
        return [spelled_out(each, kind) for each in plans]
    waivers = {f"{EVERY_PART}.{name}": each for name, each in plans.waivers_within.items()}
    keys = {
        "kind": kind or (plans.kind and plans.kind.name),
        "name": plans.label,
        "note": plans.note,
        "copies": plans.copies,
        "pin": {name: each.value for name, each in plans.pins.items()},
        "waive": {name: each.value for name, each in {**waivers, **plans.waivers}.items()},
    }
    return (
        {key: value for key, value in keys.items() if value}
        | {name: each.value for name, each in plans.inputs.items()}
        | {name: spelled_out(each) for name, each in plans.parts.items()}
    )
