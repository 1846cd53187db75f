"""The addresses that an amendment adds."""

from wainwright.rules.definitions import Amendment
from wainwright.rules.names import fold
from wainwright.rules.reading.basics import leaves


def added_addresses(amendment: Amendment) -> list[str]:
    adds = amendment.adds
    addresses = [table.name for table in adds.tables] + [kind.name for kind in adds.kinds]
    for addition in adds.additions:
        block = addition.block
        addresses += [entry.address for entry in block.entries]
        addresses += [f"{block.name}.{column}" for column in addition.columns]
        addresses += [f"{block.name}.{fold(row)}" for row in addition.rows]
        addresses += [f"{block.name}.holds"] if block.holds else []
        addresses += [f"{block.name}.extends"] if block.extends else []
    addresses += [f"sheet.{section.name}" for section in adds.sections]
    return addresses + [f"state.{state.name}" for state in adds.states]


def adds_name(amendment: Amendment, name: str) -> bool:
    """Whether it adds a kind, member, row or choice that a design could mean by `name`."""
    adds, word = amendment.adds, fold(name)
    blocks = [*adds.kinds, *(addition.block for addition in adds.additions)]
    names = [address.rpartition(".")[2] for address in added_addresses(amendment)]
    names += [entry.name for block in blocks for entry in block.entries]
    names += [held.name for block in blocks for held in (*block.holds, *block.extends)]
    names += [
        words[0]
        for addition in adds.additions
        for words, _, _ in leaves(addition.rows, addition.block.location)
    ]
    names += [
        edit.words[1] for edit in amendment.edits if edit.words[2:] in (("default",), ("optional",))
    ]
    names += [
        choice
        for edit in amendment.edits
        if edit.words[-1] == "choice" and isinstance(edit.value, list)
        for choice in map(str, edit.value)
    ]
    return word in map(fold, names)
