"""`blame` and `compare` say each cause once."""

import re

from support import game, wain, wain_json

# With the switch on, a seat weighs 10 lb and takes 2 cf, round which the hull weighs 3 lb a cf.
CART = """
    holds = ["seat"]
    value.hull = { unit = "lb", formula = "(20 cf + sum(parts.volume)) * 3 lb/cf" }
    value.weight = { unit = "lb", formula = "hull + seat.weight", headline = true, sheet = "s" }
    value.tax = { unit = "$", formula = "weight * $1/lb", sheet = "s" }
    value.spare = { working = true, unit = "lb", formula = "weight * 2" }
    [sheet.s]
    [kind.seat]
    value.counts = { working = true, formula = "0" }
    value.weight = { unit = "lb", formula = "counts * 10 lb" }
    value.volume = { unit = "cf", formula = "counts * 2 cf" }
    [amendment.seats]
    label = "Seats count"
    page = "74"
    summary = "A seat has weight."
    set.seat.counts = "1"
    [amendment.idle]
    set.seat.volume = "previous * 1"
"""


def said(line):
    game(CART, "[seat]")
    return " ".join(wain(line).stdout.split())


def test_a_table_of_amendments_against_figures_and_then_where_it_landed():
    text = said("blame design.toml")
    assert "Weight Game, unamended 60 lb Game, p. 74: Seats count +16 lb Now 76 lb" in text
    assert "What it did itself Seat: weight +10 lb; volume +2 cf" in text
    assert "Weight: +10 lb is its own doing, and +6 lb followed (hull +6 lb)" in text
    assert "Tax +$16" in text and text.count("A seat has weight.") == 1
    assert not re.search("idle|spare|counts", text, re.IGNORECASE)


def test_compare_says_the_same_once():
    text = said("compare design.toml --without game/seats")
    assert "Without Game, p. 74: Seats count -16 lb" in text and "Tax $76 $60 (-$16)" in text
    assert text.count("A seat has weight.") == 1 and not re.search("Spare|Counts", text)


def test_each_format_gives_the_summary_once():
    for form in ("markdown", "html"):
        assert said(f"blame design.toml --format {form}").count("A seat has weight") == 1


def test_the_json_covers_the_sheet():
    game(CART, "[seat]")
    values = wain_json("blame design.toml")["values"]
    assert {path: each["after"] for path, each in values.items()} == {"weight": 76, "tax": 76}


def test_the_tanks_stations_and_the_hull_round_them():
    """Its stations weigh 20 lb and 3 x 30 lb."""
    text = " ".join(wain("blame tank").stdout.split())
    followed = re.search(r"Empty weight: \+110 lb is its own doing, and (\S+) lb followed", text)
    in_all = 110 + int(followed[1].replace(",", ""))
    assert in_all > 5000 and f"+{in_all:,} lb" in text
    assert text.count("The paragraph that says otherwise is cut") == 1 and "table_share" not in text
