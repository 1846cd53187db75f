"""The labels of the names in a formula: to read it by, and to type it with."""

from contextlib import suppress
from typing import NamedTuple

from wainwright.rules.assembly.kinds import Kind
from wainwright.rules.assembly.members import Member
from wainwright.rules.browsing.tables import cell_title
from wainwright.rules.checking import terms
from wainwright.rules.checking.rulebook import Rulebook
from wainwright.rules.formula.labels import with_names
from wainwright.rules.sources.problems import InputError
from wainwright.rules.sources.words import Gist, gist, mid_sentence, sentence


class Completion(NamedTuple):
    label: str
    text: str  # what to put in the formula for it


class Vocabulary:
    """What a formula in one kind can name: its own members, and then those of the whole design."""

    def __init__(self, book: Rulebook, kind: Kind) -> None:
        self._book = book
        self._taken = {*kind.members, *book.tables, *book.kinds}
        self._labels = {member.name: member.label for member in _figures(kind)}
        roots = sorted(book.hierarchy.roots(frozenset([kind.name])) - kind.lineage)
        self._names: dict[Gist, str] = {}
        for name, label in self._labels.items():
            self._names.setdefault(gist(label), name)
        for root in map(book.kinds.__getitem__, roots):
            for member in _figures(root):
                name, label = f"root.{member.name}", f"{root.label} {mid_sentence(member.label)}"
                self._labels.setdefault(name, sentence(label))
                self._names.setdefault(gist(member.label), name)
                self._names.setdefault(gist(label), name)

    def spelled_out(self, formula: str) -> str:
        """With names in place of labels. What is a name already stays as it is."""
        return with_names(
            formula, lambda said: None if said in self._taken else self._names.get(gist(said))
        )

    def completions(self) -> list[Completion]:
        found = {label: name for name, label in reversed(self._labels.items())}
        return [
            Completion(
                label, text if self.spelled_out(text := mid_sentence(label)) == name else name
            )
            for label, name in reversed(found.items())
        ]

    def in_labels(self, member: Member, stage: int, formula: str) -> str:
        """`formula`, which is that stage's, with labels wherever they would be read back as it."""
        written = member.stages[stage].formula
        text = written.text if written else ""
        for (start, end), label in sorted(
            labels_in(self._book, member, stage).items(), reverse=True
        ):
            labelled = f"{text[:start]}{label}{text[end:]}"
            text = labelled if written and self.spelled_out(labelled) == written.text else text
        return (
            " ".join(text.split())
            if written and written.text.split() == formula.split()
            else formula
        )


def _figures(kind: Kind) -> list[Member]:
    """Those that a GM is likelier to want come first."""
    figures = [m for m in kind.members.values() if m.sort != "check" and m.type.sort != "part"]
    return sorted(
        figures, key=lambda m: (m.naming.is_working, m.type.sort == "text", bool(m.conditions))
    )


def labels_in(book: Rulebook, member: Member, stage: int) -> dict[tuple[int, int], str]:
    """By its span in the formula, the label of each member and fixed cell that it names."""
    found: dict[tuple[int, int], str] = {}
    with suppress(InputError):  # a formula that has been replaced may name what is gone
        checked, home = (
            book.check_stage(member, stage),
            frozenset([member.stages[stage].entry.kind]),
        )
        for term in terms.within(checked.term) if checked else ():
            if isinstance(term, terms.Read):
                kinds = term.part.type.kinds if term.part else home
                is_root = isinstance(term.part, terms.Step) and term.part.way == "root"
                start = term.span[0] if is_root or not term.part else term.span[1] - len(term.name)
                for read in book.hierarchy.members_named(kinds, term.name)[:1]:
                    found |= (
                        {(start, term.span[1]): mid_sentence(read.label)}
                        if read.naming.is_own
                        else {}
                    )
            elif (
                isinstance(term, terms.CellAt)
                and isinstance(term.row, str)
                and book.tables[term.table].keys[0].label
            ):
                found[term.span] = f"[{cell_title(book.tables[term.table], term.row, term.column)}]"
    return found
