"""What to call a rule, an amendment or a source in an answer."""

from wainwright.rules.assembly.assembled import Assembly
from wainwright.rules.browsing.tables import cell_title, column_title, row_title
from wainwright.rules.definitions.catalogs import Amendment, Table
from wainwright.rules.definitions.records import Origin
from wainwright.rules.sources.names import titled


def catalog_label(book: Assembly, name: str) -> str:
    return next((each.label for each in book.ruleset.catalogs if each.id == name), name)


def cited(book: Assembly, origin: Origin) -> str:
    """`p. 22` in the book itself, and `Errata, p. 22` in anything that is laid over it."""
    is_the_book = origin.catalog == book.ruleset.catalogs[0].id and not origin.amendment
    whose = "" if is_the_book else catalog_label(book, origin.catalog)
    return ", ".join(filter(None, (whose, origin.reference)))


def amendment_title(book: Assembly, amendment: Amendment) -> str:
    """`Errata, p. 74: Crew stations have weight`"""
    return f"{cited(book, amendment.origin)}: {amendment.label}"


def short_title(book: Assembly, amendment: Amendment) -> str:
    """Its page will do, if it has one."""
    return (
        cited(book, amendment.origin) if amendment.origin.page else amendment_title(book, amendment)
    )


def cell_at(table: Table, rest: str) -> tuple[str, str] | None:
    """The row and column, from what follows the table's name in an address."""
    pairs = ((rest.removesuffix(f".{column}"), column) for column in table.columns)
    return next(((row, column) for row, column in pairs if row != rest and row in table.rows), None)


def rows_at(table: Table, rest: str) -> list[str]:
    """The row so named, or all those whose first keys are."""
    return [row for row in table.rows if f"{row}.".startswith(f"{rest}.")]


def address_title(book: Assembly, address: str) -> str:
    """The address itself, if these rules have nothing there."""
    owner, _, rest = address.partition(".")
    if kind := book.kinds.get(owner):
        member = kind.member(rest) if rest else None
        return (
            f"{titled(kind.label)}: {member.label}"
            if member
            else address
            if rest
            else titled(kind.label)
        )
    if table := book.tables.get(owner):
        if cell := cell_at(table, rest):
            return cell_title(table, *cell)
        if rows := rows_at(table, rest):
            keys = None if rest in table.rows else rest.count(".") + 1
            return f"{table.label}: {row_title(table, rows[0], keys)}"
        if rest in table.columns:
            return f"{table.label}: {column_title(table, rest)}"
        return address if rest else table.label
    if owner == "sheet" and rest in book.sections:
        return f"Sheet: {book.sections[rest].title or titled(rest)}"
    return address
