"""`-wo`: the location lists of `.debug_loc` and `.debug_loclists`, with GCC's views."""

from collections.abc import Iterator
from itertools import accumulate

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
from binutils.views.dwarf.location_lines import LocationLines, list_pointers
from binutils.views.dwarf.numbers import order_note
from binutils.views.dwarf.sharing import show_in_turns
from binutils.views.dwarf.spelling import LOCATIONS

_POINTERS = LOCATIONS - {d.DW_AT_loclists_base} | {d.DW_AT_GNU_locviews}
_RELOCATED = "This section has relocations - addresses seen here may not be accurate."
_MIXED = "the location lists end at a table without offsets, as GNU's do; --json has them all"
_PIECE = 1 << 18  # Of output.
_MOST_KEPT = 1 << 16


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
    units, listing = units_of(dump, section), _Listing(dump, section)
    if section.kind == "loc" and section.suffix and dump.info is not dump.program:
        units = []  # GNU lists them only if their file is the one that was asked for.
    places = list(accumulate((unit.length for unit in units), initial=0))[:-1]
    show_in_turns(dump, section, places, lambda chosen: listing.pieces(units[chosen]), "abbrev")
    dump.out.line()


class _Listing:
    def __init__(self, dump: Dump, section: DebugSection) -> None:
        self._expressions = dump.expressions
        self._section = section
        self._allowance = Allowance(section)
        self._kept: dict[tuple[int, int], list[dict[bytes, bytes]]] = {}

    def pieces(self, units: list[Unit]) -> Iterator[bytes]:
        for unit in units:
            lines = self._lines_for(unit)
            try:
                rows = unit.numbers(_POINTERS)
                for offset, views, is_framed in list_pointers(unit, self._section, rows):
                    self._allowance.spend(self._add(lines, unit, offset, views, is_framed))
                    if len(lines.out) > _PIECE:
                        yield lines.take()
            except DwarfError as error:
                unit.section.warn("unit", unit.offset, error)
                yield lines.take()
                return
            yield lines.take()

    def _lines_for(self, unit: Unit) -> LocationLines:
        sizes, expressions = (unit.address_size, unit.reference_size), self._expressions
        kept = self._kept.setdefault(sizes, [{}, {}])

        def spell(code: bytes, has_frame_base: bool) -> bytes:
            text = f" ({expressions.text(code, *sizes, unit.offset)})".encode()
            if expressions.uses_frame_base and not has_frame_base:
                text += b" [without DW_AT_frame_base]"
            if not expressions.uses_unit and len(kept[has_frame_base]) < _MOST_KEPT:
                kept[has_frame_base][code] = text
            return text

        if unit.has_addresses:
            lines = LocationLines(unit.address_size, unit.base_address, unit.address, spell, kept)
        else:
            lines = LocationLines(unit.address_size, 0, lambda index: 0, spell, kept)
        lines.is_early, lines.is_split = unit.version < 5, bool(self._section.suffix)
        return lines

    def _add(
        self, lines: LocationLines, unit: Unit, offset: int, views: int, has_frame_base: bool
    ) -> int:
        """Returns how many bytes it has read."""
        section = self._section
        reader = section.reader(offset)
        try:
            lines.add_list(self._items(unit, reader), reader, views, has_frame_base)
        except DwarfError as error:
            section.warn("list", offset, error)
        return reader.position - (views if 0 <= views < offset else offset)

    def _items(self, unit: Unit, reader: Reader) -> Iterator[lists.Item]:
        if unit.version >= 5:
            return lists.items(reader, unit.address_size, True)
        if self._section.suffix:
            return lists.split_items(reader)
        return lists.early_items(reader, unit.address_size, True, self._section.relocated)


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
            text = f"{start & mask:0{width}x} {end & mask:0{width}x} "
            text += order_note(start, end).lstrip() + expression
        yield f"    {offset:08x} {text}\n"


def describe(dump: Dump, section: DebugSection) -> dict[str, object]:
    return {"lists": resolved_lists(dump, section, LOCATIONS)}
