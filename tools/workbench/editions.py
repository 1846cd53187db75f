"""Where the workbench is running. The views are the same, but for what they say of keeping work."""

from enum import StrEnum


class Edition(StrEnum):
    SERVED = "served"  # by wain serve, on a folder
    WEB = "web"  # in the browser, on the browser's store
    LINKED = "linked"  # in the browser, on a design that came in a link; nothing can be changed
