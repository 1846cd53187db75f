"""A design and a ruleset in, figures out. `load(...).evaluate(...)` is the way in."""

from wainwright.engine.model import Model, load
from wainwright.engine.results.result import Result
from wainwright.rules.sources.problems import InputError

__all__ = ["InputError", "Model", "Result", "load"]
