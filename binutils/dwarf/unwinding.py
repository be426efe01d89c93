"""Where a function keeps its caller's registers, by the instructions in `.eh_frame`."""

from typing import Final

from binutils.dwarf import constants as d
from binutils.dwarf.frames import Cursor, address_encoding, read_frames
from binutils.elf.file import ElfFile

_NOP: Final = 0
_ARGUMENTS_SIZE: Final = 0x2E
_ADVANCES: Final = {d.DW_CFA_advance_loc1: 1, d.DW_CFA_advance_loc2: 2, d.DW_CFA_advance_loc4: 4}


class Row:
    """The frame's address is a register plus an offset.

    `saved` tells how far from it each register is kept, or holds None for one that is lost.
    """

    def __init__(self) -> None:
        self.register = -1
        self.offset = 0
        self.saved: dict[int, int | None] = {}

    def copy(self) -> "Row":
        row = Row()
        row.register, row.offset, row.saved = self.register, self.offset, dict(self.saved)
        return row


class Unwinder:
    def __init__(self, elf: ElfFile) -> None:
        self._elf = elf
        self._frames = frames = read_frames(elf)
        self._data = elf.image.read(elf.offset_of(frames.start) or 0, frames.end - frames.start, "")

    def row_at(self, address: int) -> Row | None:
        """None if no entry covers it. Raises `ValueError` for damage and for DWARF expressions."""
        frames = self._frames
        for (start, size), (entry, end) in zip(frames.ranges, frames.entries, strict=True):
            if 0 <= address - start < size:
                cursor = Cursor(self._elf.image.layout, self._data, frames.start)
                program = _Program(cursor, entry - frames.start)
                return program.run(end - frames.start, address - start)
        return None


class _Program:
    def __init__(self, cursor: Cursor, entry: int) -> None:
        """Run the common entry's instructions, and go to those of this one."""
        self._cursor = cursor
        self._row = self._initial = Row()
        self._remembered: list[Row] = []
        cursor.position = entry + 4
        cursor.position = common = entry + 4 - cursor.fixed(4)
        end = common + 4 + cursor.fixed(4)
        cursor.position = common + 8
        encoding = address_encoding(cursor)
        cursor.position = common + 9
        is_augmented = cursor.data[cursor.position : cursor.position + 1] == b"z"
        while cursor.fixed(1):
            pass
        self._code_factor, self._data_factor = cursor.leb128(), cursor.leb128(signed=True)
        cursor.leb128()  # The return address register.
        self._skip_augmentation(is_augmented)
        self._initial = self.run(end, 0).copy()
        cursor.position = entry + 8
        cursor.pointer(encoding)
        cursor.pointer(encoding)
        self._skip_augmentation(is_augmented)

    def _skip_augmentation(self, is_augmented: bool) -> None:
        size = self._cursor.leb128() if is_augmented else 0
        self._cursor.position += size

    def run(self, end: int, distance: int) -> Row:
        cursor = self._cursor
        while cursor.position < end and distance >= 0:
            opcode = cursor.fixed(1)
            if opcode & 0xC0 == d.DW_CFA_advance_loc:
                distance -= (opcode & 0x3F) * self._code_factor
            elif opcode in _ADVANCES:
                distance -= cursor.fixed(_ADVANCES[opcode]) * self._code_factor
            elif not self._define_frame(opcode):
                self._define_register(opcode)
        return self._row

    def _define_frame(self, opcode: int) -> bool:
        cursor, row = self._cursor, self._row
        if opcode in (d.DW_CFA_def_cfa, d.DW_CFA_def_cfa_register):
            row.register = cursor.leb128()
            row.offset = cursor.leb128() if opcode == d.DW_CFA_def_cfa else row.offset
        elif opcode == d.DW_CFA_def_cfa_offset:
            row.offset = cursor.leb128()
        elif opcode == d.DW_CFA_remember_state:
            self._remembered.append(row.copy())
        elif opcode == d.DW_CFA_restore_state and self._remembered:
            self._row = self._remembered.pop()
        elif opcode == _ARGUMENTS_SIZE:
            cursor.leb128()
        else:
            return opcode == _NOP
        return True

    def _define_register(self, opcode: int) -> None:
        cursor, saved = self._cursor, self._row.saved
        opcode, register = (
            (opcode & 0xC0, opcode & 0x3F) if opcode > 0x3F else (opcode, cursor.leb128())
        )
        if opcode in (d.DW_CFA_offset, d.DW_CFA_offset_extended, d.DW_CFA_offset_extended_sf):
            saved[register] = (
                cursor.leb128(opcode == d.DW_CFA_offset_extended_sf) * self._data_factor
            )
        elif opcode in (d.DW_CFA_restore, d.DW_CFA_restore_extended, d.DW_CFA_same_value):
            saved.pop(register, None)
            if opcode != d.DW_CFA_same_value and register in self._initial.saved:
                saved[register] = self._initial.saved[register]
        elif opcode in (d.DW_CFA_undefined, d.DW_CFA_register):
            saved[register] = None
            if opcode == d.DW_CFA_register:
                cursor.leb128()
        else:
            raise ValueError(f"has unsupported instruction {opcode:#x}")
