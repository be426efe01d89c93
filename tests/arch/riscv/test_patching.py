"""Relocation values in instructions and data. The expected words are GNU as's."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from binutils.arch.riscv import relocation_types as r
from binutils.arch.riscv.operands import field_named
from binutils.arch.riscv.patching import PatchError, patch


def patched(before, type, value, bits=64):
    data = bytearray.fromhex(before)
    patch(data, 0, type, value, bits)
    return data.hex()


@pytest.mark.parametrize(
    ("before", "type", "value", "after"),
    [
        ("6300b500", r.R_RISCV_BRANCH, -4096, "6300b580"),
        ("ef000000", r.R_RISCV_JAL, 0xFFFFE, "eff0ff7f"),
        ("97000000e7800000", r.R_RISCV_CALL_PLT, 0x12345800, "97603412e7800080"),
        ("37050000", r.R_RISCV_HI20, 0xFFFFFFFF_80000000, "37050080"),
        ("2320b500", r.R_RISCV_LO12_S, 0x1FFF, "a32fb5fe"),
        ("01a0", r.R_RISCV_RVC_JUMP, -2, "fdbf"),
        ("0565", r.R_RISCV_RVC_LUI, 0x1F000, "7d65"),
        ("0565", r.R_RISCV_RVC_LUI, 0x7FF, "0145"),
        ("41", r.R_RISCV_SUB6, 2, "7f"),
        ("ffff", r.R_RISCV_ADD16, 0x10002, "0100"),
        ("8000", r.R_RISCV_SET_ULEB128, 5, "8500"),
        ("8501", r.R_RISCV_SUB_ULEB128, 6, "ff00"),
    ],
)
def test_values(before, type, value, after):
    assert patched(before, type, value) == after


@pytest.mark.parametrize(
    ("before", "type", "value", "message"),
    [
        ("6300b500", r.R_RISCV_BRANCH, 4096, "4096 .* range -4096 to 4094"),
        ("ef000000", r.R_RISCV_JAL, 3, "3 is not a multiple of 2"),
        ("37050000", r.R_RISCV_HI20, 0x7FFFF800, "range -2147485696 to 2147481599"),
        ("00000000", r.R_RISCV_32, 1 << 32, "range -2147483648 to 4294967295"),
        ("00", r.R_RISCV_SET_ULEB128, 128, "range 0 to 127"),
        ("80", r.R_RISCV_SET_ULEB128, 0, "no end"),
        ("97000000", r.R_RISCV_CALL, 0, "outside"),
        ("00000000", r.R_RISCV_COPY, 0, "cannot be applied"),
    ],
)
def test_refusals(before, type, value, message):
    with pytest.raises(PatchError, match=message):
        patched(before, type, value)


@settings(derandomize=True, max_examples=200)
@given(st.integers(0, 2**32 - 1))
def test_a_call_reaches_all_of_a_32_bit_memory(distance):
    data = bytes.fromhex(patched("97000000e7800000", r.R_RISCV_CALL, distance, 32))
    high = field_named("upper").extract(int.from_bytes(data[:4], "little"))
    low = field_named("imm").extract(int.from_bytes(data[4:], "little"))
    assert ((high << 12) + low) % 2**32 == distance
