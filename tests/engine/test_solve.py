from pathlib import Path

import pytest

from support import game, wain, wain_json

RULES = """
input.x = { default = 1 }
value.looped = "x + 0.5 * looped"
value.rounded = "round(sqrt(abs(x)), 5)"
value.capped = "min(x, 40)"
value.hump = "100 - (x - 123.4)^2"
value.fragile = "10 + max(0, min(x, 900)) * fragile / 1000"
check.light = { require = "x < 7 or x > 90" }
"""


@pytest.mark.parametrize(
    ("options", "answer"),
    [
        ('--vary x --until "looped >= 46"', 23),
        ('--vary x --until "looped > 46"', 23.00001),
        ('--vary x --until "rounded >= 20"', 17.5**2),
        ('--vary x --until "rounded == 18"', 17.5**2),
        ('--vary x --until "1 / x == 0.125"', 8),
        ('--vary x --until "hump >= 99.99"', 123.3),
        ('--vary x --until "hump >= 99.99" --most', 123.5),
        ('--vary x --until "looped >= 15" --whole', 8),
        ('--vary x --until "looped <= 15" --whole --most', 7),
        ('--vary x --until "looped >= 15" --whole --legal', 91),
        ('--vary x --until "fragile >= 20"', 500),
        ('--vary x=-50..50 --until "looped >= -8"', -4),
        ('--vary x=100.. --until "looped >= 0"', 100),
        ('--vary x --until "looped >= 2 and capped >= 30 or x > 1000"', 30),
        ("--vary x=..50 --until light --most --whole", 6),
    ],
)
def test_an_answer(options, answer):
    game(RULES)
    solved = wain_json(f"solve design.toml {options}", None)["solved"]
    assert (solved["value"], solved["met"]) == (answer, True)


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (
            '--vary x --until "capped >= 50"',
            ["capped is 40", "levels off at 40", "x, but at most 40"],
        ),
        ('--vary x=0..9 --until "looped >= 50"', ["x = 9", "looped is 18", "the top of the range"]),
        ('--vary x --until "hump >= 101"', ["x = 123.4", "more only makes it worse"]),
        ('--vary x --until "looped >= 1" --most', ["there is no largest"]),
    ],
)
def test_a_target_that_cannot_be_met(options, said):
    game(RULES)
    message = wain(f"solve design.toml {options}", 1).stderr
    assert all(words in message for words in said), message


def test_a_point_that_runs_away_does_not_pass():
    game('input.x = { default = 0 }\nvalue.y = "10 + x * y"')
    assert (
        wain_json('solve design.toml --vary x=0..50 --until "y <= 100" --most')["solved"]["value"]
        == 0.9
    )


def test_write_changes_only_the_answer(river):
    before = Path("punt.toml").read_text()
    wain('solve punt.toml --vary hold --until "volume >= 2000 cf" --write')
    assert Path("punt.toml").read_text() == before.replace("870 cf", "1750 cf")


def test_a_pole_is_no_crossing():
    game('input.x = { default = 1 }\nvalue.y = "1 / (x - 2.5)"')
    wain('solve design.toml --vary x=0..100 --until "y == 0"', 1)
    assert wain_json('solve design.toml --vary x --until "y == 2"')["solved"]["value"] == 3


@pytest.mark.exhaustive
def test_a_limit_is_told_as_it_is_where_it_bites():
    said = wain('solve helicopter --vary "motive power" --until "top speed >= 900 mph"', 1).stderr
    assert '"Air: Top speed" levels off at 300 mph' in said and "at most speed limit" in said
