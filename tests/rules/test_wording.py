"""A GM's own formulas are read back in words."""

import pytest

from support import catalog, game, text_of, wain, wain_json

RULES = """
    input.length = { unit = "ft", default = "10 ft", label = "Overall length" }
    input.paint_job = { choice = "paint_jobs", default = "plain" }
    input.gilded = { default = false, label = "Is gilded" }
    input.spare_cost = { unit = "$", optional = true }
    value.price = { unit = "$", formula = "length * $4/ft", headline = true }
    holds = ["mast"]
    %s
    [kind.mast]
    input.sail_area = { unit = "sf", default = "5 sf" }
    [table.paint_jobs]
    columns = { cost = "$" }
    rows.plain = [0]
    rows.flame_red = [50]
    [table.tolls]
    by = "up to ft"
    columns = { fee = "$" }
    rows.20 = [3]
"""


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("price - (price - $2)", "price - (price - $2)"),
        ("price / (2 * 3) * (1 + 2)^2", "price / (2 \xd7 3) \xd7 (1 + 2)^2"),
        ("$1 * (length / 1 ft)", "$1 \xd7 overall length in ft"),
        ("price + paint_job.cost", "price + cost from paint jobs"),
        ("paint_jobs.flame_red.cost", "cost from paint jobs for flame red"),
        ("tolls[length].fee * 2", "(fee from tolls for overall length) \xd7 2"),
        ("round(max($5, price), $10)", "price, but at least $5, to the nearest $10"),
        ("otherwise(spare_cost, $1)", "spare cost, if there is one; otherwise $1"),
        (
            "if(not (gilded or length > 9 ft), $1, $2)",
            "$1, if it is not gilded and overall length is not over 9 ft; otherwise $2",
        ),
        ("if(paint_job != 'flame_red', $1, $2)", "$1, if paint job is not flame red; otherwise $2"),
        ("count(parts[mast]) * $1", "(the number of masts in it) \xd7 $1"),
        (
            "sum(m.sail_area * $1/sf for m in parts[mast] where m.sail_area > 2 sf)",
            "the total of (that mast's sail area \xd7 $1/sf) for each mast in it "
            "where that mast's sail area is over 2 sf",
        ),
    ],
)
def test_a_formula_is_shown_in_words(formula, words):
    game(RULES % f'value.extra = {{ unit = "$", formula = "{formula}" }}')
    shown = " ".join(wain("show thing.extra --rules ./game.toml").stdout.split())
    assert f" now {words} " in f"{shown} "


def test_the_players_are_told_whose_formula_a_rule_replaces():
    game(RULES % "")
    long = " + ".join(["length * $1/ft"] * 6)
    catalog(
        f"""
        [amendment.by_length]
        label = "Priced by length"
        set."thing.price" = "{long}"
        [amendment.paint]
        set."thing.price" = "if(gilded, previous * 1.2, previous + paint_jobs[paint_job].cost)"
        """,
        "house",
        ["./game.toml"],
    )
    page = text_of(wain("rulebook --only ./house.toml").stdout)
    assert "Was: overall length \xd7 $4/ft." in page
    assert "Was: as in \u201cPriced by length\u201d." in page
    assert "20% more, if it is gilded; otherwise the usual figure + cost from paint jobs." in page


def test_a_reading_that_the_gms_book_bears_out_is_credited_to_it():
    game("""
        page = "3"
        [kind.thing.value.price]
        formula = "4"
        headline = true
        confidence = "doubtful"
        ruling = "It is four."
        alternative = "It is five."
        instead = "5"
    """)
    [query] = wain_json("book")["open"]
    wain(f"book {query['figure']} --alternative")
    for answer in (wain("blame design.toml").stdout, wain("why design.toml price").stdout):
        assert "Your book, p. 3" in answer and "another way" not in answer
