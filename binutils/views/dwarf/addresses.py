"""`-wA`: each unit's part of `.debug_addr`."""

from collections.abc import Iterator

from binutils.dwarf import constants as d
from binutils.dwarf.reader import DwarfError
from binutils.dwarf.sections import DebugSection
from binutils.dwarf.units import Unit
from binutils.views.dwarf.dump import Dump, number


def _tables(dump: Dump, section: DebugSection) -> Iterator[tuple[Unit, list[int]]]:
    bases = (d.DW_AT_addr_base, d.DW_AT_GNU_addr_base)
    units = [unit for unit in dump.info.units if unit.stored(*bases) is not None]
    units.sort(key=lambda unit: unit.address_base)
    for place, unit in enumerate(units, 1):
        start, size = unit.address_base, unit.address_size
        end = units[place].address_base if place < len(units) else len(section.data)
        try:
            if unit.version >= 5:
                header = section.reader(max(0, start - 2 * unit.offset_size))
                end = min(end, header.length() + header.position) if end > start else start
            reader = section.reader(start, end)
            yield unit, [reader.fixed(size) for _ in range((reader.end - start) // size)]
        except DwarfError as error:
            section.warn("table", start, error)


def show(dump: Dump, section: DebugSection) -> None:
    if not dump.info.units:
        return
    dump.heading(section)
    dump.has_addresses = not dump.options.is_objdump
    for unit, addresses in _tables(dump, section):
        lines = [f"  For compilation unit at offset {number(unit.offset)}:", "\tIndex\tAddress"]
        width = 2 * unit.address_size
        lines += [f"\t{index}:\t{address:0{width}x}" for index, address in enumerate(addresses)]
        dump.out.line("\n".join(lines))
    dump.out.line()


def describe(dump: Dump, section: DebugSection) -> dict[str, object]:
    tables = _tables(dump, section)
    return {"tables": [{"unit": unit.offset, "addresses": found} for unit, found in tables]}
