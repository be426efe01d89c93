"""Whatever the section headers say, the tools show what the loader would run and import."""

import re

import pytest

import binutils
from binutils.elf import constants as c
from tests.patching import Patch
from tests.support import FIXTURES, ours

PROGRAMS = ["x86_64.elf", "i386.elf", "rv32-stripped.elf", "rv64.elf", "aarch64.elf", "s390x.elf"]
FAR = 0xFFFFFFF0


def shifted_text(p):
    text = p.elf.section(".text")
    return p.section(
        ".text", sh_addr=text.address + 18, sh_offset=text.offset + 18, sh_size=text.size - 18
    )


def dressed_as_debug_file(p):
    for section in p.elf.sections:
        if section.flags & c.SHF_ALLOC and section.type != c.SHT_NOTE:
            p.section(section.name, sh_type=c.SHT_NOBITS)
    return p


def decoy_dynamic_segment(p):
    decoy = len(p.data)
    p.data += bytes(64)
    return p.segment(c.PT_DYNAMIC, p_offset=decoy)


LIES = {
    "no headers": Patch.without_section_headers,
    "headers past the end": lambda p: p.header(e_shoff=FAR),
    "headers in the file header": lambda p: p.header(e_shoff=1),
    "no count": lambda p: p.header(e_shnum=0),
    "no names": lambda p: p.header(e_shstrndx=0),
    "wrong class": lambda p: p.put(4, bytes([3 - p.data[4]])),
    "wrong byte order": lambda p: p.put(5, bytes([3 - p.data[5]])),
    "no class or byte order": lambda p: p.put(4, bytes(2)),
    "text from elsewhere": lambda p: p.section(".text", sh_offset=0),
    "decoy text": lambda p: p.move(".text", bytes(p.elf.section(".text").size)),
    "text at another address": lambda p: p.section(".text", sh_addr=0x7000_0000),
    "text shifted": shifted_text,
    "text too long": lambda p: p.section(".text", sh_size=FAR),
    "text empty": lambda p: p.section(".text", sh_size=0),
    "text not code": lambda p: p.section(".text", sh_flags=c.SHF_ALLOC),
    "text not loaded": lambda p: p.section(".text", sh_flags=0),
    "text without contents": lambda p: p.section(".text", sh_type=c.SHT_NOBITS),
    "text as strings": lambda p: p.section(".text", sh_type=c.SHT_SYMTAB_SHNDX),
    "text compressed": lambda p: p.section(".text", sh_flags=0x806),
    "decoy dynstr": lambda p: p.move(".dynstr", p.elf.section(".dynstr").raw().swapcase()),
    "dynstr short": lambda p: p.section(".dynstr", sh_size=1).dynamic(c.DT_STRSZ, d_val=1),
    "dynsym empty": lambda p: p.section(".dynsym", sh_size=p.elf.section(".dynsym").entry_size),
    "dynsym retyped": lambda p: p.section(".dynsym", sh_type=c.SHT_PROGBITS),
    "dynsym linked elsewhere": lambda p: p.section(".dynsym", sh_link=1),
    "dynamic retyped": lambda p: p.section(".dynamic", sh_type=c.SHT_NOBITS),
    "decoy dynamic segment": decoy_dynamic_segment,
    "dynamic segment short": lambda p: p.segment(c.PT_DYNAMIC, p_filesz=0),
    "relocations hidden": lambda p: p.section(p.elf.relocation_tables[-1].name, sh_size=0),
    "import as definition": lambda p: p.symbol("classify", st_shndx=1, st_value=0),
    "import as section": lambda p: p.symbol("classify", st_info=0x10 | c.STT_SECTION),
    "dressed as a debug file": dressed_as_debug_file,
}


def truths(path, entry):
    listing, names, dynamic = (
        ours(*words, path) for words in (("objdump", "-d"), ("nm", "-Du"), ("readelf", "-d"))
    )
    code = re.search(rb"^ *%x:\t(.*?)\t.*\n.*?\t(.*?)\t" % entry, listing.stdout, re.M)
    libraries = re.findall(rb"NEEDED.*\[(.*)\]", dynamic.stdout)
    remarks = [result.stderr for result in (listing, names, dynamic)]
    return (code and code.groups(), names.stdout, libraries), remarks


@pytest.mark.parametrize("lie", LIES)
@pytest.mark.parametrize("program", PROGRAMS)
def test_entry_code_imports_and_libraries_stay_true(program, lie, tmp_path):
    patch = Patch(program)
    entry = patch.elf.header.e_entry
    expected, remarks = truths(FIXTURES / "bin" / program, entry)
    assert expected[0] and b"classify@LIB_1.0" in expected[1] and expected[2] and not any(remarks)
    actual, remarks = truths(LIES[lie](patch).save(tmp_path), entry)
    assert actual == expected
    # `readelf -d` reads no symbols, so it has no cause to speak of a false one.
    assert all("warning" in remark for remark in remarks[: 2 if "import" in lie else 3])


@pytest.mark.parametrize(
    "program", ["x86_64.elf", "i386.elf", "rv64.elf", "arm.elf", "x86_64-ibt.so"]
)
def test_plt_stubs_keep_their_names_without_headers(program, tmp_path):
    def stubs(path):
        return re.findall(rb"^\w+ <\w+@plt>:", ours("objdump", "-d", path).stdout, re.M)

    expected = stubs(FIXTURES / "bin" / program)
    assert expected
    assert stubs(Patch(program).without_section_headers().save(tmp_path)) == expected


def test_a_librarys_hidden_code_is_shown(tmp_path):
    path = Patch("x86_64-stripped.so").section(".text", sh_size=4).save(tmp_path)
    result = ours("objdump", "-d", path)
    assert b"<checksum@@LIB_1.1>:" in result.stdout
    assert "no section holds" in result.stderr


def test_the_entry_code_cannot_pass_for_data(tmp_path):
    path = Patch("x86_64.elf").symbol("_start", ".symtab", st_info=0x11).save(tmp_path)
    assert re.search(rb"<_start>:\n.*\tsub ", ours("objdump", "-d", path).stdout)


def test_readelf_shows_the_table_as_written(tmp_path):
    path = Patch("x86_64.elf").section(".text", sh_offset=0xABCDEF).save(tmp_path)
    result = ours("readelf", "-SW", path)
    assert re.search(rb"\.text +PROGBITS +\w+ abcdef", result.stdout)
    assert "'.text' is at offset 0xabcdef" in result.stderr
    assert result.status == 0


def test_sound_files_come_through_unchanged():
    for path in (FIXTURES / "bin").iterdir():
        if isinstance(elf := binutils.open_file(path), binutils.ElfFile):
            assert (elf.dynamic_symbols is not None, elf.disagreements, elf.warnings) == (
                True,
                [],
                [],
            )
            assert not elf.has_corrected_sections


@pytest.mark.parametrize("flag", ["--dyn-syms", "-r", "-V"])
def test_readelf_finds_the_tables_without_headers(flag, tmp_path):
    def rows(path):
        return [
            row for row in ours("readelf", "-W", flag, path).stdout.splitlines() if b"LIB_" in row
        ]

    expected = rows(FIXTURES / "bin" / "x86_64.elf")
    assert expected
    assert rows(Patch("x86_64.elf").without_section_headers().save(tmp_path)) == expected
