import pytest

import binutils
import compiler
from binutils.arch.instruction import Immediate, Register
from tests.patching import Patch
from tests.support import BIN


def test_every_public_name_exists():
    assert all(getattr(binutils, name) for name in binutils.__all__)
    assert not hasattr(binutils, "no_such_name")


def test_a_path_and_bytes_give_the_same():
    by_path, by_bytes = (
        binutils.open_elf(BIN / "ppc.so"),
        binutils.open_elf((BIN / "ppc.so").read_bytes()),
    )
    assert (by_path.bits, by_path.big_endian) == (32, True)
    assert [s.name for s in by_path.sections] == [s.name for s in by_bytes.sections]


def test_what_a_program_needs():
    elf = binutils.open_elf(BIN / "i386.elf")
    assert (elf.interpreter, elf.needed_libraries) == ("/lib/ld.so.1", ["liblibrary.so.1"])
    slots = {
        (r.symbol.name, r.symbol.version)
        for r in elf.dynamic_relocations
        if binutils.relocation_name(elf, r) == "R_386_JUMP_SLOT"
    }
    assert slots == {("checksum", "LIB_1.1"), ("classify", "LIB_1.0")}


@pytest.mark.parametrize("name", ["x86_64.o", "i386.so", "rv32.so", "arm.so", "mips.o", "s390x.so"])
def test_a_functions_instructions_cover_its_bytes(name):
    elf = binutils.open_elf(BIN / name)
    symbol = next(s for s in elf.symbols if s.name == "checksum")
    start = symbol.value - symbol.section.address
    raw = b"".join(instruction.raw for instruction in binutils.disassemble(elf, "checksum"))
    assert raw == symbol.section.data()[start : start + symbol.size]


def test_calls_have_targets():
    elf = binutils.open_elf(BIN / "x86_64.elf")
    main = next(s for s in elf.symbols if s.name == "main")
    assert [i.target for i in binutils.disassemble(elf, "_start") if i.flow == "call"] == [
        main.value
    ]


def test_raw_bytes():
    (move,) = binutils.disassemble_bytes(b"\xb8\x01\x00", "i8086", 0x7C00, "intel")
    assert (move.address, move.text) == (0x7C00, "mov    ax,0x1")
    assert move.operands == (Register("ax"), Immediate(1))


def test_mistakes_are_named():
    elf = binutils.open_elf(BIN / "x86_64.elf")
    with pytest.raises(binutils.UsageError, match="defines no symbol 'classify'"):
        binutils.disassemble(elf, "classify")
    with pytest.raises(binutils.UsageError, match="machine 'vax'"):
        binutils.disassemble_bytes(b"", "vax")
    with pytest.raises(binutils.FormatError, match="is an archive"):
        binutils.open_elf(BIN / "gnu.a")


def test_a_symbol_cannot_cut_the_entry_instruction():
    patch = Patch("x86_64.elf")
    entry = patch.elf.header.e_entry
    expected = list(binutils.disassemble(patch.elf, "_start"))
    elf = patch.symbol("main", ".symtab", st_value=entry + 1).open()
    assert list(binutils.disassemble(elf, "_start")) == expected
    assert "would break up the entry code" in elf.disagreements[0]


def test_options_may_be_one_string_or_hold_paths(tmp_path):
    (tmp_path / "n.h").write_text("7")
    assert compiler.preprocess_c("#include <n.h>", ["-P", "-I", tmp_path]) == "7\n"
    assert binutils.open_elf(compiler.compile_c("int x;", "-O2 -m32")).bits == 32
    assert "f" in compiler.show_passes("int f(int x) { return x + 0; }", flags="-O2 -m32")
    binutils.copy_object(BIN / "rv32.elf", tmp_path / "a.hex", "-O ihex")
    assert (tmp_path / "a.hex").read_text().endswith(":00000001FF\n")


def test_a_lone_path_is_a_list_of_one(tmp_path):
    (tmp_path / "n.s").write_text("nop\n")
    assert binutils.assemble_bytes('.include "n.s"', include_folders=str(tmp_path)) == b"\x90"
    binutils.write_archive(tmp_path / "a.a", str(BIN / "i386.o"))
    assert binutils.ArchiveEditor(tmp_path / "a.a").delete("i386.o") == [True]
