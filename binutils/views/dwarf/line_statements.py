"""The statements of `-wl`, written straight into a buffer."""

# Compiled by mypyc.

from typing import Final, final

from librt.strings import BytesWriter
from mypy_extensions import i64

from binutils.digits import write_decimal, write_hex
from binutils.dwarf import constants as d
from binutils.dwarf import line_machine as m
from binutils.dwarf.line_machine import LineMachine, Parameters
from binutils.views.dwarf.numbers import write_number, write_signed

_BARE: Final = {
    d.DW_LNS_set_basic_block: b"Set basic block",
    d.DW_LNS_set_prologue_end: b"Set prologue_end to true",
    d.DW_LNS_set_epilogue_begin: b"Set epilogue_begin to true",
    m.END_SEQUENCE: b"Extended opcode 1: End of Sequence\n",
}
_WITH_OPERAND: Final = {
    d.DW_LNS_set_file: b"Set File Name to entry %d in the File Name Table",
    d.DW_LNS_set_isa: b"Set ISA to %d",
    m.SET_DISCRIMINATOR: b"Extended opcode 4: set Discriminator to %d",
}
_ADVANCES: Final = {
    d.DW_LNS_advance_pc: b"Advance PC by ",
    d.DW_LNS_const_add_pc: b"Advance PC by constant ",
    d.DW_LNS_fixed_advance_pc: b"Advance PC by fixed size amount ",
}


@final
class StatementWriter:
    def __init__(self, machine: LineMachine, parameters: Parameters) -> None:
        self.out = BytesWriter()
        self._machine = machine
        self._parameters = parameters

    def run(self) -> int:
        """Up to the end, which gives -1, or to a rare opcode, whose line the caller finishes."""
        machine, out = self._machine, self.out
        while True:
            start = machine.reader.position
            opcode = machine.step()
            if opcode < 0:
                return -1
            out.write(b"  [0x")
            write_hex(out, start, 8)
            out.write(b"]  ")
            if not self._statement(opcode):
                return opcode
            if opcode <= d.DW_LNS_copy and machine.view:
                out.write(b" (view ")
                write_decimal(out, machine.view)
                out.append(0x29)
            out.append(0x0A)

    def _statement(self, opcode: i64) -> bool:
        machine, out, parameters = self._machine, self.out, self._parameters
        if opcode == d.DW_LNS_set_column:
            out.write(b"Set column to ")
            write_decimal(out, machine.operand)
        elif opcode == m.SPECIAL:
            out.write(b"Special opcode ")
            write_decimal(out, machine.operand)
            self._advance(b": advance Address by ", True)
            lines = parameters.line_base + machine.operand % parameters.line_range
            self._lines(b" and Line by ", lines)
        elif opcode == d.DW_LNS_negate_stmt:
            out.write(b"Set is_stmt to 1" if machine.is_statement else b"Set is_stmt to 0")
        elif opcode == d.DW_LNS_copy:
            out.write(b"Copy")
        elif opcode == d.DW_LNS_advance_line:
            self._lines(b"Advance Line by ", machine.operand)
        elif opcode == m.SET_ADDRESS:
            out.write(b"Extended opcode 2: set Address to ")
            write_number(out, machine.address)
        elif opcode in _WITH_OPERAND:
            out.write(_WITH_OPERAND[opcode] % machine.operand)
        elif opcode in _ADVANCES:
            self._advance(_ADVANCES[opcode], opcode != d.DW_LNS_fixed_advance_pc)
        else:
            out.write(_BARE.get(opcode, b""))
            return opcode in _BARE
        return True

    def _advance(self, words: bytes, counts_operations: bool) -> None:
        machine, out = self._machine, self.out
        out.write(words)
        write_decimal(out, machine.advance)
        out.write(b" to ")
        write_number(out, machine.address)
        if counts_operations and self._parameters.operations > 1:
            out.write(b"[%d]" % machine.operation)

    def _lines(self, words: bytes, lines: int) -> None:
        self.out.write(words)
        write_signed(self.out, lines)
        self.out.write(b" to ")
        write_signed(self.out, self._machine.line)
