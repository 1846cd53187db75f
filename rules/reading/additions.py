"""What an amendment adds."""

from collections.abc import Collection, Iterable, Sequence

from wainwright.rules.definitions.catalogs import Amendment, AmendmentEdit, Catalog, Definitions
from wainwright.rules.reading.basics import flatten_table
from wainwright.rules.sources.names import normalized, spoken
from wainwright.rules.sources.problems import FileNote


def added_addresses(amendment: Amendment) -> list[str]:
    adds = amendment.adds
    addresses = [table.name for table in adds.tables] + [kind.name for kind in adds.kinds]
    for addition in adds.additions:
        block = addition.block
        addresses += [entry.address for entry in block.entries]
        addresses += [f"{block.name}.{column}" for column in addition.columns]
        addresses += [f"{block.name}.{normalized(row)}" for row in addition.rows]
        addresses += [f"{block.name}.holds"] if block.holds else []
        addresses += [f"{block.name}.extends"] if block.extends else []
    addresses += [f"sheet.{section.name}" for section in adds.sections]
    return addresses + [f"state.{state.name}" for state in adds.states]


def names_supplied(
    adds: Definitions, edits: Iterable[AmendmentEdit], owners: Collection[str]
) -> set[str]:
    """The normalized names of new kinds, and of the inputs, parts, rows and choices of `owners`."""
    additions = [addition for addition in adds.additions if addition.block.name in owners]
    mixed_in = {parent.name for addition in additions for parent in addition.block.extends}
    blocks = [addition.block for addition in additions] + [
        kind for kind in adds.kinds if kind.name in mixed_in
    ]
    names = [kind.name for kind in adds.kinds]
    names += [entry.name for block in blocks for entry in block.entries]
    names += [held_kind.name for block in blocks for held_kind in block.holds]
    names += [
        words[0]
        for addition in additions
        for words, _, _ in flatten_table(addition.rows, addition.block.location)
    ]
    for edit in (edit for edit in edits if edit.words[0] in owners):
        if edit.words[2:] in (("default",), ("optional",)):
            names.append(edit.words[1])
        elif edit.words[2:] == ("choice",) and isinstance(edit.value, list):
            names += map(str, edit.value)
    return set(map(normalized, names))


def switched_off_suppliers(
    name: str, owners: Collection[str], catalogs: Iterable[Catalog], on: Collection[str]
) -> list[Amendment]:
    """The amendments that would supply `name`, but are off."""
    return [
        amendment
        for catalog in catalogs
        for amendment in catalog.amendments
        if amendment.id not in on
        and normalized(name) in names_supplied(amendment.adds, amendment.edits, owners)
    ]


def comes_with(name: str, suppliers: Sequence[Amendment | Catalog]) -> FileNote:
    """A note of what to switch on for `name`: by its id, or in a form by its label."""
    wording = '"{}" comes with {}, which is not switched on'
    ids = " or ".join(supplier.id for supplier in suppliers[:3])
    labels = " or ".join(f'"{supplier.label}"' for supplier in suppliers[:3])
    return FileNote(wording.format(name, ids)).else_in_a_form(wording.format(spoken(name), labels))
