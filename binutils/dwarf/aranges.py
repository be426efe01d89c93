"""`.debug_aranges`: which unit describes which addresses."""

# Compiled by mypyc.

from collections.abc import Iterator
from typing import NamedTuple

from binutils.dwarf.reader import DwarfError
from binutils.dwarf.sections import DebugSection


class AddressTable(NamedTuple):
    length: int
    version: int
    unit_offset: int
    address_size: int
    segment_size: int
    ranges: list[tuple[int, int]]  # Addresses and sizes, with the zeroes that end them.


def address_tables(section: DebugSection) -> Iterator[AddressTable]:
    """Damage ends them with a warning."""
    reader = section.reader()
    while (start := reader.position) < reader.end:
        try:
            length = reader.length()
            table = reader.part(length)
            version, unit_offset = table.fixed(2), table.offset()
            address_size, segment_size = table.byte(), table.byte()
            size = address_size + segment_size
            if version not in (2, 3):
                raise DwarfError(f"has version {version}; 2 and 3 are supported")
            if size not in (1, 2, 4, 8):
                raise DwarfError(f"has addresses of {size} bytes")
        except DwarfError as error:
            section.warn("table", start, error)
            return
        table.position += (start - table.position) % (2 * size)
        count = (table.end - table.position) // (2 * size)
        ranges = [(table.fixed(size), table.fixed(size)) for _ in range(count)]
        yield AddressTable(length, version, unit_offset, address_size, segment_size, ranges)
