"""What a search found, and what is in a chapter."""

from typing import Any

from wainwright.rules.browsing import Topic
from wainwright.tools.formats import tabular

SORTS = {
    "part": "part",
    "family": "sort of part",
    "table": "table",
    "row": "table row",
    "cell": "table cell",
    "rule": "rule",
    "working": "step of working",
    "amendment": "amendment",
}


def as_json(found: list[Topic]) -> dict[str, Any]:
    return {
        "results": [
            {
                "address": topic.address,
                "label": topic.title,
                "page": topic.origin.page,
                "sort": topic.sort,
            }
            for topic in found
        ]
    }


def as_lines(found: list[Topic]) -> list[str]:
    rows = [
        [topic.title, SORTS[topic.sort], topic.origin.reference, topic.address] for topic in found
    ]
    return tabular.aligned(rows, ["", "What", "Page", "Address"], indent="", right=False)
