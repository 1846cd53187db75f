"""A web page that stands alone."""

from wainwright.tools.formats.report import Renderer, Report


def render(report: Report) -> str:
    from wainwright.tools.formats import pages

    template, context = report.page()
    return pages.render(template, **context)


RENDERER = Renderer("html", "Web page", ("html", "htm"), render, rank=4, phrase="a web page")
