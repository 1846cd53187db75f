"""What an amendment's `set`, `wrap` and `remove` do to the draft."""

from typing import Any, NamedTuple, assert_never

from msgspec.structs import replace

from wainwright.rules.assembly import whole_numbers
from wainwright.rules.assembly.draft import RulesDraft
from wainwright.rules.assembly.table_edits import with_rows_removed, with_set_applied
from wainwright.rules.cache.memory import memoized
from wainwright.rules.definitions.actions import RuleAction
from wainwright.rules.definitions.catalogs import AmendmentEdit, Entry, Sort
from wainwright.rules.definitions.keys import MemberKeys
from wainwright.rules.definitions.records import Origin
from wainwright.rules.reading import shapes
from wainwright.rules.reading.basics import origin_of
from wainwright.rules.reading.catalogs import revised_section
from wainwright.rules.reading.kinds import body, read_keys
from wainwright.rules.reading.shape_checking import fitted
from wainwright.rules.sources.locations import Location
from wainwright.rules.sources.names import as_shipped, find, normalized, suggest
from wainwright.rules.sources.problems import Problem, collecting, refusal, refuse_any

_SHAPES: dict[Sort, type[shapes.Described]] = {
    "input": shapes.Input,
    "value": shapes.Value,
    "check": shapes.Check,
    "part": shapes.AutomaticPart,
}


class Touch(NamedTuple):
    """An address that an edit reached, and the origins of what stood there."""

    action: RuleAction
    address: str
    relies_on: tuple[Origin, ...]
    entry: Entry | None = None  # for a kind's member
    edit: AmendmentEdit | None = None  # if it only gives that member another formula


def apply_edits(
    draft: RulesDraft, group: tuple[AmendmentEdit, ...], with_removals: bool = True
) -> list[Touch]:
    """Apply a group of edits, which have one action and one member, row or section.

    Without `with_removals`, what is removed is still reported, but stays in the draft.
    """
    touches: list[Touch] = []
    first = group[0]
    target = draft.copy() if first.action.removes and not with_removals else draft
    with collecting(draft.problems):
        if first.words[0] == "sheet" and len(first.words) > 1:
            touches.append(_edit_section(target, group))
        elif (owner := draft.owner_named(first.words[0], first.location)) in draft.kinds:
            touches.append(_edit_kind(target, owner, group))
        else:
            for edit in group:
                with collecting(draft.problems):
                    touches += _edit_table(target, owner, edit)
    return touches


def _keys_given(group: tuple[AmendmentEdit, ...]) -> tuple[dict[str, Any], Location]:
    """The keys that follow the address in each edit, as one table, and that table's location."""
    tree: dict[str, Any] = {}
    for edit in group:
        if len(edit.words) < 3:
            raise refusal("this address is changed twice", edit.location, on_key=True)
        _, _, *path, last = edit.words
        if len(path) > 1:  # a heading or name with a point in it
            path, last = path[:1], ".".join((*path[1:], last))
        holder = tree.setdefault(path[0], {}) if path else tree
        if isinstance(holder, dict):
            holder[last] = edit.value
    source, keys = group[0].location
    while len(keys) > 4 and ".".join(map(str, keys[3:-1])).count(".") >= 1:
        keys = keys[:-1]
    return tree, Location(source, keys)


def _edit_section(draft: RulesDraft, group: tuple[AmendmentEdit, ...]) -> Touch:
    first = group[0]
    name = first.words[1]
    if name not in draft.sections:
        message = f'the sheet has no section "{name}"'
        raise refusal(message, first.location, suggest(name, draft.sections), on_key=True)
    section = draft.sections[name]
    has_keys = len(first.words) > 2
    match first.action:
        case RuleAction.REMOVE if not has_keys:
            draft.sections[name] = replace(section, title="")
        case RuleAction.SET if has_keys:
            tree, at = _keys_given(group)
            shape = fitted(tree, shapes.Section, at, draft.problems)
            draft.sections[name] = revised_section(section, shape, at)
        case RuleAction.REMOVE | RuleAction.SET | RuleAction.WRAP:
            fix = f'for example, set."sheet.{name}" = {{ title = "Figures" }}'
            raise refusal("a section can be removed, or have its keys set", first.location, fix)
        case _:
            assert_never(first.action)
    return Touch(first.action, f"sheet.{name}", (section.origin,))


def _edit_kind(draft: RulesDraft, kind: str, group: tuple[AmendmentEdit, ...]) -> Touch:
    first = group[0]
    kind_origin = draft.kinds[kind].blocks[0].origin
    if len(first.words) == 1:
        if not first.action.removes:
            raise refusal(f'an address names a member too: "{kind}.member"', first.location)
        del draft.kinds[kind]
        return Touch(first.action, kind, (kind_origin,))
    name, history = _member_named(draft, kind, first)
    sort: Sort = next((entry.sort for entry in reversed(history) if entry.sort), "value")
    entry = _entry(group, kind, name, sort)
    is_plain = (
        entry.action.overwrites and entry.keys.keys() == {"body"} and entry.sort in (None, sort)
    )
    if is_plain and _is_shadowed(draft, first, entry, history):
        entry = _as_wrap(entry)
    if entry.action.applies_last:
        draft.wraps.append(entry)
        check = whole_numbers.check_for(entry, history)
        if check and not any(
            check.name in kind_draft.histories for kind_draft in draft.lineage(kind)
        ):
            draft.kinds[kind].histories[check.name] = (check,)
    else:
        own = draft.kinds[kind].histories
        own[name] = (*own.get(name, ()), entry)
    return Touch(
        first.action,
        entry.address,
        (kind_origin, history[0].origin),
        entry,
        first if is_plain else None,
    )


def _is_shadowed(
    draft: RulesDraft, edit: AmendmentEdit, entry: Entry, history: tuple[Entry, ...]
) -> bool:
    """Whether `edit`, applied as a `set`, could move no design's figure."""
    if edit in draft.always_overridden:
        return True
    if not any("body" in earlier.keys for earlier in _since_made_input(history)) and entry.reads(
        "previous"
    ):
        return True
    lineage = {ancestor.blocks[0].name for ancestor in draft.lineage(entry.kind)}
    return any(
        wrap.name == entry.name and wrap.kind in lineage and not wrap.reads("previous")
        for wrap in draft.wraps
    )


def _since_made_input(history: tuple[Entry, ...]) -> tuple[Entry, ...]:
    """The history since the member became an input, which takes no default from a value."""
    start, sort = 0, None
    for number, entry in enumerate(history):
        if entry.sort == "input" and (sort != "input" or entry.keys.get("optional")):
            start = number
        sort = entry.sort or sort
    return history[start:]


@memoized()
def _as_wrap(entry: Entry) -> Entry:
    return replace(entry, action=RuleAction.WRAP, sort=None)


def _member_named(
    draft: RulesDraft, kind: str, edit: AmendmentEdit
) -> tuple[str, tuple[Entry, ...]]:
    """The name and the history of the member that an edit addresses."""
    word, lineage = edit.words[1], draft.lineage(kind)
    name = word
    if not any(word in ancestor.histories for ancestor in lineage):
        members = {member for ancestor in lineage for member in ancestor.histories}
        if not (name := find(word, members) or find(as_shipped(word), members) or ""):
            fix = f"to make a new one, write it under add.{kind}"
            message = f'"{kind}" has no member "{word}" to {edit.action.key}'
            raise refusal(message, edit.location, suggest(word, members), fix, on_key=True)
    history = tuple(
        entry for ancestor in reversed(lineage) for entry in ancestor.histories.get(name, ())
    )
    if history[-1].action.removes:
        message = f'"{kind}.{name}" was removed by {history[-1].origin.amendment}'
        raise refusal(message, edit.location, on_key=True)
    return name, history


@memoized()
def _entry(group: tuple[AmendmentEdit, ...], kind: str, name: str, sort: Sort) -> Entry:
    """The entry that some edits make. It is the same under every ruleset, and so is folded once."""
    first = group[0]
    has_keys = len(group) > 1 or len(first.words) > 2
    keys: MemberKeys
    match first.action:
        case RuleAction.REMOVE if not has_keys:
            keys = {}
        case RuleAction.SET | RuleAction.WRAP if not has_keys:
            keys = {"body": body(kind, first.value, first.location)}
            if sort == "part":
                raise refusal("an automatic part has no formula; set its keys", first.location)
        case RuleAction.SET:
            return _entry_with_keys(group, kind, name, sort)
        case RuleAction.REMOVE | RuleAction.WRAP:
            message = f"{first.action.key} takes an address: kind.member"
            raise refusal(message, first.location, on_key=True)
        case _:
            assert_never(first.action)
    ending = f".{normalized(name)}"
    spared = frozenset(at.removesuffix(ending) for at in first.spared if at.endswith(ending))
    origin = _without_remarks(first.origin)
    return Entry(kind, name, first.action, None, keys, origin, first.location, spared)


def _entry_with_keys(group: tuple[AmendmentEdit, ...], kind: str, name: str, sort: Sort) -> Entry:
    """The entry for a `set` of some of a member's keys, which may change the member's sort."""
    tree, at = _keys_given(group)
    if sort in ("input", "value"):
        made_input = "default" in tree or "optional" in tree
        sort = "value" if "formula" in tree or "text" in tree else "input" if made_input else sort
    problems: list[Problem] = []
    shape = fitted(tree, _SHAPES[sort], at, problems)
    refuse_any(problems)
    origin = origin_of(shape, group[0].origin)
    keys = read_keys(kind, shape, at, group[0].units)
    return Entry(kind, name, RuleAction.SET, sort, keys, origin, at)


def _without_remarks(origin: Origin) -> Origin:
    """`origin` without its remarks, which are shown with the amendment and not with each edit."""
    return origin._replace(note="", ruling="", alternative="", unstated="")


def _edit_table(draft: RulesDraft, name: str, edit: AmendmentEdit) -> list[Touch]:
    table = draft.tables[name]
    match edit.action:
        case RuleAction.REMOVE if not edit.words[1:]:
            del draft.tables[name]
            return [Touch(edit.action, name, (table.origin,))]
        case RuleAction.REMOVE:
            draft.tables[name], reached = with_rows_removed(table, edit)
        case RuleAction.SET:
            draft.tables[name], reached = with_set_applied(
                table, edit, _without_remarks(edit.origin)
            )
        case RuleAction.WRAP:
            message = "wrap is for a kind's members; use set for a cell"
            raise refusal(message, edit.location, on_key=True)
        case _:
            assert_never(edit.action)
    return [Touch(edit.action, f"{name}.{rest}", relies_on) for rest, relies_on in reached]
