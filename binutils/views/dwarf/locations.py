"""`-wo`: the location lists of `.debug_loc` and `.debug_loclists`, with GCC's views."""

from collections.abc import Iterator
from functools import lru_cache

from binutils.dwarf import constants as d
from binutils.dwarf import lists
from binutils.dwarf.reader import DwarfError, Reader
from binutils.dwarf.sections import DebugSection
from binutils.dwarf.units import Unit
from binutils.views.dwarf.dump import Dump, number
from binutils.views.dwarf.list_tables import (
    Allowance,
    ListTable,
    list_tables,
    order_note,
    resolved_lists,
    stored_address,
    units_of,
)
from binutils.views.dwarf.spelling import LOCATIONS

_POINTERS = LOCATIONS - {d.DW_AT_loclists_base} | {d.DW_AT_GNU_locviews}
_RELOCATED = "This section has relocations - addresses seen here may not be accurate."
_MIXED = "the location lists end at a table without offsets, as GNU's do; --json has them all"
_NO_VIEWS = -1
_BASES = (d.DW_LLE_base_address, d.DW_LLE_base_addressx)


def show(dump: Dump, section: DebugSection) -> None:
    if section.kind == "loclists":
        first = next(list_tables(section), None)
        if first is None:
            return
        if first.offsets:
            dump.heading(section)
            for table in list_tables(section):
                _show_table(dump, table)
                if not table.offsets:
                    dump.options.remark(f"{dump.elf.path}: {_MIXED}")
                    break
            return
    if not dump.info.units:
        return
    dump.heading(section)
    if section.data and 0 in section.relocated:
        dump.out.line(f" Warning: {_RELOCATED}\n")
    dump.out.line("    Offset   Begin            End              Expression")
    allowance = Allowance(section)
    for unit in units_of(dump, section):
        listing = _UnitLists(dump, section, unit)
        for (offset, views), has_frame_base in sorted(_pointers(unit, section).items()):
            allowance.spend(listing.add(offset, views, has_frame_base))
            dump.out.write("".join(listing.lines))
            listing.lines.clear()
    dump.out.line()


def _pointers(unit: Unit, section: DebugSection) -> dict[tuple[int, int], bool]:
    """The offsets of each list and of its views, and whether its function has a frame base."""
    found: list[list[int]] = []
    has_frame_base, early_views = False, _NO_VIEWS
    for attribute, form, offset in unit.numbers(_POINTERS):
        if attribute in (0, d.DW_AT_frame_base):
            has_frame_base = attribute != 0
        if not lists.is_pointer(form, unit.version):
            continue
        if form == d.DW_FORM_loclistx:
            offset = unit.list_offset(section.kind, offset)
        else:
            offset += unit.share(section.kind)
        if attribute != d.DW_AT_GNU_locviews:
            found.append([offset, early_views, has_frame_base])
            early_views = _NO_VIEWS
        elif found and found[-1][1] == _NO_VIEWS:
            found[-1][1] = offset
        else:
            early_views = offset
    return {(offset, views): bool(framed) for offset, views, framed in reversed(found)}


@lru_cache(maxsize=4096)
def _pair_text(first: int, second: int, width: int) -> str:
    return f"v{first:0{width}x} v{second:0{width}x}"


class _UnitLists:
    def __init__(self, dump: Dump, section: DebugSection, unit: Unit) -> None:
        self._expressions = dump.expressions
        self._section = section
        self._unit = unit
        self._width = 2 * unit.address_size
        self._mask = (1 << 8 * unit.address_size) - 1
        self._span_format = f"%0{self._width}x %0{self._width}x"
        self.lines: list[str] = []

    def add(self, offset: int, views: int, has_frame_base: bool) -> int:
        """Returns how many bytes it has read."""
        reader, pairs = self._section.reader(offset), self._section.reader(max(0, views), offset)
        try:
            if 0 <= views < offset:
                self._add_views(pairs)
            self._add_list(reader, views, has_frame_base)
        except DwarfError as error:
            self._section.warn("list", offset, error)
        return reader.position - offset + pairs.position - max(0, views)

    def _pair(self, first: int, second: int) -> str:
        return _pair_text(first & self._mask, second & self._mask, self._width - 1)

    def _add_views(self, reader: Reader) -> None:
        self.lines.append("\n")
        while (offset := reader.position) < reader.end:
            pair = self._pair(reader.uleb(), reader.uleb())
            self.lines.append(f"    {offset:08x} {pair} location view pair\n")
        self.lines.append("\n")

    def _items(self, reader: Reader) -> Iterator[lists.Item]:
        size = self._unit.address_size
        if self._unit.version >= 5:
            return lists.items(reader, size, True)
        if self._section.suffix:
            return lists.split_items(reader)
        return lists.early_items(reader, size, True, self._section.relocated)

    def _add_list(self, reader: Reader, views: int, has_frame_base: bool) -> None:
        unit, width, mask = self._unit, self._width, self._mask
        pairs = None if views == _NO_VIEWS else self._section.reader(views)
        base = unit.base_address if unit.has_addresses else 0
        pair = (0, 0)
        for offset, kind, start, end, code in self._items(reader):
            if kind == d.DW_LLE_end_of_list:
                text = "<End of list>"
            elif kind == d.DW_LLE_GNU_view_pair:
                text, pair = f"{self._pair(start, end)} views for:", (start, end)
            elif kind in _BASES:
                base = start if kind == d.DW_LLE_base_address else self._address(start)
                text = f"{mask:x} " * (unit.version < 5) + f"{base:0{width}x} (base address)"
            else:
                text = ""
                if pairs:
                    place = f"views at {pairs.position:08x} for:\n             "
                    pair = pairs.uleb(), pairs.uleb()
                    text = f"{self._pair(*pair)} {place}"
                span, note = self._span(kind, start, end, base, pair)
                pair = (0, 0)
                text += f"{span} {self._expression(code, has_frame_base)}{note}"
            self.lines.append(f"    {offset:08x} {text}\n")

    def _address(self, index: int) -> int:
        return self._unit.address(index) if self._unit.has_addresses else 0

    def _span(
        self, kind: int, start: int, end: int, base: int, views: tuple[int, int]
    ) -> tuple[str, str]:
        if self._section.suffix and self._unit.version < 5:
            first = f"{start:08x}" if kind == d.DW_LLE_offset_pair else f"{f'[{start}]':>8}"
            second = f"{f'[{end}]':>8}" if kind == d.DW_LLE_startx_endx else f"{end:08x}"
            return f"{first} {second}", ""
        if kind in (d.DW_LLE_startx_endx, d.DW_LLE_startx_length):
            start = self._address(start)
        if kind == d.DW_LLE_offset_pair:
            start, end = start + base, end + base
        elif kind != d.DW_LLE_start_end:
            end = self._address(end) if kind == d.DW_LLE_startx_endx else start + end
        note = order_note(*views) if start == end else order_note(start, end)
        return self._span_format % (start & self._mask, end & self._mask), note

    def _expression(self, code: bytes, has_frame_base: bool) -> str:
        unit, expressions = self._unit, self._expressions
        sizes = unit.address_size, unit.storages[d.DW_FORM_ref_addr]
        text = f"({expressions.text(code, *sizes, unit.offset)})"
        is_lacking = expressions.uses_frame_base and not has_frame_base
        return text + " [without DW_AT_frame_base]" if is_lacking else text


def _show_table(dump: Dump, table: ListTable) -> None:
    """A table with offsets, which GNU lists without a look at the units."""
    dump.out.line(f"Table at Offset {number(table.start)}\n{table.text('Offset Entries')}")
    reader = table.reader
    for index in range(len(table.offsets)):
        dump.out.line(f"\n   Offset Entry {index}")
        dump.out.write("".join(_table_lines(dump, table, reader)))
    if table.offsets:
        dump.out.line("\n")


def _table_lines(dump: Dump, table: ListTable, reader: Reader) -> Iterator[str]:
    size, base = table.address_size, 0
    width, mask = 2 * size, (1 << 8 * size) - 1
    for offset, kind, start, end, code in lists.items(reader, size, True):
        if kind == d.DW_LLE_end_of_list:
            text = "<End of list>"
        elif kind == d.DW_LLE_base_address:
            text = f"{start:0{width}x} (base address)"
        elif kind == d.DW_LLE_base_addressx:
            # GNU takes the index for an offset in the section.
            base = stored_address(dump, start, size)
            text = (
                f"{start & mask:0{width}x} (index into .debug_addr) {base:0{width}x} (base address)"
            )
        else:
            if kind in (d.DW_LLE_startx_endx, d.DW_LLE_startx_length):
                start = stored_address(dump, start, size)
            if kind in (d.DW_LLE_start_length, d.DW_LLE_startx_length):
                end += start
            elif kind == d.DW_LLE_startx_endx:
                end = stored_address(dump, end, size)
            expression = dump.expressions.text(code, size, reader.offset_size)
            text = f"{start & mask:0{width}x} {end & mask:0{width}x} {expression}"
            text += order_note(start, end)
        yield f"    {offset:08x} {text}\n"


def describe(dump: Dump, section: DebugSection) -> dict[str, object]:
    return {"lists": resolved_lists(dump, section, LOCATIONS)}
