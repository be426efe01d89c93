"""Samples of the long comparisons with GCC."""

import pytest

from tests.compiler import cross_calls, csmith
from tests.compiler.csmith_corpus import HEADERS, programs
from tests.support import require


@pytest.mark.parametrize("machine", cross_calls.MACHINES.values(), ids=str)
def test_our_functions_and_gccs_call_each_other(machine, tmp_path):
    assert cross_calls.faults(machine, tmp_path, seed=1, count=12) == []


@pytest.mark.parametrize("target", csmith.MACHINES)
def test_a_csmith_program_gives_gccs_checksum(target, tmp_path, tmp_path_factory):
    require("csmith", HEADERS, "gcc", "i686-linux-gnu-gcc", "prlimit")
    source, answers = next(programs(tmp_path_factory.getbasetemp() / "csmith", first_seed=2))
    assert csmith.fault(target, source, answers, tmp_path) == ""
