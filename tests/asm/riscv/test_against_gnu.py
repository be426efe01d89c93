"""Samples of the long comparisons with GNU as, and whole objects for options and directives."""

import re
import subprocess
from collections import Counter

import pytest

import binutils
from binutils.asm.riscv.keywords import csr_numbers
from tests.arch.riscv.gnu import ASSEMBLER
from tests.asm.compare import assert_same, differences
from tests.asm.riscv import differential, programs
from tests.support import require


@pytest.mark.parametrize("isa", differential.ISAS, ids=lambda isa: isa[:9])
def test_every_form(isa):
    require(ASSEMBLER)
    counts = Counter()
    assert differential.check_all(isa, 2, 7, counts) == []
    assert min(counts["equal to GNU's"], counts["refused by both"], counts["capstone agrees"]) > 100


def test_random_programs():
    assert [seed for seed in range(60) if programs.differences(seed)] == []


# In each of these, more than one choice of sizes is consistent.
@pytest.mark.parametrize("seed", [5, 11, 16])
def test_crowded_branches(seed):
    assert_same("rv64", programs.crowded_branches(seed))


ISAS = """
    rv32e rv32ec rv32ed rv32iq rv64e rv64g2p0 rv64icm rv64i_zba_m rv64izba rv64i2p0 rv64i2p1_f
    rv64i_zicsr rv64i_zicsr2p0 rv64gm3p0 rv64i_zk_zks rv64iv rv64i_zve32x_zvl512b rv64i_zvl64b
    rv64i_ztso_zihintpause_zawrs rv64i_smaia_sstc_xtheadba rv64i_zhinx_zqinx rv64if_zfinx rv64ih
    rv64i_xmine rv64i_xmine2p1 rv64ib rv64ib1p0 rv64i_zicond rv64i_zba1p rv64I rv64m rv64 rv64iw
"""


@pytest.mark.parametrize("edition", ["2.2", "20190608", "20191213"])
def test_isa_strings(edition):
    found = {
        isa: differences(isa[:4], "nop", [f"-march={isa}", f"-misa-spec={edition}"])
        for isa in ISAS.split()
    }
    assert {isa: lines for isa, lines in found.items() if lines} == {}


@pytest.mark.parametrize("isa", ["rv32e", "rv32if", "rv64i", "rv64gqc"])
def test_abis(isa):
    for abi in ("ilp32", "ilp32e", "ilp32f", "ilp32d", "lp64", "lp64f", "lp64d", "lp64q", "other"):
        assert differences(isa[:4], "nop", [f"-march={isa}", f"-mabi={abi}"]) == []


@pytest.mark.parametrize(
    ("source", "options"),
    [
        ("", ""),
        ("mret", "-mpriv-spec=1.9.1"),
        ("csrr a0, 3", "-mno-arch-attr"),
        (".attribute stack_align, 16; wfi", "-mno-arch-attr"),
        (".gnu_attribute 4, 1", "-mno-arch-attr"),
        ('.attribute 300, 1; .attribute 7, "x"; .attribute Tag_RISCV_unaligned_access, 0', ""),
        (".attribute priv_spec, 1; .attribute priv_spec_minor, 10; sret", "-mpriv-spec=1.12"),
        ('.attribute arch, "rv32imc"; nop; .word x', "-march=rv64g"),
        ("nop; .option arch, -d, +ztso, +zba2p0; nop; .option arch, rv64im; nop", "-mabi=lp64"),
        ("nop; .option arch, +d; nop", "-march=rv64i"),
        ("nop; .option arch, -d; nop", "-march=rv64ifd"),
        (".option push; .option rvc; nop; .option pop; nop", "-march=rv64g"),
        ("nop; .byte 1; .align 4; nop; .half 1; .align 3; .byte 1", "-mno-relax"),
        ("nop; .byte 1; .align 1; .org 16; nop", ""),
        (".insn 1; .insn 6, 0x1f; .insn 0xfedcba98765432100123456789ab307f", ""),
        (".insn r 0x3f, 0, 0, a0, a1, a2; .insn cj C1, 1, far", ""),
        ("call f@plt; tail f+4@plt; call t0, f; jump f, t2; call 4; j 8; beqz a0, 8", ""),
        ("j k; la a0, k; lui a0, %hi(k); sw a0, %lo(k)(a0); .set k, 0x12844", ""),
        ("lui a0, %hi(s1); lw a0, %lo(s1)(a0); lw a0, s1; la a0, a1; call ra; j t0", ""),
        ("lui a0, (%HI(x) + 4); lui a0, %hi x; lw a0, (%lo(x))(a0); lw a0, 2 * 2 ( a0 )", ""),
        ('lw a0, "a, b"; call "c d"; addi a0, a0, \',\'', ""),
        (".set S1, 4; .set MIE, 8; add a0, a0, S1; csrs MIE, S1", ""),
        ('.data; x: .ascii "abc"; size = . - x; .text; li a0, size; addi a0, a0, size', ""),
        ("a: call f; b: .set n, b - a; .word n, b - a, (b - a) / 2; .size a, . - a", ""),
        ('f: nop; .section .eh_frame, "a"; .word f - ., g - . + 4; .quad f - .', ""),
        (".reloc ., R_RISCV_NONE, f; nop; .reloc ., BFD_RELOC_32, g; .word 0", ""),
        (".cfi_startproc; nop; .cfi_offset fs0, -8; .cfi_offset mepc, -4; .cfi_endproc", ""),
    ],
)
def test_objects(source, options):
    assert_same("rv64", source, options.split())


@pytest.mark.parametrize(
    "source",
    [
        *(".option pop", ".option arch, -i", ".option arch, +zfinx", ".option arch, +nothing"),
        *(".attribute 5, 3", '.attribute 4, "a"', ".attribute other, 3", ".variant_cc 3"),
        *('nop; .attribute arch, "rv64i"', ".attribute 8, 1; .attribute 10, 13; mret"),
        *(".insn 4, 1", ".insn 0x10001", ".insn -1", ".insn other", ".dtprelword 4", ".half x"),
        *("lui a0, %hi(f - g)", "la a0, f - g", "addi a0, a0, %tprel_lo(4)", "j f@plt"),
        *("x: lui a0, %tprel_hi(x)", "li a0, later; later = 1", "a: call f; b: .sleb128 b - a"),
    ],
)
def test_both_refuse(source):
    require(ASSEMBLER)
    with pytest.raises(binutils.AssemblyError):
        binutils.assemble(source, "rv64gc")
    assert differences("rv64", source) == []


@pytest.mark.parametrize("isa", ["rv64i", "rv32gvh_zkr_smaia", "rv32i_smstateen_sscofpmf_sstc"])
@pytest.mark.parametrize("version", ["1.9.1", "1.12"])
def test_the_same_csrs_are_warned_of(isa, version, tmp_path):
    require(ASSEMBLER)
    source = "".join(f"csrr a0, {name}\ncsrw {name}, a0\n" for name in csr_numbers())
    options = ["-mcsr-check", f"-mpriv-spec={version}"]
    command = [ASSEMBLER, f"-march={isa}", *options, "-o", tmp_path / "gnu.o"]
    said = subprocess.run(command, input=source, capture_output=True, text=True).stderr
    lines, warnings = source.splitlines(), []
    for start in range(0, len(lines), 20):
        part = "\n".join(lines[start : start + 20])
        binutils.assemble(part, isa, options=options, on_warning=warnings.append)
    expected = [lines[int(number) - 1] for number in re.findall(r":(\d+): Warning", said)]
    assert [warning.text for warning in warnings] == expected
