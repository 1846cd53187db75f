"""The things that an amendment can do, each with its key, its wording and its traits.

Code that asks one question of an action reads a trait. Code that does something else for each
action has a `match` that ends in `assert_never`, so mypy lists what a new action still lacks.
"""

from dataclasses import dataclass
from enum import Enum
from typing import Literal, TypeAlias


@dataclass(frozen=True)
class Traits:
    """All that is particular to one action."""

    key: str  # in an amendment's TOML, in JSON and in messages
    verb: str  # on a page, before the title of the address
    defines: bool = False  # it declares a member, where the others amend a declared one
    removes: bool = False  # it ends a member's history, and frees the name
    # It replaces one kind's formula or default, which a descendant or a design can still override.
    overwrites: bool = False
    # It works on the finished figure, after a descendant's formula and what a design gives.
    applies_last: bool = False


class RuleAction(Enum):
    """What an amendment does to an address. Within one amendment, they apply in this order."""

    # A definition outside any amendment counts as an ADD too.
    ADD = Traits("add", "Adds", defines=True)
    REMOVE = Traits("remove", "Removes", removes=True)
    SET = Traits("set", "Changes", overwrites=True)
    WRAP = Traits("wrap", "Changes", applies_last=True)

    def __init__(self, traits: Traits) -> None:
        # Plain attributes, since assembly reads them often and an enum's `value` is slow.
        self.key, self.verb = traits.key, traits.verb
        self.defines, self.removes = traits.defines, traits.removes
        self.overwrites, self.applies_last = traits.overwrites, traits.applies_last

    @property
    def gives_value(self) -> bool:
        """Whether the action is written as `KEY."ADDRESS" = VALUE`."""
        return self.overwrites or self.applies_last


# The actions on something that already exists.
EditAction: TypeAlias = Literal[RuleAction.REMOVE, RuleAction.SET, RuleAction.WRAP]
