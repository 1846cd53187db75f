"""What every intention is."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Protocol, Self, TypeVar

from wainwright.engine.loading import Built
from wainwright.tools.editing.drafts.draft import Draft


@dataclass(frozen=True)
class Outcome:
    """What there is to tell of an intention, once it is written."""

    message: str  # in the GM's words, as "Moved 2 fuel tanks to the body"
    design: str = ""  # the design that it is about, if any
    part: str | None = None  # the path of the part that it has made or moved
    question: str = ""  # what the GM must agree to first
    origins: Mapping[str, str] = field(default_factory=dict)  # what each new design is made from
    fresh: Collection[str] = ()  # the paths of parts that are new, or now name other parts
    did_more: bool = False  # it did more than was asked, so `message` must be shown
    is_a_renaming: bool = False  # whether it renames a file
    makes_folders: bool = False  # whether its new files may be in folders that are new too
    # A hook that is shown each design that builds both before and after, and may refuse the edit.
    vet: Callable[[str, Built, Built], None] | None = None

    def also(self, message: str) -> Self:
        """This outcome, with something more that was done unasked, if `message` is not empty."""
        return (
            replace(self, message=f"{self.message}, and {message}", did_more=True)
            if message
            else self
        )


OutcomeT = TypeVar("OutcomeT", bound=Outcome, covariant=True)


class Intention(Protocol[OutcomeT]):
    """One thing that a GM can ask for."""

    def write(self, draft: Draft) -> OutcomeT:
        """Tell the draft what each file must mean, and ask for the operations that make it so."""
