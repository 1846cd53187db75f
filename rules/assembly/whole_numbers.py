"""An input that must be a whole number must still be one when a house rule has changed it."""

from wainwright.rules.cache.memory import memoized
from wainwright.rules.definitions.actions import RuleAction
from wainwright.rules.definitions.catalogs import Entry
from wainwright.rules.definitions.keys import MemberKeys
from wainwright.rules.definitions.records import Formula
from wainwright.rules.sources.names import titled


@memoized()
def check_for(wrap: Entry, history: tuple[Entry, ...]) -> Entry | None:
    """The check that a wrap brings with it, if any. `history` is the wrapped member's."""
    declared: MemberKeys = {}
    for entry in history:
        declared.update(entry.keys)
    sort = next((entry.sort for entry in reversed(history) if entry.sort), None)
    name, at = wrap.name, wrap.location
    is_whole = "type" in declared and declared["type"].whole
    if at.source.is_shipped or sort != "input" or not is_whole:
        return None
    label = declared.get("label") or titled(name)
    figure = f"otherwise({name}, 0)" if declared.get("optional") else name
    message = f"A house rule makes it {{{name}}}, but {label.lower()} must be a whole number."
    keys: MemberKeys = {
        "label": f"{label} is a whole number",
        "body": Formula(f"{figure} == round({figure})", at, wrap.kind),
        "message": Formula(message, at, wrap.kind, is_template=True),
    }
    if "when" in declared:
        keys["when"] = declared["when"]
    return Entry(wrap.kind, f"{name}_is_whole", RuleAction.ADD, "check", keys, wrap.origin, at)
