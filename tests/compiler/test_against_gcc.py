"""Samples of the long comparisons with GCC."""

import pytest

from tests.compiler import cross_calls, csmith
from tests.compiler.csmith_corpus import HEADERS, programs
from tests.support import require


@pytest.mark.parametrize("machine", cross_calls.MACHINES.values(), ids=str)
def test_our_functions_and_gccs_call_each_other(machine, tmp_path):
    assert cross_calls.faults(machine, tmp_path, seed=1, count=12) == []


def test_an_aggregate_of_no_size_aligns_the_stack_on_rv32(tmp_path):
    """Signature 9 of this seed has one among its stack arguments."""
    assert cross_calls.faults(cross_calls.MACHINES["rv32i-ilp32"], tmp_path, 8018, 10) == []


@pytest.mark.parametrize("target", csmith.MACHINES)
def test_a_csmith_program_gives_gccs_checksum(target, tmp_path, tmp_path_factory):
    require("csmith", HEADERS, "gcc", "i686-linux-gnu-gcc", "prlimit")
    source, answers = next(programs(tmp_path_factory.getbasetemp() / "csmith", first_seed=2))
    assert csmith.fault(target, source, answers, tmp_path) == ""
