"""`why` tells a story, in the book's words."""

import math
import operator
import re

import pytest
from pytest import approx

from support import game, wain, wain_json
from wainwright.engine import load
from wainwright.engine.audit.evaluated_design import EvaluatedDesign
from wainwright.engine.audit.stories import pieces
from wainwright.engine.audit.stories.piece_builder import PieceBuilder
from wainwright.engine.audit.stories.story import StoryBuilder
from wainwright.engine.audit.trace import Tracer
from wainwright.engine.running.runtime import RUNTIME
from wainwright.rules.sources import shipped
from wainwright.tools.formats import stories

IDENTIFIER = re.compile(r"[A-Za-z]_[A-Za-z]|[a-z]{2}\.[a-z]{2}|\b(?:min|max|sum|if|any|text)\(")
QUICK = ("runabout", "jet", "skirmish")
SAMPLES = [
    pytest.param(name, marks=() if name in QUICK else pytest.mark.exhaustive)
    for name in shipped.sample_paths()
]


def why(line):
    return " ".join(wain(f"why {line}").stdout.split())


def told(rules, design="", path="x"):
    game(rules, design)
    return why(f"design.toml {path}")


def test_top_speed_reads_as_the_book_works_it():
    """16 x sqrt(75 / 1.6505) is 107.86, and 5% more is 113.25."""
    said = why('runabout "top speed"')
    assert said.startswith(
        "Ground: Top speed = 115 mph about p. 128 113.3 mph, to the nearest 5 mph "
        "= base speed \xd7 streamlining bonus = 107.9 mph \xd7 1.05 Base speed 107.9 mph"
    )
    assert "= 16 \xd7 √(75 kW / 1.65 ton)" in said
    assert "Motive power 75 kW you gave it: Drivetrain: Motive power" in said
    assert said.count("movement.top_speed") == 1 and "doctor" not in said.lower()


def test_a_jets_thrust_is_one_step_down_and_no_limit_is_not_a_speed():
    said = why("jet air.top_speed")
    assert "Thrust 15,000 lbf you gave it: Jet engine: Thrust" in said
    assert not re.search("limit|sail|animal|ornithopter", said, re.IGNORECASE)
    assert "= no limit" in why("jet air.sail_limit")
    assert "670,616" not in wain("why jet air.top_speed --full --depth 9").stdout


def every_part(story):
    return [story, *(each for part in story.parts for each in every_part(part))]


@pytest.mark.parametrize("name", SAMPLES)
def test_no_headline_is_told_in_code(name):
    model = load(name)
    result = model.evaluate()
    teller = StoryBuilder(Tracer(model.graph, result))
    for path in result.headlines():
        story = teller.story(path)
        texts = []
        for part in map(stories.as_json, every_part(story)):
            texts += [part["label"], part["shown"], part["source"] or "", *part["working"]]
        text = "\n".join(texts)
        assert not IDENTIFIER.search(text), text
        assert not re.search(r"\(\)|nothing\)|e\+\d|670,616", text), text


def multiplied_out(piece):
    """By plain arithmetic on the pieces that are left."""
    values = [multiplied_out(each) for each in piece.inner]
    signs = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
    if isinstance(piece, pieces.SumPiece | pieces.ProductPiece):
        whole = float(isinstance(piece, pieces.ProductPiece))
        for sign, value in zip(piece.signs, values, strict=True):
            whole = signs[sign](whole, value)
        return whole
    if isinstance(piece, pieces.CallPiece):
        plain = {"min": min, "max": max, "sqrt": math.sqrt, "power": math.pow}
        return (plain.get(piece.function) or RUNTIME[piece.function])(*values)
    return piece.value


@pytest.mark.parametrize("name", SAMPLES)
def test_what_is_left_of_a_formula_still_gives_its_figure(name):
    """In metric, where nothing is left out for only carrying a unit."""
    model = load(name)
    result = model.evaluate()
    builder = PieceBuilder(Tracer(model.graph, result, metric=True))
    for path in (each for each in result if isinstance(result.raw(each), float)):
        assert multiplied_out(builder.of(path)) == approx(result.raw(path), rel=1e-9, abs=1e-9), (
            path
        )


@pytest.mark.parametrize("name", QUICK)
def test_the_evaluated_tree_of_each_value_has_the_builds_figure(name):
    model = load(name)
    result, design = model.evaluate(), EvaluatedDesign(model.graph)
    figures = [path for path in result if isinstance(result.raw(path), float)]
    computed = {path: design.member(path) for path in figures if design.member(path).is_computed}
    assert computed
    for path, evaluated in computed.items():
        tree = evaluated.stage(len(evaluated.member.stages) - 1).tree
        assert tree.value == approx(result.raw(path), rel=1e-9, abs=1e-9), path


def test_a_sum_has_its_largest_parts_first_with_their_shares():
    rules = """
        holds = ["crate"]
        value.x = { unit = "lb", formula = "sum(parts.weight) + 0 lb" }
        [kind.crate]
        input.weight = { unit = "lb" }
    """
    crates = {"small": 10, "empty": 0, "large": 60, "middling": 30}
    design = "".join(f'[{n}]\nkind = "crate"\nweight = "{w} lb"\n' for n, w in crates.items())
    said = told(rules, design)
    assert re.search(r"Large 60 lb 60% .* Middling 30 lb 30% .* Small 10 lb 10%", said)
    assert "Empty" not in said


@pytest.mark.parametrize(
    ("speed", "said", "unsaid"),
    [
        (30, "= 30 mph you gave it", "cap"),
        (90, "= speed, but at most cap = 90 mph, but at", "spare"),
    ],
)
def test_a_limit_is_told_only_if_it_bites(speed, said, unsaid):
    rules = """
        input.speed = { unit = "mph" }
        value.cap = { unit = "mph", formula = "60 mph" }
        value.spare = { unit = "mph", formula = "no_limit" }
        value.x = { unit = "mph", formula = "min(speed, cap, spare)" }
    """
    story = told(rules, f'speed = "{speed} mph"')
    assert said in story and unsaid not in story.lower()


def test_working_is_folded_in_and_what_only_passes_a_figure_on_is_left_out():
    rules = """
        input.a = { label = "Length" }
        value.relay = { label = "Relay", formula = "a" }
        value.step = { label = "Step", working = true, formula = "relay * 3" }
        value.x = { label = "Reach", formula = "step + 4" }
    """
    said = told(rules, "a = 5")
    assert said.startswith(
        "Reach = 19 = relay \xd7 3 + 4 = 5 \xd7 3 + 4 Relay 5 you gave it: Length"
    )
    assert "step = 15" in why("design.toml x --full")


def test_a_figure_that_does_not_apply_says_why():
    rules = 'input.afloat = { default = false }\nvalue.x = { formula = "1", when = "afloat" }'
    assert "it does not apply to this design since afloat: no" in told(rules)


def test_a_pin_a_loop_and_an_unknown_are_told():
    assert "you pinned it by the rules it is 2" in told('value.x = "2"', "pin.x = 3")
    loop = 'value.x = "10 + y"\nvalue.y = "0.5 * x"'
    assert "X = 20 = 10 + y = 10 + 10" in told(loop) and "as above" in told(loop)
    assert "The page is torn" in told(
        'value.x = "2 * y"\nvalue.y = "unknown(\'The page is torn.\')"'
    )


@pytest.mark.parametrize("operator", ["and", "or"])
def test_a_test_that_an_unknown_cuts_off_is_no_reason(operator):
    rules = f"""
        value.lost = "unknown"
        input.crew = {{ default = 3 }}
        value.x = "if(lost > 1 {operator} crew > 1, 5, 6)"
    """
    story = told(rules)
    assert "since lost (unknown) cannot be compared with 1" in story
    assert "crew" not in story.lower() and "crew = 3" not in why("design.toml x --full")


def test_a_very_long_chain_is_told():
    chain = "".join(
        f'value.v{n} = {{ working = true, formula = "v{n + 1} + 1" }}\n' for n in range(400)
    )
    assert told(f'{chain}value.v400 = "1"', path="v0").startswith("V0 = 401")


def test_the_json_keeps_its_keys_and_has_the_story_too():
    answer = wain_json('why runabout "top speed"')
    assert answer.keys() >= {"path", "value", "formula", "figures", "inputs", "history", "source"}
    assert (answer["label"], answer["story"]["shown"]) == ("Ground: Top speed", "115 mph")


def test_only_amendments_that_move_the_figure_are_named():
    assert "Errata" not in why("runabout ground.deceleration")
    assert "Errata, p. 74: Crew stations have weight +8," in why('tank "empty weight"')


def test_a_label_is_text_and_nothing_more():
    assert "\x1b" not in told('value.x = { label = "\\u001b[31m", formula = "1" }')


def test_the_address_is_that_of_the_rule_that_the_story_shows():
    assert "To change this rule: armor.weight " in why('tank "Body, Armor: Weight"')


def test_inputs_from_further_down_are_those_that_matter_most():
    further = why('propeller_plane "stall speed" --depth 1').partition("from your design:")[2]
    assert "Wing 1: " in further.partition("To change")[0] and "Baggage" not in further
