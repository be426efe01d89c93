"""ISA strings with versions, and the section that holds them. The values are GNU's."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from binutils.arch.riscv.versioned_isa import IsaError, read_isa
from binutils.elf.attribute_writer import build_attributes


@pytest.mark.parametrize(
    ("one", "other", "merged"),
    [
        ("rv64i2p0_m2p0_a2p1", "rv64i2p1_a2p0_f2p2", "rv64i2p1_m2p0_a2p1_f2p2"),
        ("rv64i2p1_zicond1p0", "rv64i2p1_v1p0_xfoo1", "rv64i2p1_v1p0_zicond1p0_xfoo1p0"),
        ("rv32e1p9_zba1_sstc1", "rv32e1p9_zmmul1", "rv32e1p9_zmmul1p0_zba1p0_sstc1p0"),
    ],
)
def test_merging(one, other, merged):
    assert str(read_isa(one).merged(read_isa(other))) == merged


@pytest.mark.parametrize("other", ["rv64i2p1", "rv32e1p9"])
def test_bases_must_agree(other):
    with pytest.raises(IsaError, match="another base"):
        read_isa("rv32i2p1").merged(read_isa(other))


@settings(derandomize=True, max_examples=200)
@given(st.text("imcpzsx_012²", max_size=16))
def test_any_text_is_read_or_refused(tail):
    try:
        isa = read_isa("rv32i" + tail)
    except IsaError:
        return
    assert str(isa).startswith("rv32i")


def test_section_contents():
    vendors = {"riscv": {300: 1, 5: "rv32i2p1", 4: 16, 6: 0, 101: ""}, "gnu": {4: 1}}
    assert build_attributes(vendors) == (
        b"A\x1e\0\0\0riscv\0\x01\x14\0\0\0\x04\x10\x05rv32i2p1\0\xac\x02\x01"
        b"\x0f\0\0\0gnu\0\x01\x07\0\0\0\x04\x01"
    )
    assert build_attributes({"riscv": {6: 0}}) == b""
