"""The alternatives that are stated beside rulings. Each is read as an optional amendment."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from msgspec.structs import replace

from wainwright.rules.definitions.actions import RuleAction
from wainwright.rules.definitions.records import Origin, formula_text
from wainwright.rules.reading import shapes
from wainwright.rules.reading.basics import flatten_table, origin_of
from wainwright.rules.reading.shape_checking import fitted
from wainwright.rules.sources.locations import Location
from wainwright.rules.sources.names import normalized, titled
from wainwright.rules.sources.problems import Problem, refusal

_SORTS = ("input", "value", "check", "part")
_REMARKS = shapes.Described.__struct_fields__


class StatedAlternative(NamedTuple):
    """A ruling that has an `instead`."""

    words: tuple[str, ...]  # the address of what it is about; empty for a whole amendment
    title: str
    instead: Any
    origin: Origin
    location: Location
    has_a_formula: bool = False
    is_in_a_set: bool = False  # so the member's own definition may have another

    @property
    def name(self) -> str:
        own = (self.origin.amendment.partition("/")[2],)
        words = (*own, *self.words) if self.is_in_a_set else self.words or own
        return "-".join(("instead", *words)).replace(".", "-").replace("_", "-").replace(" ", "-")

    def as_amendment(self, problems: list[Problem]) -> shapes.Amendment:
        at = self.location.at("instead")
        if not self.origin.alternative:
            raise refusal('say in words what this is, under "alternative"', at, on_key=True)
        if not (isinstance(self.instead, dict) or self.has_a_formula):
            raise refusal("this has no one figure to replace", at, 'write instead.set."ADDRESS"')
        written = self.instead if isinstance(self.instead, dict) else {}
        shape = fitted(written, shapes.Amendment, at, problems)
        return replace(
            shape,
            label=shape.label or f"{self.title}, read another way",
            summary=self.origin.alternative,
            page=shape.page or self.origin.page,
            confidence="doubtful",
            optional=True,
            needs=[*filter(None, [self.origin.amendment]), *shapes.as_list(shape.needs)],
            set=shape.set if written else {".".join(self.words): self.instead},
        )


def stated_in(
    shape: shapes.Definitions, within: Origin, at: Location
) -> Iterator[StatedAlternative]:
    """The alternatives that a file's or an amendment's definitions state."""
    if isinstance(shape, shapes.Amendment) and shape.instead is not None:
        title = shape.label or titled(normalized(within.amendment.partition("/")[2]))
        yield StatedAlternative((), title, shape.instead, within, at)
    if isinstance(shape, shapes.Amendment):
        yield from _in_sets(shape.set, within, at.at(RuleAction.SET.key))
    for key in ("kind", RuleAction.ADD.key, "table"):
        for owner, block in getattr(shape, key).items():
            yield from _in_block(owner, block, origin_of(block, within), at.at(key, owner))


def _in_sets(
    written: Mapping[str, Any], within: Origin, at: Location
) -> Iterator[StatedAlternative]:
    """The alternatives in a `set`. A member's keys may be in one table, or on a line each."""
    members: dict[tuple[str, ...], dict[str, Any]] = {}
    places: dict[tuple[str, ...], Location] = {}
    for words, value, place in flatten_table(written, at):
        if words[2:3] and words[2] in _REMARKS:
            remarks = members.setdefault(words[:2], {})
            if words[4:]:  # the body of an amendment
                remarks.setdefault(words[2], {}).setdefault(words[3], {})[".".join(words[4:])] = (
                    value
                )
            elif words[3:]:
                remarks.setdefault(words[2], {})[words[3]] = value
            else:
                remarks[words[2]] = value
                places.setdefault(words[:2], Location(place.source, place.keys[:-1]))
    for words, remarks in members.items():
        if "instead" in remarks:
            # Saved catalogs have these without words, from when they were not read.
            remarks.setdefault(
                "alternative", "Another reading, which its author has not put in words."
            )
            shape, title = fitted(remarks, shapes.Described, at, []), ": ".join(map(titled, words))
            origin = origin_of(shape, within)
            yield StatedAlternative(words, title, shape.instead, origin, places[words], True, True)


def _in_block(owner: str, block: Any, origin: Origin, at: Location) -> Iterator[StatedAlternative]:
    title = _title(owner, block)
    if block.instead is not None:
        yield StatedAlternative((owner,), title, block.instead, origin, at)
    for sort in (*_SORTS, "columns"):
        listed = getattr(block, sort, None)
        for name, described in listed.items() if isinstance(listed, dict) else ():
            if isinstance(described, shapes.Described) and described.instead is not None:
                yield StatedAlternative(
                    (owner, name),
                    f"{title}: {_title(name, described)}",
                    described.instead,
                    origin_of(described, origin),
                    at.at(sort, name),
                    has_a_formula=sort in ("input", "value", "check"),
                )
    listed = block.columns if isinstance(block, shapes.Table) else ()
    columns = [formula_text(column) for column in listed]
    rows = getattr(block, "rows", {})
    yield from _in_rows(rows, (owner,), title, columns, origin, at.at("rows"))


def _in_rows(
    written: object,
    words: tuple[str, ...],
    title: str,
    columns: Sequence[str],
    within: Origin,
    at: Location,
) -> Iterator[StatedAlternative]:
    """The alternatives in some rows, a row, its cells or a cell. Faults are left to the table."""
    inner: list[tuple[str | int, tuple[str, ...], object]] = []
    if isinstance(written, list):
        inner = [(n, (*words, *columns[n : n + 1]), item) for n, item in enumerate(written)]
    elif isinstance(written, dict):
        remarks = {key: written[key] for key in _REMARKS if key in written}
        inner = [
            (key, words if key == "cells" else (*words, key), item)
            for key, item in written.items()
            if key not in remarks
        ]
        if words[1:] and "instead" in remarks and "instead" not in columns:
            shape = fitted(remarks, shapes.Described, at, [])
            yield StatedAlternative(
                words,
                f"{title}: {', '.join(titled(word).lower() for word in words[1:])}",
                shape.instead,
                origin_of(shape, within),
                at,
                has_a_formula="value" in written,
            )
    for key, its_words, item in inner:
        if isinstance(item, dict | list):
            yield from _in_rows(item, its_words, title, columns, within, at.at(key))


def _title(name: str, shape: object) -> str:
    label: str = getattr(shape, "label", None) or titled(name)
    return label[:1].upper() + label[1:]
