"""The rows of `-wL`, written straight into a buffer."""

# Compiled by mypyc.

from typing import Final, final

from librt.strings import BytesWriter
from mypy_extensions import i64

from binutils.digits import write_decimal, write_hex, write_spaces
from binutils.dwarf import constants as d
from binutils.dwarf import line_machine as m
from binutils.dwarf.line_machine import LineMachine

_SMALL: Final = 1 << 60


@final
class RowWriter:
    """`names` has the first column by the number of a file, and `headings` what announces it."""

    def __init__(self, machine: LineMachine, shows_operations: bool) -> None:
        self.out = BytesWriter()
        self.names: dict[int, bytes] = {}
        self.headings: dict[int, bytes] = {}
        self._machine = machine
        self._shows_operations = shows_operations

    def run(self) -> int:
        """Up to the end, which gives -1, or to an opcode that needs the caller's help."""
        machine, names = self._machine, self.names
        name = names[machine.file]
        while True:
            opcode = machine.step()
            if opcode == m.SPECIAL or opcode == d.DW_LNS_copy:
                self._row(name)
            elif opcode == d.DW_LNS_set_file:
                if machine.file not in self.headings:
                    return opcode
                self.out.write(self.headings[machine.file])
                name = names[machine.file]
            elif opcode == m.END_SEQUENCE:
                self.out.write(name)
                self.out.write(b"            -")
                self._address()
                self.out.write(b"\n\n")
                name = names[1]
            elif opcode < 0 or (
                opcode >= d.DW_LNS_set_isa
                and opcode != m.SET_ADDRESS
                and opcode != m.SET_DISCRIMINATOR
            ):
                return opcode

    def _row(self, name: bytes) -> None:
        out, machine = self.out, self._machine
        out.write(name)
        if machine.line >= 0:
            write_decimal(out, machine.line, 13)
        else:
            out.write(b"%13d" % machine.line)
        self._address()
        if machine.view:
            write_decimal(out, machine.view, 8)
        else:
            out.write(b"        ")
        out.write(b"       x\n" if machine.is_statement else b"\n")

    def _address(self) -> None:
        out, address = self.out, self._machine.address
        if address:
            digits: i64 = 16
            if address < _SMALL:
                word: i64 = address
                digits = 1
                while word >> (digits << 2):
                    digits += 1
            write_spaces(out, 18 - digits)
            out.write(b"0x")
            write_hex(out, address)
        else:
            out.write(b"                   0")
        if self._shows_operations:
            out.write(b"[%d]" % self._machine.operation)
