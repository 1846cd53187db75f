"""The report: what a sheet, a fleet, a blame or a comparison has to say, in no format yet."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

# Every block has a `gap`: the blank lines above it, in a format that has no spacing of its own.


class Heading(NamedTuple):
    text: str
    level: int = 1  # the outermost is 1
    subtitle: str = ""
    code: str = ""  # what to type for it on the command line
    gap: int = 0


class Divider(NamedTuple):
    """A line that says what follows, for a format that cannot show the levels of headings."""

    text: str
    gap: int = 0


class Paragraph(NamedTuple):
    text: str
    is_indented: bool = True  # since it belongs to the heading above
    gap: int = 0


class Bullets(NamedTuple):
    items: Sequence[str]
    lead: str = ""  # words that lead into them
    gap: int = 0


class Labeled(NamedTuple):
    """Labels, each with its figure."""

    rows: Sequence[Sequence[str]]
    gap: int = 0


class Columns(NamedTuple):
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    has_figure_columns: bool = True  # which may be set to the right
    gap: int = 0


Block: TypeAlias = Heading | Divider | Paragraph | Bullets | Labeled | Columns


class Page(NamedTuple):
    template: str
    context: Mapping[str, Any]


class Report(NamedTuple):
    """One answer in three shapes. A renderer asks for the one that suits its format."""

    # To be read. It is given the width in characters that a table should fit, if there is one.
    blocks: Callable[[int | None], Sequence[Block]]
    records: Callable[[], Sequence[Sequence[object]]]  # one table, with its headings first
    page: Callable[[], Page]  # laid out for a browser
    # In place of `blocks` for a spreadsheet, which has room for every figure in a cell of its own.
    wide_blocks: Callable[[], Sequence[Block]] | None = None


class Renderer(NamedTuple):
    """An output format. Each module of `renderers` has one, as RENDERER."""

    name: str  # for --format
    label: str  # for a button
    endings: tuple[str, ...]  # of its files, the usual one first
    render: Callable[[Report], str | bytes]
    encoding: str = "utf-8"
    rank: int = 100  # its place in a list of formats
    phrase: str = ""  # to follow "Download it as", where the label would read badly
    is_for_programs: bool = False  # and so is on no menu
