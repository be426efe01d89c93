"""Giving a draft another ELF format."""

from binutils.elf import constants as c
from binutils.elf import properties
from binutils.elf.layout import layout_for
from binutils.elf.notes import read_notes
from binutils.elf.table_writers import build_note
from binutils.rewrite.model import Draft, Piece
from binutils.views.objdump.target import read_format

_BY_CLASS = (c.SHT_DYNAMIC, c.SHT_DYNSYM, c.SHT_REL, c.SHT_RELA, c.SHT_RELR)
_ELFOSABI_ARM = 97
_EF_MIPS_ARCH_3 = 0x20000000


def convert(draft: Draft, name: str) -> None:
    target = read_format(name)
    if target is None:
        raise draft.error(f"the output format '{name}' is not known")
    machine, bits, big_endian = target
    if not draft.is_elf:
        _dress(draft, name, machine, bits)
    elif big_endian != draft.layout.big_endian:
        raise draft.error(f"cannot convert to {name}: it has the other byte order")
    else:
        _check(draft, name, machine, bits)
        if bits < draft.layout.bits and (note := draft.find(properties.SECTION_NAME)):
            _narrow_properties(draft, note)
        if machine != draft.machine and machine:
            draft.flags = 0
    draft.layout = layout_for(bits, big_endian)
    draft.machine = machine or draft.machine


def _dress(draft: Draft, name: str, machine: int, bits: int) -> None:
    if machine == c.EM_ARM:
        draft.os_abi = _ELFOSABI_ARM
    elif machine == c.EM_MIPS and (bits == 64 or "ntrad" in name):
        draft.flags = _EF_MIPS_ARCH_3


def _check(draft: Draft, name: str, machine: int, bits: int) -> None:
    """Tables whose form or meaning depends on the format are not translated."""
    is_other_machine = machine not in (0, draft.machine)
    is_other_class = bits != draft.layout.bits
    for piece in draft.kept:
        if is_other_machine and piece.tables:
            raise draft.error(f"cannot convert the relocations of {piece.name} to {name}")
        is_by_class = (piece.type in _BY_CLASS and piece.size) or piece.flags & c.SHF_COMPRESSED
        if is_other_class and (is_by_class or draft.pinned is not None):
            raise draft.error(f"cannot convert section {piece.name} to {name}")


def _narrow_properties(draft: Draft, piece: Piece) -> None:
    """A property is padded to the width of an address."""
    if piece.source is None or piece.type != c.SHT_NOTE:
        return
    narrow, notes = layout_for(32, draft.layout.big_endian), []
    for note in read_notes(piece.source):
        found = properties.read_properties(draft.layout, note.descriptor)
        descriptor = properties.build_properties(narrow, found)
        notes.append(build_note(draft.layout, note.owner, note.type, descriptor))
    piece.fill(b"".join(notes))
    piece.alignment = 4
    for segment, inside in draft.segments:
        if inside == [piece]:
            segment.alignment = 4


def check_range(draft: Draft) -> None:
    """Fit the addresses to the class. The upper half of a sign-extended one says nothing."""
    if draft.layout.bits == 64:
        return
    for piece in draft.kept:
        if piece.address >> 32 not in (0, 0xFFFFFFFF) or piece.size >> 32:
            raise draft.error(f"section {piece.name} does not fit in 32 bits of address")
    draft.entry &= 0xFFFFFFFF
