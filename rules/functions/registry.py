"""The functions of the language, by name. A module for a new topic is listed here."""

from collections.abc import Iterable

from wainwright.rules.functions import arithmetic, dice, rounding, texts, trigonometry
from wainwright.rules.functions.function import Function

_ALL = [
    value
    for module in (arithmetic, trigonometry, rounding, dice, texts)
    for value in vars(module).values()
    if isinstance(value, Function)
]


def by_code_name(functions: Iterable[Function]) -> dict[str, Function]:
    """The functions, by what generated code calls them. A shared name would run the wrong one."""
    named: dict[str, Function] = {}
    for function in functions:
        if not function.code_name.isidentifier() or function.code_name in named:
            raise ValueError(f"the scalar of {function.name} must be a def with a name of its own")
        named[function.code_name] = function
    return named


BY_NAME = {function.name: function for function in _ALL if function.arity}
BY_CODE_NAME = by_code_name(_ALL)
