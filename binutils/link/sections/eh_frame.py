"""The unwind tables: `.eh_frame` without what is dead or repeated, and `.eh_frame_hdr`.

Each input section keeps its place and loses records, so that a label in one of the start-up
files still marks the same point. A zero word ends the table for whoever walks it: there must
be none between two sections, and only one, at the end.
"""

# Compiled by mypyc.

from typing import Final, final

from librt.strings import BytesWriter, write_u32_le
from librt.vecs import append, vec
from mypy_extensions import i64

from binutils.dwarf import constants as dw
from binutils.dwarf.frame_records import read_pointer
from binutils.dwarf.reader import Reader
from binutils.elf import constants as c
from binutils.link.model import InputFile, InputSection, OffsetMap, Relocation, Symbol
from binutils.link.sections.frame_records import BODY, WORD, FrameTable, Record
from binutils.link.state import Link

# The header's version, then the encodings of the table's address, the count and the entries.
_HEADER: Final = bytes((1, dw.DW_EH_PE_pcrel | dw.DW_EH_PE_sdata4))
_WITH_TABLE: Final = bytes((dw.DW_EH_PE_udata4, dw.DW_EH_PE_datarel | dw.DW_EH_PE_sdata4))
_WITHOUT_TABLE: Final = bytes((dw.DW_EH_PE_omit, dw.DW_EH_PE_omit))
_REACH: Final = 1 << 31
_MASK: Final = 0xFFFFFFFF


@final
class Frames:
    def __init__(self, link: Link) -> None:
        self._link = link
        self._tables: dict[InputSection, FrameTable] = {}
        self._encodings: dict[bytes, int] = {}
        self._opaque: list[InputSection] = []  # Those that cannot be split, and stay whole.
        self._placed: list[FrameTable] = []
        self._functions: list[Record] = []
        self._header: InputSection | None = None
        self._undefined: dict[InputFile, set[str]] = {}
        self._own_symbols: list[Symbol] = []
        for file in link.objects:
            self._read(file)

    def _read(self, file: InputFile) -> None:
        for section in file.sections:
            if section.name == ".eh_frame" and section.is_live and section.type != c.SHT_NOBITS:
                try:
                    self._tables[section] = FrameTable(section, self._link.layout, self._encodings)
                except ValueError as error:
                    self._opaque.append(section)
                    self._link.report.warn(
                        f"{file.label}: in .eh_frame, {error}; the section is copied whole, "
                        "and no search table is made"
                    )

    def release(self) -> None:
        for table in self._tables.values():
            table.records = []

    def first_table(self) -> InputSection | None:
        return next((s for s, table in self._tables.items() if s.is_live and table.records), None)

    def add(self, section: InputSection) -> None:
        """Take in records of the linker's own, which alone know the symbols that they use."""
        self._own_symbols += [relocation.symbol for relocation in section.relocations()]
        self._tables[section] = FrameTable(section, self._link.layout, self._encodings)

    def is_table(self, section: InputSection) -> bool:
        """Such a section keeps no code alive."""
        return section in self._tables

    def records_by_code(self) -> dict[InputSection, list[Record]]:
        """For the garbage collector: live code needs what its FDEs and their CIEs refer to."""
        found: dict[InputSection, list[Record]] = {}
        for table in self._tables.values():
            for record in table.records:
                code = record.code
                if record.common is not None and code is not None:
                    section = code.symbol.section
                    if section is not None and self._describes_live_code(record):
                        found.setdefault(section, []).append(record)
        return found

    def drop_dead(self) -> None:
        """Forget the FDEs of code that is not in the output, and the CIEs that only they use."""
        has_records = any(section.is_live for section in self._opaque)
        for table in self._tables.values():
            for record in table.records:
                common = record.common
                if common is not None and self._describes_live_code(record):
                    record.is_needed = common.is_needed = True
            _forget_unneeded(table)
            has_records = has_records or (table.section.is_live and bool(table.records))
        options = self._link.options
        if has_records and options.eh_frame_header and not options.relocatable:
            self._header = self._link.add_section(".eh_frame_hdr", c.SHT_PROGBITS, c.SHF_ALLOC, 4)
            self._header.size = 2 * WORD

    def _describes_live_code(self, record: Record) -> bool:
        code, file = record.code, record.table.section.file
        if code is None:
            # An absolute address needs no relocation; a zero is what `ld -r` leaves of dead code.
            return any(record.table.data[record.start + BODY : record.start + BODY + WORD])
        section = code.symbol.section
        if section is None:
            return not code.symbol.is_absolute or code.symbol.name != ""
        if section.file is file:
            return section.is_live
        # Another object's definition has taken the place of the one that is described.
        return section.is_live and code.symbol.name in self._undefined_names(file)

    def _undefined_names(self, file: InputFile) -> set[str]:
        if file not in self._undefined:
            symbols = [] if file.elf is None else file.elf.symbols
            self._undefined[file] = {symbol.name for symbol in symbols if not symbol.is_defined}
        return self._undefined[file]

    def pack(self) -> None:
        """Now that the order is known, share equal CIEs and settle every size."""
        for output in self._link.outputs:
            tables = [self._tables[s] for s in output.inputs if s in self._tables and s.is_live]
            if tables:
                self._share_commons(tables)
                _arrange(tables, any(s.output is output and s.is_live for s in self._opaque))
                self._placed += tables
        self._functions = [r for t in self._placed for r in t.records if r.common is not None]
        if self._header is not None and self._is_searchable():
            self._header.size = 3 * WORD + 2 * WORD * len(self._functions)

    def _is_searchable(self) -> bool:
        return not any(section.is_live for section in self._opaque)

    def _share_commons(self, tables: list[FrameTable]) -> None:
        first: dict[tuple[bytes, tuple[object, ...]], Record] = {}
        for table in tables:
            replaced: dict[Record, Record] = {}
            for record in table.records:
                common, record.is_needed = record.common, True
                if common is not None:
                    record.common = replaced.get(common, common)
                elif self._is_shareable(record):
                    equal = first.setdefault(_identity(record), record)
                    if equal is not record:
                        replaced[record], record.is_needed = equal, False
            if replaced:
                _forget_unneeded(table)

    def _is_shareable(self, common: Record) -> bool:
        """Not if the scan may have made room for a dynamic relocation in it."""
        link = self._link
        if not common.relocations or link.options.relocatable:
            return not link.options.relocatable
        if any(r.symbol.type == c.STT_GNU_IFUNC for r in common.relocations):
            return False
        if not link.is_dynamic:
            return True
        may_be_patched = link.options.is_position_independent or (
            common.table.section.flags & c.SHF_WRITE != 0
        )
        is_preemptible = any(r.symbol.is_preemptible for r in common.relocations)
        return not is_preemptible and (common.has_relative_pointer or not may_be_patched)

    def fill(self) -> None:
        """Give each section its bytes. The relocations are applied to them later."""
        for symbol in self._own_symbols:
            symbol.locate()
        for table in self._placed:
            writer = BytesWriter()
            for record in table.records:
                length = record.end - record.start + record.padding - WORD
                common = record.common
                distance = 0 if common is None else record.address + WORD - common.address
                write_u32_le(writer, length)
                write_u32_le(writer, distance & _MASK)
                writer.write(table.data[record.start + BODY : record.end])
                if record.padding:
                    writer.write(bytes(record.padding))  # A zero instruction does nothing.
            table.section.data = writer.getvalue()

    def fill_header(self) -> None:
        """Write `.eh_frame_hdr` into the output, from the relocated records."""
        header = self._header
        if header is None or not header.is_live or header.output is None:
            return
        sections = [table.section for table in self._placed] + self._opaque
        starts = [s.address for s in sections if s.is_live and s.size]
        data = BytesWriter()
        data.write(_HEADER + (_WITH_TABLE if self._is_searchable() else _WITHOUT_TABLE))
        is_near = _write_distance(data, min(starts, default=header.address) - header.address - WORD)
        if self._is_searchable():
            records = self._records_by_address()
            write_u32_le(data, len(records))
            for record in records:
                is_near &= _write_distance(data, record.code_address - header.address)
                is_near &= _write_distance(data, record.address - header.address)
        if self._link.layout.bits == 64 and not is_near:
            self._link.report.error(".eh_frame_hdr lies over 2 GiB from code that it describes")
        start = header.address - header.output.header.address
        if (contents := header.output.contents()) is not None:
            contents[start : start + len(data)] = data.getvalue()

    def _records_by_address(self) -> list[Record]:
        """Where an empty function shares its address with another, the other counts."""
        for record in self._functions:
            # An absolute address in a shared library is not in the bytes until it is loaded.
            code = record.code
            record.code_address = self._extent(record)[0] if code is None else code.target()
        records: list[Record] = []
        for record in sorted(self._functions, key=_code_address):
            if not records or records[-1].code_address != record.code_address:
                records.append(record)
            elif self._extent(record)[1] >= self._extent(records[-1])[1]:
                records[-1] = record
        return records

    def _extent(self, record: Record) -> tuple[int, int]:
        """The code's address and size, as the relocated bytes give them."""
        output = record.table.section.output
        assert output is not None
        address = record.address
        start = address + BODY - output.header.address
        layout = self._link.layout
        reader = Reader(bytes(output.header.data[start : start + 24]), layout.big_endian)
        try:
            code = read_pointer(reader, record.encoding, layout.bits // 8, address + BODY)
            return code, read_pointer(reader, record.encoding & 15, layout.bits // 8, 0)
        except ValueError:
            return 0, 0


def _write_distance(data: BytesWriter, distance: int) -> bool:
    """False if it has wrapped around."""
    write_u32_le(data, distance & _MASK)
    return -_REACH <= distance < _REACH


def _code_address(record: Record) -> int:
    return record.code_address


def _identity(common: Record) -> tuple[bytes, tuple[object, ...]]:
    references = [(r.offset - common.start, r.type, r.symbol, r.addend) for r in common.relocations]
    return common.table.data[common.start + BODY : common.end], tuple(references)


def _forget_unneeded(table: FrameTable) -> None:
    table.records = [record for record in table.records if record.is_needed]
    relocations: list[Relocation] = []
    size = WORD if table.has_terminator else 0
    for record in table.records:
        for index in range(record.first, record.stop):
            relocations.append(table.relocations[index])
        size += record.end - record.start
    table.section.set_relocations(relocations)
    table.section.size = size


def _arrange(tables: list[FrameTable], is_mixed: bool) -> None:
    """Settle the sections of one output. If `is_mixed`, some others there could not be split."""
    alignment = max(table.section.alignment for table in tables)
    last = max((index for index, table in enumerate(tables) if table.records), default=0)
    for index, table in enumerate(tables):
        _place_records(table, alignment if index < last or is_mixed else 1)
    if any(table.has_terminator for table in tables):
        ends = [table for table in tables[last:] if table.has_terminator]
        (ends[-1] if ends else tables[-1]).section.size += WORD


def _place_records(table: FrameTable, alignment: int) -> None:
    """The last record grows until the section's size is a multiple of `alignment`."""
    starts, targets = vec[i64]([0]), vec[i64]([0])
    size = 0
    for record in table.records:
        record.offset = size
        if record.start - starts[-1] != size - targets[-1]:
            starts, targets = append(starts, record.start), append(targets, size)
        record.padding = (record.start - record.end) % WORD
        size += record.end - record.start + record.padding
    end = 0
    if table.records:
        table.records[-1].padding += -size % alignment
        size += -size % alignment
        end = table.records[-1].end
    # A label after the records stays after them.
    for start in (end, len(table.data)):
        starts, targets = append(starts, start), append(targets, size)
    table.section.offsets = OffsetMap(starts, targets)
    table.section.size = size
