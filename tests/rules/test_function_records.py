import pytest

from wainwright.rules.functions.function import Function, one_unit
from wainwright.rules.functions.registry import BY_NAME, by_code_name


@pytest.mark.parametrize("scalar", [lambda figure: figure, BY_NAME["abs"].scalar])
def test_a_function_that_generated_code_could_not_call_by_name_is_refused(scalar):
    with pytest.raises(ValueError, match="the scalar of mine must be a def"):
        by_code_name([BY_NAME["abs"], Function("mine", (1,), one_unit, scalar)])
