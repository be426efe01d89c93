"""Relocations, symbols, flags and attributes. The values are GNU as's."""

import pytest

import binutils
from binutils.diagnostics import UsageError
from binutils.elf.attributes import file_attributes
from tests.asm.compare import relocation_rows


def assemble(source, isa="rv64gc", *options):
    return binutils.open_elf(binutils.assemble(source, isa, options=options))


def relocations(elf):
    """Offset, type and symbol."""
    rows = [row.replace("R_RISCV_", "").replace("'", "").split() for row in relocation_rows(elf)]
    return ", ".join(" ".join([str(int(row[1], 16)), *row[2:4]]) for row in rows)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("call f+4", "0 CALL_PLT f, 0 RELAX +4"),
        (".option norelax; call f; .align 3", "0 CALL_PLT f"),
        ("la a0, f", "0 PCREL_HI20 f, 0 RELAX +0, 4 PCREL_LO12_I .L0, 4 RELAX +0"),
        (".option pic; la a0, f", "0 GOT_HI20 f, 4 PCREL_LO12_I .L0, 4 RELAX +0"),
        ("sw a0, f, t0", "0 PCREL_HI20 f, 0 RELAX +0, 4 PCREL_LO12_S .L0, 4 RELAX +0"),
        ("la.tls.gd a0, t", "0 TLS_GD_HI20 t, 4 PCREL_LO12_I .L0, 4 RELAX +0"),
        (
            "add a0, a0, tp, %tprel_add(t); .dtprelword t",
            "0 TPREL_ADD t, 0 RELAX +0, 4 TLS_DTPREL32 t",
        ),
        ("x: beqz a0, x; lui a0, %hi(s1)", "0 RVC_BRANCH x, 2 HI20 s1, 2 RELAX +0"),
        (".weak x; x: beqz a0, x", "4 JAL x"),
        ("nop; .align 4", "2 ALIGN +14"),
        ("a: nop; b: .word b - a; .byte b - a", "2 ADD32 b, 2 SUB32 a, 6 ADD8 b, 6 SUB8 a"),
        (".data; .word b - a; a: .word 0; b: .dword a", "8 64 a"),
        ('.section .eh_frame, "a"; .word f - .', "0 32_PCREL f"),
    ],
)
def test_relocations(source, expected):
    assert relocations(assemble(source)) == expected


def test_mapping_symbols():
    elf = assemble("nop; .word 1; nop; .option norvc; nop; .half 1; .data; .word 1", "rv32ic")
    marks = [(symbol.value, symbol.name) for symbol in elf.symbols if symbol.name.startswith("$")]
    assert marks == [(0, "$xrv32i2p0_c2p0"), (2, "$d"), (6, "$x"), (8, "$xrv32i2p0"), (12, "$d")]


@pytest.mark.parametrize(
    ("isa", "options", "flags", "recorded"),
    [
        ("rv32ec", "", 0x9, "rv32e1p9_c2p0"),
        ("rv32if", "-mabi=ilp32f", 0x2, "rv32i2p0_f2p0"),
        ("rv64id_ztso", "-misa-spec=20191213", 0x14, "rv64i2p1_f2p2_d2p2_zicsr2p0_ztso0p1"),
        ("rv64i_xmine2_zve32x_m", "", 0, "rv64i2p0_m2p0_zmmul1p0_zve32x1p0_zvl32b1p0_xmine2p0"),
    ],
)
def test_flags_and_isa(isa, options, flags, recorded):
    elf = assemble("nop", isa, *options.split())
    assert (elf.header.e_flags, file_attributes(elf, "riscv")) == (flags, {5: recorded})


def test_attributes_and_variant_calling_convention():
    elf = assemble('.attribute arch, "rv32i"; .attribute stack_align, 16; .variant_cc f; mret')
    assert file_attributes(elf, "riscv") == {4: 16, 5: "rv32i2p0", 8: 1, 10: 11}
    assert (elf.bits, elf.symbols[-1].name, elf.symbols[-1].other) == (32, "f", 0x80)


@pytest.mark.parametrize(
    ("isa", "source", "cause"),
    [
        ("rv32i", "addi a0, a0, 0x800", "from -2048 to 2047, not '0x800' (2048)"),
        ("rv32i", "slli a0, a0, 32", "operand 3 of 'slli' must be a number from 0 to 31"),
        ("rv32i", "lw a0, x(a1)", "it takes %lo, %pcrel_lo, %tprel_lo"),
        ("rv32i", "lw a0, 4(a9)", "expected a register and ')'"),
        ("rv32i", "sub a0, a0", "too few operands: expected 'sub rd, rs1, rs2'"),
        ("rv32i", "mul a0, a0, a0", "'mul' needs the extension 'm'"),
        ("rv32i", "ld a0, (a0)", "'ld' needs rv64"),
        ("rv32i", "ecal", "did you mean 'ecall'?"),
        ("rv32i", "csrr a0, mstatsu", "did you mean 'mstatus'?"),
        ("rv32i", "li a0, x", "a constant that is known by now"),
        ("rv32i", ".option arch, +zbbb", "did you mean 'zbb'?"),
        ("rv32e", "mv a6, a0", "an integer register from x0 to x15"),
        ("rv32ic", "c.lw a0, 2(a1)", "a multiple of 4 from 0 to 124"),
        ("rv32ic", "c.addi16sp sp, 0", "a nonzero multiple of 16"),
        ("rv32ic", ".insn cb C1, 4, a0, far", "has no longer form"),
        ("rv32iv", "vmsge.vx v0, v2, a0, v0.t", "needs a temporary register"),
        ("rv32i_xtheadmempair", "th.lwd a0, a0, (a1), 0, 3", "must all differ"),
    ],
)
def test_errors_name_the_cause(isa, source, cause):
    with pytest.raises(binutils.AssemblyError) as failure:
        assemble(source, isa)
    assert cause in failure.value.errors[0].cause


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("li a0, 0x100000000", "does not fit in 32 bits"),
        (".option csr-check; csrw cycle, a0", "read-only"),
        (".option csr-check; csrr a0, fflags", "needs 'f'"),
        (".option push; .option norelax; nop; .align 4; .option pop; nop", "pads with zeros"),
    ],
)
def test_warnings(source, cause):
    warnings = []
    binutils.assemble(source, "rv32i", on_warning=warnings.append)
    assert [cause in warning.cause for warning in warnings] == [True]


@pytest.mark.parametrize("option", ["-mbig-endian", "-mabi=lp64e", "-march=rv64e", "-misa-spec=3"])
def test_bad_options_are_named(option):
    with pytest.raises(UsageError, match=option):
        assemble("nop", "rv64i", option)


_MEASURED = "_start: call f; .fill 61, 2, 1; f: ret; .data; .uleb128 f - _start; .byte 7"


def test_a_leb128_distance_in_code_follows_relaxation(tmp_path):
    """GNU as 2.40 refuses it. The relocations are the psABI's."""
    (tmp_path / "a.o").write_bytes(binutils.assemble(f".globl _start; {_MEASURED}", "rv64gc"))
    assert binutils.open_elf(tmp_path / "a.o").section(".data").data() == b"\x82\x01\x07"  # 130
    binutils.link_files([tmp_path / "a.o"], tmp_path / "a")
    assert binutils.open_elf(tmp_path / "a").section(".data").data() == b"\xfe\x00\x07"  # 126
    with pytest.raises(binutils.AssemblyError, match="code that may shrink"):
        assemble(_MEASURED.replace("uleb", "sleb"))


def test_later_names_for_parts_of_extensions():
    isa = "rv64i2p1_a2p1_c2p0_zaamo1p0_zalrsc1p0_zca1p0"
    source = f'.attribute 5, "{isa}"; li a0, 1; .option arch, -c; li a0, 1'
    assert binutils.assemble_bytes(source, "rv64i").hex() == "054513051000"
    with pytest.raises(UsageError, match="only together with 'c'"):
        assemble("nop", "rv64i_zca")
