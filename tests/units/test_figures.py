import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from support import figures, game, refusal
from wainwright.units.printing import in_metric, print_figure
from wainwright.units.reading import read_figure
from wainwright.units.unit import unit_named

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
        ("1 200 kg", "kg", "is not expected here"),
        ("1-1/2", "", "could be read in more than one way"),
        ("00", "$", "single quotes"),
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
