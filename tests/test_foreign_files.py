"""Files that other linkers, newer compilers and patchelf have written."""

import json
import re

import pytest

import binutils
from binutils.elf import constants as c
from binutils.elf import schemas
from binutils.elf.notes import read_notes
from tests.builder import Builder
from tests.forensics.diff.support import compared
from tests.patching import Patch
from tests.rewrite.compare import output_of
from tests.support import BIN, FIXTURES, assert_same_as_gnu, gnu, ours

FOLDER = FIXTURES / "foreign"
OPEN, FUNCTION = 0x100, 0x101
VERSION, SAFE, UNSAFE = b"GA$\x013p1", b"GA+guard", b"GA!guard"

# `g` jumps to its own cold part, which is empty and so lies where that of `f` starts.
EMPTY_COLD_PART = """
    .macro function name, section, lines:vararg
    .section \\section, "ax"; .type \\name, @function
\\name: .cfi_startproc
    .irp line, \\lines; \\line; .endr
    .cfi_endproc; .size \\name, . - \\name
    .endm
    .globl f, g
    function g, .text, "cmp $7, %edi", "ja a.cold", "mov %edi, %eax", ret
    .section .text.unlikely, "ax"; .type a.cold, @function
a.cold:
    function f, .text, "test %edi, %edi", "je f.cold", "mov $3, %eax", ret
    function f.cold, .text.unlikely, "mov 8, %eax", ud2
"""

# A unit with a line table, a language and a range. Its first row is in file 1, without saying so.
GO_UNIT = """
    .file 0 "." "?"; .file 1 "main.go"
f:  .loc 1 8; nop
    .section .debug_abbrev; .byte 1, 0x11, 0, 0x10, 0x17, 0x13, 0xb, 0x11, 1, 0x12, 0xb, 0, 0, 0
    .section .debug_info; .long 2f - 1f
1:  .short 5; .byte 1, 8; .long 0; .byte 1; .long 0; .byte 0x16; .quad f; .byte 1
2:
"""


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def copy_of(line, path):
    return binutils.open_elf(output_of(ours, line, path))


def findings(patch, folder):
    return [finding.kind for finding in binutils.scan_file(patch.save(folder)).findings]


@pytest.mark.parametrize("line", ["objcopy", "strip", "objcopy --compress-debug-sections"])
@pytest.mark.parametrize("name", ["gold.so", "patched.so"])
def test_copies_equal_gnus(line, name):
    assert output_of(ours, line, FOLDER / name) == output_of(gnu, line, FOLDER / name)


@pytest.mark.parametrize("name", ["gold.so", "mold.so", "lld-rv64.so"])
def test_stripping_changes_only_metadata(name):
    stripped = output_of(ours, "strip", FOLDER / name)
    assert compared((FOLDER / name).read_bytes(), stripped).verdict == "metadata"


def test_relro_that_starts_with_tbss_keeps_its_size():
    before = binutils.open_elf(FOLDER / "mold.so").segment_of_type(c.PT_GNU_RELRO)
    elf = copy_of("strip", FOLDER / "mold.so")
    after = elf.segment_of_type(c.PT_GNU_RELRO)
    assert (before.offset, after.offset) == (0, elf.offset_of(before.address))
    assert (after.file_size, after.memory_size) == (before.file_size, before.memory_size)


def with_former_headers(**changes):
    """As patchelf 0.18 leaves a file: a second table follows the first."""
    patch = Patch(FOLDER / "patched.so")
    header = patch.elf.header
    table = patch.data[header.e_shoff :][: header.e_shnum * header.e_shentsize]
    patch.section(".text", **changes).header(e_shoff=len(patch.data))
    patch.data += table
    return patch


def test_former_section_headers_are_no_hidden_data(tmp_path):
    assert findings(with_former_headers(sh_offset=64), tmp_path) == []


@pytest.mark.parametrize("field", ["sh_type", "sh_addr"])
def test_data_among_former_section_headers_is_found(field, tmp_path):
    assert findings(with_former_headers(**{field: 0x050F3BB0}), tmp_path) == ["hidden-data"]


@pytest.mark.parametrize(("start", "expected"), [(b"XXXX", []), (b"XZXZ", ["hidden-data"])])
def test_the_rest_of_a_blanked_section_is_no_hidden_data(start, expected, tmp_path):
    patch = with_former_headers()
    assert findings(patch.put(patch.elf.header.e_shoff, start), tmp_path) == expected


def test_a_first_section_that_is_not_null_is_left_out(tmp_path):
    patch = Patch("x86_64.elf")
    patch.record(schemas.section_header, patch.elf.header.e_shoff, sh_type=c.SHT_DYNAMIC, sh_size=9)
    result = ours("objdump", "-h", patch.save(tmp_path))
    expected = ours("objdump", "-h", BIN / "x86_64.elf").stdout
    assert result.stdout.splitlines()[2:] == expected.splitlines()[2:]
    assert "section 0 is not null" in result.stderr
    assert len(copy_of("objcopy", patch.save(tmp_path)).sections) == len(patch.elf.sections)


def test_the_null_symbol_alone_needs_no_strings(tmp_path):
    builder = Builder()
    builder.section(".dynsym", c.SHT_DYNSYM, bytes(24), entsize=24, info=1)
    builder.write(tmp_path / "in")
    result = ours("readelf", "-s", "in")
    assert (result.status, result.stderr) == (0, "")


def test_compact_relocations_are_not_rewritten(tmp_path):
    patch = Patch("x86_64-zlib.o").section(".rela.text", sh_type=c.SHT_CREL)
    result = ours("strip", "-g", "-o", "out", patch.save(tmp_path))
    assert result.status == 1 and "CREL relocations, which cannot be rewritten" in result.stderr
    assert not (tmp_path / "out").exists()


def test_bpf_debug_sections_are_relocated():
    result = ours("addr2line", "-fe", FOLDER / "bpf.o", "8")
    assert (result.status, result.stderr, result.stdout.split()[0]) == (0, "", b"twice")


def test_the_first_rows_of_a_go_function_have_their_file(tmp_path):
    (tmp_path / "a.s").write_text(GO_UNIT)
    assert ours("as", "a.s", "-o", "a.o").status == 0
    assert ours("addr2line", "-se", "a.o", "0").stdout == b"main.go:8\n"


def test_signed_return_addresses():
    assert b"DW_CFA_AARCH64_negate_ra_state\n" in ours("readelf", "-wf", FOLDER / "signed.o").stdout
    described = json.loads(ours("readelf", "--json", "-wf", FOLDER / "signed.o").stdout)
    assert "DW_CFA_AARCH64_negate_ra_state" in str(described)
    assert_same_as_gnu("readelf", "-wf", FOLDER / "signed.o")


def test_an_empty_cold_part_does_not_claim_the_next(tmp_path):
    (tmp_path / "a.s").write_text(EMPTY_COLD_PART)
    assert ours("as", "a.s", "-o", "a.o").status == 0
    assert ours("ld", "-shared", "a.o", "-o", "a.so").status == 0
    stripped = output_of(ours, "strip", "a.so")
    assert compared((tmp_path / "a.so").read_bytes(), stripped).verdict == "metadata"


def with_build_notes(path, notes, **header):
    builder = Builder(kind=c.ET_EXEC, **header)
    data = [builder.note(name, kind, builder.wides(*span)) for kind, name, *span in notes]
    builder.section(".gnu.build.attributes", c.SHT_NOTE, b"".join(data), addralign=4)
    builder.write(path)
    return path


def build_notes(elf):
    address = elf.layout.record(schemas.wide)
    notes = read_notes(elf.section(".gnu.build.attributes"))
    return [(it.type, it.raw_name[:-1], *address.values(it.descriptor)) for it in notes]


NOTES = [
    (OPEN, VERSION, 0x80, 0x90),
    (OPEN, SAFE),
    (OPEN, VERSION, 0x10, 0x20),
    (OPEN, SAFE),
    (FUNCTION, UNSAFE, 0x14, 0x18),
    (FUNCTION, UNSAFE),
    (OPEN, VERSION, 0x20, 0x30),
    (OPEN, SAFE),
    (OPEN, VERSION, 0x40, 0x40),
    (OPEN, UNSAFE),
]


@pytest.mark.parametrize("line", ["strip", "objcopy -M", "strip -g -M"])
@pytest.mark.parametrize("header", [{}, {"bits": 32, "big_endian": True, "machine": c.EM_PPC}])
def test_build_notes_are_merged_but_not_over_gaps(line, header, tmp_path):
    assert build_notes(copy_of(line, with_build_notes(tmp_path / "in", NOTES, **header))) == [
        (OPEN, VERSION, 0x10, 0x30),
        (OPEN, SAFE),
        (OPEN, VERSION, 0x80, 0x90),
        (OPEN, SAFE),
        (FUNCTION, UNSAFE, 0x14, 0x18),
    ]


@pytest.mark.parametrize(
    ("line", "notes"),
    [
        ("objcopy", NOTES),
        ("strip -g", NOTES),
        ("strip --no-merge-notes", NOTES),
        ("strip", [*NOTES, (1, b"GNU", 1, 2)]),
        ("strip", NOTES[1:]),
    ],
)
def test_build_notes_that_stay(line, notes, tmp_path):
    assert build_notes(copy_of(line, with_build_notes(tmp_path / "in", notes))) == notes


def test_sections_that_are_compressed_already_stay(tmp_path):
    patch = Patch("x86_64-zlib.o").section(".debug_info", sh_addralign=1)
    elf = copy_of("objcopy --compress-debug-sections", patch.save(tmp_path))
    assert elf.section(".debug_info").alignment == 1


def test_extracted_symbols_keep_their_addresses():
    elf = copy_of("objcopy --extract-symbol", BIN / "x86_64.elf")
    assert not (elf.header.e_entry or elf.segments or elf.section(".text").size)
    listings = [ours("nm", path).stdout for path in ("out", BIN / "x86_64.elf")]
    assert listings[0] == listings[1] and re.search(rb" T main\n", listings[0])
