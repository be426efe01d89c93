"""`-wp` and `-wt`: the tables of public names and types, plain or with GNU's kinds."""

from collections.abc import Iterator
from typing import NamedTuple

from binutils.dwarf.reader import DwarfError
from binutils.dwarf.sections import DebugSection
from binutils.views.dwarf.dump import Dump, json_text, number, shown

SYMBOL_KINDS = ("no info", "type", "variable", "function", "other", "unused5", "unused6", "unused7")


class _Table(NamedTuple):
    length: int
    version: int
    unit_offset: int
    unit_size: int
    names: list[tuple[int, int | None, bytes]]  # An offset in the unit, GNU's flags and a name.


def _tables(section: DebugSection) -> Iterator[_Table]:
    reader, has_flags = section.reader(), section.kind.startswith("gnu_")
    while (start := reader.position) < reader.end:
        table = None
        try:
            length = reader.length()
            part = reader.part(length)
            table = _Table(length, part.fixed(2), part.offset(), part.offset(), [])
            if table.version not in (2, 3):
                raise DwarfError(f"has version {table.version}; 2 and 3 are supported")
            while part.position < part.end and (offset := part.offset()):
                table.names.append((offset, part.byte() if has_flags else None, part.string()))
        except DwarfError as error:
            section.warn("table", start, error)
        if table is None:
            return
        yield table


def show(dump: Dump, section: DebugSection) -> None:
    dump.heading(section)
    has_flags = section.kind.startswith("gnu_")
    for table in _tables(section):
        lines = [
            f"  Length:                              {table.length}",
            f"  Version:                             {table.version}",
            f"  Offset into .debug_info section:     {number(table.unit_offset)}",
            f"  Size of area in .debug_info section: {table.unit_size}",
            "\n    Offset  Kind          Name" if has_flags else "\n    Offset\tName",
        ]
        for offset, flags, name in table.names:
            kind = "\t"
            if flags is not None:
                kind = f"  {'gs'[flags >> 7]},{SYMBOL_KINDS[flags >> 4 & 7]:<10}  "
            lines.append(f"    {offset:<6x}{kind}{shown(name)}")
        dump.out.line("\n".join(lines))
    dump.out.line()


def describe(dump: Dump, section: DebugSection) -> dict[str, object]:
    names = []
    for table in _tables(section):
        for offset, flags, name in table.names:
            row = {"name": json_text(name), "entry": table.unit_offset + offset}
            if flags is not None:
                row |= {"kind": SYMBOL_KINDS[flags >> 4 & 7], "static": flags >= 0x80}
            names.append(row)
    return {"names": names}
