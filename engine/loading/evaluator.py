"""A design under a ruleset, ready to be worked out again and again."""

import functools
import gc
import math
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, Self

from wainwright.engine.caching import designs as cache
from wainwright.engine.loading.request import Request, typed_settings
from wainwright.engine.results.compiled import Compiled
from wainwright.engine.results.result import Result
from wainwright.rules.definitions.records import Setting
from wainwright.rules.sources.files import Files
from wainwright.rules.sources.locations import Location
from wainwright.rules.sources.problems import Problem, collecting, refuse_any

if TYPE_CHECKING:
    from wainwright.engine.binding.graph import Graph
    from wainwright.engine.results.names import Names

_VARIANTS_KEPT = 32


class Evaluator:
    """A compiled design, with the request and the files that it came from."""

    def __init__(
        self, request: Request, compiled: Compiled, files: Files, graph: "Graph | None" = None
    ) -> None:
        self.request = request
        self.compiled = compiled
        self.files = files
        self._graph = graph
        # Rebound models in which more inputs are parameters, by the paths that were set.
        self._variants: dict[frozenset[str], Evaluator] = {}

    @classmethod
    def bound(cls, request: Request, files: Files, earlier: "Graph | None" = None) -> Self:
        """A model that is bound afresh, which is quickest from an `earlier` graph."""
        from wainwright.engine.loading.graphs import open_graph, with_paths

        request = with_paths(request, files)
        return cls.of_graph(request, files, open_graph(request, files, earlier))

    @classmethod
    def of_graph(cls, request: Request, files: Files, graph: "Graph") -> Self:
        from wainwright.engine.binding.compiling import compile_graph
        from wainwright.rules.review.validation import warnings_of

        compiled = compile_graph(graph)
        compiled.notices.extend(warnings_of(graph.book))
        return cls(request, compiled, files, graph)

    @classmethod
    def cached(cls, request: Request) -> Self:
        """A model from the disk cache; or else one that is bound afresh, and then cached."""
        files = Files()
        if compiled := cache.load(request.fingerprint(), files):
            return cls(request, compiled, files)
        with _collector_paused():
            model = cls.bound(request, Files())
            cache.store(request.fingerprint(), model.files, model.compiled)
        return model

    @property
    def graph(self) -> "Graph":
        """The design bound to its rulebook, from the files as they were when it was loaded."""
        if self._graph is None:
            from wainwright.engine.loading.graphs import open_graph, with_paths

            self._graph = open_graph(with_paths(self.request, self.files), self.files)
        return self._graph

    @functools.cached_property
    def names(self) -> "Names":
        from wainwright.engine.results.names import Names

        return Names(self.result() if self._graph else Result(self.compiled))

    def path_named(
        self, typed: str, location: Location | None = None, of_input: bool = False
    ) -> str:
        """The path for a typed path, or for a label such as "top speed". Raises InputError."""
        is_exact = typed in self.compiled.positions and ":" not in typed
        if is_exact and not (of_input and self.compiled.slot(typed).role != "input"):
            return typed
        return self.names.path(typed, location, of_input)

    def result(self) -> Result:
        """The result of a model that was `bound`, with any failures left in it."""
        from wainwright.engine.binding.compiling import result_of

        return result_of(self.graph, self.compiled)

    def graph_and_result(self) -> tuple["Graph", Result]:
        """The graph, with a result that is of that very graph, as a cached one is not."""
        from wainwright.engine.binding.compiling import evaluate_graph

        return self.graph, evaluate_graph(self.graph)

    def evaluate(self, changes: Mapping[str, Any] | None = None) -> Result:
        """The design's figures, with any inputs changed. Raises InputError."""
        if not changes:
            is_known = self.compiled.program.outcome or not self._graph
            return _refuse_failures(Result(self.compiled) if is_known else self.result())
        values = self.compiled.program.start.copy()
        for path, value in changes.items():
            parameter = self.compiled.parameters.get(path)
            if (
                type(value) is float
                and parameter
                and parameter.spec.takes_any_number
                and math.isfinite(value)
            ):
                values[self.compiled.positions[parameter.key]] = value
            else:
                return self.evaluate_settings(typed_settings(changes))
        return _refuse_failures(Result(self.compiled, values))

    def evaluate_settings(self, settings: Iterable[Setting]) -> Result:
        model, values = self.prepared(tuple(settings))
        return _refuse_failures(Result(model.compiled, values))

    def prepared(self, settings: tuple[Setting, ...]) -> tuple["Evaluator", list[Any]]:
        """A model in which these inputs are set, and its values to start from."""
        settings = tuple(
            setting
            if setting.path in self.compiled.parameters
            else self.names.for_setting(setting, of_input=True)
            for setting in settings
        )
        paths = frozenset(setting.path for setting in settings)
        model = self._variants.get(paths, self)
        if (values := model._start_values(settings)) is None:
            model = self._variant(settings, paths)
            values = model.compiled.program.start.copy()
        return model, values

    def _start_values(self, settings: tuple[Setting, ...]) -> list[Any] | None:
        """The values to start from, or None if some setting needs the design bound again."""
        from wainwright.engine.results.literals import read_literal

        values = self.compiled.program.start.copy()
        problems: list[Problem] = []
        for path, given, location in settings:
            with collecting(problems):
                parameter = self.compiled.parameters.get(path)
                if not parameter:
                    return None
                if (value := read_literal(parameter.spec, given, location)) is None:
                    return None
                values[self.compiled.positions[parameter.key]] = value
        refuse_any(problems)
        return values

    def _variant(self, settings: tuple[Setting, ...], paths: frozenset[str]) -> "Evaluator":
        """The design bound again, with these inputs set."""
        from wainwright.engine.binding.graph import Graph

        request = self.request._replace(inputs=self.request.inputs + settings)
        base = self.graph
        graph = Graph(base.design.with_inputs(settings), base.book, request.questions, base)
        variant = Evaluator.of_graph(request, self.files, graph)
        # Only one that has all these inputs as parameters can serve for other values of them.
        if paths <= variant.compiled.parameters.keys():
            if len(self._variants) >= _VARIANTS_KEPT:
                self._variants.clear()
            self._variants[paths] = variant
        return variant


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Pause the garbage collector. Compiling makes no garbage, and looking slows it by a fifth."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def _refuse_failures(result: Result) -> Result:
    refuse_any(result.failures())
    return result
