"""What every decoder promises, and the machines that capstone decodes."""

import random
from pathlib import Path

import pytest

from binutils.arch.decoder import DecoderSetup
from binutils.arch.instruction import Address, Immediate, Keyword, Memory, Register
from binutils.diagnostics import UsageError
from binutils.disasm.decoders import decoder_for
from tests.arch import listings
from tests.support import assert_same_as_gnu, gnu, ours, require

SETUPS = {
    "riscv": ("riscv:rv32", False, ()),
    "arm": ("arm", False, ()),
    "thumb": ("arm", True, ("force-thumb",)),
    "aarch64": ("aarch64", False, ()),
    "mips": ("mips:isa32r2", True, ()),
    "mips64": ("mips:isa64r2", False, ()),
    "mipsr6": ("mips:isa64r6", True, ()),
    "powerpc": ("powerpc:common64", True, ()),
    "ppc64le": ("powerpc:common64", False, ()),
    "s390": ("s390:64-bit", True, ()),
}


def instructions(name, code, address=0x1000):
    decoder = decoder_for(DecoderSetup(*SETUPS[name]))
    offset = 0
    while offset < len(code):
        found = decoder.instruction(code, offset, len(code), address + offset)
        offset += len(found.raw)
        yield found


def first(name, code):
    """The code is given as it lies in memory."""
    return next(instructions(name, bytes.fromhex(code)))


@pytest.mark.parametrize("name", SETUPS)
@pytest.mark.parametrize("address", [0, 2**64 - 0x4000])
def test_any_bytes_are_covered_exactly(name, address):
    code = random.Random(address).randbytes(12_003)
    found = list(instructions(name, code, address))
    assert b"".join(instruction.raw for instruction in found) == code
    assert all(instruction.text and instruction.mnemonic for instruction in found)


@pytest.mark.parametrize(
    ("name", "code", "text", "flow"),
    [
        ("arm", "28008de5", "str\tr0, [sp, #40]\t@ 0x28", "next"),
        ("arm", "04f09de4", "pop\t{pc}\t\t@ (ldr pc, [sp], #4)", "return"),
        ("arm", "feffff9a", "bls\t0x1000", "branch"),
        ("arm", "000000eb", "bl\t0x1008", "call"),
        ("thumb", "e8bd87f0", "ldmia.w\tsp!, {r4, r5, r6, r7, r8, r9, sl, pc}", "return"),
        ("thumb", "f85ff000", "ldr.w\tpc, [pc]\t@ 0x1004", "jump"),
        ("thumb", "eff02c46", "vext.8\tq9, q0, q3, #12", "next"),
        ("thumb", "efbed5b5", "vshl.s64\td13, d21, #62\t@ 0x3e", "next"),
        ("thumb", "ffff559a", "vsli.64\td21, d10, #63\t@ 0x3f", "next"),
        ("aarch64", "1c0000d8", "prfm\t#0x1c, 0x1000", "next"),
        ("thumb", "4801", "ldr\tr0, [pc, #4]\t@ (0x1008)", "next"),
        ("thumb", "f3ef8010", "mrs\tr0, PRIMASK", "next"),
        ("aarch64", "80240054", "b.eq\t0x1490  // b.none", "branch"),
        ("aarch64", "c0035fd6", "ret", "return"),
        ("aarch64", "ffffffff", ".inst\t0xffffffff ; undefined", "data"),
        ("mips", "24020030", "li\tv0,48", "next"),
        ("mips", "4d0e8221", "madd.d\t$f8,$f8,$f16,$f14", "next"),
        ("mips", "40828001", "mtc0\tv0,c0_config1", "next"),
        ("mips", "03e00008", "jr\tra", "return"),
        ("mipsr6", "c800001c", "bc\t0x1074", "jump"),
        ("powerpc", "429f0005", "bcl     20,4*cr7+so,0x1004", "call"),
        ("powerpc", "4e800020", "blr", "return"),
        ("ppc64le", "07001006f0fb8039", "pla     r12,523248\t# 0x80bf0", "next"),
        ("s390", "c0e500000004", "brasl\t%r14,0x1008", "call"),
        ("s390", "e71230103006", "vl\t%v1,16(%r2,%r3),3", "next"),
        ("s390", "000001b0", ".long\t0x000001b0", "data"),
    ],
)
def test_text_and_flow(name, code, text, flow):
    found = first(name, code)
    assert (found.text, found.flow, found.raw.hex()) == (text, flow, code)


@pytest.mark.parametrize(
    ("name", "code", "operands"),
    [
        ("aarch64", "e1060091", (Register("x1"), Register("x23"), Immediate(1))),
        ("aarch64", "207862f8", (Register("x0"), Memory("x1", "x2", 8))),
        ("thumb", "f800cf01", (Register("ip"), Memory("r0", displacement=1), Keyword("!"))),
        ("mips", "afbe0080", (Register("s8"), Memory("sp", displacement=128))),
        ("mips", "14c00001", (Register("a2"), Address(0x1008))),
        ("powerpc", "993affff", (Register("r9"), Memory("r26", displacement=-1))),
        ("s390", "5cd1fa5a", (Register("r13"), Memory("r15", "r1", displacement=2650))),
    ],
)
def test_operands(name, code, operands):
    assert first(name, code).operands == operands


def test_a_thumb_condition_survives_the_end_of_a_batch():
    code = bytes.fromhex("bf04" + "2001" * 2) * 500
    assert {found.mnemonic for found in instructions("thumb", code)} == {"itt", "moveq"}


@pytest.mark.parametrize(
    ("machine", "options", "named"),
    [("aarch64", ("no-aliases",), "no-aliases"), ("mips:16", (), "mips:16")],
)
def test_what_is_not_supported_is_named(machine, options, named):
    with pytest.raises(UsageError, match=named):
        decoder_for(DecoderSetup(machine, options=options))


MIXED_ARM = """
    .syntax unified
    .type wide, %function
wide: ldr r0, =0x12345; bl elsewhere; bx lr
    .ltorg
    .thumb; .thumb_func
narrow: it eq; bleq elsewhere; bl narrow; bx lr
    .byte 1, 2, 3, 4, 5, 6
    nop
"""
MIXED_AARCH64 = (
    "f: adrp x0, far+0x2000; bl far; ldr w0, 1f; ret\n1: .word 5\n.byte 1, 2, 3, 4\nnop\n"
)


@pytest.mark.parametrize("order", ["-EL", "-EB"])
@pytest.mark.parametrize(
    ("assembler", "source"),
    [("arm-linux-gnueabihf-as", MIXED_ARM), ("aarch64-linux-gnu-as", MIXED_AARCH64)],
    ids=["arm", "aarch64"],
)
def test_mapping_symbols_and_relocated_targets(tmp_path, assembler, source, order):
    require(assembler)
    (tmp_path / "code.s").write_text(source)
    assert gnu(assembler, order, tmp_path / "code.s", "-o", tmp_path / "code.o").status == 0
    assert_same_as_gnu("objdump", "-dr", tmp_path / "code.o")


@pytest.mark.parametrize(
    "system",
    [
        *("aarch64-linux-gnu", "arm-linux-gnueabihf", "mips-linux-gnu"),
        *("powerpc64le-linux-gnu", "s390x-linux-gnu"),
    ],
)
def test_real_code(system):
    library = Path("/usr", system, "lib/libresolv.so.2")
    require(library)
    expected = gnu("objdump", "-d", "-j.text", library).stdout.splitlines()
    actual = set(ours("objdump", "-d", "-j.text", library).stdout.splitlines())
    assert sum(line in actual for line in expected) > 0.98 * len(expected) > 1000


@pytest.mark.parametrize("machine", ["AArch64", "MIPS o32", "MIPSel n64", "PowerPC 64le"])
def test_a_real_archive_is_listed_as_by_gnu(machine):
    path = Path("/usr", listings.FOLDERS[machine], "libresolv.a")
    require(path)
    lines, wrong = listings.measure([path])
    assert (lines > 5000, wrong) == (True, 0)


@pytest.mark.parametrize(
    ("name", "code", "texts"),
    [
        ("aarch64", "02000094 ffffff97", ["bl\t0x1008", "bl\t0x1000"]),
        ("aarch64", "00000090 00000090", ["adrp\tx0, 0x1000", "adrp\tx0, 0x1000"]),
        (
            "thumb",
            "4801 4801 4801",
            [f"ldr\tr0, [pc, #4]\t@ ({at:#x})" for at in (4104, 4104, 4108)],
        ),
        ("thumb", "f7fffffe f000e802", ["bl\t0x1000", "blx\t0x100c"]),
        ("thumb", "2001 bf08 2001", ["movs\tr0, #1", "it\teq", "moveq\tr0, #1"]),
        ("mips", "8fbf001c 8fbffffd", ["lw\tra,28(sp)", "lw\tra,-3(sp)"]),
        ("powerpc", "e861fff8 e861fff9", ["ld      r3,-8(r1)", "ldu     r3,-8(r1)"]),
        ("powerpc", "48000102 48000102", ["ba      0x100", "ba      0x100"]),
        ("s390", "c0e500000004 c0e5fffffffd", ["brasl\t%r14,0x1008", "brasl\t%r14,0x1000"]),
    ],
)
def test_what_is_remembered_is_fitted_to_each_place(name, code, texts):
    assert [found.text for found in instructions(name, bytes.fromhex(code))] == texts


def test_zeroes_in_a_delay_slot_are_a_nop(tmp_path):
    (tmp_path / "code").write_bytes(bytes.fromhex("03e00008") + bytes(12))
    listing = ours("objdump", "-D", "-bbinary", "-mmips", "-EB", tmp_path / "code").stdout
    assert listing.endswith(b"jr\tra\n   4:\t00000000 \tnop\n\t...\n")
