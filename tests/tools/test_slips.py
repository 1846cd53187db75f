"""What a GM is told of a slip in a field: no program text, and what the field takes."""

import pytest

from support import PROGRAM_TEXT, post, text_of, wain

HOLD = {"route": "/design/set", "part": "", "name": "hold"}
PIN = {"route": "/design/pin", "part": "", "name": "keel"}
RULE = {"route": "/rules/change", "address": "barge.keel", "into": "h.toml"}
LIMIT = {"route": "/rules/limit", "address": "barge", "figure": "keel", "into": "h.toml"}
FIELDS = [(HOLD, "value"), (PIN, "value"), (RULE, "formula"), (LIMIT, "bound")]


def told(client, **sent):
    return text_of(post(client, **sent).json["error"])


@pytest.mark.parametrize(("form", "box"), FIELDS)
def test_a_slip_is_told_what_the_field_takes(client, form, box):
    for slip in ("~300", "about 300 cf", "two tons", "5 mph"):
        said = told(client, **form, **{box: slip})
        assert "Give a volume, such as 10 cf." in said, said
        assert "yes or no" not in said and "operator" not in said
        assert not PROGRAM_TEXT.search(said), said


@pytest.mark.parametrize(
    ("slip", "advice"),
    [
        ("~300", '"~300" is not an exact figure. Write just 300.'),
        ("two tons", '"two tons" is not a figure. Write the number in digits.'),
        ("quite big", '"quite big" is not a figure.'),
    ],
)
def test_a_figure_in_words_is_not_taken_for_a_formula(client, slip, advice):
    assert told(client, **HOLD, value=slip).startswith(advice)


def test_override_quotes_what_was_typed_and_blames_the_shell_only_if_it_may_be_at_fault(river):
    line = "override barge.price '{}' --rules ./barge.toml --into h.toml"
    for value in ("5 lb", "two tons"):
        said = wain(line.format(value), 2).stderr
        assert f"| {value}\n" in said and "h.toml" not in said and "shell" not in said
    assert "shell" in wain(line.format("previous + "), 2).stderr
