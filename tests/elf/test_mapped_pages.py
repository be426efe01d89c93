"""Linux maps whole pages, one segment over another, and runs code from any byte."""

import pytest

import binutils
from binutils.elf import constants as c
from binutils.elf import schemas
from binutils.elf.address_space import PAGE_SIZE
from tests.patching import Patch
from tests.support import ours


def paged_program():
    """All of the fixture lies in one page, which both its segments map alike."""
    patch = Patch("x86_64.elf")
    rows = [
        patch.elf.layout.record(schemas.program_header).unpack(bytes(patch.data), offset)
        for offset in range(64, 64 + 56 * len(patch.elf.segments), 56)
    ]
    text, data = (row for row in rows if row["p_type"] == c.PT_LOAD)
    assert text["p_vaddr"] - text["p_offset"] == data["p_vaddr"] - data["p_offset"]
    patch.data += bytes(-len(patch.data) % PAGE_SIZE)
    return patch, rows


def with_segments(patch, rows):
    record, offset = patch.elf.layout.record(schemas.program_header), len(patch.data)
    patch.data += b"".join(record.build(**row) for row in rows)
    patch.put(64, bytes(record.size * len(patch.elf.segments)))
    return patch.header(e_phoff=offset, e_phnum=len(rows))


def load(offset, address, size):
    sizes = {"p_filesz": size, "p_memsz": size, "p_align": PAGE_SIZE}
    place = {"p_offset": offset, "p_vaddr": address, "p_paddr": address}
    return {"p_type": c.PT_LOAD, "p_flags": 7, **place, **sizes}


def facts(patch):
    elf = patch.open()
    entry = next(i for i in binutils.disassemble(elf) if i.address == elf.header.e_entry)
    return entry.raw, elf.needed_libraries, [symbol.name for symbol in elf.dynamic_symbols]


def spoil(patch):
    strings = patch.elf.section(".dynstr")
    patch.put(strings.offset, strings.raw().swapcase())
    return patch.put(patch.elf.offset_of(patch.elf.header.e_entry), b"\xcc" * 4)


@pytest.mark.parametrize("size", [1, PAGE_SIZE])
def test_a_later_segment_hides_whole_pages(size):
    patch, rows = paged_program()
    expected, copy = facts(patch), len(patch.data)
    patch.data += patch.data[:PAGE_SIZE]
    with_segments(spoil(patch), [*rows, load(copy, 0x400000, size)])
    assert facts(patch) == expected
    assert "one segment is mapped over another at 0x400000" in patch.open().disagreements


def test_overlays_of_firmware_are_no_fault():
    patch, rows = paged_program()
    rows = [row for row in rows if row["p_type"] != c.PT_INTERP]
    overlay = load(PAGE_SIZE, 0x400000, 8) | {"p_paddr": 0x8000000, "p_flags": 4}
    assert with_segments(patch, [overlay, *rows]).open().disagreements == []


def test_tables_go_on_to_the_end_of_the_page():
    patch, _ = paged_program()
    expected, size = facts(patch), patch.elf.section(".dynstr").offset + 2
    assert facts(patch.segment(c.PT_LOAD, p_filesz=size, p_memsz=size)) == expected


def test_many_segments_are_checked_like_few():
    patch, rows = paged_program()
    expected = facts(patch)
    more = [load(0, 0x800000 + index * PAGE_SIZE, 8) for index in range(3000)]
    assert with_segments(patch, rows + more).open().disagreements == []
    assert facts(patch.move(".dynstr", patch.elf.section(".dynstr").raw().swapcase())) == expected


def split_text(patch, entry):
    text = patch.elf.section(".text")
    size = entry + 1 - text.address
    rest = {"sh_addr": entry + 1, "sh_offset": text.offset + size, "sh_size": text.size - size}
    patch.section(".text", sh_size=size)
    return patch.section(".strtab", sh_type=c.SHT_PROGBITS, sh_flags=6, sh_addralign=1, **rest)


def stray_opcode(patch, entry):
    patch.put(patch.elf.offset_of(entry) - 1, b"\xb8")
    return patch.symbol("_start", ".symtab", st_name=0)


def test_zeroes_before_the_entry_are_padding(tmp_path):
    patch = Patch("x86_64.elf")
    entry = patch.elf.header.e_entry
    stray_opcode(patch, entry).put(patch.elf.offset_of(entry) - 2, b"\xc3\0")
    assert ours("objdump", "-d", patch.save(tmp_path)).stderr == ""


@pytest.mark.parametrize(
    "trick",
    [
        lambda patch, entry: patch.symbol("main", ".symtab", st_value=entry + 1),
        split_text,
        stray_opcode,
    ],
)
def test_the_first_instruction_is_listed_whole(trick, tmp_path):
    patch = Patch("x86_64.elf")
    entry, raw = patch.elf.header.e_entry, facts(patch)[0]
    assert len(raw) > 1
    result = ours("objdump", "-d", trick(patch, entry).save(tmp_path))
    assert f"{entry:x}:\t{raw.hex(' ')} ".encode() in result.stdout
    assert "entry" in result.stderr
    assert facts(patch)[0][:1] == raw[:1]


@pytest.mark.parametrize("program", ["aarch64.elf", "arm.elf", "rv64.elf", "s390x.elf", "ppc.elf"])
def test_no_symbol_hides_the_entry_code_of_other_machines(program, tmp_path):
    def first_instruction():
        listing = ours("objdump", "-d", patch.save(tmp_path)).stdout
        return listing.split(b"%x:\t" % entry)[1].split(b"\n")[0]

    patch = Patch(program)
    entry = patch.elf.header.e_entry
    expected = first_instruction()
    patch.symbol("host_log", ".symtab", st_value=entry + 1 + (program == "arm.elf"))
    assert first_instruction() == expected
    name = patch.data.index(b"\0main\0", patch.elf.section(".strtab").offset) + 1
    patch.put(name, b"$d\0").symbol("main", ".symtab", st_value=entry, st_info=0, st_size=0)
    assert first_instruction() == expected
