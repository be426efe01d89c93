"""Every 16-bit encoding, seeded words of every form, and the state that carries between lines."""

import pytest

from tests.arch.riscv import gnu
from tests.support import assert_same_as_gnu, require


@pytest.fixture(autouse=True)
def _oracle():
    require("objdump", gnu.ASSEMBLER)


@pytest.mark.parametrize("isa", ["rv32gc", "rv64gc"])
@pytest.mark.parametrize("options", [(), ("no-aliases",)])
def test_every_halfword(tmp_path, isa, options):
    assert gnu.compare(tmp_path, gnu.halfwords(), isa, options) == []


@pytest.mark.parametrize(
    ("isa", "options"),
    [
        ("rv64" + gnu.EVERYTHING, ()),
        ("rv64" + gnu.EVERYTHING, ("no-aliases", "numeric")),
        ("rv32" + gnu.EVERYTHING.replace("gq", "g"), ()),
        ("rv64" + gnu.IN_INTEGER_REGISTERS, ()),
        ("rv32i2p1_zmmul_zfhmin", ()),
        ("rv64i2p1_zve32x_zbkc", ()),
    ],
    ids=["rv64", "plain", "rv32", "zfinx", "minimal", "embedded vectors"],
)
def test_seeded_words(tmp_path, isa, options):
    assert gnu.compare(tmp_path, gnu.sample_words(len(isa), 4), isa, options) == []


@pytest.mark.parametrize("version", ["1.9.1", "1.10", "1.11", "1.12"])
def test_every_csr(tmp_path, version):
    code = b"".join((0x2573 | number << 20).to_bytes(4, "little") for number in range(4096))
    assert gnu.compare(tmp_path, code, "rv32g", (f"priv-spec={version}",)) == []


MIXED = """
    .set __global_pointer$, 0x800
first:
    lui a0,0x80000; addi a1,a0,-4; addi a1,a0,-4
    addi a0,gp,4; lw a0,-4(tp); lw a0,4(zero)
    auipc t0,0; jr t0; lui a2,1
second:
    sw a1,8(a2)
    csrr a0,0x180
    .insn 0x02b50533
    .insn 6,0x12345678001f
    .insn 8,0x123456780000003f
    .insn 10,0x1122123456780000007f
    .word 1,2
    .byte 1,2,3,4,5,6,7
    nop
    .option arch,+m,+c
    mul a0,a0,a0; lui a0,4; addi a0,a0,1; lui a3,0x111
    .byte 1,2
third:
    nop
    .byte 3,4,5
    .section .text.more,"ax"
    sw a0,4(a3)
    .byte 1,2,3
    .data
    .word 0x02b50533,0x7f7f
"""


@pytest.mark.parametrize("words", [["-dr"], ["-D"], ["-d", "-j.data"]], ids=" ".join)
@pytest.mark.parametrize("flags", [["rv32i"], ["rv64i", "-mbig-endian", "-mpriv-spec=1.9.1"]])
def test_mapping_symbols_and_address_comments(tmp_path, words, flags):
    assert_same_as_gnu("objdump", *words, gnu.assemble(tmp_path, MIXED, *flags))


def test_real_code():
    library = "/usr/riscv64-linux-gnu/lib/libm.so.6"
    require(library)
    assert_same_as_gnu("objdump", "-d", library)
