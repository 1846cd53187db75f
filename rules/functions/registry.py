"""Every function that the modules of this package define."""

from wainwright.rules.functions import arithmetic, dice, rounding, texts, trigonometry
from wainwright.rules.functions.function import Function

_ALL = [
    value
    for module in (arithmetic, trigonometry, rounding, dice, texts)
    for value in vars(module).values()
    if isinstance(value, Function)
]

BY_NAME = {function.name: function for function in _ALL if function.arity}
BY_CODE_NAME = {function.code_name: function for function in _ALL}
