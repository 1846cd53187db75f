"""What a member's definition, or an amendment to it, can say."""

from collections.abc import Mapping
from typing import Literal, TypeAlias, TypedDict

from wainwright.rules.definitions.records import Formula
from wainwright.rules.definitions.types import Type
from wainwright.units.unit import Unit

FormulaKey: TypeAlias = Literal[
    "body", "when", "narrowed", "guard", "message", "label", "min", "max"
]


class MemberKeys(TypedDict, total=False):
    body: Formula  # its formula, text, default or test: the part that `previous` refers to
    type: Type
    when: Formula
    narrowed: Formula
    guard: Formula  # the `when` of the block that added it
    label: Formula
    sheet: str
    headline: bool
    # Of an input:
    optional: bool
    min: Formula
    max: Formula
    accepts: tuple[tuple[Unit, Formula], ...]
    # Of a check:
    message: Formula
    level: str
    # Of an automatic part:
    kind: str
    set: Mapping[str, Formula]
    over: Mapping[str, Formula]
