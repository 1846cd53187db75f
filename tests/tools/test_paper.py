"""What is handed over at the table."""

import re

import pytest

from support import catalog, game, wain, write
from wainwright.engine import load


def rows(line):
    return [re.split(r" {2,}", each.strip()) for each in wain(line, None).stdout.splitlines()]


def test_like_parts_share_a_row_and_one_that_differs_does_not():
    turrets = '[turret]\ncopies = 5\n[turret.seat]\n[turret.4.seat]\nsize = "roomy"\n'
    write("fort.toml", f'kind = "vehicle"\nrules = ["errata"]\ntl = 7\n{turrets}')
    starts = [row[:3] for row in rows("build fort.toml")]
    assert [row[0] for row in starts if row[0].startswith("Turret")] == [
        "Turret 1-3, 5 (each)",
        "Turret 4",
    ]
    assert ["Seat (each of 4)", "Turret 1-3, 5", "normal"] in starts
    assert ["Seat", "Turret 4", "roomy"] in starts
    page = wain("build fort.toml --format html", None).stdout
    assert page.split("Turret 1-3, 5")[1].split("Turret 4")[0].count("<div>") == 4  # of boxes


def test_components_can_show_their_hit_points():
    found = rows("build jeep --with vehicles/component-hit-points")
    # A driver's exposed place is half of 30 cf, and so has 6 x 15^(2/3) square feet.
    assert next(row for row in found if row[0] == "Driver")[-1] == "36"


@pytest.mark.parametrize(
    ("figure", "exact", "round_"),
    [
        ("115 mph", "185 km/h", "185 km/h"),
        ("3301 lb", "1,497 kg", "1,651 kg"),
        ("180 lb", "82 kg", "90 kg"),
        ("1 lb", "0.45 kg", "0.5 kg"),
        ("142.5 lb", "64.6 kg", "71.3 kg"),
        ("9000 yd", "8,230 m", "9,000 m"),
        ("2 lb/yd", "0.99 kg/m", "1 kg/m"),
        ("12.34 kW", "12.34 kW", "12.34 kW"),
    ],
)
def test_a_metric_figure_is_no_more_exact_than_its_source(figure, exact, round_):
    rules = f'value.x = {{ unit = "{figure.split()[1]}", formula = "{figure}" }}\n'
    game(rules + '[round_metric]\nunits = { lb = "0.5 kg", yd = "1 m" }\n')
    assert rows("build design.toml --metric")[-1] == ["X", exact]
    assert rows("build design.toml --round-metric")[-1] == ["X", round_]


def test_round_conversions_that_cannot_be_had():
    game("value.x = 1")
    assert "no round conversion" in wain("build design.toml --round-metric", 2).stderr
    assert "exact figures" in wain("build jeep --round-metric --format json", 2).stderr
    catalog('[round_metric]\nunits = { lb = "1 m" }\n')
    assert "what 1 lb is taken to be" in wain("check game.toml", 2).output


@pytest.mark.parametrize("sample", ["tank", "jet"])
def test_no_slice_of_a_vehicle_is_counted_twice(sample):
    from wainwright.engine.aids.shares import breakdowns

    found = breakdowns(*load(sample).graph_and_result())
    assert len(found) == 3
    assert all(0 < each.share < 1 for breakdown in found for each in breakdown.slices)


def test_a_state_says_which_rules_it_breaks():
    write("car.toml", 'from = "jeep"\n[states.engine_out]\nbody.engine.running = false\n')
    assert ["Broken rules", "Enough power"] in rows("build car.toml --states")


def test_a_comparison_names_a_column_that_the_sheet_gains():
    text = wain("compare jeep --with vehicles/component-hit-points").stdout
    assert "Components gains the column HP." in text
    assert "Nothing" not in text
