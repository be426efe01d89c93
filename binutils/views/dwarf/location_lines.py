"""The lines of `-wo` for the lists of one unit, written straight into a buffer."""

# Compiled by mypyc.

from collections.abc import Callable, Iterator
from typing import Final, final

from librt.strings import BytesWriter

from binutils.digits import write_hex
from binutils.dwarf import constants as d
from binutils.dwarf.lists import Item, is_pointer
from binutils.dwarf.reader import Reader
from binutils.dwarf.sections import DebugSection
from binutils.dwarf.units import Unit
from binutils.views.dwarf.numbers import order_note

_NO_VIEWS: Final = -1


def list_pointers(
    unit: Unit, section: DebugSection, rows: list[tuple[int, int, int]]
) -> list[tuple[int, int, bool]]:
    """The offsets of each list and of its views, and whether its function has a frame base."""
    found: list[tuple[int, int, bool]] = []
    has_frame_base, early_views = False, _NO_VIEWS
    forms = {form for form in unit.storages if is_pointer(form, unit.version)}
    share = unit.share(section.kind)
    for attribute, form, offset in rows:
        if attribute in (0, d.DW_AT_frame_base):
            has_frame_base = attribute != 0
        if not attribute or form not in forms:
            continue
        if form == d.DW_FORM_loclistx:
            offset = unit.list_offset(section.kind, offset)
        else:
            offset += share
        if attribute != d.DW_AT_GNU_locviews:
            found.append((offset, early_views, has_frame_base))
            early_views = _NO_VIEWS
        elif found and found[-1][1] == _NO_VIEWS:
            found[-1] = found[-1][0], offset, found[-1][2]
        else:
            early_views = offset
    return sorted({(row[0], row[1]): row for row in reversed(found)}.values())


@final
class LocationLines:
    """`spell` is asked for an expression that is not in `kept`, and may put its answer there."""

    def __init__(
        self,
        address_size: int,
        base: int,
        address: Callable[[int], int],
        spell: Callable[[bytes, bool], bytes],
        kept: list[dict[bytes, bytes]],
    ) -> None:
        self.out = BytesWriter()
        self.is_early = False  # Before DWARF 5.
        self.is_split = False
        self._width = 2 * address_size
        self._mask = (1 << 8 * address_size) - 1
        self._unmasked = min(self._mask, 1 << 60)
        self._base = base
        self._address = address
        self._spell = spell
        self._kept = kept  # Without a frame base, and with one.

    def take(self) -> bytes:
        text, self.out = self.out.getvalue(), BytesWriter()
        return text

    def _number(self, before: bytes, value: int, width: int) -> None:
        self.out.write(before)
        write_hex(self.out, value if 0 <= value <= self._unmasked else value & self._mask, width)

    def _pair(self, offset: int, first: int, second: int) -> None:
        self._place(offset)
        self._number(b" v", first, self._width - 1)
        self._number(b" v", second, self._width - 1)

    def _place(self, offset: int) -> None:
        self.out.write(b"    ")
        write_hex(self.out, offset, 8)

    def _add_views(self, reader: Reader) -> None:
        self.out.append(0x0A)
        while reader.position < reader.end:
            offset = reader.position
            self._pair(offset, reader.uleb(), reader.uleb())
            self.out.write(b" location view pair\n")
        self.out.append(0x0A)

    def add_list(
        self, items: Iterator[Item], reader: Reader, views_offset: int, has_frame_base: bool
    ) -> None:
        """`reader` is that of `items`, and still at the first."""
        data, big_endian = reader.data, reader.big_endian
        if 0 <= views_offset < reader.position:
            self._add_views(Reader(data, big_endian, views_offset, reader.position))
        views = None if views_offset == _NO_VIEWS else Reader(data, big_endian, views_offset)
        out, base, kept = self.out, self._base, self._kept[1 if has_frame_base else 0]
        first = second = 0  # The views.
        for offset, kind, start, end, code in items:
            if kind == d.DW_LLE_end_of_list:
                self._place(offset)
                out.write(b" <End of list>")
            elif kind == d.DW_LLE_GNU_view_pair:
                first, second = start, end
                self._pair(offset, start, end)
                out.write(b" views for:")
            elif kind == d.DW_LLE_base_address or kind == d.DW_LLE_base_addressx:
                base = start if kind == d.DW_LLE_base_address else self._address(start)
                self._place(offset)
                self._number(b" %x " % self._mask if self.is_early else b" ", base, self._width)
                out.write(b" (base address)")
            else:
                if views is None:
                    self._place(offset)
                else:
                    place, first, second = views.position, views.uleb(), views.uleb()
                    self._pair(offset, first, second)
                    out.write(b" views at ")
                    write_hex(out, place, 8)
                    out.write(b" for:\n            ")
                size = self._span(kind, start, end, base)
                out.write(kept.get(code) or self._spell(code, has_frame_base))
                if size <= 0:
                    out.write(order_note(0, size or second - first).encode())
                first = second = 0
            out.append(0x0A)

    def _span(self, kind: int, start: int, end: int, base: int) -> int:
        """Returns its size, or 1 if that is not known."""
        if self.is_split and self.is_early:
            left = f"{start:08x}" if kind == d.DW_LLE_offset_pair else f"[{start}]".rjust(8)
            right = f"[{end}]".rjust(8) if kind == d.DW_LLE_startx_endx else f"{end:08x}"
            self.out.write(f" {left} {right}".encode())
            return 1
        if kind == d.DW_LLE_startx_endx or kind == d.DW_LLE_startx_length:
            start = self._address(start)
        if kind == d.DW_LLE_offset_pair:
            start, end = start + base, end + base
        elif kind != d.DW_LLE_start_end:
            end = self._address(end) if kind == d.DW_LLE_startx_endx else start + end
        self._number(b" ", start, self._width)
        self._number(b" ", end, self._width)
        return end - start
