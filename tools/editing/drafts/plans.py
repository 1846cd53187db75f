"""A part as it is read, whatever it takes from other files, and the keys to spell it out."""

from collections.abc import Mapping
from itertools import takewhile
from typing import Any

from wainwright.rules.definitions import EVERY_PART, PartPlan, Plans, by_name
from wainwright.rules.reading import Words, is_tables
from wainwright.rules.sources import DESIGN_KEYS, normalized


def plans_at(plans: Plans, path: Words) -> Plans | None:
    """A path that leaves out a copy's number leads through the first copy."""
    for word in map(normalized, path):
        if word.isdecimal() and isinstance(plans, PartPlan) and plans.copies:
            plans = plans.as_list()
        elif not word.isdecimal() and isinstance(plans, tuple) and plans and plans[0].is_a_copy:
            plans = plans[0]
        known = by_name(plans)
        if word not in known:
            return None
        plans = known[word]
    return plans


def spelled_out(plans: Plans) -> Any:
    """The data that says all of it, with no `from`."""
    if isinstance(plans, tuple):
        items = list(map(spelled_out, plans))
        return as_copies(items) if plans[0].is_a_copy else items
    waivers = {f"{EVERY_PART}.{name}": setting for name, setting in plans.waivers_within.items()}
    keys = {
        "kind": plans.kind and plans.kind.name,
        "name": plans.given_name,
        "note": plans.note,
        "copies": plans.copies,
        "pin": {name: setting.value for name, setting in plans.pins.items()},
        "waive": {name: setting.value for name, setting in {**waivers, **plans.waivers}.items()},
    }
    return (
        {key: value for key, value in keys.items() if value}
        | {name: setting.value for name, setting in plans.inputs.items()}
        | {name: spelled_out(each) for name, each in plans.parts.items() if each}
    )


def as_copies(parts: list[dict[str, Any]]) -> dict[str, Any]:
    """What they all say is said once, and the rest under each one's number."""
    shared = _in_common(parts)
    own = {str(number): _beyond(each, shared) for number, each in enumerate(parts, 1)}
    return shared | {"copies": len(parts)} | {number: each for number, each in own.items() if each}


def _in_common(parts: list[dict[str, Any]]) -> dict[str, Any]:
    first = parts[0]
    if any(part.get("kind") != first.get("kind") for part in parts):
        return {}
    alike = [key for key in first if all(part.get(key) == first[key] for part in parts)]
    # A copy's own parts come after the shared ones, so only the leading ones can be shared.
    rows = zip(*map(part_names, parts), strict=False)
    leading = [row[0] for row in takewhile(lambda r: len(set(r)) == 1 and r[0] in alike, rows)]
    return {key: first[key] for key in alike if key in leading or key not in part_names(first)}


def part_names(part: Mapping[str, Any]) -> list[str]:
    """In a part's table, the keys of the parts that it holds."""
    tables = (key for key in part if is_tables(part[key]))
    return [key for key in tables if normalized(key) not in DESIGN_KEYS and not key.isdecimal()]


def _beyond(part: dict[str, Any], shared: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in part.items() if key not in shared}
