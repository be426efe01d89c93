"""The addends of i386, which objects keep in the bytes that are relocated."""

# Compiled by mypyc.

from struct import Struct
from typing import Final

from binutils.arch.x86 import relocation_types as r
from binutils.diagnostics import FormatError
from binutils.link.model import InputSection, Relocation

_read_long: Final = Struct("<i").unpack_from
_OTHER_SIZES: Final = {
    r.R_386_NONE: 0,
    r.R_386_TLS_DESC_CALL: 0,
    r.R_386_GNU_VTINHERIT: 0,
    r.R_386_GNU_VTENTRY: 0,
    r.R_386_8: 1,
    r.R_386_PC8: 1,
    r.R_386_16: 2,
    r.R_386_PC16: 2,
}


def field_size(type: int) -> int:
    return 4 if 0 < type < r.R_386_16 else _OTHER_SIZES.get(type, 4)


def read_addends(section: InputSection, relocations: list[Relocation]) -> None:
    data, file = section.data, section.file
    for relocation in relocations:
        offset, size = relocation.offset, field_size(relocation.type)
        if offset + size > len(data):
            raise FormatError(file.label, f"a relocation of {section.name} lies outside it")
        if size == 4:
            relocation.addend = _read_long(data, offset)[0]
        else:
            relocation.addend = int.from_bytes(data[offset : offset + size], "little", signed=True)
