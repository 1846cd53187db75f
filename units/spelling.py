"""The many ways to write a number or a unit, brought down to one."""

import re
import unicodedata

_SIGNS = str.maketrans(
    {"\N{MINUS SIGN}": "-", "\N{EN DASH}": "-", "°": " deg ", "º": " deg "}
    | dict.fromkeys("\N{PRIME}\N{RIGHT SINGLE QUOTATION MARK}", "'")
    | dict.fromkeys("\N{DOUBLE PRIME}\N{RIGHT DOUBLE QUOTATION MARK}", '"')
)
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
# Normalising alone would run each of these into the digits before it: 10⅜ as 103/8, 10⁴ as 104.
_FRACTION = re.compile(rf"[¼-¾⅐-⅞]|[{_RAISED}]+[/\N{{FRACTION SLASH}}][₀-₉]+")
_POWER = re.compile(rf"[{_RAISED}]+(?![{_RAISED}]*[/\N{{FRACTION SLASH}}][₀-₉])")
_MARKS = [(re.compile(r"(?<=\d)\s*(?:\"|'')"), " in "), (re.compile(r"(?<=\d)\s*'"), " ft ")]
_FEET_AND_BARE_INCHES = re.compile(r"\s*\d+ ?' ?\d+(?:\.\d+)?\s*")
_LONG_FORMS = [
    (re.compile(pattern, re.IGNORECASE), short)
    for pattern, short in (
        (r"(?<=[a-z])\.(?![a-z])", ""),
        (r"\b(?:cu|cubic)[ .]+([a-z]+)", r"\1^3"),
        (r"\b(?:sq|square)[ .]+([a-z]+)", r"\1^2"),
        (r"(?<=[a-z])([23])\b", r"^\1"),
        (r"\b(?:deg|degrees?) ([fck])", r"\1"),
        (r"\b(metric|short|long|nautical|light)[ -](?=[a-z])", r"\1_"),
        (r"\b(?:lbs?|pounds?)[ -]force", "lbf"),
        (r"\b(?:man|person)[ _-]days?\b", "man_day"),
        (r"\b(?:kw|kilowatt)[ -]s(?:ec|econd)?s?\b", "kWs"),
        (r"\b(?:kw|kilowatt)[ -]h(?:r|our)?s?\b", "kWh"),
        (r"^per ?cent$", "%"),
        (r"(?:^| )per ", "/"),
    )
]


def plain_characters(text: str) -> str:
    """`text` with single spaces, and in ASCII wherever a character has an equivalent."""
    text = _FRACTION.sub(r" \g<0>", _POWER.sub(r"^\g<0>", text.translate(_SIGNS)))
    text = unicodedata.normalize("NFKC", text).replace("\N{FRACTION SLASH}", "/")
    text += '"' if _FEET_AND_BARE_INCHES.fullmatch(text) else ""
    for mark, unit in _MARKS:
        text = mark.sub(unit, text)
    return " ".join(text.split())


def short_unit(written: str) -> str:
    """A unit in its short form: `cubic feet` as `feet^3`, `miles per hour` as `miles/hour`."""
    for pattern, short in _LONG_FORMS:
        written = pattern.sub(short, written)
    return written


def spellings_of(name: str) -> tuple[str, ...]:
    """The ways to write a unit's name, in lower case. A single letter takes no plural."""
    return (name.lower(), f"{name.lower()}s") if name[1:] else (name.lower(),)
