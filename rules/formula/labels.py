"""A formula as a GM types it, with labels where the grammar wants names."""

import re
from collections.abc import Callable

from wainwright.rules.sources.names import RESERVED
from wainwright.rules.sources.words import SMALL_WORDS

# Quoted text, and figures with their units, are passed over.
_PIECE = re.compile(
    r"""(?<!\w)'[^']*'|"[^"]*"|"""
    r"""(?P<figure>\$?\.?\d+(?:[.,]\d+)*(?: ?(?!(?:and|or)\b)[^\s()<>=,+]+)?)"""
    r"""|(?P<word>\.?[^\W\d][\w.]*(?:['\u2019]s\b)?)"""
)
_SHARE_OF = re.compile(r"""((?<!\w)'[^']*'|"[^"]*")|(?<=\d) ?% +of +""")
_STRETCH = re.compile(r"[^<>=!*+^]{0,120}")
_WORD_END = re.compile(r"[^\W_](?![\w.'\u2019]|\s*\[)")


def with_names(text: str, name_for: Callable[[str], str | None]) -> str:
    """`text`, with a name in place of each longest run of words that `name_for` knows."""
    pieces, done, at, text = [], 0, 0, _SHARE_OF.sub(lambda match: match[1] or "% * ", text)
    while piece := _PIECE.search(text, at):
        at = piece.end()
        if piece["word"] and (label := _label_at(text, piece.start(), name_for)):
            pieces += [text[done : piece.start()], label[0]]
            done = at = label[1]
    return "".join([*pieces, text[done:]])


def _label_at(
    text: str, start: int, name_for: Callable[[str], str | None]
) -> tuple[str, int] | None:
    """The name for the longest label that begins at `start`, and where that label ends."""
    stretch = match[0] if (match := _STRETCH.match(text, start)) else ""
    for end in reversed([word_end.end() for word_end in _WORD_END.finditer(stretch)]):
        label, rest = stretch[:end], stretch[end:]
        if label.count("(") > label.count(")") and rest.startswith(")"):
            label, rest = f"{label})", rest[1:]
        if _may_be_a_label(label, rest) and (name := name_for(label)):
            return name, start + len(label)
    return None


def _may_be_a_label(label: str, rest: str) -> bool:
    words = label.lower().split()
    is_call = rest.startswith("(") or re.search(r"\w\(", label)
    is_arithmetic = re.search(r" [-/] |\.[^\W\d]|^\.", label)
    # "On wheels" may be a label, but "and price" or "weight in" is not.
    is_loose = words[-1] in SMALL_WORDS | RESERVED or words[0] in RESERVED - {"is"}
    return label.count("(") == label.count(")") and not (is_call or is_arithmetic or is_loose)


def phrases_in(text: str) -> list[str]:
    """Each run of two or more plain words, such as can only be meant for a label."""
    blanked = _PIECE.sub(lambda piece: piece["word"] or "0", text)
    stretches = re.split(rf"\b(?:{'|'.join(RESERVED)})\b", blanked, flags=re.IGNORECASE)
    return [
        phrase
        for stretch in stretches
        for phrase in re.findall(r"(?<![\w.])[^\W\d]+(?: [^\W\d]+)+", stretch)
    ]
