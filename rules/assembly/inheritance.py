"""From the draft's kinds to a family tree."""

from collections.abc import Mapping
from graphlib import CycleError, TopologicalSorter

from wainwright.rules.assembly.draft import RulesDraft
from wainwright.rules.assembly.kinds import History, Kind
from wainwright.rules.definitions.records import Mention
from wainwright.rules.sources import limits
from wainwright.rules.sources.names import spoken, suggest
from wainwright.rules.sources.problems import InputError, Problem


def complete_kinds(
    draft: RulesDraft, ready: Mapping[str, Kind]
) -> tuple[dict[str, Kind], set[str]]:
    """The draft's kinds, reusing any in `ready`; and the names of any with a faulty `extends`."""
    faulty: set[str] = set()
    parents = {}
    for name, kind in draft.kinds.items():
        mentions = [parent for block in kind.blocks for parent in block.extends]
        parents[name] = _existing_kinds(draft, mentions)
        faulty |= {name for mention in mentions if mention.name not in draft.kinds}
    while True:
        try:
            order = list(TopologicalSorter(parents).static_order())
            break
        except CycleError as error:
            circle = error.args[1]
            message = f"these kinds extend each other in a circle: {', '.join(circle[1:])}"
            at = draft.kinds[circle[0]].blocks[0].location.at("extends")
            draft.problems.append(Problem(message, at))
            parents[circle[0]] = []
            faulty.update(circle)
    kinds: dict[str, Kind] = {}
    for name in order:
        kinds[name] = ready.get(name) or _complete(
            draft, name, [kinds[parent] for parent in parents[name]]
        )
    return {name: kinds[name] for name in draft.kinds}, faulty


def _existing_kinds(draft: RulesDraft, mentions: list[Mention]) -> list[str]:
    """The names of the mentioned kinds that exist. Each other mention is a problem."""
    draft.problems += [
        Problem(f'there is no kind "{name}"', location, (suggest(name, draft.kinds),))
        for name, location, _ in mentions
        if name not in draft.kinds
    ]
    return list(dict.fromkeys(name for name, _, _ in mentions if name in draft.kinds))


def _complete(draft: RulesDraft, name: str, parents: list[Kind]) -> Kind:
    own = draft.kinds[name]
    first = own.blocks[0]
    depth = max([parent.depth + 1 for parent in parents], default=0)
    if depth > limits.LEVELS:
        message = f"kinds extend each other past the limit of {limits.LEVELS} levels"
        raise InputError(Problem(message, first.location, on_key=True))
    lineage = frozenset([name]).union(*(parent.lineage for parent in parents))
    wraps: dict[str, History] = {}
    for wrap in draft.wraps:
        if wrap.kind in lineage and wrap.spared.isdisjoint(lineage):
            wraps[wrap.name] = (*wraps.get(wrap.name, ()), wrap)
    held_kinds = frozenset(mention.name for block in own.blocks for mention in block.holds)
    conditions = [condition for parent in parents for condition in parent.conditions]
    return Kind(
        name=name,
        label=first.label or spoken(name),
        abstract=first.abstract,
        root=first.root or any(parent.root for parent in parents),
        parents=tuple(parents),
        lineage=lineage,
        holds=held_kinds.union(*(parent.holds for parent in parents)),
        conditions=tuple(dict.fromkeys([*conditions, *([first.when] if first.when else [])])),
        blocks=tuple(own.blocks),
        depth=depth,
        own=own.histories,
        wraps=wraps,
    )
