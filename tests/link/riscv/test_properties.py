"""Header flags and build attributes of objects that meet in one link."""

import pytest

from binutils.elf.attributes import file_attributes
from tests.link.riscv.bench import Bench
from tests.link.support import pyld


def test_flags_and_extensions_add_up(rv32):
    other = rv32.object(".attribute unaligned_access, 1; nop", "b", "i2p1_c_zba_ztso")
    elf = rv32.link(".attribute stack_align, 16; nop", other, isa="i2p0_m")
    assert elf.header.e_flags == 0x11
    isa = "rv32i2p1_m2p0_c2p0_zmmul1p0_zba1p0_ztso0p1"
    assert file_attributes(elf, "riscv") == {4: 16, 5: isa, 6: 1}


@pytest.mark.parametrize(
    ("isa", "abi", "message"),
    [
        ("imafd", "ilp32d", "b.o: can't link double-float modules with soft-float modules"),
        ("imaf", "ilp32f", "it has the ABI ilp32f, but a.o has ilp32"),
        ("e", "ilp32e", "b.o: can't link RVE modules with RVI modules"),
    ],
)
def test_calling_conventions_must_agree(rv32, isa, abi, message):
    assert message in rv32.failure("nop", rv32.object("nop", "b", isa, abi))


def test_a_library_must_agree_too(rv64):
    rv64.shop.link("-shared", rv64.object("nop", "b", "gc", "lp64d"), output="b.so")
    assert "b.so: can't link double-float" in rv64.failure("nop", "b.so")


def test_widths_must_agree(rv32):
    message = rv32.failure("nop", Bench(rv32.shop, 64).object("nop", "b"))
    assert "b.o" in message and "elf64lriscv" in message and "elf32lriscv" in message


def test_stack_alignments_must_agree(rv32):
    other = rv32.object(".attribute stack_align, 8", "b")
    message = rv32.failure(".attribute stack_align, 16", other)
    assert "b.o: its stack alignment is 8, but a.o has 16" in message


def test_atomic_mappings(rv32):
    def objects(*mappings):
        return [rv32.object(f".attribute 14, {mapping}", f"m{mapping}") for mapping in mappings]

    assert file_attributes(rv32.link("nop", *objects(2, 3)), "riscv")[14] == 3
    assert "its atomic ABI is 3, but m1.o has 1" in rv32.failure("nop", *objects(1, 2, 3))


def test_the_later_privileged_version_wins_with_a_warning(rv32):
    text = ".attribute priv_spec, 1; .attribute priv_spec_minor, {}; nop"
    inputs = [rv32.object(text.format(minor), f"v{minor}") for minor in (12, 11)]
    assert "v11.o uses version 1.11.0" in pyld("-e0", *inputs).stderr
    assert file_attributes(rv32.shop.link("-e0", *inputs), "riscv")[10] == 12


def test_rve_has_no_plt(rv32):
    assert "cannot have a PLT" in rv32.failure("call f", "-shared", isa="e", abi="ilp32e")
