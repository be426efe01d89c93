"""What the views of range lists and of location lists share."""

from collections.abc import Iterator
from typing import NamedTuple

from binutils.dwarf import constants as d
from binutils.dwarf import forms, lists
from binutils.dwarf.reader import DwarfError, Reader
from binutils.dwarf.sections import DebugSection
from binutils.dwarf.units import Unit
from binutils.views.dwarf.dump import Dump, number


class ListTable(NamedTuple):
    """The header of one unit's lists in DWARF 5."""

    start: int
    length: int
    version: int
    address_size: int
    segment_size: int
    base: int  # What `offsets` count from.
    offsets: list[int]
    reader: Reader  # At the first list.

    def text(self, offsets_title: str) -> str:
        lines = [
            f"  Length:          {number(self.length)}",
            f"  DWARF version:   {self.version}",
            f"  Address size:    {self.address_size}",
            f"  Segment size:    {self.segment_size}",
            f"  Offset entries:  {len(self.offsets)}",
        ]
        if self.offsets:
            lines.append(f"\n   {offsets_title} starting at {number(self.base)}:")
            lines += [f"    [{index:6}] {number(at)}" for index, at in enumerate(self.offsets)]
        return "\n".join(lines)


def list_tables(section: DebugSection) -> Iterator[ListTable]:
    """Damage ends them with a warning."""
    reader = section.reader()
    while (start := reader.position) < reader.end:
        try:
            length = reader.length()
            part = reader.part(length)
            version, size, segment_size, count = (
                part.fixed(2),
                part.byte(),
                part.byte(),
                part.fixed(4),
            )
            if version != 5:
                raise DwarfError(f"has version {version}; only 5 is supported")
            if not 1 <= size <= 8 or segment_size:
                raise DwarfError(f"has addresses of {size} bytes and segments of {segment_size}")
            base, offsets = part.position, [part.offset() for _ in range(count)]
        except DwarfError as error:
            section.warn("table", start, error)
            return
        yield ListTable(start, length, version, size, segment_size, base, offsets, part)


class Allowance:
    """Lists may overlap, so a damaged file could have the same bytes read without end."""

    def __init__(self, section: DebugSection) -> None:
        self._left = 16 * len(section.data) + (1 << 16)

    def spend(self, size: int) -> None:
        self._left -= size
        if self._left < 0:
            raise DwarfError("has lists that overlap again and again")


def stored_address(dump: Dump, position: int, size: int) -> int:
    """What lies at an offset in `.debug_addr`, or zero."""
    if not dump.has_addresses:
        return 0
    table = dump.info.sections.get("addr") or dump.program.sections.get("addr")
    return table.reader(position).fixed(size) if table and position + size <= len(table.data) else 0


def units_of(dump: Dump, section: DebugSection) -> list[Unit]:
    """Those whose lists lie in `section`."""
    is_new = section.kind.endswith("lists")
    units = [unit for unit in dump.info.units if (unit.version >= 5) == is_new]
    return [unit for unit in units if unit.section.suffix == section.suffix]


def resolved_lists(
    dump: Dump, section: DebugSection, attributes: frozenset[int]
) -> Iterator[dict[str, object]]:
    """For JSON: each list that an entry refers to, with true addresses."""
    has_expressions, allowance = section.kind.startswith("loc"), Allowance(section)
    for unit in units_of(dump, section):
        rows = unit.numbers(attributes - {d.DW_AT_loclists_base})
        pointers = {
            (at, form in forms.LIST_INDEXES)
            for _, form, at in rows
            if lists.is_pointer(form, unit.version) or form == d.DW_FORM_rnglistx
        }
        for offset, is_indexed in sorted(pointers) if unit.has_addresses else ():
            try:
                if is_indexed:
                    offset = unit.list_offset(section.kind, offset)
                spans = list(lists.spans(unit, offset, has_expressions, is_indexed))
                allowance.spend(len(spans))
            except DwarfError as error:
                section.warn("list", offset, error)
                return
            ranges = [
                {
                    "start": start,
                    "end": end,
                    **({"expression": code.hex()} if has_expressions else {}),
                }
                for start, end, code in spans
            ]
            yield {"unit": unit.offset, "offset": offset, "ranges": ranges}
