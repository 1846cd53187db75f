"""From a saved formula back to the way that a form said it, such as "goes up by".

Each way has one spelling. A formula that was typed outright, and happens to be spelled like a way,
is saved in brackets, so that it opens again as it was typed.
"""

from wainwright.rules.browsing import Adjustment, Way, change_in, text_at, tree_of
from wainwright.rules.formula import for_brackets, nodes


def bracketed(text: str) -> str:
    return f"({for_brackets(text)})"


def unbracketed(text: str) -> str:
    is_whole = text.startswith("(") and text.endswith(")") and tree_of(text[1:-1])
    return text[1:-1] if is_whole else text


def way_in(text: str) -> Adjustment:
    """The way and the amount that a saved formula spells."""
    if (inner := unbracketed(text)) != text:
        return Adjustment("is", text if way_in(inner).way == "is" else inner)
    match tree_of(text):
        case nodes.Sum(value="++" | "+-" as signs, args=(nodes.Name(value="previous"), term)):
            amount = text_at(text, term)
            amount = unbracketed(amount) if isinstance(term, nodes.Sum) else amount
            return Adjustment("plus" if signs == "++" else "minus", amount)
    return change_in(text)


def by_share(way: str, share: str) -> str:
    """The formula for "more" or "less" by a percentage that is itself a formula."""
    amount = bracketed(share) if isinstance(tree_of(share), nodes.Sum) else share
    return f"previous * (1 {'+' if way == 'more' else '-'} {amount})"


def share_in(text: str) -> Adjustment | None:
    """The way and the amount for which `by_share` gives this text, if there are any."""
    amount = unbracketed(text[len("previous * (1 + ") : -1])
    ways: tuple[Way, ...] = ("more", "less")
    spelled = (way for way in ways if by_share(way, amount) == text and tree_of(amount))
    return next((Adjustment(way, amount) for way in spelled), None)


def as_grid_text(change: Adjustment, is_in_percent: bool = False) -> str:
    """A change as it is typed in a grid: "20% more", but "x2", and "x1.2" for a percentage."""
    if change.way not in ("more", "less"):
        return change.in_words()
    times = 1 + float(change.amount) / (100 if change.way == "more" else -100)
    return f"x{times:.12g}" if times >= 2 or is_in_percent else change.in_words()
