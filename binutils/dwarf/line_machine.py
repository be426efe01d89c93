"""The machine that runs a line number program, and the rows that it makes."""

# Compiled by mypyc.

from typing import Final, final

from mypy_extensions import i64

from binutils.dwarf import constants as d
from binutils.dwarf import forms
from binutils.dwarf.abbreviations import Field
from binutils.dwarf.reader import DwarfError, Reader

# What `step` returns besides the standard opcodes. An extended one is added to `EXTENDED`.
SPECIAL: Final = 0
EXTENDED: Final = 0x100
END_SEQUENCE: Final = EXTENDED + d.DW_LNE_end_sequence
SET_ADDRESS: Final = EXTENDED + d.DW_LNE_set_address
DEFINE_FILE: Final = EXTENDED + d.DW_LNE_define_file
SET_DISCRIMINATOR: Final = EXTENDED + d.DW_LNE_set_discriminator

_SMALL: Final = 1 << 61


@final
class Parameters:
    """Reads itself from a table's header, up to the directories."""

    def __init__(self, reader: Reader, version: int) -> None:
        self.instruction_length = reader.byte()
        self.operations = reader.byte() if version >= 4 else 1  # In an instruction of VLIW.
        self.is_statement = reader.byte()
        self.line_base = reader.signed(1)
        self.line_range: i64 = reader.byte()
        self.opcode_base: i64 = reader.byte()
        if not (self.operations and self.line_range and self.opcode_base):
            raise DwarfError("has a zero for its operations, line range or opcode base")
        self.operand_counts = reader.take(self.opcode_base - 1)


@final
class Names:
    """The directories or the files of a table. A row has a stored value for each field."""

    def __init__(self, offset: int, fields: list[Field]) -> None:
        self.offset = offset
        self.fields = fields
        self.rows: list[list[int | bytes]] = []

    def read_row(self, reader: Reader) -> None:
        self.rows.append([field.value(reader) for field in self.fields])

    def column(self, content: int) -> int:
        """-1 if there is none."""
        for column in range(len(self.fields)):
            if self.fields[column].attribute == content:
                return column
        return -1


def read_names(reader: Reader, storages: dict[int, int]) -> Names:
    """As DWARF 5 has them."""
    fields: list[Field] = []
    for _ in range(reader.byte()):
        content, form = reader.uleb(), reader.uleb()
        storage = storages.get(form, forms.UNKNOWN)
        fields.append(Field(content, form, storage or forms.UNKNOWN, 0))
    count = reader.uleb()
    if count and not fields:
        raise DwarfError("has names without a format")
    names = Names(reader.position, fields)
    while len(names.rows) < count:
        names.read_row(reader)
    return names


@final
class LineMachine:
    """The registers hold a row after `SPECIAL`, `DW_LNS_copy` and `END_SEQUENCE`."""

    def __init__(self, reader: Reader, parameters: Parameters, files: Names) -> None:
        self.reader = reader
        self.address = 0
        self.operation = 0
        self.file = self.first_file = 1
        self.line = 1
        self.column = 0
        self.is_statement = parameters.is_statement != 0
        self.discriminator = 0
        self.view = 0  # How many rows came before at this address, as GNU counts them.
        self.operand = 0  # Of the last opcode; of an unknown one, where its operands start.
        self.advance = 0  # In bytes.
        self._parameters = parameters
        self._files = files
        self._last: i64 = -1

    def step(self) -> i64:
        """Run one opcode and return it; -1 at the end."""
        if self._last == SPECIAL or self._last == d.DW_LNS_copy:
            self.view += 1
            self.discriminator = 0
        elif self._last == END_SEQUENCE:
            self.address = self.operation = self.column = self.view = self.discriminator = 0
            self.file, self.line = self.first_file, 1
            self.is_statement = self._parameters.is_statement != 0
        reader, parameters = self.reader, self._parameters
        if reader.position >= reader.end:
            return -1
        opcode: i64 = reader.byte()
        if opcode >= parameters.opcode_base:
            opcode -= parameters.opcode_base
            self.operand = opcode
            self._move(opcode // parameters.line_range)
            self.line += parameters.line_base + int(opcode % parameters.line_range)
            opcode = SPECIAL
        elif opcode:
            self._standard(opcode)
        else:
            opcode = self._extended()
        self._last = opcode
        return opcode

    def next_row(self) -> i64:
        """Run up to the next row, and return the opcode that made it; -1 at the end."""
        while True:
            opcode = self.step()
            if opcode <= d.DW_LNS_copy or opcode == END_SEQUENCE:
                return opcode

    def _move(self, steps: int) -> None:
        operations = self._parameters.operations
        if operations > 1:
            steps += self.operation
            self.operation = steps % operations
            steps //= operations
        self._add(steps * self._parameters.instruction_length)
        if self.advance:
            self.view = 0

    def _add(self, advance: int) -> None:
        self.advance = advance
        self.address += advance
        if self.address >= _SMALL:
            self.address &= 0xFFFFFFFFFFFFFFFF

    def _standard(self, opcode: i64) -> None:
        reader, parameters = self.reader, self._parameters
        if opcode == d.DW_LNS_set_column:
            self.column = self.operand = reader.uleb()
        elif opcode == d.DW_LNS_negate_stmt:
            self.is_statement = not self.is_statement
        elif opcode == d.DW_LNS_advance_line:
            self.operand = reader.sleb()
            self.line = (self.line + self.operand + 0x80000000) % 0x100000000 - 0x80000000
        elif opcode == d.DW_LNS_set_file:
            self.file = self.operand = reader.uleb()
        elif opcode == d.DW_LNS_advance_pc:
            self._move(reader.uleb())
        elif opcode == d.DW_LNS_const_add_pc:
            self._move((255 - parameters.opcode_base) // parameters.line_range)
        elif opcode == d.DW_LNS_fixed_advance_pc:
            self._add(reader.fixed(2))
            self.operation = 0
        elif opcode == d.DW_LNS_set_isa:
            self.operand = reader.uleb()
        elif opcode > d.DW_LNS_set_isa:
            self.operand = reader.position
            for _ in range(parameters.operand_counts[opcode - 1]):
                reader.uleb()

    def _extended(self) -> i64:
        part = self.reader.part(self.reader.uleb())
        opcode: i64 = EXTENDED + part.byte()
        self.operand = part.position
        if opcode == SET_ADDRESS:
            if part.end - part.position > 8:
                raise DwarfError("has an address of more than 64 bits")
            self.address = part.fixed(part.end - part.position)
            self.operation = self.view = 0
        elif opcode == SET_DISCRIMINATOR:
            self.discriminator = self.operand = part.uleb()
        elif opcode == DEFINE_FILE:
            self._files.read_row(part)
        return opcode
