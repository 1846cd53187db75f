"""Every version that an address has had."""

from typing import NamedTuple

from wainwright.engine.audit.trace import tidy
from wainwright.rules.algebra.reasoning import simplified
from wainwright.rules.assembly.members import Member
from wainwright.rules.checking.rulebook import Rulebook
from wainwright.rules.definitions.catalogs import Table
from wainwright.rules.definitions.cells import cell_content
from wainwright.rules.definitions.records import Formula, Origin, formula_text
from wainwright.rules.sources import limits
from wainwright.rules.sources.locations import Location
from wainwright.units.printing import print_figure

_CELL_DIGITS = 9


class Version(NamedTuple):
    """One formula or figure that an address has had, and what replaced it."""

    address: str
    text: str  # empty for an input with no default
    origin: Origin
    location: Location
    replaced_by: str = ""  # an amendment, or the kind that overrides it
    stage: int = 0
    formula: Formula | None = None  # None for a plain figure or text in a cell
    is_input: bool = False
    is_amended: bool = False  # whether what replaced it is an amendment

    @property
    def previous_at(self) -> tuple[tuple[int, int], ...]:
        """The spans where `text` reads "previous"."""
        return self.formula._replace(text=self.text).mentions("previous") if self.formula else ()


def member_history(book: Rulebook, member: Member) -> list[Version]:
    """A member's versions, oldest first, less any bare declaration that others fill in."""
    versions = []
    for number, stage in enumerate(member.stages):
        entry = stage.entry
        after = member.stages[number + 1].entry if number + 1 < len(member.stages) else None
        if after and not (stage.formula or stage.is_input):
            continue
        replaced_by = ""
        if after:
            replaced_by = after.kind if after.action.defines else after.origin.amendment
        versions.append(
            Version(
                entry.address,
                tidy(stage.formula.text) if stage.formula else "",
                _with_inherited_ruling(entry.origin, _block_origin(book, entry.kind, entry)),
                (stage.formula or entry).location,
                replaced_by,
                number,
                stage.formula,
                stage.is_input,
                is_amended=bool(after and not after.action.defines and after.origin.amendment),
            )
        )
    return versions


def _block_origin(book: Rulebook, kind: str, entry: object) -> Origin:
    blocks = book.kinds[kind].blocks if kind in book.kinds else ()
    return next((block.origin for block in blocks if entry in block.entries), Origin())


def _with_inherited_ruling(own: Origin, around: Origin) -> Origin:
    """`own`, with the ruling of `around` if it is doubtful only as a part of that."""
    if around.confidence == "doubtful" and own.confidence in ("doubtful", "") and not own.ruling:
        return own._replace(
            confidence="doubtful",
            ruling=around.ruling,
            alternative=around.alternative,
            unstated=around.unstated,
        )
    return own


def cell_history(table: Table, row: str, column: str) -> list[Version]:
    """A cell's versions, oldest first."""
    cells, declared = table.rows[row].cells[column], table.columns[column]
    successors = [cell.origin.amendment for cell in cells[1:]]
    unit, versions = declared.type.unit, []
    for number, (cell, successor) in enumerate(zip(cells, [*successors, ""], strict=True)):
        if isinstance(cell.content, float):
            text = print_figure(unit.to_base(cell.content), unit, digits=_CELL_DIGITS)
        else:
            text = tidy(formula_text(cell.content))
        origin = cell.origin
        if number == 0:
            origin = _with_inherited_ruling(origin, declared.origin)
            origin = _with_inherited_ruling(origin, table.origin)
        content = cell_content(cell, declared.type)
        versions.append(
            Version(
                f"{table.name}.{row}.{column}",
                text,
                origin,
                cell.location,
                successor,
                number,
                content if isinstance(content, Formula) else None,
                is_amended=bool(successor),
            )
        )
    return versions


def stacked_texts(history: list[Version]) -> list[str]:
    """The texts of the last version, and of those that its "previous" leads back through."""
    start = max((n for n, version in enumerate(history) if not version.previous_at), default=0)
    return [version.text for version in history[start:]]


def folded_text(history: list[Version]) -> str:
    """Stacked versions as one simplified formula; empty if there is no stack, or it is too hard."""
    texts = stacked_texts(history)
    stack = history[-len(texts) :]
    # Over an input, "previous" is whatever a design gives, and not the default.
    is_mixed = len({version.is_input for version in stack}) > 1
    is_wording = any(version.formula and version.formula.is_template for version in stack)
    return "" if not texts[1:] or is_mixed or is_wording else simplified(texts) or ""


def expanded_text(history: list[Version]) -> str:
    """The last version, with what each "previous" stands for put in."""
    return folded_text(history) or _spelled_out(history)


def _spelled_out(history: list[Version]) -> str:
    text = ""
    for version in history:
        earlier, text = text, version.text
        if 0 < len(earlier) * len(version.previous_at) <= limits.FORMULA_CHARACTERS:
            for start, end in reversed(version.previous_at):
                text = f"{text[:start]}({earlier}){text[end:]}"
    return text


def history_of(book: Rulebook, address: str) -> list[Version]:
    """The versions at an address, oldest first; none if there is no such member or cell."""
    owner, _, rest = address.partition(".")
    if owner in book.kinds and rest in book.kinds[owner].members:
        return member_history(book, book.kinds[owner].members[rest])
    if table := book.tables.get(owner):
        for column in table.columns:
            if (row := rest.removesuffix(f".{column}")) != rest and row in table.rows:
                return cell_history(table, row, column)
    return []
