"""Describes hand-written code as a compilation unit: its ranges, its source and its functions."""

import os

from binutils import __version__
from binutils.asm.assembler import Assembler
from binutils.asm.debug.emitting import (
    Position,
    add_string,
    begin_length,
    emit_address,
    emit_distance,
    emit_number,
    end_length,
    label_at,
    new_label,
    open_section,
    open_strings,
)
from binutils.asm.debug.file_table import FileTable
from binutils.asm.errors import SourceError
from binutils.asm.model import Expr, Section, Symbol
from binutils.dwarf import constants as c
from binutils.elf.constants import STB_GLOBAL, STT_FUNC, STT_GNU_IFUNC
from binutils.leb128 import encode_unsigned

PRODUCER = f"pyas {__version__}"
_CODE_TYPES = STT_FUNC, STT_GNU_IFUNC
_UNIT, _FUNCTION, _NO_TYPE = 1, 2, 3  # The abbreviations.


class Unit:
    def __init__(self, asm: Assembler, files: FileTable, ends: dict[Section, Position]) -> None:
        self.asm = asm
        self.files = files
        self.ends = ends
        self.version = files.version or (2 if asm.options.debug else 3)
        self.word = asm.target.bits // 8
        self.functions = self._functions()
        kinds = {symbol.binding == STB_GLOBAL for symbol, _ in self.functions}
        self.has_external = True in kinds
        self.flags_each = self.has_external and (False in kinds or self.version < 4)

    def _functions(self) -> list[tuple[Symbol, int]]:
        """Those that have a size."""
        found = []
        for symbol in self.asm.symbols.listed:
            if symbol.type in _CODE_TYPES and symbol.size is not None and not symbol.is_dropped:
                try:
                    size = self.asm.resolve(symbol.size)
                except SourceError:
                    continue  # It is reported when the symbol is written.
                if symbol.is_defined and size.is_constant and size.number > 0:
                    found.append((symbol, size.number))
        return found

    def write(self) -> None:
        asm = self.asm
        lines = open_section(asm, ".debug_line")
        entries = open_section(asm, ".debug_info")
        abbreviations = open_section(asm, ".debug_abbrev")
        self._write_abbreviations()
        open_section(asm, ".debug_aranges", alignment=2 * self.word)
        strings = open_strings(asm, ".debug_str")
        ranges = self._write_ranges() if len(self.ends) > 1 else None
        bounds = self._write_address_ranges(entries)
        main = 0 if 0 in self.files.files else 1
        name = self.files.path(main) if main in self.files.files else ""
        texts = name, self.files.mapped(os.getcwd()), PRODUCER
        names = [add_string(asm, strings, text) for text in texts]

        asm.switch(entries)
        start = begin_length(asm)
        self._write_header(abbreviations)
        emit_number(asm, _UNIT, 1)
        emit_address(asm, lines.symbol, 4)
        if ranges is None:
            self._write_bounds(*bounds[0])
        else:
            emit_address(asm, ranges, 4)
        for label in names:
            emit_address(asm, label, 4)
        emit_number(asm, c.DW_LANG_Mips_Assembler, 2)
        if self.functions:
            self._write_functions(strings, start - 4)
        end_length(asm, start)

    def _bounds(self, section: Section) -> tuple[Symbol, Symbol]:
        first = section.subsections[min(section.subsections)][0]
        return label_at(self.asm, (first, 0)), label_at(self.asm, self.ends[section])

    def _write_abbreviations(self) -> None:
        offset = c.DW_FORM_sec_offset if self.version >= 4 else c.DW_FORM_data4
        high = c.DW_FORM_udata if self.version >= 4 else c.DW_FORM_addr
        bounds = [c.DW_AT_low_pc, c.DW_FORM_addr, c.DW_AT_high_pc, high]
        table = [_UNIT, c.DW_TAG_compile_unit, bool(self.functions), c.DW_AT_stmt_list, offset]
        table += bounds if len(self.ends) == 1 else [c.DW_AT_ranges, offset]
        for attribute in c.DW_AT_name, c.DW_AT_comp_dir, c.DW_AT_producer:
            table += [attribute, c.DW_FORM_strp]
        table += [c.DW_AT_language, c.DW_FORM_data2, 0, 0]
        if self.functions:
            table += [_FUNCTION, c.DW_TAG_subprogram, False, c.DW_AT_name, c.DW_FORM_strp]
            flag = c.DW_FORM_flag if self.flags_each else c.DW_FORM_flag_present
            table += [c.DW_AT_external, flag] * self.has_external
            table += [c.DW_AT_type, c.DW_FORM_ref_udata] * (self.version >= 3) + [*bounds, 0, 0]
            table += [_NO_TYPE, c.DW_TAG_unspecified_type, False, 0, 0] * (self.version >= 3)
        self.asm.emit(bytes([*table, 0]))

    def _write_ranges(self) -> Symbol:
        asm = self.asm
        if self.version < 5:
            open_section(asm, ".debug_ranges", alignment=2 * self.word)
            label = new_label(asm)
            asm.emit(b"\xff" * self.word + bytes(self.word))  # The base address is 0.
            for section in self.ends:
                for bound in self._bounds(section):
                    emit_address(asm, bound)
            asm.emit(bytes(2 * self.word))
            return label
        open_section(asm, ".debug_rnglists")
        length = begin_length(asm)
        emit_number(asm, self.version, 2)
        asm.emit(bytes([self.word, 0]) + bytes(4))
        label = new_label(asm)
        for section in self.ends:
            start, end = self._bounds(section)
            emit_number(asm, c.DW_RLE_start_length, 1)
            emit_address(asm, start)
            asm.emit(encode_unsigned(end.address - start.address))
        emit_number(asm, c.DW_RLE_end_of_list, 1)
        end_length(asm, length)
        return label

    def _write_address_ranges(self, entries: Section) -> list[tuple[Symbol, Symbol]]:
        asm = self.asm
        open_section(asm, ".debug_aranges")
        length = begin_length(asm)
        emit_number(asm, 2, 2)
        emit_address(asm, entries.symbol, 4)
        asm.emit(bytes([self.word, 0]) + bytes(4))
        bounds = [self._bounds(section) for section in self.ends]
        for start, end in bounds:
            emit_address(asm, start)
            emit_distance(asm, start, end, self.word)
        asm.emit(bytes(2 * self.word))
        end_length(asm, length)
        return bounds

    def _write_header(self, abbreviations: Section) -> None:
        emit_number(self.asm, self.version, 2)
        if self.version >= 5:
            self.asm.emit(bytes([c.DW_UT_compile, self.word]))
        emit_address(self.asm, abbreviations.symbol, 4)
        if self.version < 5:
            emit_number(self.asm, self.word, 1)

    def _write_bounds(self, start: Symbol, end: Symbol) -> None:
        emit_address(self.asm, start)
        if self.version >= 4:
            self.asm.emit(encode_unsigned(end.address - start.address))
        else:
            emit_address(self.asm, end)

    def _write_functions(self, strings: Section, unit_start: int) -> None:
        asm = self.asm
        no_type = self._no_type_reference(asm.offset - unit_start) if self.version >= 3 else b""
        for symbol, size in self.functions:
            emit_number(asm, _FUNCTION, 1)
            emit_address(asm, add_string(asm, strings, symbol.name), 4)
            asm.emit(bytes([symbol.binding == STB_GLOBAL]) * self.flags_each + no_type)
            emit_address(asm, symbol)
            if self.version >= 4:
                asm.emit(encode_unsigned(size))
            else:
                asm.emit_value(Expr(size, symbol), self.word)
        asm.emit(bytes([_NO_TYPE] * bool(no_type) + [0]))

    def _no_type_reference(self, offset: int) -> bytes:
        """The entry comes after the functions, whose size depends on the reference's own."""
        for _, size in self.functions:
            high = len(encode_unsigned(size)) if self.version >= 4 else self.word
            offset += 1 + 4 + self.flags_each + self.word + high
        width = 1
        while len(reference := encode_unsigned(offset + width * len(self.functions))) > width:
            width += 1
        return reference
