"""A report's blocks as an Excel workbook, which LibreOffice opens too.

A figure is a number whose format shows it as it prints. Any other cell is text, and so is never
run as a formula or taken for a date.
"""

import html
import io
import re
import zipfile
from collections.abc import Iterator, Sequence
from typing import NamedTuple, assert_never

from wainwright.rules.sources import refusal
from wainwright.tools.formats.report import (
    Block,
    Bullets,
    Columns,
    Divider,
    Heading,
    Labeled,
    Paragraph,
)
from wainwright.tools.formats.tabular import is_figures, one_line

# Excel's own limits
_MOST_ROWS, _MOST_NUMBER_FORMATS, _LONGEST_TEXT, _MOST_DIGITS = 1_048_576, 200, 32_767, 15
_FIRST_OWN_FORMAT = 164
_NARROWEST, _WIDEST = 10, 60
_FIGURE = re.compile(
    r"(?P<sign>[-+]?)(?P<dollar>\$?)(?P<whole>0|[1-9]\d{0,2}(?:,\d{3})*)(?P<decimals>\.\d+|)"
    r"(?P<unit>%|[ /][A-Za-z][A-Za-z/*²³]{0,11}|)",
    re.ASCII,
)
_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f'xmlns="{_SCHEMAS}/spreadsheetml/2006/main"'
_RELATION = f"{_SCHEMAS}/officeDocument/2006/relationships"
_MEDIA_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml"


class _Style(NamedTuple):
    number_format: str = ""
    is_bold: bool = False
    is_wrapped: bool = False
    is_right: bool = False


class _Cell(NamedTuple):
    text: str
    style: _Style = _Style()
    number: float | None = None


def workbook(blocks: Sequence[Block]) -> bytes:
    """The bytes of an .xlsx file with one worksheet."""
    rows: list[list[_Cell]] = []
    for block in blocks:
        rows += [[]] if block.gap and rows else []
        rows += _rows(block)
    if len(rows) > _MOST_ROWS:
        raise refusal(f"a spreadsheet holds at most {_MOST_ROWS:,} rows", None)
    styles = {_Style(): 0}
    parts = {"xl/sheet.xml": _worksheet(rows, styles), "xl/styles.xml": _style_sheet([*styles])}
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, xml in (_packaging() | parts).items():
            text = f'<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n{xml}'
            archive.writestr(zipfile.ZipInfo(name), text, zipfile.ZIP_DEFLATED)
    return file.getvalue()


def _rows(block: Block) -> list[list[_Cell]]:
    """A block's rows. A cell that is alone in its row runs on over the columns beside it."""
    match block:
        case Heading(text=text, subtitle=subtitle):
            return [[_Cell(text, _Style(is_bold=True))], *([[_Cell(subtitle)]] if subtitle else [])]
        case Divider(text=text) | Paragraph(text=text):
            return [[_Cell(text)]]
        case Bullets(items=items, lead=lead):
            return [[_Cell(text)] for text in (lead and f"{lead}:", *items) if text]
        case Labeled(rows=rows):
            return [[_words(label), _figure(text, is_right=False)] for label, text in rows]
        case Columns():
            return [*_table_rows(block)]
        case _:
            assert_never(block)


def _table_rows(table: Columns) -> Iterator[list[_Cell]]:
    """The headings and the rows. The first column is names, unless it is all figures."""
    columns = [*zip(*table.rows, strict=True)] or [() for _ in table.headings]
    has_names = not is_figures(columns[0])
    rights = [any(map(_FIGURE.fullmatch, column)) for column in columns]
    rights[0] = not has_names
    yield [
        _Cell(heading, _Style(is_bold=True, is_wrapped=True, is_right=is_right))
        for heading, is_right in zip(table.headings, rights, strict=True)
    ]
    for row in table.rows:
        yield [
            _figure(text, is_right) if is_right else _words(text)
            for text, is_right in zip(row, rights, strict=True)
        ]


def _words(text: str, is_right: bool = False) -> _Cell:
    return _Cell(text, _Style(is_wrapped=len(text) > _WIDEST, is_right=is_right))


def _figure(text: str, is_right: bool) -> _Cell:
    """The cell for a printed figure, such as `+$1,200.50/sf`; or else for the text as it is."""
    figure = _FIGURE.fullmatch(text)
    if not figure or sum(map(str.isdigit, text)) > _MOST_DIGITS:
        return _words(text, is_right)
    sign, dollar, whole, decimals, unit = figure.groups()
    number = float(f"{sign}{whole.replace(',', '')}{decimals}{'e-2' if unit == '%' else ''}")
    digits = "#,##0" + re.sub(r"\d", "0", decimals)
    size = (dollar and '"$"') + digits + (unit if unit in ("", "%") else f'"{unit}"')
    number_format = f"{'+' if sign else ''}{size};-{size}"
    return _Cell(text, _Style(number_format, is_right=is_right), number)


def _worksheet(rows: Sequence[Sequence[_Cell]], styles: dict[_Style, int]) -> str:
    """The worksheet's XML. Each style that it uses is given a number in `styles`."""
    widths: dict[int, int] = {}
    lines = []
    for line, row in enumerate(rows, 1):
        cells = []
        for column, cell in enumerate(row, 1):
            if row[1:]:
                widths[column] = max(widths.get(column, _NARROWEST), min(len(cell.text), _WIDEST))
            if cell.text:
                cells.append(_cell_xml(cell, f"{_letters(column)}{line}", styles))
        lines.append(f'<row r="{line}">{"".join(cells)}</row>')
    columns = "".join(
        f'<col min="{column}" max="{column}" width="{width + 2}" customWidth="1"/>'
        for column, width in widths.items()
    )
    columns = columns and f"<cols>{columns}</cols>"
    return f"<worksheet {_MAIN}>{columns}<sheetData>{''.join(lines)}</sheetData></worksheet>"


def _letters(column: int) -> str:
    """A column's name: A for the first, and AA for the 27th."""
    before, last = divmod(column - 1, 26)
    return (_letters(before) if before else "") + chr(ord("A") + last)


def _cell_xml(cell: _Cell, reference: str, styles: dict[_Style, int]) -> str:
    if cell.style not in styles and len(styles) >= _MOST_NUMBER_FORMATS:
        cell = _Cell(cell.text, cell.style._replace(number_format=""))
    start = f'<c r="{reference}" s="{styles.setdefault(cell.style, len(styles))}"'
    if cell.number is not None:
        return f"{start}><v>{cell.number!r}</v></c>"
    text = html.escape(re.sub("[\ufffe\uffff]", "\ufffd", one_line(cell.text)[:_LONGEST_TEXT]))
    return f'{start} t="inlineStr"><is><t xml:space="preserve">{text}</t></is></c>'


def _style_sheet(styles: Sequence[_Style]) -> str:
    codes = dict.fromkeys(style.number_format for style in styles if style.number_format)
    ids = {code: number for number, code in enumerate(codes, _FIRST_OWN_FORMAT)}
    number_formats = "".join(
        f'<numFmt numFmtId="{number}" formatCode="{html.escape(code)}"/>'
        for code, number in ids.items()
    )
    cell_formats = "".join(
        f'<xf numFmtId="{ids.get(style.number_format, 0)}" fontId="{style.is_bold:d}" fillId="0" '
        'borderId="0" xfId="0" applyNumberFormat="1" applyFont="1" applyAlignment="1">'
        f'<alignment horizontal="{"right" if style.is_right else "left"}" vertical="top" '
        f'wrapText="{style.is_wrapped:d}"/></xf>'
        for style in styles
    )
    font = '<sz val="11"/><name val="Calibri"/>'
    return (
        f'<styleSheet {_MAIN}><numFmts count="{len(ids)}">{number_formats}</numFmts>'
        f'<fonts count="2"><font>{font}</font><font><b/>{font}</font></fonts>'
        '<fills count="2"><fill><patternFill patternType="none"/></fill>'
        '<fill><patternFill patternType="gray125"/></fill></fills>'
        '<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>'
        '<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/>'
        f'</cellStyleXfs><cellXfs count="{len(styles)}">{cell_formats}</cellXfs>'
        '<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>'
        "</styleSheet>"
    )


def _packaging() -> dict[str, str]:
    """The parts of the file that are the same in every workbook, by name."""

    def relationships(**targets: str) -> str:
        links = "".join(
            f'<Relationship Id="{sort}" Type="{_RELATION}/{sort}" Target="{target}"/>'
            for sort, target in targets.items()
        )
        namespace = f"{_SCHEMAS}/package/2006/relationships"
        return f'<Relationships xmlns="{namespace}">{links}</Relationships>'

    media_types = {"workbook": "sheet.main", "sheet": "worksheet", "styles": "styles"}
    overrides = "".join(
        f'<Override PartName="/xl/{part}.xml" ContentType="{_MEDIA_TYPE}.{media_type}+xml"/>'
        for part, media_type in media_types.items()
    )
    return {
        "[Content_Types].xml": (
            f'<Types xmlns="{_SCHEMAS}/package/2006/content-types"><Default Extension="rels" '
            'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
            f'<Default Extension="xml" ContentType="application/xml"/>{overrides}</Types>'
        ),
        "_rels/.rels": relationships(officeDocument="xl/workbook.xml"),
        "xl/_rels/workbook.xml.rels": relationships(worksheet="sheet.xml", styles="styles.xml"),
        "xl/workbook.xml": (
            f'<workbook {_MAIN} xmlns:r="{_RELATION}"><sheets>'
            '<sheet name="Sheet1" sheetId="1" r:id="worksheet"/></sheets></workbook>'
        ),
    }
