"""A page's forms as a browser would send them, for tests that need no browser."""

from html.parser import HTMLParser


class _Forms(HTMLParser):
    def __init__(self):
        super().__init__()
        self.forms, self._fields, self._open = {}, {}, None

    def handle_starttag(self, tag, attrs):
        said = dict(attrs)
        if tag == "form":
            self._fields = self.forms[said.get("id")] = {}
        elif tag == "input" and "name" in said:
            if said.get("type") != "checkbox":
                self._fields[said["name"]] = said.get("value") or ""
            elif "checked" in said:
                self._fields[said["name"]] = "on"
        elif tag in ("select", "textarea"):
            self._open = tag, said.get("name")
            self._fields.pop(said.get("name"), None)
        elif (
            tag == "option"
            and self._open
            and ("selected" in said or self._open[1] not in self._fields)
        ):
            self._fields[self._open[1]] = said.get("value") or ""

    def handle_data(self, data):
        if self._open and self._open[0] == "textarea":
            self._fields[self._open[1]] = data

    def handle_endtag(self, tag):
        if tag in ("select", "textarea"):
            self._fields.setdefault(self._open[1], "")
            self._open = None
        elif tag == "form":
            self._fields = {}


def forms_in(page):
    """The fields of each, by its id."""
    parser = _Forms()
    parser.feed(page)
    return parser.forms
