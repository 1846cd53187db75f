"""The names in generated code. They are numbered, so that no user's text is ever in the source."""

from typing import Any

from wainwright.engine.binding.python_source import literal
from wainwright.engine.running.code import Code, name_of
from wainwright.engine.running.runtime import RUNTIME
from wainwright.units.dice import Dice
from wainwright.units.unlimited import is_unlimited


class Symbols:
    """The numbers of a graph's nodes and constants. Graphs made from it go on using them."""

    def __init__(self) -> None:
        self.keys: list[str] = []  # by node number
        self.constants: dict[str, Any] = {}
        self.scope = dict(RUNTIME)  # all that code can name, but for nodes
        self._numbers: dict[str, int] = {}
        self._constant_codes: dict[object, Code] = {}

    def number(self, key: str) -> int:
        """The number of the node with this key."""
        if (number := self._numbers.get(key)) is None:
            number = self._numbers[key] = len(self.keys)
            self.keys.append(key)
        return number

    def variable(self, key: str) -> Code:
        """The code that reads the node with this key."""
        return Code("{}", (self.number(key),))

    def constant(self, value: object) -> Code:
        """The code for a constant: a literal for a plain number or yes/no, and otherwise a name."""
        if isinstance(value, bool | float) and not (is_unlimited(value) or isinstance(value, Dice)):
            return literal(value)
        if (code := self._constant_codes.get(value)) is None:
            symbol = -1 - len(self.constants)
            code = self._constant_codes[value] = Code("{}", (symbol,))
            name = name_of(symbol)
            self.constants[name] = self.scope[name] = value
        return code
