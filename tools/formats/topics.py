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
    "design": "design",
    "unit": "unit",
    "ready-made": "ready-made part",
}


def as_json(topics: list[Topic]) -> dict[str, Any]:
    return {
        "results": [
            {
                "address": topic.address,
                "label": topic.title,
                "page": topic.origin.page,
                "sort": topic.sort,
            }
            for topic in topics
        ]
    }


def told_apart(topics: list[Topic]) -> list[Topic]:
    """The topics, with its chapter in the label of any that has a namesake in another."""
    chapters: dict[tuple[str, str], set[str]] = {}
    for topic in topics:
        chapters.setdefault((topic.title, topic.sort), set()).add(topic.origin.chapter)
    return [
        topic._replace(label=f"{topic.label} ({topic.origin.chapter})")
        if topic.origin.chapter and len(chapters[topic.title, topic.sort]) > 1
        else topic
        for topic in topics
    ]


def as_lines(topics: list[Topic]) -> list[str]:
    rows = [
        [topic.title, SORTS[topic.sort], topic.origin.reference, topic.address]
        for topic in told_apart(topics)
    ]
    return tabular.aligned(rows, ["", "What", "Page", "Address"], indent="", right=False)
