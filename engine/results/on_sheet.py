"""Which values a sheet shows, in its lines, its tables and its texts, and what it calls them."""

from collections.abc import Iterator, Sequence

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
        path: labels.get(path) or each.compiled.title(path)
        for each in results
        for path in each.headlines()
    }
    return {
        path: label
        for path, label in (headlines | labels).items()
        if not _only_frames_others(path, results)
    }


def sheet_labels(result: Result) -> dict[str, Title]:
    """By path, for each value on the sheet. A figure within a text goes by its own title."""
    if result.sheet_labels is None:
        result.sheet_labels = {}
        for label, paths in _cells(result):
            figures = [path for path in paths if not isinstance(result.raw(path), Phrase)]
            told = [path for path in figures if not isinstance(result.raw(path), bool)]
            for path in paths:
                is_inner = path in figures and [path] not in (figures, told)
                title = result.compiled.title(path) if is_inner else label
                result.sheet_labels.setdefault(path, title)
    return result.sheet_labels


def _cells(result: Result) -> Iterator[tuple[Title, list[str]]]:
    compiled = result.compiled
    if not compiled.sections:
        yield from ((compiled.title(path), [path]) for path in result)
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
    for section, row in ((each, row) for each in compiled.sections for row in each.rows):
        cells = list(zip(section.headings, row.cells, strict=True))
        cells += [(result.words(row.across[0]), row.across[1])] if row.across else []
        for heading, words in cells if result.is_open(row.gates) else ():
            if words.key and not _is_blank(result.raw(words.key)):
                number = compiled.program.numbers[compiled.positions[words.key]]
                read = sorted(keys[each] for each in reads[number])
                paths = _with_inner(result, [words.key, *read])
                if row.across:  # a heading of a grid says little by itself
                    yield from ((compiled.title(path), [path]) for path in paths)
                else:
                    yield Title(compiled.part_names[row.part][0], heading), paths


def _is_blank(value: object) -> bool:
    return value is ABSENT or isinstance(value, Missing)


def _with_inner(result: Result, keys: list[str]) -> list[str]:
    """The values behind these keys, and those that fill the holes of any that is a text."""
    found: list[str] = []
    for key in keys:
        value = result.raw(result.compiled.source_path(key) or key)
        inner = [path for _, path in value.runs()] if isinstance(value, Phrase) else []
        found += map(result.compiled.source_path, (key, *inner))
    return [path for path in dict.fromkeys(found) if path]


def _only_frames_others(path: str, results: Sequence[Result]) -> bool:
    """Whether it is a text whose own words are always the same, so that its figures say it all."""
    first = results[0]
    if not (
        results[1:] and path in first.compiled.positions and isinstance(first.raw(path), Phrase)
    ):
        return False
    values = [result.comparable(path) for result in results]
    texts = [value for value in values if isinstance(value, Phrase)]
    frames = {tuple(inner or text for text, inner in phrase.runs()) for phrase in texts}
    return len(texts) == len(values) > 1 and len(frames) == 1
