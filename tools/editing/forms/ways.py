"""From a saved formula back to the way that a form said it, such as "goes up by".

Each way has one spelling. A formula that was typed outright, and happens to be spelled like a way,
is saved in brackets, so that it opens again as it was typed.
"""

from wainwright.rules.browsing import Adjustment, change_in, text_at, tree_of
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


def as_grid_text(change: Adjustment) -> str:
    """A change as it is typed in a grid: "20% more", but "x2"."""
    times = float(change.amount) / 100 + 1 if change.way == "more" else 0.0
    return f"x{times:.12g}" if times >= 2 else change.in_words()
