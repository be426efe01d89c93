"""Generated layouts, constants and initialisers give the same bytes as from GCC."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.compiler.sema.generators import constants, initialisers, layouts, literals
from tests.compiler.sema.support import contents, gcc_contents
from tests.compiler.support import MACHINES


@pytest.mark.parametrize("machine", MACHINES, ids=str)
@pytest.mark.parametrize("generate", [layouts, constants, literals, initialisers])
@settings(max_examples=4, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(random=st.randoms(use_true_random=True))
def test_same_data_as_gcc(tmp_path, machine, generate, random):
    text = generate(random)
    assert contents(text, machine) == gcc_contents(text, machine, tmp_path), text
