"""The writer does any operation in any layout, and the check refuses text that does otherwise."""

import copy
import random
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from random_layouts import as_saved, comments_in, laid_out
from support import draws
from wainwright.tools.editing.check.mismatch import Mismatch
from wainwright.tools.editing.drafts import toml_file
from wainwright.tools.editing.drafts.toml_file import TomlFile
from wainwright.tools.editing.writer.layout import Layout

NAMES = ["aa", "bb", "cc", "d d", "e.e", "11"]


def any_value(dice, depth):
    sort = dice.random() * (1 if depth else 0.55)
    if sort < 0.4:
        return dice.choice([1, 2.5, True, "a # b", 'say "[x]"', "one\n\ntwo"])
    if sort < 0.55:
        return [dice.randrange(9) for _ in range(dice.randrange(4))]
    if sort < 0.7:
        return [any_table(dice, depth - 1) for _ in range(dice.randint(1, 3))]
    return any_table(dice, depth - 1)


def any_table(dice, depth):
    return {key: any_value(dice, depth) for key in dice.sample(NAMES, dice.randrange(4))}


def places(value, keys=()):
    yield keys, value
    if isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from places(inner, (*keys, key))


def at(data, keys):
    for key in keys:
        data = data[key]
    return data


def one_step(file, data, dice, number):
    """On the file, and on plain data. Returns whether comments may have gone."""
    keys, value = dice.choice([*places(data)])
    table, _ = dice.choice([each for each in places(data) if isinstance(each[1], dict)])
    new, action = f"new{number}", dice.choice(["add", "assign", "drop", "move", "copy", "order"])
    is_named = keys and isinstance(keys[-1], str)
    if action == "add" or not keys:
        file.add((*table, new), added := any_value(dice, 2), as_block=dice.random() < 0.5)
        at(data, table)[new] = added
    elif action == "assign" and (is_named or not isinstance(value, dict)):
        file.assign(keys, other := any_value(dice, 2 if is_named else 0))
        at(data, keys[:-1])[keys[-1]] = other
        return True
    elif action == "drop" and (is_named or len(at(data, keys[:-1])) > 1):
        file.drop(keys)
        del at(data, keys[:-1])[keys[-1]]
        return True
    elif action == "copy":
        file.copy(keys, (*table, new))
        at(data, table)[new] = copy.deepcopy(value)
    elif action == "move" and is_named and table[: len(keys)] != keys:
        file.move(keys, (*table, new))
        at(data, table)[new] = at(data, keys[:-1]).pop(keys[-1])
    elif is_named:
        file.rename(keys, new)
        at(data, keys[:-1])[new] = at(data, keys[:-1]).pop(keys[-1])
    elif keys[-1]:
        file.move(keys, (*keys[:-1], keys[-1] - 1))
        at(data, keys[:-1]).insert(keys[-1] - 1, at(data, keys[:-1]).pop(keys[-1]))
    return False


@draws(900)
@given(st.integers(0, 10**9))
def test_any_operations_in_any_layout(seed):
    dice = random.Random(seed)
    data = any_table(dice, 3)
    file = TomlFile("any.toml", first := as_saved(laid_out(data, dice), dice))
    assert file.contents() == first
    for number in range(6):
        before = comments_in(file.contents().decode())
        may_lose = one_step(file, data, dice, number)
        text = file.contents().decode("utf-8-sig")
        assert tomllib.loads(text) == data
        lost = set(before) - set(comments_in(text))
        assert not [each for each in lost if each.endswith(" free") or not may_lose]
        assert (b"\r\n" in first) == ("\n" not in text.replace("\r\n", "")) or "\n" not in text


RULES = """# Ours.
[catalog]
requires = [
    "errata",  # always
    # "lloyd",
]

# Why it is dear.
[amendment.dear]
summary = "Dear."

[amendment.dear.set]
price = 2  # twice

# Ideas for later:
# cheap oak

[amendment.other]
"""


def edited(text, job):
    job(file := TomlFile("it.toml", text.encode()))
    return file.contents().decode()


def test_a_table_takes_only_its_own_comments_with_it():
    own = RULES[RULES.index("# Why") : RULES.index("# Ideas")]
    assert edited(RULES, lambda file: file.drop(("amendment", "dear"))) == RULES.replace(own, "")


def test_a_list_gains_one_entry_and_keeps_its_lines():
    after = edited(RULES, lambda file: file.assign(("catalog", "requires"), ["errata", "./h.toml"]))
    assert after == RULES.replace("# always\n", '# always\n    "./h.toml",\n')


@pytest.mark.parametrize(
    ("slip", "said"),
    [
        (lambda text: text.replace("# cheap oak\n", ""), 'lose the comment "# cheap oak"'),
        (lambda text: text.replace("\n\n[amendment.other", "\n[amendment.other"), "a blank line"),
        (lambda text: text.replace("price = 2", "price = 2.0"), "change more of it"),
        (lambda text: text + "[\n", "unreadable"),
    ],
)
def test_a_slip_of_the_writers_is_caught(monkeypatch, slip, said):
    honest = toml_file.rewritten
    monkeypatch.setattr(toml_file, "rewritten", lambda *a: Layout(slip(honest(*a).text)))
    with pytest.raises(Mismatch, match=said):
        edited(RULES, lambda file: file.assign(("amendment", "dear", "summary"), "Dearer."))
