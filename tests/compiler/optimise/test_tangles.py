"""A sample of the random programs in `tangles.py`."""

import pytest

from tests.compiler.optimise.tangles import outputs
from tests.compiler.support import MACHINES


@pytest.mark.parametrize("seed", range(6))
def test_the_levels_agree(seed, tmp_path):
    plain, *optimised = outputs(seed, MACHINES[seed % 3], tmp_path)
    assert plain.status == 0 and plain.stdout
    assert optimised == [plain, plain]
