"""The addresses in an object file's notes, which lie in relocations until the file is linked."""

from binutils.arch.relocation_names import relocation_names
from binutils.elf import constants as c
from binutils.elf.file import ElfFile
from binutils.elf.headers import Section
from binutils.elf.notes import Note

# The size of an absolute address, by the last word of the relocation type's name.
_SIZES = {
    **dict.fromkeys(("32", "ABS32", "ADDR32", "UA32", "DIR32", "REFLONG"), 4),
    **dict.fromkeys(("64", "ABS64", "ADDR64", "UA64", "DIR64", "REFQUAD"), 8),
}


def relocated(elf: ElfFile, section: Section, table: Section, notes: list[Note]) -> list[Note]:
    """The notes of `section` with the absolute relocations of `table` applied."""
    data, types = bytearray(section.data()), relocation_names(elf.machine, elf.bits)
    order = elf.byte_order
    for relocation in elf.relocations_in(table):
        kind = relocation.type & 0xFF if elf.machine == c.EM_MIPS else relocation.type
        size = _SIZES.get(types.get(kind, "").rpartition("_")[2], 0)
        place = slice(relocation.offset, relocation.offset + size)
        if place.stop > len(data):
            elf.image.warn(f"a relocation of {table.label} lies outside {section.label}")
        elif size:
            addend = relocation.addend
            value = int.from_bytes(data[place], order) if addend is None else addend
            value += relocation.symbol.value if relocation.symbol else 0
            data[place] = (value % (1 << 8 * size)).to_bytes(size, order)
    return [
        note._replace(descriptor=bytes(data[note.offset : note.offset + len(note.descriptor)]))
        for note in notes
    ]
