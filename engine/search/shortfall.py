"""How near a search came to its goal, and what held it back."""

import math

from wainwright.engine.aids.attempts import Attempts
from wainwright.engine.audit.stories.piece_builder import PieceBuilder
from wainwright.engine.audit.stories.pieces import CallPiece, NamedPiece
from wainwright.engine.audit.stories.wording import FormulaWording
from wainwright.engine.audit.trace import Tracer
from wainwright.engine.binding.graph import Graph
from wainwright.engine.loading.evaluator import Evaluator
from wainwright.engine.results.result import Result
from wainwright.engine.search.solve import FURTHEST, Solver
from wainwright.engine.sheets.runs import text_of
from wainwright.rules.browsing.titles import citation
from wainwright.rules.sources.words import mid_sentence
from wainwright.units.printing import print_figure

# Across a tenfold change of input, a value that moves less than this has levelled off.
_LEVEL = 0.01
_DEEPEST_LIMIT = 5


def shortfall(solver: Solver, attempts: Attempts, nearest: float, metric: bool) -> list[str]:
    """The sentences that say how near a failed search came, and why it came no nearer."""
    search, attempt = solver.search, solver.attempt(nearest)
    graph, result = attempt.evaluator.graph, attempt.result
    if failures := result.failures():
        return [f"the design cannot be computed anywhere in the range: {failures[0].message}"]
    tracer = Tracer(graph, result, metric)
    reached = [
        f"{_called(result, side.formula.text)} is "
        + tracer.printed(result.raw(side.key), result.compiled.slot(side.key).type)
        for comparison in search.goal.comparisons()
        for side in comparison.sides
        if _reads(graph, side.key)
    ]
    if search.goal.sides == () and not search.goal.parts:
        whole = search.goal.whole
        reached = [f"{_called(result, whole.formula.text)} is {result.printed(whole.key)}"]
    figure = print_figure(search.unit.to_base(nearest), search.unit, digits=7)
    at = f"{result.compiled.called(search.path)} = {figure}"
    return [
        f"it comes nearest at {at}, where {' and '.join(dict.fromkeys(reached))}",
        _obstacle(solver, attempts, nearest, metric),
    ]


def _called(result: Result, formula: str) -> str:
    path = result.compiled.find_path(formula.strip())
    return result.compiled.called(path) if path else formula.strip()


def _reads(graph: Graph, key: str) -> list[str]:
    node = graph.node(key)
    return (
        sorted(graph.symbols.keys[number] for number in node.assignment.reads)
        if node and node.assignment
        else []
    )


def _obstacle(solver: Solver, attempts: Attempts, nearest: float, metric: bool) -> str:
    """What keeps the search from getting past `nearest`, in words."""
    search, verdicts = solver.search, solver.verdicts
    result = solver.at(nearest)
    if broken := solver.broken(result):
        messages = {finding.address: finding.message for finding in result.findings(metric)}
        return f"there it breaks a rule: {messages[broken[0]]}"
    beyond = sorted(figure for figure in verdicts if figure > nearest)
    computed = [figure for figure in (nearest, *beyond) if verdicts[figure].margin > -math.inf]
    if beyond and beyond[0] not in computed and (failures := solver.at(beyond[0]).uncomputed()):
        return f"just past that, {failures[0].message}"
    if not computed:
        return "it rests on a figure that is unknown, or does not apply"
    if math.isclose(nearest, search.high, rel_tol=1e-6) and search.high != FURTHEST:
        return "that is the top of the range"
    if verdicts[computed[-1]].margin < verdicts[nearest].margin * (1 + _LEVEL):
        return (
            "that is the bottom of the range, and more only makes it worse"
            if nearest == search.low
            else "past that, more only makes it worse"
        )
    far = computed[-1]
    near = solver.at(max(far / 10, nearest if nearest < far else far / 10))
    # A story is told from a graph's own figures, so that must be the graph at this input.
    return _plateau(solver, near, attempts.in_full(solver.attempt(far).changes), metric)


def _plateau(solver: Solver, near: Result, model: Evaluator, metric: bool) -> str:
    """In words, the value nearest the goal that stays put while something it reads moves on."""
    far = model.result()

    def moves(key: str) -> bool:
        before, after = near.comparable(key), far.raw(key)
        return (
            isinstance(before, float)
            and isinstance(after, float)
            and not math.isclose(before, after, rel_tol=_LEVEL)
        )

    tracer, called = Tracer(model.graph, far, metric), far.compiled.called
    waiting = [key for key in _reads(model.graph, solver.search.goal.whole.key) if ":" not in key]
    for path in waiting:
        trace = tracer.trace(path)
        if not moves(path) and any(map(moves, trace.reads)) and trace.workings:
            goal = waiting[0] if far.compiled.slot(path).naming.is_working else path
            words = f'"{called(goal)}" levels off at {far.printed(goal, metric)}'
            words += f", whatever happens to {called(solver.search.path)}"
            return f"{words}: it is {_in_words(PieceBuilder(tracer), path)}"
        waiting += [key for key in trace.reads if key not in waiting]
    return f'"{called(solver.search.path)}" makes no difference to it'


def _in_words(builder: PieceBuilder, path: str) -> str:
    """A value's formula in words; and if that is a limit, where the limit comes from."""
    whole, wording = builder.follow(path)[1], FormulaWording(builder, path.rpartition(".")[0])
    words = text_of(wording.words(whole))
    limit = (
        whole.inner[-1]
        if isinstance(whole, CallPiece) and whole.function in ("min", "max")
        else None
    )
    for _ in range(_DEEPEST_LIMIT):
        if not isinstance(limit, NamedPiece):
            break
        route, source = builder.follow(limit.path)
        if not isinstance(source, CallPiece):
            member = builder.at(route[-1]).member
            page = citation(builder.tracer.graph.book, member.stages[-1].entry.origin)
            return f"{words}, which here is the {mid_sentence(member.label)}{page and f' ({page})'}"
        limit = source.inner[-1] if source.function in ("min", "max") else None
    return words
