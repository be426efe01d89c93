"""`-wO`: the tables of `.debug_str_offsets`."""

from collections.abc import Iterator
from typing import NamedTuple

from binutils.dwarf.reader import DwarfError
from binutils.dwarf.sections import DebugSection
from binutils.views.dwarf.dump import Dump, json_text, number, string_at


class _Table(NamedTuple):
    start: int
    length: int
    version: int | None  # GNU's split DWARF 4 has no header.
    offset_size: int
    offsets: list[int]


def _tables(dump: Dump, section: DebugSection) -> Iterator[_Table]:
    reader = section.reader()
    is_bare = section.suffix and all(unit.version < 5 for unit in dump.info.units)
    while (start := reader.position) < reader.end:
        try:
            length = reader.end if is_bare else reader.length()
            table, version, size = reader.part(length), None, reader.offset_size
            if not is_bare:
                version, _ = table.fixed(2), table.fixed(2)
        except DwarfError as error:
            section.warn("table", start, error)
            return
        offsets = [table.offset() for _ in range((table.end - table.position) // size)]
        yield _Table(start, length, version, size, offsets)


def show(dump: Dump, section: DebugSection) -> None:
    dump.heading(section)
    strings, line = dump.info.sections.beside(section, "str"), dump.out.line
    for table in _tables(dump, section):
        line(f"    Length: {number(table.length)}")
        if table.version is not None:
            line(f"    Version: {number(table.version)}")
        line("       Index   Offset [String]")
        for index, offset in enumerate(table.offsets):
            text = string_at(strings, ".debug_str", offset)
            line(f"    {index:8} {offset:0{2 * table.offset_size}x}  {text}")


def describe(dump: Dump, section: DebugSection) -> dict[str, object]:
    strings = dump.info.sections.beside(section, "str")

    def text(offset: int) -> str | None:
        found = strings.string(offset) if strings else None
        return None if found is None else json_text(found)

    tables = _tables(dump, section)
    return {"tables": ({"offset": t.start, "strings": map(text, t.offsets)} for t in tables)}
