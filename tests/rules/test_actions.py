"""The records of what an amendment can do."""

import pickle

import pytest

from wainwright.rules.definitions.actions import RuleAction
from wainwright.rules.reading import shapes


@pytest.mark.parametrize("action", RuleAction)
def test_an_amendment_has_a_key_for_each_action(action):
    assert action.key in shapes.Amendment.__struct_fields__


@pytest.mark.parametrize("action", RuleAction)
def test_an_action_from_the_cache_is_the_same_object(action):
    assert pickle.loads(pickle.dumps(action)) is action
