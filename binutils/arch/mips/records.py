"""The records of MIPS's own sections: ABI flags, options, libraries and conflicts."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from construct import Int8ub, Struct

from binutils.elf import schemas
from binutils.elf.file import ElfFile
from binutils.elf.schemas import Schema, Types

SHT_MIPS_REGINFO = 0x70000006
SHT_MIPS_OPTIONS = 0x7000000D
SHT_MIPS_ABIFLAGS = 0x7000002A

DT_MIPS_CONFLICT = 0x70000008
DT_MIPS_LIBLIST = 0x70000009
DT_MIPS_CONFLICTNO = 0x7000000B
DT_MIPS_LIBLISTNO = 0x70000010
DT_MIPS_OPTIONS = 0x70000029

ODK_REGINFO = 1


class AbiFlags(NamedTuple):
    version: int
    isa_level: int
    isa_revision: int
    gpr_size: int
    cpr1_size: int
    cpr2_size: int
    fp_abi: int
    isa_extension: int
    ases: int
    flags1: int
    flags2: int


class RegisterUse(NamedTuple):
    gpr_mask: int
    cpr_masks: tuple[int, ...]
    gp_value: int


class Option(NamedTuple):
    kind: int
    section: int
    info: int
    data: bytes


class Library(NamedTuple):
    name_offset: int
    time_stamp: int
    checksum: int
    version: int
    flags: int


def _abi_flags(t: Types) -> Struct:
    kinds = [t.half] + [Int8ub] * 6 + [t.word] * 4
    return Struct(**dict(zip(AbiFlags._fields, kinds, strict=True)))


def _option_header(t: Types) -> Struct:
    return Struct(kind=Int8ub, size=Int8ub, section=t.half, info=t.word)


def _register_use32(t: Types) -> Struct:
    return Struct(gpr=t.word, cpr0=t.word, cpr1=t.word, cpr2=t.word, cpr3=t.word, gp=t.word)


def _register_use64(t: Types) -> Struct:
    gpr, *cprs, _ = _register_use32(t).subcons
    return Struct(gpr, "pad" / t.word, *cprs, gp=t.xword)


def read_abi_flags(elf: ElfFile) -> AbiFlags | None:
    section = elf.section_of_type(SHT_MIPS_ABIFLAGS)
    if section is None:
        return None
    record, data = elf.layout.record(_abi_flags), section.raw()
    if len(data) != record.size:
        elf.image.warn(f"{section.label} has {len(data)} bytes, not {record.size}")
        return None
    return AbiFlags(*record.row(data))


def read_options(elf: ElfFile) -> Iterator[Option]:
    section = elf.section_of_type(SHT_MIPS_OPTIONS)
    if section is None:
        return
    header, data = elf.layout.record(_option_header), section.raw()
    offset = 0
    while offset + header.size <= len(data):
        kind, size, index, info = header.row(data, offset)
        if not header.size <= size <= len(data) - offset:
            elf.image.warn(f"the option at {offset:#x} in {section.label} has bad size {size}")
            return
        yield Option(kind, index, info, data[offset + header.size : offset + size])
        offset += size


def read_register_info(elf: ElfFile) -> RegisterUse | None:
    section = elf.section_of_type(SHT_MIPS_REGINFO)
    return register_use(elf, section.raw(), 32) if section else None


def register_use(elf: ElfFile, data: bytes, bits: int) -> RegisterUse | None:
    """The contents of a REGINFO section or option, in the layout of this class."""
    record = elf.layout.record(_register_use64 if bits == 64 else _register_use32)
    if len(data) < record.size:
        elf.image.warn(f"a REGINFO record has {len(data)} bytes, not {record.size}")
        return None
    row = record.row(data)
    return RegisterUse(row[0], row[-5:-1], row[-1])


def read_libraries(elf: ElfFile) -> list[Library]:
    rows = _counted_table(
        elf, schemas.library, DT_MIPS_LIBLIST, DT_MIPS_LIBLISTNO, "the library list"
    )
    return [Library(*row) for row in rows]


def read_conflicts(elf: ElfFile) -> list[int]:
    """The indexes of the dynamic symbols that a prelinked file must look up again."""
    what = "the conflict list"
    return [
        r[0] for r in _counted_table(elf, schemas.wide, DT_MIPS_CONFLICT, DT_MIPS_CONFLICTNO, what)
    ]


def _counted_table(
    elf: ElfFile, schema: Schema, address_tag: int, count_tag: int, what: str
) -> list[tuple[Any, ...]]:
    address, count = dynamic_value(elf, address_tag), dynamic_value(elf, count_tag)
    return rows_at(elf, schema, address, count, what) if address and count else []


def dynamic_value(elf: ElfFile, tag: int) -> int:
    return (elf.dynamic.get(tag) if elf.dynamic else 0) or 0


def rows_at(
    elf: ElfFile, schema: Schema, address: int, count: int, what: str
) -> list[tuple[Any, ...]]:
    """Those records of a table in memory that the file holds."""
    record, offset = elf.layout.record(schema), elf.offset_of(address)
    if offset is None:
        elf.image.warn(f"{what} is at {address:#x}, which no segment loads from the file")
        return []
    return list(record.rows(elf.image.read(offset, count * record.size, what)))
