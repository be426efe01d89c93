"""Range lists and location lists, in the layouts of DWARF 5, of earlier versions and of GNU's."""

# Compiled by mypyc.

from collections.abc import Iterator
from typing import TYPE_CHECKING, Final

from binutils.dwarf import constants as d
from binutils.dwarf.reader import DwarfError, Reader, wrapped

if TYPE_CHECKING:
    from binutils.dwarf.units import Unit

# An item of any layout: its offset, its kind as a `DW_LLE_`, two numbers and an expression.
Item = tuple[int, int, int, int, bytes]

# Ranges have no default, so their later kinds are numbered one lower.
_RANGE_KINDS: Final = {kind: kind + (kind >= d.DW_RLE_base_address) for kind in range(8)}
_BARE: Final = frozenset(
    (d.DW_LLE_end_of_list, d.DW_LLE_base_addressx, d.DW_LLE_base_address, d.DW_LLE_GNU_view_pair)
)


def is_pointer(form: int, version: int) -> bool:
    """Whether a location of this form is a list, and no constant."""
    if form in (d.DW_FORM_data4, d.DW_FORM_data8):
        return version < 4
    return form in (d.DW_FORM_sec_offset, d.DW_FORM_loclistx)


def items(reader: Reader, size: int, has_expressions: bool) -> Iterator[Item]:
    """A list of DWARF 5, its end included. `size` is that of an address."""
    kind = -1
    while kind != d.DW_LLE_end_of_list:
        offset, code, first, second = reader.position, reader.byte(), 0, 0
        kind = code if has_expressions else _RANGE_KINDS.get(code, -1)
        if d.DW_LLE_startx_endx <= kind <= d.DW_LLE_offset_pair or kind == d.DW_LLE_GNU_view_pair:
            first, second = reader.uleb(), reader.uleb()
        elif kind == d.DW_LLE_base_addressx:
            first = reader.uleb()
        elif kind == d.DW_LLE_base_address:
            first = reader.fixed(size)
        elif kind == d.DW_LLE_start_end:
            first, second = reader.fixed(size), reader.fixed(size)
        elif kind == d.DW_LLE_start_length:
            first, second = reader.fixed(size), reader.uleb()
        elif kind not in (d.DW_LLE_end_of_list, d.DW_LLE_default_location):
            raise DwarfError(f"has an item of unknown kind {code}")
        has_expression = has_expressions and kind not in _BARE
        yield offset, kind, first, second, reader.take(reader.uleb()) if has_expression else b""


def early_items(
    reader: Reader, size: int, has_expressions: bool, relocated: set[int]
) -> Iterator[Item]:
    """A list of DWARF 2 to 4. Two zeroes end it, unless they are `relocated` addresses."""
    highest = (1 << 8 * size) - 1
    while True:
        offset, first, second = reader.position, reader.fixed(size), reader.fixed(size)
        if not (first or second or offset in relocated or offset + size in relocated):
            yield offset, d.DW_LLE_end_of_list, 0, 0, b""
            return
        if first == highest and second != highest:
            yield offset, d.DW_LLE_base_address, second, 0, b""
        else:
            expression = reader.take(reader.fixed(2)) if has_expressions else b""
            yield offset, d.DW_LLE_offset_pair, first, second, expression


def split_items(reader: Reader) -> Iterator[Item]:
    """A location list of GNU's split DWARF 4."""
    kind = None
    while kind != d.DW_LLE_end_of_list:
        offset, kind = reader.position, reader.byte()
        if kind > d.DW_LLE_offset_pair:
            raise DwarfError(f"has an item of unknown kind {kind}")
        first = reader.fixed(4) if kind == d.DW_LLE_offset_pair else reader.uleb() if kind else 0
        if kind in _BARE:
            yield offset, kind, first, 0, b""
        else:
            second = reader.uleb() if kind == d.DW_LLE_startx_endx else reader.fixed(4)
            yield offset, kind, first, second, reader.take(reader.fixed(2))


def _items_of(unit: "Unit", offset: int, has_expressions: bool, is_indexed: bool) -> Iterator[Item]:
    if unit.version >= 5:
        kind = "loclists" if has_expressions else "rnglists"
        reader = unit.beside(kind).reader(offset if is_indexed else offset + unit.share(kind))
        return items(reader, unit.address_size, has_expressions)
    if has_expressions and unit.section.suffix:
        return split_items(unit.beside("loc").reader(offset + unit.share("loc")))
    if unit.skeleton:
        unit = unit.skeleton
        offset += unit.stored(d.DW_AT_GNU_ranges_base) or 0
    section = unit.beside("loc" if has_expressions else "ranges")
    return early_items(
        section.reader(offset), unit.address_size, has_expressions, section.relocated
    )


def spans(
    unit: "Unit", offset: int, has_expressions: bool, is_indexed: bool
) -> Iterator[tuple[int, int, bytes]]:
    """The list at `offset`, as true addresses. Empty ranges are left out."""
    if offset < 0:
        raise DwarfError("has a negative offset")
    base, size = unit.base_address, unit.address_size
    for _, kind, start, end, expression in _items_of(unit, offset, has_expressions, is_indexed):
        if d.DW_LLE_base_addressx <= kind <= d.DW_LLE_startx_length:
            start = unit.address(start)
        if kind in (d.DW_LLE_base_address, d.DW_LLE_base_addressx):
            base = start
        elif kind == d.DW_LLE_offset_pair:
            start, end = wrapped(base + start, size), wrapped(base + end, size)
        elif kind == d.DW_LLE_startx_endx:
            end = unit.address(end)
        elif kind in (d.DW_LLE_start_length, d.DW_LLE_startx_length):
            end += start
        elif kind == d.DW_LLE_default_location:
            end = 1 << 8 * size
        if kind not in _BARE and start < end:
            yield start, end, expression
