import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from support import built, draws, figures, game, refusal, wain, wain_json
from wainwright.units.known import unit_named
from wainwright.units.printing import in_metric, print_figure
from wainwright.units.reading import read_figure

UNITS = ["lb", "ton", "cf", "sf", "gal", "mph", "kW", "lbf", "$", "$/sf", "gal/h/kW", "mph/s", "F"]
UNITS += ["%", "lb/mph", "mi^2", "G", "rpm", "kWs"]


def typed(text, unit):
    return figures(f'input.tl = {{ unit = "{unit}" }}', f'tl = "{text}"')["tl"]


@pytest.mark.parametrize(
    ("text", "unit", "number"),
    [
        ("1,200 lbs.", "lb", 1200),
        ("1200 LBS", "lb", 1200),
        ("$1,200", "$", 1200),
        ("-$5.50", "$", -5.5),
        ("1.2 tons", "lb", 2400),
        ("2 metric tons", "kg", 2000),
        ("12 cu ft", "cf", 12),
        ("12 cu. ft.", "cf", 12),
        ("3 square yards", "sf", 27),
        ("1 1/2 ft", "in", 18),
        ("1½ ft", "in", 18),
        ("1/2 ft", "in", 6),
        ("50%", "", 0.5),
        ("95kW", "kW", 95),
        ("95 kw", "kW", 95),
        ("130 hp", "kW", 130 * 0.74569987158),
        ("100 kg", "lb", 100 / 0.45359237),
        ("1 m³", "cf", 1 / 0.3048**3),
        ("1 m3", "L", 1000),
        ("100 km/h", "mph", 100 / 1.609344),
        ("60 miles per hour", "ft/s", 88),
        ("1 lbf", "N", 4.4482216152605),
        ("1 G", "m/s^2", 9.80665),
        ("-40 °C", "F", -40),
        ("0 C", "F", 32),
        ("10 dC", "dF", 18),
        ("\N{MINUS SIGN}3\N{NO-BREAK SPACE}ft", "ft", -3),
        ("2 \N{MULTIPLICATION SIGN} 3 ft", "ft", 6),
        ("TL7", "", 7),
        ("10⅜ gal", "gal", 10.375),
        ("1,200⅝ gal", "gal", 1200.625),
        ("2³\N{FRACTION SLASH}₁₆ in", "in", 2.1875),
        ("2 MWs", "kWs", 2000),
        ("3 kW-hours", "kWs", 10800),
        ("$70K", "$", 70_000),
        ("$1.5 million", "$", 1_500_000),
        ("2M USD", "$", 2_000_000),
        ("$70K * 2", "$", 140_000),
        ("$2M/ton", "$/lb", 1000),
        ("73'", "ft", 73),
        ("6'9", "in", 81),
        ("6\N{PRIME} 9\N{DOUBLE PRIME}", "in", 81),
        ("6 ft 9 in", "in", 81),
        ("-6 ft 9 in", "in", -81),
        ("1 h 30 min", "h", 1.5),
        ("2 long tons", "lb", 4480),
        ("60°", "deg", 60),
        ("40 man-days", "day", 40),
        ("0", "lb", 0),
    ],
)
def test_figures_as_people_type_them(text, unit, number):
    assert typed(text, unit) == approx(number, rel=1e-10)


@pytest.mark.parametrize(
    ("text", "unit", "cause"),
    [
        ("1,5 kg", "kg", "could be read in more than one way"),
        ("1.200,5 kg", "kg", "could be read in more than one way"),
        ("0,500 kg", "kg", "could be read in more than one way"),
        ("1 200 kg", "kg", "leave out the spaces"),
        ("12k", "lb", 'write it out, as in "12,000 lb"'),
        ("12 lb each", "lb", '"lb each" is not a unit'),
        ("9 in 6 ft", "ft", "more than one figure"),
        ("6 ft 9 lb", "ft", "more than one figure"),
        ("2 MWs", "kW", "but this is an energy"),
        ("10,000 lb", "lbf", "write lbf"),
        ("1-1/2", "", "could be read in more than one way"),
        ("05", "$", "leave the zero out"),
        ("12", "lb", "needs a unit"),
        ("50", "%", "needs a unit"),
        ("0", "F", "needs a unit"),
        ("5 lb", "lbf", "write lbf"),
        ("5 lbf", "lb", "write lb for"),
        ("2 g", "G", "write G"),
        ("40 F", "dF", "write dF"),
        ("5 mW", "kW", "is not a unit"),
        ("5 ms", "ft", "is not a unit"),
        ("1/0 ft", "ft", "divides by zero"),
        ("1e999 ft", "ft", "too large"),
    ],
)
def test_what_could_be_misread_is_refused(text, unit, cause):
    assert cause in refusal(typed, text, unit)


@st.composite
def spellings(draw):
    """One length, in eighths of an inch, and some way to write it."""
    eighths = draw(st.integers(1, 2_000_000))
    inches, above = divmod(eighths, 8)
    gap = draw(st.sampled_from(["", " ", "  ", "\N{NO-BREAK SPACE}"]))
    inch = draw(st.sampled_from(["in", "in.", "IN", "inch", "Inches", '"', "\N{DOUBLE PRIME}"]))
    foot = draw(st.sampled_from(["ft", "ft.", "FT", "foot", "feet,", "'", "\N{PRIME}"]))
    grouped = draw(st.sampled_from(["", ","]))

    def number(whole):
        mixed = [f"{whole:{grouped}} {above}/8", f"{whole:{grouped}}{' ⅛¼⅜½⅝¾⅞'[above]}"]
        return draw(st.sampled_from([f"{whole + above / 8:{grouped}}", *mixed * bool(above)]))

    text = f"{number(inches)}{gap}{inch}"
    if inches >= 12 and draw(st.booleans()):
        text = f"{inches // 12:{grouped}}{gap}{foot} {number(inches % 12)}{gap}{inch}"
    return eighths / 96, draw(st.sampled_from(["{}", " {} "])).format(text)


@draws(600)
@given(spellings())
def test_every_spelling_of_one_figure_is_that_figure(spelling):
    feet, text = spelling
    figure = read_figure(text)
    assert (figure.base, figure.unit.dimension) == (approx(feet), unit_named("ft").dimension)


def test_a_raised_digit_is_never_run_into_the_number():
    assert "is not expected here" in refusal(typed, "10⁴ lb", "lb")


@pytest.mark.parametrize(
    "text",
    ["20..300 kW", "20...300 kW", "20…300 kW", "20 to 300 kW", "from 20 kW to 300", "20-300 kW"],
)
def test_a_range_as_people_type_it(text):
    game('input.p = { unit = "kW", default = "1 kW" }\nvalue.x = "p / 1 kW"')
    rows = wain_json(f'sweep design.toml --vary "p={text}" --points 2')["rows"]
    assert [row["values"]["x"] for row in rows] == [20, 300]
    solved = wain_json(f'solve design.toml --vary "p={text}" --until "x > 0"')["solved"]
    assert solved["value"] == 20


@pytest.mark.parametrize(
    ("text", "unit", "number", "said"),
    [
        ("35t", "kg", 35_000, '"t" is read as metric tonnes'),
        ("2 T", "kg", 2000, '"T" is read as metric tonnes'),
        ("2 * 1 t", "kg", 2000, '"t" is read as metric tonnes'),
        ("95 mw", "kW", 95_000, '"mw" is read as megawatts'),
    ],
)
@pytest.mark.parametrize("place", ["input", "pin", "default", "option"])
def test_a_figure_in_doubt_keeps_its_meaning_and_the_run_says_which(
    text, unit, number, said, place
):
    if place == "pin" and "*" in text:
        place = "input"
    default = text if place == "default" else "0"
    written = {"input": f'x = "{text}"', "pin": f'pin.x = "{text}"'}.get(place, "")
    game(f'input.x = {{ unit = "{unit}", default = "{default}" }}', written)
    option = f'--set "x={text}"' * (place == "option")
    assert built(f"design.toml {option}")["x"] == approx(number)
    assert said in wain(f"build design.toml {option}").stderr


def test_a_unit_that_leaves_no_doubt_draws_no_warning():
    game('input.x = { unit = "kg" }', 'x = "35 tonnes"')
    assert not wain("build design.toml").stderr


def test_a_name_may_go_before_its_number_in_a_catalog():
    assert figures('value.first_tl = "TL6"')["first_tl"] == 6
    assert figures('value.tl6 = "2"\nvalue.first_tl = "TL6"')["first_tl"] == 2
    assert figures('value.tl = "2"\ninput.first_tl = {}', 'first_tl = "tl+1"')["first_tl"] == 3


def test_an_input_may_accept_another_unit():
    rules = """
        input.slope = { type = "whole", max = 60, accepts.deg = 1 }
        input.people = {}
        input.stay = { unit = "day", accepts.man_day = "1 day / people" }
    """
    found = figures(rules, 'slope = "60°"\npeople = 4\nstay = "40 person-days"')
    assert (found["slope"], found["stay"]) == (60, 10)
    assert "at most 60" in refusal(figures, rules, 'slope = "90°"\npeople = 1\nstay = "1 day"')


@pytest.mark.parametrize("left", ["50", "0", "00", ""])
def test_what_a_shell_leaves_of_a_price_is_refused(left):
    game('input.x = { unit = "$", default = "$1" }')
    assert "250 USD" in wain(f"build design.toml --set x={left}", 2).stderr


@given(st.floats(-1e9, 1e9).filter(lambda x: abs(x) > 1e-3), st.sampled_from(UNITS), st.booleans())
def test_a_printed_figure_reads_back(number, name, metric):
    unit = unit_named(name)
    printed = print_figure(unit.to_base(number), unit, metric, digits=13)
    figure = read_figure(printed)
    assert figure.unit.dimension == unit.dimension
    assert figure.base == approx(unit.to_base(number), rel=1e-9, abs=1e-8)


@pytest.mark.parametrize(
    ("name", "metric"),
    [
        ("lb/sf", "kg/m^2"),
        ("mph/s", "km/h/s"),
        ("lb/mph", "kg/km*h"),
        ("$/cf", "$/m^3"),
        ("G", "G"),
    ],
)
def test_metric_units(name, metric):
    assert in_metric(unit_named(name)).text == metric


@pytest.mark.parametrize(
    ("number", "name", "text"),
    [
        (6417.064, "lb", "6,417 lb"),
        (0.0434783, "G", "0.04348 G"),
        (39463.3, "$", "$39,463"),
        (22.5, "$", "$22.50"),
        (1000.5, "lb", "1,001 lb"),
    ],
)
def test_figures_on_a_sheet(number, name, text):
    assert print_figure(unit_named(name).to_base(number), unit_named(name)) == text


def test_quantities_go_in_and_out_of_python():
    import pint

    model = game('input.x = { unit = "lb", default = "1 lb" }\nvalue.n = "x / 1 lb"')
    result = model.evaluate({"x": pint.UnitRegistry().Quantity(2, "short_ton")})
    assert result["x"].to("kg").magnitude == approx(1814.36948)
    assert result["n"] == 4000
    assert model.evaluate({"x": result["x"] / 2})["n"] == 2000
