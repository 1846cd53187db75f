"""A change as a GM words it: `10% more`, `x 2`, `5 lb lighter`, `at most 5`."""

import re
from collections.abc import Callable

from wainwright.rules.browsing import Adjustment, Way
from wainwright.rules.checking import factor_in
from wainwright.rules.definitions import Type
from wainwright.rules.sources import InputError, nearest, refusal
from wainwright.tools.editing.forms.typed_figures import figure_in
from wainwright.units.unit import PLAIN

_MORE = "more|heavier|dearer|larger|bigger|faster|higher|longer|greater|extra|more expensive"
_LESS = "less|lighter|cheaper|smaller|slower|lower|shorter|fewer|off|less expensive"
_UP = "plus|add|(?:goes )?up|increased?|raised?"
_DOWN = "minus|subtract|less|(?:goes )?down|decreased?|reduced?|cut"
_TIMES = r"x|\*|\xd7|times|multipl(?:y|ied) by"
_NUMBER = r"\d[\d,]*(?:\.\d+)?(?:/\d+)?(?: ?%)?|\.\d+"
_AS_MUCH = r"(?: as (?:much|many|heavy|big|large|fast|long|expensive))?"
_MULTIPLES = {"doubled": 2.0, "tripled": 3.0, "halve": 0.5, "halved": 0.5}


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE)


_FACTOR = _pattern(rf"(?:{_TIMES}) ?({_NUMBER})|({_NUMBER}) ?(?:x|\xd7|times){_AS_MUCH}")
_MULTIPLE = _pattern(rf"([a-z]+)(?: it)?{_AS_MUCH}")
_DIVISOR = _pattern(rf"(?:/|\xf7|divided? by) ?({_NUMBER})")
_TIMES_MORE = _pattern(rf"({_NUMBER}) ?(?:x|\xd7|times) (?:({_LESS})|{_MORE})")
_WAY_AFTER = _pattern(rf"(?P<amount>.+?) (?:(?P<down>{_LESS})|{_MORE})")
_WAY_BEFORE = _pattern(rf"(?:(?P<down>{_DOWN})|{_UP})(?: by)? (?P<amount>.+)")
_SIGNED = _pattern(r"(?:(?P<down>[-\u2212\u2013])|\+) ?(?P<amount>.+)")
_BOUND = _pattern(r"(?:(at most|no more than|up to)|at least|no less than) (.+)")
_PERCENT = _pattern(r"(?<=\d) ?per ?cent\b")


def change_worded(
    typed: str,
    declared: Type,
    is_own_name: Callable[[str], bool] = lambda _: False,
    earlier: str = "previous",
) -> Adjustment | None:
    """The change that a text words, with its amount as typed; None for a figure or a formula.

    The text may begin with the figure's own name, as `weight x 2` does. Words that could mean two
    things are refused, with a way to say each.
    """
    text = _PERCENT.sub("%", " ".join(typed.split()))
    if declared.sort != "number" or text.startswith("="):
        return None
    if change := _change(text, declared, earlier, has_subject=False):
        return change
    for gap in re.finditer(r" (?:is )?|(?=[-+*/\xd7\xf7])", text):
        subject, rest = text[: gap.start()], text[gap.end() :]
        if subject.lower() == earlier:
            is_a_share = declared.unit.text != "%" and rest.endswith("%") and rest[0] in "+-"
            if rest[:1] in "+-*/" and not is_a_share:
                return None  # a formula, which is kept as it is typed
        elif not (subject and is_own_name(subject)):
            continue
        if change := _change(rest, declared, earlier, has_subject=True):
            return change
    _refuse_mistyped_way(text)
    return None


def _refuse_mistyped_way(text: str) -> None:
    """Refuse an amount that is followed by something near to a way, as in `20% les`."""
    amount, _, word = text.rpartition(" ")
    figure = figure_in(amount) if word.isalpha() else None
    ways = f"{_MORE}|{_LESS}".split("|")
    if figure and figure.unit.text and not figure_in(text) and (way := nearest(word, ways)):
        raise refusal(f'"{text}" is no figure or change', None, f'did you mean "{amount} {way}"?')


def _change(text: str, declared: Type, earlier: str, has_subject: bool) -> Adjustment | None:
    if (factor := _factor(text)) is not None:
        return Adjustment("more" if factor >= 1 else "less", f"{abs(factor - 1) * 100:.12g}")
    if (divided := _DIVISOR.fullmatch(text)) and (divisor := _number(divided[1])) is not None:
        if not divisor:
            raise refusal("nothing can be divided by 0", None)
        return Adjustment("is", f"{earlier} / {divisor:.12g}")
    if (vague := _TIMES_MORE.fullmatch(text)) and (times := _number(vague[1])):
        if vague[2]:
            raise unclear(text, f'"/ {times:g}" to divide it, or a percentage such as "20% less"')
        raise unclear(text, f'"x {times:g}" or "x {times + 1:g}"')
    if bound := _BOUND.fullmatch(text):
        return Adjustment("at most" if bound[1] else "at least", bound[2])
    signed = _SIGNED.fullmatch(text)
    worded = signed or _WAY_BEFORE.fullmatch(text) or _WAY_AFTER.fullmatch(text)
    if not (worded and (amount := figure_in(worded["amount"], units=None))):
        return None
    by_amount: Way = "minus" if worded["down"] else "plus"
    if amount.unit.text != "%":
        # A sign alone may be the new figure's own, which `Form.outright` asks about.
        return None if signed and not has_subject else Adjustment(by_amount, worded["amount"])
    if declared.unit.text != "%":
        return Adjustment("less" if worded["down"] else "more", f"{amount.number:.12g}")
    if text.lower().startswith(by_amount) or (signed and has_subject):
        return Adjustment(by_amount, worded["amount"])
    if signed:
        return None
    factor = 1 + amount.base * (-1 if worded["down"] else 1)
    raise unclear(
        text, f'"x {factor:g}" for a share of it, or "{by_amount} {amount.number:g}%" for points'
    )


def _factor(text: str) -> float | None:
    if times := _FACTOR.fullmatch(text):
        return _number(times[1] or times[2])
    word = _MULTIPLE.fullmatch(text)
    return (_MULTIPLES.get(word[1].lower()) or factor_in(word[1])) if word else None


def _number(text: str) -> float | None:
    figure = figure_in(text)
    return figure.base if figure else None


def unclear(text: str, choices: str) -> InputError:
    return refusal(f'"{text}" could mean two things', None, f"write {choices}")


def refuse_bare_share(text: str, declared: Type) -> None:
    """Refuse a lone percentage for a figure that has a unit, since it does not say which way."""
    share = figure_in(text)
    if share and share.unit.text == "%" and declared.unit.dimension != PLAIN.dimension:
        fix = f'write "{text} more", "{text} less", or "x {share.base:g}" for that share of it'
        raise refusal(f'"{text}" does not say which way', None, fix)
