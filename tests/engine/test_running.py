"""The order of a program's steps, and the three ways in which it gives its values."""

import pickle

from hypothesis import given
from hypothesis import strategies as st

from support import draws, game
from wainwright.engine.binding.components import strong_components
from wainwright.engine.results import Result

NODES = st.integers(0, 11)


def reached_from(start, reads):
    reached = {start}
    while more := {n for node in reached for n in reads[node] if n in reads} - reached:
        reached |= more
    return reached


@draws(300)
@given(st.dictionaries(NODES, st.lists(NODES, max_size=3)))
def test_groups_are_the_loops_and_follow_what_they_read(reads):
    groups = strong_components(reads)
    assert sorted(node for group in groups for node in group) == sorted(reads)
    place = {node: number for number, group in enumerate(groups) for node in group}
    for node in reads:
        for other in reached_from(node, reads):
            if node in reached_from(other, reads):
                assert place[other] == place[node]
            else:
                assert place[other] < place[node]


RULES = """
holds = ["box"]
input.x = { default = 3 }
value.y = "if(x > 5, sum(parts.z) / 4, 10 + y / 2 - x)"
[kind.box]
input.side = { default = 1 }
value.z = "if(side > 1, root.x - side, side / root.x)"
"""
DESIGN = "box = [{ side = 1 }, { side = 2 }, { side = 7 }]"


def test_a_model_gives_the_same_figures_however_often_it_is_run():
    model = game(RULES, DESIGN)
    for x in [2.0, 8.0] * 10:
        expected = (1 / 8 + 6 + 1) / 4 if x == 8 else 16
        assert model.evaluate({"x": x})["y"] == expected


def test_a_cached_program_has_its_figures_and_can_still_be_run():
    compiled = pickle.loads(pickle.dumps(game(RULES, DESIGN).compiled))
    assert Result(compiled)["y"] == 14
    values = compiled.program.start.copy()
    values[compiled.positions["x"]] = 8.0
    assert Result(compiled, values)["box.3.z"] == 1
    assert Result(compiled)["box.3.z"] == -4


def test_like_parts_share_their_templates():
    graph = game(RULES, DESIGN).graph
    first, last = (graph.node(f"box.{number}.z").assignment for number in (1, 3))
    assert first.templates is last.templates
    assert first.reads != last.reads
