"""The sentence for a look-up that a design's choices have led to a dash."""

import re

from wainwright.engine.running.lookup import Lookup
from wainwright.rules.browsing.tables import is_a_level
from wainwright.rules.definitions.gaps import NoEntry
from wainwright.rules.definitions.records import Key
from wainwright.rules.sources.names import spoken
from wainwright.rules.sources.words import mid_sentence, sentence
from wainwright.units.printing import Metric, print_figure

_WORD = re.compile(r"[^\W\d_]{3}")
_SAID_WITH_A_VOWEL = re.compile(r"8|1[18](?!\d)")


def no_entry_message(gap: NoEntry, metric: Metric = False) -> str:
    """What has no entry, in its table's labels: "Size B has no entry for a 30-ton load." """
    lookup: Lookup = gap.lookup
    labels, pairs = lookup.labels, list(zip(lookup.keys, gap.keys, strict=True))
    # The leading names pick what the sentence is about; but a grid's column is what it lacks.
    row_keys = pairs if labels.column else pairs[:-1]
    count = next((n for n, (key, _) in enumerate(row_keys) if key.mode != "name"), len(row_keys))
    names = [_name(lookup, value) for _, value in pairs[:count]]
    rest = ", ".join(_case(lookup, key, value, metric) for key, value in pairs[count:])
    lacking = " with ".join(filter(None, (mid_sentence(labels.column), rest)))
    subject, table = ", ".join(names), f", in the table {labels.title}"
    if not names:
        subject, table = labels.title, ""
    elif not _WORD.search(names[0]):  # a mere letter or number
        subject, table = f"{pairs[0][0].label or labels.title} {subject}", ""
    return f"{sentence(subject)} has no entry for {lacking}{table}."


def _name(lookup: Lookup, value: object) -> str:
    return lookup.labels.names.get(str(value)) or spoken(str(value))


def _case(lookup: Lookup, key: Key, value: str | float, metric: Metric) -> str:
    """The value that a key was given, with the key's label: `a 30-ton load`, or `size 3`."""
    label = mid_sentence(key.label)
    if not isinstance(value, float):
        return f"{label} {_name(lookup, value)}".lstrip()
    figure = print_figure(value, key.unit, metric)
    if is_a_level(key):
        return key.label + figure
    if not (label and key.unit.text):
        return f"{label} {figure}".lstrip()
    article = "an" if _SAID_WITH_A_VOWEL.match(figure.lstrip("$")) else "a"
    return f"{article} {figure.replace(' ', '-')} {label}"
