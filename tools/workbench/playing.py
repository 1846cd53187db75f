"""The page for the table: one form that adds an entry, and where things stand after it."""

from flask import Blueprint

from wainwright.engine.aids import (
    entries_of,
    holder_of,
    is_a_summary,
    last_entry_by_holder,
    open_prompts,
    play_for,
)
from wainwright.engine.binding import Graph, Part
from wainwright.engine.loading import Built
from wainwright.engine.results import Result
from wainwright.engine.sheets import sheet_of
from wainwright.rules.definitions import Gap, Play
from wainwright.rules.sources import refusal
from wainwright.tools.editing.edits import Edit
from wainwright.tools.editing.intentions.intention import Outcome
from wainwright.tools.editing.intentions.new_parts import AddPart
from wainwright.tools.editing.intentions.subjects import PartName
from wainwright.tools.formats import sheets
from wainwright.tools.workbench import part_fields
from wainwright.tools.workbench.context import design, html, is_metric
from wainwright.tools.workbench.edits import Action, edit
from wainwright.tools.workbench.parts import inputs_typed
from wainwright.tools.workbench.solving import to_accept

routes = Blueprint("playing", __name__, url_prefix="/play")


def _play(graph: Graph) -> Play:
    if play := play_for(graph):
        return play
    raise refusal("the rules have no page at the table for this kind of design", None)


def _blanks(graph: Graph, play: Play) -> list[part_fields.InputField]:
    kind = graph.book.kinds[play.adds.name]
    fields = part_fields.input_fields(graph.book, kind, is_metric())
    by_name = {field.name: field for field in part_fields.with_parts(fields, kind, graph)}
    return [by_name[mention.name] for mention in play.asks if mention.name in by_name]


def _kept(built: Built, play: Play, entry: Part) -> dict[str, str]:
    """Those answers of an entry with which the next one's form starts."""
    fields = part_fields.filled_fields(built.model.graph, entry, built.result, is_metric())
    return {field.name: field.value for field in fields if field.name in play.keeps}


def _kept_by_holder(built: Built, play: Play, name: str) -> dict[str, dict[str, str]]:
    """The answers of each holder's own last entry, by the holder's path."""
    last = last_entry_by_holder(built.model.graph, play, name)
    return {path: _kept(built, play, entry) for path, entry in last.items()}


@routes.get("")
def page() -> str:
    built = design().built()
    graph, play = built.model.graph, _play(built.model.graph)
    sheet = sheet_of(
        built.result, is_metric(), without={part.path for part in graph.parts if is_a_summary(part)}
    )
    sections = {section.name: section for section in sheet.sections}
    parts: dict[str, Part] = {part.path: part for part in graph.parts}
    entries = [part for part in entries_of(graph, play) if not is_a_summary(part)]
    kept = _kept(built, play, entries[-1]) if entries else {}
    return html(
        "play.html",
        fields=[field._replace(value=kept.get(field.name, "")) for field in _blanks(graph, play)],
        kept={name: _kept_by_holder(built, play, name) for name in play.holders},
        holders_of=lambda paths: {path: holder_of(parts[path]).path for path in paths},
        parts=parts,
        left_out=entries[0].position - 1 if entries else 0,
        titles={path: names[0] for path, names in built.result.compiled.part_names.items()},
        calls=open_prompts(graph, built.result, play, is_metric()),
        to_accept=to_accept,
        sheet=sheet._replace(
            headlines=[],
            sections=[sections[mention.name] for mention in play.shows if mention.name in sections],
        ),
        remarks=sheets.remarks(sheet._replace(notes=[])),
    )


@edit(routes, "/add")
def add() -> Action[Outcome]:
    graph = design().built().model.graph
    kind = graph.book.kinds[_play(graph).adds.name]

    def result(tried: Edit[Outcome]) -> Result:
        return tried.build(design().path).required().result

    def vet(tried: Edit[Outcome]) -> None:
        """Refuses an entry that would break a rule, since that is a slip."""
        for problem in result(tried).problems:
            if problem.part == tried.outcome.part and problem.level == "rule":
                raise refusal(problem.message.removesuffix("."), None)

    return Action(
        AddPart(PartName(design().path), kind.name, inputs_typed(kind)),
        "no figures",
        vet=vet,
        message=lambda tried: _row_text(result(tried), tried.outcome.part or ""),
    )


def _row_text(result: Result, path: str) -> str:
    """An entry's row of the sheet as one line, since the end of a long list may be out of sight."""
    for section in result.compiled.sections:
        for row in (candidate for candidate in section.rows if candidate.part == path):
            cells = zip(section.headings, row.cells, strict=True)
            filled = [
                (heading, cell)
                for heading, cell in cells
                if not (cell.key and isinstance(result.raw(cell.key), Gap))
            ]
            texts = [(heading, result.words(cell, is_metric())) for heading, cell in filled]
            return "; ".join(
                f"{heading}: {text}" if position else text
                for position, (heading, text) in enumerate(texts)
                if text
            )
    return ""
