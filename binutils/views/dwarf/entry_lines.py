"""The loop that lists entries. It follows a plan for each abbreviation and builds no objects."""

# Compiled by mypyc.

from collections.abc import Callable
from typing import Final, final

from librt.strings import BytesWriter

from binutils.digits import write_decimal, write_hex
from binutils.dwarf import forms
from binutils.dwarf.abbreviations import Abbreviation, Abbreviations, Field
from binutils.dwarf.constants import DW_AT_frame_base, DW_TAG_entry_point, DW_TAG_subprogram
from binutils.dwarf.reader import Reader
from binutils.views.dwarf.numbers import write_number, write_signed

# How a value is written. What the first seven cannot do is left to `spell`, as all else is.
DECIMAL: Final = 0
HEX: Final = 1
REFERENCE: Final = 2
INLINE_STRING: Final = 3
STRING: Final = 4
INDEXED_STRING: Final = 5
INDEXED_NUMBER: Final = 6
KEPT: Final = 7  # `spell` may put its answer in the style's `kept`.

_MOST_KEPT: Final = 1 << 16


@final
class Table:
    """Where the unit being listed has its strings, addresses or lists."""

    def __init__(self) -> None:
        self.strings = b""
        self.reader = Reader(b"", False)
        self.base = 0
        self.size = 0
        self.addend = 0

    def get(self, index: int) -> int:
        """-1 if it lies outside."""
        position = self.base + index * self.size
        if not self.size or position + self.size > self.reader.end:
            return -1
        self.reader.position = position
        return self.reader.fixed(self.size) + self.addend


@final
class Style:
    """The line of an attribute in one form: `label`, `opening`, the value, then `closing`."""

    def __init__(
        self, how: int, form: int, label: bytes, opening: bytes, closing: bytes, table: Table
    ) -> None:
        self.how = how
        self.form = form
        self.label = label
        self.opening = label + opening
        self.closing = closing
        self.table = table
        # Without a frame base, and with one.
        self.kept: list[dict[int | bytes, bytes]] = [{}, {}]


@final
class Plan:
    def __init__(self, abbreviation: Abbreviation, title: bytes, styles: list[Style]) -> None:
        self.abbreviation = abbreviation
        self.title = title
        self.styles = styles


def _plain_end(data: bytes, position: int) -> int:
    """The end of a string of printable ASCII; -1 for any other."""
    size = len(data)
    while position < size:
        byte = data[position]
        if byte < 0x20 or byte > 0x7E:
            return -1 if byte else position
        position += 1
    return -1


@final
class EntryLines:
    def __init__(
        self,
        title: Callable[[int], bytes],
        style: Callable[[Field], Style],
        spell: Callable[[Field, int | bytes, Style], bytes],
        deepest: int,
        start: int,
    ) -> None:
        self._title = title
        self._style = style
        self._spell = spell
        self._deepest = deepest
        self._start = start
        self._titles: dict[int, bytes] = {}
        self._styles: dict[int, Style] = {}
        self._plans: dict[int, Plan] = {}
        self._storages: dict[int, int] = {}
        self._reader = Reader(b"", False)
        self._table = Abbreviations(self._reader, self._storages)
        self._unit_offset = 0
        self._depth = 0
        self._last_depth = 0
        self._floor = -1  # The depth of the entry at `start`; nothing above it is listed.
        self.offset = 0
        self.has_frame_base = False
        self.is_finished = False
        self.out = BytesWriter()

    def begin(
        self, offset: int, reader: Reader, table: Abbreviations, storages: dict[int, int]
    ) -> None:
        if table is not self._table:
            self._plans = {}
        self._unit_offset, self._reader = offset, reader
        self._table, self._storages = table, storages
        self._depth = self._last_depth = 0
        self.has_frame_base = False

    def take(self) -> bytes:
        text, self.out = self.out.getvalue(), BytesWriter()
        return text

    def run(self, limit: int) -> bool:
        """List entries until `out` holds `limit` bytes. True if the unit has more."""
        reader, out = self._reader, self.out
        while reader.position < reader.end:
            if len(out) > limit:
                return True
            self.offset, depth = reader.position, self._depth
            code = reader.uleb()
            if code:
                self._entry(self._plans.get(code) or self._plan(code), depth)
                continue
            if depth == 0 and reader.position == reader.end:
                break  # Padding.
            if self.offset >= self._start and depth < self._deepest:
                self._write_place(depth)
                out.write(b"Abbrev Number: 0\n")
            self._depth -= 1
            if self._start and self._depth < self._floor:
                self.is_finished = True
                break
        return False

    def _write_place(self, depth: int) -> None:
        out = self.out
        out.write(b" <")
        write_signed(out, depth)
        out.write(b"><")
        write_hex(out, self.offset)
        out.write(b">: ")

    def _plan(self, code: int) -> Plan:
        found = self._table.get(code)
        if found.tag not in self._titles:
            self._titles[found.tag] = self._title(found.tag)
        styles = [self._style_of(field) for field in found.fields]
        plan = self._plans[code] = Plan(found, self._titles[found.tag], styles)
        return plan

    def _style_of(self, field: Field) -> Style:
        key = field.attribute << 16 | min(field.form, 0xFFFF)
        style = self._styles.get(key)
        if style is None:
            style = self._styles[key] = self._style(field)
        return style

    def _entry(self, plan: Plan, depth: int) -> None:
        found, out, reader = plan.abbreviation, self.out, self._reader
        if found.has_children:
            self._depth += 1
        if found.tag == DW_TAG_subprogram or found.tag == DW_TAG_entry_point:
            self.has_frame_base = False
        if self.offset == self._start:
            self._floor = depth
        if self.offset < self._start or depth >= self._deepest:
            if self.offset >= self._start:
                if self._last_depth < self._deepest:
                    self._write_place(depth)
                    out.write(b"...\n")
                self._last_depth = depth
            self.has_frame_base |= any(f.attribute == DW_AT_frame_base for f in found.fields)
            found.skip(reader, self._storages)
            return
        self._last_depth = depth
        self._write_place(depth)
        out.write(b"Abbrev Number: ")
        write_decimal(out, found.code)
        out.write(plan.title)
        for place in range(len(plan.styles)):
            self._attribute(found.fields[place], plan.styles[place])

    def _attribute(self, listed: Field, style: Style) -> None:
        out, reader = self.out, self._reader
        position = reader.position
        field = listed.direct(reader, self._storages)
        number = field.number(reader)
        out.write(b"    <")
        write_hex(out, position)
        if field.attribute == DW_AT_frame_base:
            self.has_frame_base = True
        if style.how != KEPT and self._write_plainly(style, number):
            out.write(style.closing)
            return
        value: int | bytes = number
        if field.storage <= forms.BLOCK or field.storage == forms.STRING:
            value = reader.data[number : reader.position]
        kept = style.kept[1 if self.has_frame_base else 0]
        line = kept.get(value)
        if line is None:
            if len(kept) > _MOST_KEPT:
                kept.clear()
            line = self._spell(field, value, style)
        out.write(line)

    def _write_plainly(self, style: Style, number: int) -> bool:
        out, how = self.out, style.how
        if how == DECIMAL:
            out.write(style.opening)
            write_signed(out, number)
            return True
        if how <= REFERENCE:
            out.write(style.opening)
            write_number(out, number + self._unit_offset if how == REFERENCE else number)
            return True
        target = style.table.get(number) if how >= INDEXED_STRING else number
        strings = self._reader.data if how == INLINE_STRING else style.table.strings
        end = target if how == INDEXED_NUMBER or target < 0 else _plain_end(strings, target)
        if end < 0:
            return False
        out.write(style.opening)
        if how != INLINE_STRING:
            write_number(out, number)
            out.write(b"): ")
        if how == INDEXED_NUMBER:
            write_number(out, target)
        else:
            out.write(strings[target:end])
        return True
