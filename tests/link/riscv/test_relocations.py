"""The values of RISC-V's relocations, and the messages when they cannot be had."""

import pytest

from binutils import open_elf
from tests.link.riscv.bench import contents, listing, values, words
from tests.support import ours

HIGH = "-Ttext=0x100000000"
THREAD_LOCAL = '.pushsection .tdata,"awT"; .word 1; .globl t; t: .word 2; .popsection;'
DESCRIPTOR = """
.option norvc
1: .reloc ., R_RISCV_NONE, t; auipc a0,0
.reloc ., R_RISCV_NONE, 1b; ld a1,0(a0)
.reloc ., R_RISCV_NONE, 1b; addi a0,a0,0
.reloc ., R_RISCV_NONE, 1b; jalr t0,0(a1)
"""


def retype(path, section, types):
    """Give the relocations of an rv64 object types that GNU as 2.40 has no name for."""
    start = next(s.offset for s in open_elf(path).sections if s.name == f".rela{section}")
    with open(path, "r+b") as file:
        for index, type in enumerate(types):
            file.seek(start + 24 * index + 8)
            file.write(bytes([type]))
    return path


def dynamic_relocations(path="out"):
    lines = ours("readelf", "-rW", path).stdout.decode().splitlines()
    return sorted(line.split()[2].removeprefix("R_RISCV_") for line in lines if "R_RISCV" in line)


def test_a_bare_main_links(rv32):
    result = ours(
        "ld", "-melf32lriscv", "-Ttext", "0x80000000", rv32.object(".globl main; main: ret")
    )
    assert result.status == 0
    assert "cannot find entry symbol _start; defaulting to 80000000" in result.stderr


@pytest.mark.parametrize("suffix", ["", "_lp64", "_lp64f"])
def test_the_names_that_gcc_passes(rv64, suffix):
    assert rv64.code("ret", f"-melf64lriscv{suffix}") == "c.jr ra"


@pytest.mark.parametrize("mode", [HIGH, "-pie"])
def test_an_undefined_weak_symbol_is_null_from_anywhere(rv64, mode):
    text = ".weak w; .hidden w; lla a0,w; call w"
    assert rv64.code(text, mode) == "addi a0,zero,0; jalr ra,0(zero)"
    assert (
        rv64.code(text, mode, "--no-relax") == "lui a0,0x0; addi a0,a0,0; lui ra,0x0; jalr ra,0(ra)"
    )


def test_an_absolute_symbol_out_of_reach_is_loaded_whole(rv64):
    code = rv64.code("lw a0,device; call device", HIGH, "--defsym=device=0x10000804")
    assert code == "lui a0,0x10001; lw a0,-2044(a0); lui ra,0x10001; jalr ra,-2044(ra)"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("jal v", "R_RISCV_JAL against `v': 4294967296 (0x100000000) is not in the range -1048576"),
        ("call v", "is not in the range -2147485696 to 2147481599"),
        ("lui a0,%hi(v)", "a.o:(.text+0x0): relocation R_RISCV_HI20 against `v': 8589934592"),
        (".word v", "is not in the range -2147483648 to 4294967295"),
        ("jal _start+1", "1 is not a multiple of 2"),
        ("1: nop; addi a0,a0,%pcrel_lo(1b)", "matching %pcrel_hi"),
        ("1: auipc a0,%pcrel_hi(_start+2044); lw a0,%pcrel_lo(1b+4)(a0)", "out of the reach"),
        ("1: auipc a0,%got_pcrel_hi(v); lw a0,%pcrel_lo(1b+4)(a0)", "cannot have an addend"),
        (".reloc ., R_RISCV_ALIGN, 14; nop", "R_RISCV_ALIGN does not fit in its section"),
        (".reloc ., R_RISCV_COPY, v; nop", "unsupported relocation R_RISCV_COPY"),
    ],
)
def test_faults(rv64, text, message):
    assert message in rv64.failure(text, HIGH, "--defsym=v=0x200000000")


def test_position_dependent_code_is_refused_in_a_library(rv64):
    assert "recompile with -fPIC" in rv64.failure("lui a0,%hi(_start)", "-shared")
    assert "recompile with -fPIC" in rv64.failure(f"{THREAD_LOCAL} lui a0,%tprel_hi(t)", "-shared")


def test_a_low_part_may_have_an_addend_of_its_own(rv64):
    text = "1: auipc a0,%pcrel_hi(_start+0x100); lw a1,%pcrel_lo(1b+4)(a0)"
    assert rv64.code(text) == "auipc a0,0x0; lw a1,260(a0)"


def test_differences_of_every_width(rv64):
    pairs = [("SET6", "SUB6", ".byte 0x40"), ("SET8", "SUB8", ".byte 9")]
    pairs += [("SET16", "SUB16", ".2byte 9"), ("SET32", "SUB32", ".4byte 9")]
    pairs += [(f"ADD{8 * n}", f"SUB{8 * n}", f".fill 1,{n},1") for n in (1, 2, 4, 8)]
    unit = ".reloc ., R_RISCV_{}, end; .reloc ., R_RISCV_{}, _start; {}\n"
    text = "call _start; end: .section .table\n" + "".join(unit.format(*pair) for pair in pairs)
    expected = "44 04 0400 04000000 05 0500 05000000 0500000000000000"
    assert contents(rv64.link(text), ".table") == bytes.fromhex(expected)


@pytest.mark.parametrize("flags", ["", "a"])
def test_leb128_differences(rv64, flags):
    def make(room, types=(60, 61)):
        pair = ".reloc ., R_RISCV_NONE, end; .reloc ., R_RISCV_NONE, _start"
        text = f'call _start; .space 126; end: .section .table,"{flags}"; {pair}; .byte {room}'
        return retype(rv64.program(text), ".table", types)

    assert contents(rv64.shop.link(make("0x80, 0x80, 0")), ".table") == b"\x82\x81\0"
    assert "130 (0x82) is not in the range 0 to 127" in rv64.shop.failure(make("0"))
    assert "must come as a pair" in rv64.shop.failure(make("0", (0, 61)))


def test_relative_words(rv64):
    unit = ".reloc ., R_RISCV_NONE, _start; .word 0\n"
    elf = rv64.shop.link(retype(rv64.program("ret; .data\n" + unit * 3), ".data", (57, 59, 41)))
    starts = {section.name: section.address for section in elf.sections}
    targets = [values(elf)["_start"]] * 2 + [starts[".got"] + 8]
    places = range(starts[".data"], starts[".data"] + 12, 4)
    assert words(elf, ".data", 4) == [(t - p) % 2**32 for t, p in zip(targets, places, strict=True)]
    assert words(elf, ".got", 8)[1] == targets[0]


def test_thread_locals_in_a_static_program(rv32):
    elf = rv32.link(f"{THREAD_LOCAL} la.tls.ie a0,t; la.tls.gd a0,t; .section .info; .dtprelword t")
    assert words(elf, ".got", 4)[1:] == [4, 1, 2**32 + 4 - 0x800]
    assert words(elf, ".info", 4) == [2**32 + 4 - 0x800]


def test_descriptors(rv64):
    path = retype(rv64.program(THREAD_LOCAL + DESCRIPTOR), ".text", (62, 63, 64, 65))
    elf = rv64.shop.link(path)
    high, _, load, _ = code = listing("out", "-d")
    assert code[1::2] == ["addi zero,zero,0"] * 2
    assert load.startswith("ld a0,")
    entry = values(elf)["_start"] + (int(high[9:], 16) << 12) + int(load[6:-4])
    assert entry == next(s.address for s in elf.sections if s.name == ".got") + 8
    assert words(elf, ".got", 8)[1] == 4
    rv64.shop.link("-shared", path)
    assert [line.split()[0] for line in listing("out", "-d")] == ["auipc", "ld", "addi", "jalr"]
    assert words(open_elf("out"), ".rela.dyn", 4)[2] == 12  # R_RISCV_TLSDESC


def test_a_32_bit_library(rv32):
    text = f"""{THREAD_LOCAL} .option pic; call f@plt; la a0,v; la.tls.gd a0,t; la.tls.ie a0,t
        local: .data; .word local, v"""
    elf = rv32.link(text, "-shared")
    expected = "32 32 JUMP_SLOT RELATIVE TLS_DTPMOD32 TLS_DTPREL32 TLS_TPREL32"
    assert dynamic_relocations() == expected.split()
    assert listing("out", "-d", "-j.text")[0] == "c.jal f@plt"
    plt = listing("out", "-D", "-j.plt")
    assert plt[-4].startswith("auipc t3,") and plt[-3].startswith("lw t3,")
    assert words(elf, ".plt", 4)[5:8] == [0x00235313, 0x0042A283, 0x000E0067]


def test_an_unusual_calling_convention_is_announced(rv64):
    for mark, is_announced in (("", False), (".variant_cc f;", True)):
        rv64.link(f"{mark} call f", "-shared")
        assert (b"RISCV_VARIANT_CC" in ours("readelf", "-d", "out").stdout) == is_announced


def test_a_fixed_executable_exports_its_global_pointer(rv64):
    rv64.shop.link("-shared", rv64.object(".globl f; f: ret", "f"), output="f.so")
    rv64.link("call f", "f.so")
    assert b"__global_pointer$" in ours("nm", "-D", "out").stdout


def test_temporary_labels_are_dropped_unless_asked_for(rv32):
    text = ".globl _start; _start: lla a0,.Lused; .Lidle: named: nop; .Lused: ret"
    unit = rv32.shop.object("a", text, "-march=rv32i", "-L")
    assert not {".Lidle", ".Lused"} & set(values(rv32.shop.link(unit)))
    found = values(rv32.shop.link(unit, "--discard-none"))
    assert (found[".Lidle"], found[".Lused"]) == (found["named"], found["named"] + 4)
    assert listing("out", "-d")[1] == "addi a0,a0,12"


def test_short_references_stay_within_a_library(rv64):
    text = "beqz a0,_start; lla a0,_start; call _start"
    code = "c.beqz a0,_start; auipc a0,0x0; addi a0,a0,-2; jal ra,_start@plt"
    assert rv64.code(text, "-shared") == code
    unit = rv64.program("lw a0,v; .data; .globl v; .type v,@object; v: .word 0")
    result = ours("ld", "-shared", unit)
    assert result.status == 0 and "`v' is exported, but this reference will miss" in result.stderr
    assert "recompile with -fPIC" in rv64.failure("lla a0,elsewhere", "-shared")


def test_fixed_addresses_do_not_move_with_a_pie(rv64):
    other = rv64.object(".globl v; .set v,0x12345678", "b")
    code = rv64.code(".weak w; lla a0,w; lla a1,v", other, "-pie")
    assert code == "addi a0,zero,0; lui a1,0x12345; addi a1,a1,1656"
