"""A design, built."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from wainwright.engine.aids import Record, play_for
from wainwright.engine.binding import Graph
from wainwright.engine.loading import Evaluator, Request
from wainwright.engine.results import Result
from wainwright.rules.definitions import Design
from wainwright.rules.review import checked_rulebook
from wainwright.rules.selection import select
from wainwright.rules.sources import Files, InputError, Problem


class Built(NamedTuple):
    model: Evaluator
    result: Result

    @classmethod
    def of(cls, request: Request, files: Files, earlier: Graph | None = None) -> "Built":
        """Raises InputError."""
        model = Evaluator.bound(request, files, earlier)
        return cls(model, model.evaluate())

    @property
    def record(self) -> Record | None:
        """If it is a design that is played at the table."""
        play = play_for(self.model.graph)
        return play and Record(self.model.graph, self.result, play)

    def titles(self, paths: Iterable[str]) -> dict[str, str]:
        return {path: str(self.result.compiled.title(path)) for path in paths}

    def given_inputs(self) -> dict[str, str]:
        """The sort of each input that is given, by path, outside the rules' own tables."""
        return {
            part.key(name): part.kind.members[name].type.sort
            for part in self.model.graph.parts
            if not (part.is_automatic and part.is_listed)
            for name in part.given
        }


class Unbuilt(InputError):
    """The design cannot be matched with its rules, and must be mended first."""


class Build(NamedTuple):
    """An attempt at building a design. Some of its figures may fail though it is `built`."""

    files: Files  # with the record of all that it read
    built: Built | None
    problems: tuple[Problem, ...]

    @classmethod
    def of(cls, path: str, files: Files, earlier: Graph | None = None) -> "Build":
        return cls._tried(files, lambda: Evaluator.bound(Request(path), files, earlier))

    @classmethod
    def of_excerpt(cls, path: str, design: Design, files: Files, earlier: Graph | None) -> "Build":
        def bound() -> Evaluator:
            book = checked_rulebook(select(design.rules, files))
            return Evaluator.of_graph(Request(path), files, Graph(design, book, (), earlier))

        return cls._tried(files, bound)

    @classmethod
    def _tried(cls, files: Files, bound: Callable[[], Evaluator]) -> "Build":
        try:
            model = bound()
            result = model.result()
        except InputError as error:
            return cls(files, None, error.problems)
        return cls(files, Built(model, result), tuple(result.failures()))

    @property
    def graph(self) -> Graph | None:
        return self.built.model.graph if self.built else None

    @property
    def sound(self) -> Built | None:
        """None unless every figure can be worked out."""
        return None if self.problems else self.built

    def required(self) -> Built:
        if self.built is None:
            raise Unbuilt(*self.problems)
        return self.built
