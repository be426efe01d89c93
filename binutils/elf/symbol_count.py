"""How many dynamic symbols there are. Nothing that the loader reads states it."""

from typing import TYPE_CHECKING

from binutils.elf import constants as c
from binutils.elf import schemas
from binutils.elf.hashes import sysv_symbol_count
from binutils.elf.headers import Section

if TYPE_CHECKING:
    from binutils.elf.dynamic import Dynamic

_TABLE_TAGS = (
    *(c.DT_STRTAB, c.DT_HASH, c.DT_GNU_HASH, c.DT_VERSYM, c.DT_VERDEF, c.DT_VERNEED),
    *(c.DT_REL, c.DT_RELA, c.DT_RELR, c.DT_JMPREL),
)


def count_symbols(dynamic: "Dynamic", table: Section, stated: int | None) -> int:
    """`stated` is a section header's count, which stands unless the evidence is against it.

    The table holds every symbol that a relocation uses, and normally ends before the next
    table starts. Between those bounds the hash tables decide.
    """
    capacity = table.room // table.entry_size
    following = [(dynamic.get(tag) or 0) - table.address for tag in _TABLE_TAGS]
    gap = min([table.room, *(distance for distance in following if distance > 0)])
    most = gap // table.entry_size
    least = _highest_used(dynamic, table, most, capacity) + 1
    if stated is not None and least <= stated == most:
        return stated
    hashed = [count for count in _hashed_counts(dynamic) if least <= count <= max(most, least)]
    if stated is not None and least <= stated <= most and (stated in hashed or not hashed):
        return stated
    return max(hashed, default=least)


def _hashed_counts(dynamic: "Dynamic") -> list[int]:
    sysv, gnu = dynamic.hash_table(), dynamic.gnu_hash()
    return [
        sysv_symbol_count(sysv, dynamic.machine) if sysv else 0,
        # With nothing exported, a GNU hash table says nothing of the imports.
        gnu.symbol_count if gnu and gnu.chains else 0,
        (dynamic.get(c.DT_MIPS_SYMTABNO) or 0) if dynamic.machine == c.EM_MIPS else 0,
    ]


def _highest_used(dynamic: "Dynamic", table: Section, most: int, capacity: int) -> int:
    layout, infos = table.image.layout, _relocation_infos(dynamic)
    shift = 32 if layout.bits == 64 else 8
    if layout.bits == 64 and dynamic.machine == c.EM_MIPS and not layout.big_endian:
        infos, shift = [info & 0xFFFFFFFF for info in infos], 0
    highest = max(infos, default=0) >> shift
    if highest < most:
        return highest
    # An index past the next table is either damage or a symbol that was hidden there.
    indexes = {info >> shift for info in infos}
    real = (i for i in indexes if i < most or (i < capacity and _is_import(dynamic, table, i)))
    return max(real, default=0)


def _relocation_infos(dynamic: "Dynamic") -> list[int]:
    infos: list[int] = []
    for table in dynamic.unlinked_relocation_tables():
        if table.type == c.SHT_RELR:
            continue
        layout = table.image.layout
        record = layout.record(schemas.rela if table.type == c.SHT_RELA else schemas.rel)
        # The loader takes the leading entries for relative ones without looking at them.
        tag = {"DT_RELA": c.DT_RELACOUNT, "DT_REL": c.DT_RELCOUNT}.get(table.name)
        first = (dynamic.get(tag) or 0) if tag else 0
        infos += record.column(table.table(record.size, first, table.size), "r_info")
    return infos


def _is_import(dynamic: "Dynamic", table: Section, index: int) -> bool:
    record = table.image.layout.record(schemas.symbol)
    symbol = record.unpack(table.image.read(table.offset + index * record.size, record.size, ""))
    strings = dynamic.string_table()
    is_named = strings is not None and 0 < symbol["st_name"] < strings.room
    is_external = symbol["st_info"] >> 4 in (c.STB_GLOBAL, c.STB_WEAK)
    return bool(is_named and is_external and symbol["st_shndx"] == c.SHN_UNDEF)
