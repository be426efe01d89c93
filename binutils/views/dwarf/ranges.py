"""`-wR`: the range lists of `.debug_ranges` and `.debug_rnglists`."""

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
    resolved_lists,
    stored_address,
    units_of,
)
from binutils.views.dwarf.numbers import order_note

_RANGES = frozenset([d.DW_AT_ranges])
_COLUMNS = "    Offset   Begin    End"


def show(dump: Dump, section: DebugSection) -> None:
    dump.heading(section)
    if section.kind == "ranges":
        _show_early(dump, section)
        return
    for table in list_tables(section):
        dump.out.line(f" Table at Offset: {number(table.start)}:\n{table.text('Offsets')}")
        # Of a table without offsets, GNU shows only the first list.
        for _ in range(max(1, len(table.offsets))):
            reader = table.reader
            start = reader.position
            dump.out.line(f"\n  Offset: {number(start)}, Index: {number(start - table.base)}")
            dump.out.line(_COLUMNS)
            try:
                if start < reader.end:
                    _show_list(dump, table, reader)
            except DwarfError as error:
                section.warn("list", start, error)
                break
        dump.out.line()


def _show_list(dump: Dump, table: ListTable, reader: Reader) -> None:
    size, base = table.address_size, 0
    width, mask = 2 * size, (1 << 8 * size) - 1

    def indexed(index: int) -> int:
        # GNU takes every index to be of the first unit's table.
        return stored_address(dump, 2 * reader.offset_size + index * size, size)

    for offset, kind, start, end, _ in lists.items(reader, size, False):
        if kind == d.DW_LLE_end_of_list:
            text = "<End of list>"
        elif kind == d.DW_LLE_base_address:
            base, text = start, f"{start:0{width}x} (base address)"
        elif kind == d.DW_LLE_base_addressx:
            base = indexed(start)
            text = f"{start & mask:0{width}x} (base address index) {base:0{width}x} (base address)"
        else:
            if kind in (d.DW_LLE_startx_endx, d.DW_LLE_startx_length):
                start = indexed(start)
            if kind == d.DW_LLE_offset_pair:
                start, end = start + base, end + base
            elif kind != d.DW_LLE_start_end:
                end = indexed(end) if kind == d.DW_LLE_startx_endx else start + end
            text = f"{start & mask:0{width}x} {end & mask:0{width}x} {order_note(start, end)}"
        dump.out.line(f"    {offset:08x} {text}")


def _show_early(dump: Dump, section: DebugSection) -> None:
    owners: dict[int, Unit] = {}
    for unit in units_of(dump, section):
        for _, form, offset in unit.numbers(_RANGES):
            if lists.is_pointer(form, min(unit.version, 3)):
                owners.setdefault(offset, unit)
    if not owners:
        if dump.info.units:
            dump.out.line("No range lists in .debug_info section.")
        return
    dump.out.line("\n" + _COLUMNS)
    allowance = Allowance(section)
    for offset, unit in sorted(owners.items()):
        reader, lines = section.reader(offset), list[str]()
        try:
            _add_early_list(lines, unit, reader)
        except DwarfError as error:
            section.warn("list", offset, error)
        dump.out.write("".join(lines))
        allowance.spend(reader.position - offset)
    dump.out.line()


def _add_early_list(lines: list[str], unit: Unit, reader: Reader) -> None:
    size, base, place = unit.address_size, unit.base_address, f"    {reader.position:08x}"
    width, mask = 2 * size, (1 << 8 * size) - 1
    # GNU takes an empty range at the start of a section for the end of the list.
    for _, kind, start, end, _ in lists.early_items(reader, size, False, set()):
        if kind == d.DW_LLE_end_of_list:
            lines.append(f"{place} <End of list>\n")
        elif kind == d.DW_LLE_base_address:
            base = start
            lines.append(f"{place} {mask:x} {base:0{width}x} (base address)\n")
        else:
            span = f"{base + start & mask:0{width}x} {base + end & mask:0{width}x}"
            lines.append(f"{place} {span}{order_note(start, end)}\n")


def describe(dump: Dump, section: DebugSection) -> dict[str, object]:
    return {"lists": resolved_lists(dump, section, _RANGES)}
