"""The names in generated code. They are numbered, so that no user's text is ever in the source."""

from typing import Any


class Symbols:
    def __init__(self) -> None:
        self.keys: list[str] = []
        self.constants: dict[str, Any] = {}
        self._numbers: dict[str, int] = {}
        self._constant_names: dict[object, str] = {}

    def number(self, key: str) -> int:
        """Of the node with this key."""
        if key not in self._numbers:
            self._numbers[key] = len(self.keys)
            self.keys.append(key)
        return self._numbers[key]

    def variable(self, key: str) -> str:
        return f"v{self.number(key)}"

    def constant(self, value: object) -> str:
        if isinstance(value, bool | float):
            return repr(value)
        if value not in self._constant_names:
            name = self._constant_names[value] = f"k{len(self.constants)}"
            self.constants[name] = value
        return self._constant_names[value]
