"""HTML, from templates that escape everything put into them."""

import functools
import operator
from typing import Any

import jinja2

from wainwright.engine.audit import laid_out, step_title
from wainwright.engine.sheets import text_of
from wainwright.rules.browsing import address_title, chapter_of, chapters, row_title
from wainwright.rules.checking import Rulebook
from wainwright.rules.sources import (
    CONTROL,
    for_a_form,
    joined,
    mid_sentence,
    sentence,
    spoken,
    titled,
)
from wainwright.tools.formats import (
    amendment_lists,
    charts,
    definitions,
    doubts,
    explanations,
    handouts,
    stories,
    tabular,
)
from wainwright.tools.formats.figures import Printer


@functools.cache
def environment() -> jinja2.Environment:
    folders = ("wainwright.tools.formats", "wainwright.tools.workbench")
    jinja = jinja2.Environment(
        loader=jinja2.ChoiceLoader([jinja2.PackageLoader(folder) for folder in folders]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    jinja.filters |= {"spoken": spoken, "titled": titled, "text_of": text_of}
    jinja.filters |= {"sentence": sentence, "mid_sentence": mid_sentence, "for_a_form": for_a_form}
    jinja.filters |= {"joined": joined, "merged": operator.or_}
    jinja.tests |= {"startswith": str.startswith, "contains": operator.contains}
    jinja.globals |= {
        "Printer": Printer,
        "address_title": address_title,
        "chapter_of": chapter_of,
        "chapters": chapters,
        "row_title": row_title,
        "step_title": step_title,
        "laid_out": laid_out,
        "amending": amendment_lists,
        "doubting": doubts,
        "telling": stories,
        "charts": charts,
        "defining": definitions,
        "explaining": explanations,
        "is_figures": tabular.is_figures,
    }
    return jinja


def handout(book: Rulebook, catalog: str, metric: bool = False) -> str:
    [own] = [candidate for candidate in book.ruleset.catalogs if candidate.id == catalog]
    return render("handout.html", catalog=own, chapters=handouts.by_chapter(book, own, metric))


def render(template: str, **context: Any) -> str:
    """A filled template. It may be printed to a terminal, so control characters are escaped."""
    page = environment().get_template(template).render(context)
    return CONTROL.sub(lambda match: match[0] if match[0] == "\t" else f"&#{ord(match[0])};", page)
