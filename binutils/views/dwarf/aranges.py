"""`-wr`: the addresses that each unit describes."""

from binutils.dwarf.aranges import address_tables
from binutils.dwarf.sections import DebugSection
from binutils.views.dwarf.dump import Dump, number


def show(dump: Dump, section: DebugSection) -> None:
    dump.heading(section)
    for table in address_tables(section):
        width = 2 * (table.address_size + table.segment_size)
        lines = [
            f"  Length:                   {table.length}",
            f"  Version:                  {table.version}",
            f"  Offset into .debug_info:  {number(table.unit_offset)}",
            f"  Pointer Size:             {table.address_size}",
            f"  Segment Size:             {table.segment_size}",
            "\n    Address            Length" if width > 8 else "\n    Address    Length",
        ]
        lines += [f"    {address:0{width}x} {size:0{width}x}" for address, size in table.ranges]
        dump.out.line("\n".join(lines))
    dump.out.line()


def describe(dump: Dump, section: DebugSection) -> dict[str, object]:
    tables = [
        {
            "unit": table.unit_offset,
            "ranges": [{"start": at, "end": at + size} for at, size in table.ranges if at or size],
        }
        for table in address_tables(section)
    ]
    return {"tables": tables}
