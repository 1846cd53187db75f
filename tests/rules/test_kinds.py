from support import figures, refusal

FLEET = """
holds = ["crate"]
input.size = { default = 2 }
[kind.crate]
holds = ["crate"]
input.weight = { default = 10 }
value.share = "weight * root.size"
[kind.barrel]
extends = "crate"
input.litres = { default = 5 }
value.share = "inherited + litres"
"""
CARGO = """
[crate]
[crate.barrel]
[[barrel]]
weight = 1
[[barrel]]
weight = 2
litres = 7
"""


def total(formula):
    return figures(f'value.x = "{formula}"{FLEET}', CARGO)["x"]


def test_totals_over_children_and_descendants():
    assert total("sum(parts.weight)") == 13
    assert total("sum(all.weight)") == 23
    assert total("sum(parts.litres)") == 12
    assert total("count(all[barrel])") == 3
    assert total("max(barrel.weight)") == 2
    assert total("barrel.2.litres + crate.barrel.share") == 7 + 25
    assert total("sum(b.weight * b.position for b in barrel where b.litres > 5)") == 4
    assert total("count(c for c in all where c.parent is crate)") == 1


def test_an_empty_sum_is_zero_but_a_member_that_no_kind_has_is_an_error():
    assert figures(f'value.x = "sum(parts.weight)"{FLEET}')["x"] == 0
    assert 'did you mean "weight"?' in refusal(figures, f'value.x = "sum(parts.wieght)"{FLEET}')


def test_a_set_reaches_kinds_that_inherit_and_a_wrap_reaches_them_all_once():
    rules = f"""{FLEET}
        [kind.sack]
        extends = "crate"
        value.share = "1"
        [amendment.a]
        wrap."crate.share" = "previous * 100"
        [amendment.b]
        set."crate.share" = "previous + 1"
    """
    found = figures(rules, "[crate]\n[barrel]\n[sack]")
    assert [found[f"{part}.share"] for part in ("crate", "barrel", "sack")] == [2100, 2600, 100]


def test_two_parents_that_define_one_member():
    rules = 'extends = ["a", "b"]\n{}\n[kind.a]\nvalue.x = "1"\n[kind.b]\nvalue.x = "2"'
    assert 'inherits two different definitions of "x"' in refusal(figures, rules.format(""))
    assert figures(rules.format('value.x = "3"')) == {"x": 3}


def test_a_diamond_takes_the_nearer_definition():
    rules = """
        extends = ["a", "b"]
        [kind.base]
        value.x = "1"
        [kind.a]
        extends = "base"
        [kind.b]
        extends = "base"
        value.x = "inherited + 1"
    """
    assert figures(rules) == {"x": 2}


def test_an_amendment_turns_an_input_into_a_value_or_the_reverse():
    rules = """
        input.a = { default = 1 }
        value.b = "2"
        [amendment.swap]
        set."thing.a" = { formula = "previous * 10" }
        set."thing.b" = { default = "previous + 1" }
    """
    assert figures(rules) == {"a": 10, "b": 3}
    assert figures(rules, "a = 4\nb = 5") == {"a": 40, "b": 5}


def test_automatic_parts_and_small_tables():
    found = figures(
        """
        input.top = { default = 25 }
        part.step = { kind = "step", over.n = "1..4", set.each = "top / 2.5" }
        value.last = "max(step.speed)"
        value.second = "step.2.speed"
        [kind.step]
        when = "speed <= parent.top"
        input.n = {}
        input.each = {}
        value.speed = "n * each"
        value.rest = "sqrt(parent.top - speed)"
        """
    )
    assert (found["last"], found["second"]) == (20, 20)
    assert "step.2.rest" in found and "step.3.rest" not in found


def test_an_input_may_name_a_part():
    rules = """
        holds = ["post", "rope"]
        [kind.post]
        input.height = {}
        value.ropes = "count(r for r in all[rope] where r.end == self)"
        [kind.rope]
        input.end = { part = "post" }
        value.length = "end.height"
    """
    design = "a = { kind = 'post', height = 3 }\nb = { kind = 'post', height = 4 }\nrope.end = 'b'"
    found = figures(rules, design)
    assert (found["rope.length"], found["a.ropes"], found["b.ropes"]) == (4, 0, 1)


def test_a_root_within_a_design_is_complete_in_itself():
    rules = """
        root = true
        holds = ["thing", "box"]
        input.size = { default = 1 }
        value.boxes = "count(all[box])"
        [kind.box]
        value.size = "root.size"
    """
    found = figures(rules, "[box]\n[thing]\nsize = 2\n[thing.box]")
    assert (found["boxes"], found["box.size"], found["thing.box.size"]) == (1, 1, 2)


def test_what_does_not_apply_is_left_out_and_cannot_be_read():
    rules = 'value.a = { formula = "1 / 0", when = "false" }\n'
    assert figures(rules + 'value.b = "if(given(a), a, 2)"') == {"b": 2}
    assert 'uses "a", which does not apply' in refusal(figures, rules + 'value.b = "a"')
