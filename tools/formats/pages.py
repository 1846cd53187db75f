"""HTML, from templates that escape everything put into them."""

import functools
from typing import Any

import jinja2

from wainwright.engine.sheets.sheet import text_of
from wainwright.rules.sources.names import spoken, titled
from wainwright.rules.sources.problems import CONTROL
from wainwright.tools.formats import blames, charts, definitions, explanations, tabular
from wainwright.tools.formats.figures import Printer


def _typeset(formula: str) -> str:
    from wainwright.tools.formats.typesetting import typeset

    return typeset(formula)


@functools.cache
def environment() -> jinja2.Environment:
    folders = ("wainwright.tools.formats", "wainwright.tools.workbench")
    found = jinja2.Environment(
        loader=jinja2.ChoiceLoader([jinja2.PackageLoader(folder) for folder in folders]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    found.filters |= {"spoken": spoken, "titled": titled, "text_of": text_of, "typeset": _typeset}
    found.filters["titled_sentence"] = lambda text: text[:1].upper() + text[1:]
    found.filters["zipped"] = lambda words: [(word, word) for word in words]
    found.tests["startswith"] = str.startswith
    found.globals |= {
        "Printer": Printer,
        "blaming": blames,
        "charts": charts,
        "defining": definitions,
        "explaining": explanations,
        "is_figures": tabular.is_figures,
    }
    return found


def render(template: str, **context: Any) -> str:
    """A page may be printed to a terminal, so it holds nothing that one would obey."""
    page = environment().get_template(template).render(context)
    return CONTROL.sub(lambda found: found[0] if found[0] == "\t" else f"&#{ord(found[0])};", page)
