"""What the writer writes, the reader and GNU read back."""

import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from binutils import FormatError, leb128, open_elf
from binutils.elf import constants as c
from binutils.elf.layout import layout_for
from binutils.elf.table_writers import ABSOLUTE, RelocationWriter, StringWriter, SymbolWriter
from binutils.elf.writer import ElfWriter, NewSection
from binutils.files import replace_file, source_text
from binutils.text import encode
from tests.support import assert_same_as_gnu, gnu


def write_object(path, bits, big_endian, section_count):
    layout = layout_for(bits, big_endian)
    writer = ElfWriter(layout, c.EM_RISCV, c.ET_REL)
    for number in range(section_count):
        last = writer.add(NewSection(f".s{number}", c.SHT_PROGBITS, c.SHF_ALLOC, bytes(4), 4))
    symbols = SymbolWriter(layout, StringWriter(share_endings=True))
    symbols.add("low", -1, 0, c.STT_NOTYPE, c.STB_LOCAL, 0, ABSOLUTE)
    index = symbols.add("yellow", 2, 1, c.STT_OBJECT, c.STB_GLOBAL, 0, last.index)
    relocations = RelocationWriter(layout, has_addends=True)
    relocations.add(0, 1, index, (1 << bits) - 8)
    table = NewSection(".rela", c.SHT_RELA, 0, relocations.build(), 8, relocations.entry_size)
    writer.add(table).info = last.index
    writer.add_symbols(symbols)
    path.write_bytes(writer.build())


@pytest.mark.parametrize(
    ("bits", "big_endian", "count"),
    [(32, False, 1), (32, True, 2), (64, True, 3), (64, False, c.SHN_ABS)],
)
def test_an_object_reads_back(tmp_path, bits, big_endian, count):
    write_object(tmp_path / "a.o", bits, big_endian, count)
    elf = open_elf(tmp_path / "a.o")
    _, low, yellow = elf.symbols
    assert (low.name, low.value, low.shndx) == ("low", (1 << bits) - 1, c.SHN_ABS)
    assert (yellow.name, yellow.section.name) == ("yellow", f".s{count - 1}")
    (relocation,) = elf.relocations_in(elf.relocation_tables[0])
    assert (relocation.symbol, relocation.addend) == (yellow, -8)
    assert not elf.warnings


def test_gnu_reads_extended_numbering(tmp_path):
    write_object(tmp_path / "a.o", 64, False, c.SHN_LORESERVE)
    assert gnu("readelf", "-hsr", tmp_path / "a.o").stderr == ""
    assert_same_as_gnu("readelf", "-hsr", tmp_path / "a.o")


@given(st.lists(st.text("abé\udcff", max_size=4)), st.booleans())
def test_every_string_is_at_its_offset(strings, share_endings):
    writer = StringWriter(share_endings)
    numbers = writer.add_all(strings)
    table = writer.build()
    assert len(table) == writer.size
    for string, offset in zip(strings, writer.offsets(numbers), strict=True):
        assert table[offset:].partition(b"\0")[0] == encode(string)


def test_leb128_gives_the_examples_of_the_dwarf_standard():
    assert leb128.encode_unsigned(12857).hex() == "b964"
    assert leb128.encode_signed(-129).hex() == "ff7e"
    assert leb128.encode_signed(127).hex() == "ff00"


@given(st.integers(-(1 << 70), 1 << 70), st.integers(1, 12))
def test_leb128_keeps_the_value_when_padded(value, size):
    encoded = leb128.encode_signed(value, size)
    digits = sum((byte & 0x7F) << 7 * place for place, byte in enumerate(encoded))
    assert digits - ((encoded[-1] & 0x40) << 7 * len(encoded) - 6) == value
    assert [byte >> 7 for byte in encoded] == [1] * (max(size, len(encoded)) - 1) + [0]


def test_a_failed_write_keeps_the_former_file(tmp_path):
    def parts():
        yield b"new"
        raise OSError(28, "No space left on device")

    (tmp_path / "out").write_bytes(b"old")
    with pytest.raises(OSError, match=r"No space.*out"):
        replace_file(str(tmp_path / "out"), parts())
    assert os.listdir(tmp_path) == ["out"]
    assert (tmp_path / "out").read_bytes() == b"old"


def test_source_text_as_people_save_it():
    assert source_text(b"\xef\xbb\xbfa\r\n\xe9", "a.s") == "a\n\udce9"
    with pytest.raises(FormatError, match="UTF-16"):
        source_text("a".encode("utf-16"), "a.s")
