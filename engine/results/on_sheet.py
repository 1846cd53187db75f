"""Which values a sheet shows, in its lines, its tables and its texts, and what it calls them."""

from collections.abc import Iterator, Sequence

from wainwright.engine.results.default_sheet import default_paths
from wainwright.engine.results.result import Result
from wainwright.engine.results.slots import Title
from wainwright.engine.running.phrases import Phrase
from wainwright.rules.definitions.gaps import ABSENT, Missing


def sheet_figures(results: Sequence[Result]) -> dict[str, Title]:
    """By path, the label of each value that is on any of these sheets. Headlines come first."""
    labels: dict[str, Title] = {}
    for result in results:
        labels |= {
            path: label for path, label in sheet_labels(result).items() if path not in labels
        }
    headlines = {
        path: labels.get(path) or result.compiled.title(path)
        for result in results
        for path in result.headlines()
    }
    return {
        path: label
        for path, label in (headlines | labels).items()
        if not _has_fixed_wording(path, results)
    }


def sheet_labels(result: Result) -> dict[str, Title]:
    """By path, the label of each value on the sheet. A figure within a text has its own title."""
    if result.sheet_labels is None:
        result.sheet_labels = {}
        for label, paths in _cells(result):
            figures = [path for path in paths if not isinstance(result.raw(path), Phrase)]
            non_booleans = [path for path in figures if not isinstance(result.raw(path), bool)]
            for path in paths:
                is_inner = path in figures and [path] not in (figures, non_booleans)
                title = result.compiled.title(path) if is_inner else label
                result.sheet_labels.setdefault(path, title)
    return result.sheet_labels


def _cells(result: Result) -> Iterator[tuple[Title, list[str]]]:
    """Each line and table cell of the sheet: its label, and the paths of the values it shows."""
    compiled = result.compiled
    if not compiled.sections:
        for paths in default_paths(result).values():
            yield from ((compiled.title(path), [path]) for path in paths)
    for section in compiled.sections:
        for line in section.lines:
            if result.is_open(line.gates) and result.raw(line.key) is not ABSENT:
                part = line.key.rpartition(".")[0]
                owner = part and compiled.part_names[part][0]
                label = result.words(line.label)
                yield Title(owner, label), _with_inner(result, [line.key])
    reads = {
        assignment.number: assignment.reads
        for step in compiled.program.steps[1]
        for assignment in step.assignments
    }
    keys = dict(zip(compiled.program.numbers, (slot.key for slot in compiled.slots), strict=True))
    rows = ((section, row) for section in compiled.sections for row in section.rows)
    for section, row in rows:
        if not result.is_open(row.gates):
            continue
        cells = list(zip(section.headings, row.cells, strict=True))
        if row.across:
            cells.append((result.words(row.across[0]), row.across[1]))
        for heading, words in cells:
            if words.key and not _is_blank(result.raw(words.key)):
                read = sorted(keys[number] for number in reads[compiled.number(words.key)])
                paths = _with_inner(result, [words.key, *read])
                if row.across:  # a heading of a grid says little by itself
                    yield from ((compiled.title(path), [path]) for path in paths)
                else:
                    yield Title(compiled.part_names[row.part][0], heading), paths


def _is_blank(value: object) -> bool:
    return value is ABSENT or isinstance(value, Missing)


def _with_inner(result: Result, keys: list[str]) -> list[str]:
    """The values behind these keys, and those that fill the holes of any that is a text."""
    paths: list[str] = []
    for key in keys:
        value = result.raw(result.compiled.source_path(key) or key)
        inner = [path for _, path in value.runs()] if isinstance(value, Phrase) else []
        paths += map(result.compiled.source_path, (key, *inner))
    return [path for path in dict.fromkeys(paths) if path]


def _has_fixed_wording(path: str, results: Sequence[Result]) -> bool:
    """Whether `path` is a text with the same words in every result, so its figures say it all."""
    first = results[0]
    if len(results) == 1 or path not in first.compiled.positions:
        return False
    if not isinstance(first.raw(path), Phrase):
        return False
    values = [result.comparable(path) for result in results]
    texts = [value for value in values if isinstance(value, Phrase)]
    frames = {tuple(inner or text for text, inner in phrase.runs()) for phrase in texts}
    return len(texts) == len(values) > 1 and len(frames) == 1
