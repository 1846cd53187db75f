"""The patterns by which an export rewords a text that a GM may have typed."""

import re

from wainwright.rules.sources.locations import Location
from wainwright.rules.sources.problems import refusal

READ = "$read"  # the key that makes a table of fields a choice among patterns

# Every blank but <text> has a bounded length and gives nothing back, and a pattern has only one
# <text>. So a stranger's pattern cannot make matching slow.
_WHOLE = r"(?:\d{1,3}(?:,\d{3}){1,4}|\d{1,15})"
_DECIMAL = rf"{_WHOLE}(?:\.\d{{1,6}})?"
_BLANKS = {
    "text": ".*?",
    "whole": f"(?>{_WHOLE})",
    "dice": (
        r"(?>\d{1,9}d\d{0,4}(?: ?[-+\N{MINUS SIGN}\N{EN DASH}] ?\d{1,9}(?![\dd]))?"
        rf"(?: ?[x*\N{{MULTIPLICATION SIGN}}] ?{_DECIMAL})?(?: ?\({_DECIMAL}\))?)"
    ),
}
_BLANK = re.compile(rf"(<(?:{'|'.join(_BLANKS)})\d?>)")
MARK = re.compile(rf"(<(?:{'|'.join(_BLANKS)})\d?>|<shared:[^<>]*>)")
_TIDY_FIGURE = str.maketrans(
    dict.fromkeys("xX*", "\N{MULTIPLICATION SIGN}")
    | dict.fromkeys("\N{MINUS SIGN}\N{EN DASH}", "-")
    | {"D": "d", " ": "", ",": ""}
)


def best_fit(text: str, patterns: list[str], at: Location) -> tuple[str, dict[str, str]] | None:
    """The pattern that leaves the least to its <text>, and what stands in each of its blanks."""
    fits = [
        (len(match.groupdict().get("text", "")), -len(pattern), pattern, match)
        for pattern in patterns
        if (match := expression_for(pattern, at).fullmatch(text))
    ]
    if not fits:
        return None
    _, _, pattern, match = min(fits, key=lambda fit: fit[:3])
    return pattern, {
        f"<{name}>": read if name == "text" else read.translate(_TIDY_FIGURE)
        for name, read in match.groupdict().items()
    }


def expression_for(pattern: str, at: Location) -> re.Pattern[str]:
    """A pattern's regular expression. A space is optional, and a repeated blank reads the same."""
    source, seen = "", set()
    for stretch in _BLANK.split(pattern):
        name, sort = stretch[1:-1], stretch[1:-1].rstrip("0123456789")
        if not _BLANK.fullmatch(stretch):
            source += " ?+".join(map(re.escape, stretch.split(" ")))
        elif sort == "text" and (name != sort or name in seen):
            raise refusal(f'the pattern "{pattern}" may have just one <text>, with no number', at)
        else:
            source += rf"(?P={name})(?!\d)" if name in seen else f"(?P<{name}>{_BLANKS[sort]})"
            seen.add(name)
    return re.compile(source, re.IGNORECASE)
