"""The words for a formula's signs and functions, whether it is read in a design or in the rules."""

from collections.abc import Sequence

from wainwright.rules.functions.registry import BY_CODE_NAME
from wainwright.rules.sources.words import plural
from wainwright.units.naming import WHOLE_WORDS
from wainwright.units.unit import Unit

SIGNS = {"+": " + ", "-": " - ", "*": " \N{MULTIPLICATION SIGN} ", "/": " / "}
ROUNDINGS = {name: record.rounding for name, record in BY_CODE_NAME.items() if record.rounding}
BOUNDS = {"min": "but at most", "max": "but at least"}
# The words for a comparison that is false, and for one that is true.
VERDICTS = {
    "above": ("is not over", "is over"),
    "below": ("is not under", "is under"),
    "at_least": ("is under", "is at least"),
    "at_most": ("is over", "is at most"),
    "equal": ("is not", "is"),
    "same": ("is not", "is"),
}
WHETHER_GIVEN = ("is not given", "is given")
WHETHER_APPLIES = ("does not apply", "applies")


def in_unit(unit: Unit) -> str:
    """What follows a figure whose unit is divided out: `in tons`."""
    return f"in {plural(unit.text) if unit.text in WHOLE_WORDS else unit.text}"


def rounded(function: str, step: str | None) -> str:
    to_a_step, to_a_whole = ROUNDINGS[function]
    return to_a_whole if step is None else to_a_step.format(step)


def call_template(name: str, values: Sequence[object]) -> str:
    """The words for a call, with a hole for each argument, as a `Function` has them."""
    if name == "amended":
        return "({0}, with the same amendments)"
    function = BY_CODE_NAME.get(name)
    if function and callable(function.wording):
        return function.wording(*values)
    if function and function.wording:
        return str(function.wording)
    holes = ", ".join(f"{{{index}:bare}}" for index in range(len(values)))
    return f"{function.name if function else name}({holes})"
