"""The names in generated code. They are numbered, so that no user's text is ever in the source."""

from typing import Any

from wainwright.engine.binding.python_source import literal
from wainwright.engine.running.code import Code
from wainwright.engine.running.program import RUNTIME
from wainwright.units.dice import Dice
from wainwright.units.unlimited import is_unlimited


class Symbols:
    def __init__(self) -> None:
        self.keys: list[str] = []
        self.constants: dict[str, Any] = {}
        self._numbers: dict[str, int] = {}
        self.scope = dict(RUNTIME)  # all that code can name, but for nodes
        self._variables: dict[str, Code] = {}
        self._codes: dict[object, Code] = {}

    def number(self, key: str) -> int:
        """Of the node with this key."""
        if key not in self._numbers:
            self._numbers[key] = len(self.keys)
            self.keys.append(key)
        return self._numbers[key]

    def variable(self, key: str) -> Code:
        if key not in self._variables:
            number = self.number(key)
            self._variables[key] = Code(f"v{number}", frozenset([number]))
        return self._variables[key]

    def constant(self, value: object) -> Code:
        if isinstance(value, bool | float) and not (is_unlimited(value) or isinstance(value, Dice)):
            return literal(value)
        if value not in self._codes:
            name = f"k{len(self.constants)}"
            self._codes[value] = Code(name)
            self.constants[name] = self.scope[name] = value
        return self._codes[value]
