"""A part as it is read, whatever it takes from other files, and the keys to spell it out."""

from collections.abc import Mapping
from itertools import takewhile
from typing import Any

from wainwright.rules.definitions import EVERY_PART, PartPlan, Plans, by_name
from wainwright.rules.reading import Words, is_tables
from wainwright.rules.sources import DESIGN_KEYS, normalized


def plans_at(plans: Plans, path: Words) -> Plans | None:
    """The plan or plans at a path, if any. A path with no copy's number takes the first copy."""
    for word in map(normalized, path):
        if word.isdecimal() and isinstance(plans, PartPlan) and plans.copies:
            plans = plans.as_list()
        elif not word.isdecimal() and isinstance(plans, tuple) and plans and plans[0].is_a_copy:
            plans = plans[0]
        children = by_name(plans)
        if word not in children:
            return None
        plans = children[word]
    return plans


def spelled_out(plans: Plans) -> Any:
    """The data that says all of a part, or of a list of parts, with no `from`."""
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
        | {name: spelled_out(part) for name, part in plans.parts.items() if part}
    )


def as_copies(parts: list[dict[str, Any]]) -> dict[str, Any]:
    """One table for several copies: what they share once, and the rest under each one's number."""
    shared = _in_common(parts)
    own = {str(number): _not_shared(part, shared) for number, part in enumerate(parts, 1)}
    return shared | {"copies": len(parts)} | {number: rest for number, rest in own.items() if rest}


def _in_common(parts: list[dict[str, Any]]) -> dict[str, Any]:
    first = parts[0]
    if any(part.get("kind") != first.get("kind") for part in parts):
        return {}
    alike = [key for key in first if all(part.get(key) == first[key] for part in parts)]
    # A copy's own parts come after the shared ones, so only the leading ones can be shared.
    rows = zip(*map(part_names, parts), strict=False)
    leading = [
        row[0] for row in takewhile(lambda names: len(set(names)) == 1 and names[0] in alike, rows)
    ]
    return {key: first[key] for key in alike if key in leading or key not in part_names(first)}


def part_names(part: Mapping[str, Any]) -> list[str]:
    """The keys in a part's table that are the parts it holds."""
    tables = (key for key in part if is_tables(part[key]))
    return [key for key in tables if normalized(key) not in DESIGN_KEYS and not key.isdecimal()]


def _not_shared(part: dict[str, Any], shared: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in part.items() if key not in shared}
