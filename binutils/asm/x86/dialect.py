"""What both syntaxes add to expressions: registers, and relocation operators such as `@PLT`."""

# Compiled by mypyc.

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from binutils.arch.x86 import registers, request
from binutils.arch.x86.registers import NO_REGISTER
from binutils.arch.x86.request import Operand
from binutils.asm.characters import code_at, name_end, skip_blanks
from binutils.asm.errors import SourceError
from binutils.asm.model import Expr, Symbol
from binutils.asm.parser import Dialect, Parser
from binutils.asm.x86.operators import I386_OPERATORS, X86_64_OPERATORS
from binutils.asm.x86.relocations import GOT_SYMBOL
from binutils.suggestions import suggestion

if TYPE_CHECKING:
    from binutils.asm.assembler import Assembler

_PERCENT: Final = 37
_AT: Final = 64


def _numbers() -> dict[str, int]:
    numbers: dict[str, int] = {}
    for number, name in enumerate(registers.NAMES):
        if name not in numbers and name != registers.BAD and name != "?":
            numbers[name] = number
    numbers["st"] = registers.STACK
    for number in range(16):
        numbers[f"db{number}"] = registers.DEBUG + number
    for number, name in enumerate(["axl", "cxl", "dxl", "bxl"]):
        numbers[name] = registers.REX_BYTE + number
    return numbers


NUMBERS: Final = _numbers()


def needs_long_mode(register: int) -> bool:
    bank = register & ~31
    if bank == registers.REX_BYTE or bank == registers.QWORD or bank == registers.TILE:
        return True
    if bank == registers.SPECIAL:
        return register != registers.EIZ
    return register & 31 >= 8 and bank != registers.CONTROL


class Syntax(Dialect):
    """Reads operands for one mode."""

    def __init__(self, asm: Assembler, bits: int, is_elf64: bool) -> None:
        super().__init__()
        self.asm = asm
        self.bits = bits
        self.is_elf64 = is_elf64  # The object is for x86-64, whatever the mode.
        self.naked = False  # Registers need no "%".
        self.has_zero_index = False  # riz and eiz exist.
        self.in_intel_operand = False

    def read(self, text: str) -> Operand:
        raise NotImplementedError

    def find_register(self, name: str) -> int:
        register = NUMBERS.get(name, NO_REGISTER)
        if register == NO_REGISTER:
            register = NUMBERS.get(name.lower(), NO_REGISTER)
            if register == NO_REGISTER:
                return register
        if register >= registers.RIZ and not self.has_zero_index:
            return NO_REGISTER
        return NO_REGISTER if self.bits < 64 and needs_long_mode(register) else register

    def take_register(self, parser: Parser) -> int:
        """The register at the cursor, if there is one."""
        code = parser.peek()
        if code != _PERCENT and not (self.naked and code > _AT):
            return NO_REGISTER
        text = parser.text
        start = skip_blanks(text, parser.position + 1) if code == _PERCENT else parser.position
        end = name_end(text, start)
        register = self.find_register(text[start:end])
        if register != NO_REGISTER:
            parser.position = end
            if register == registers.STACK and parser.accept("("):
                register += _stack_place(parser)
        elif code == _PERCENT:
            raise self._no_such_register(text[start:end])
        return register

    def _no_such_register(self, name: str) -> SourceError:
        register = NUMBERS.get(name.lower(), NO_REGISTER)
        if register == NO_REGISTER:
            return SourceError(f"unknown register '%{name}'{suggestion(name, NUMBERS)}")
        if register >= registers.RIZ and not self.has_zero_index:
            return SourceError(f"'%{name}' needs .allow_index_reg or -mindex-reg")
        return SourceError(f"the register '%{name}' exists only in 64-bit mode")

    def primary(self, parser: Parser) -> Expr | None:
        register = self.take_register(parser)
        return None if register == NO_REGISTER else register_value(register)

    def suffix(self, parser: Parser, value: Expr) -> Expr:
        position = skip_blanks(parser.text, parser.position)
        if code_at(parser.text, position) != _AT:
            return value
        parser.position = position + 1
        name = parser.word().lower()
        known = X86_64_OPERATORS if self.is_elf64 else I386_OPERATORS
        if name not in known:
            machine = "x86-64" if self.is_elf64 else "i386"
            near = suggestion(name, known)
            raise SourceError(f"{machine} has no relocation operator '@{name}'{near}")
        if value.modifier:
            raise SourceError("an expression can have only one relocation operator")
        if name != "plt" and name != "size" and GOT_SYMBOL not in self.asm.symbols.by_name:
            self._mention_got(value.symbol)
        return value.modified(name)

    def _mention_got(self, symbol: Symbol | None) -> None:
        """Most operators bring the GOT's symbol into the table, in GNU's order."""
        self.asm.symbol(GOT_SYMBOL)
        listed = self.asm.symbols.listed
        is_new = symbol is not None and symbol.place == self.asm.place and not symbol.is_defined
        if is_new and listed[-2] is symbol and not self.in_intel_operand:
            listed[-2], listed[-1] = listed[-1], listed[-2]
            listed[-2].rank -= 1
            listed[-1].rank += 1

    def with_value(self, operand: Operand, value: Expr) -> Operand:
        if value.symbol is not None or value.minus is not None:
            operand.unknown = value
            modifier = value.modifier
            if modifier:
                operand.needs_modrm = modifier == "got" and not self.is_elf64
                operand.wide = self.is_elf64 and modifier in ("gotoff", "pltoff", "gotplt", "size")
        elif value.modifier:
            raise SourceError(f"'@{value.modifier}' needs a symbol")
        else:
            operand.number = value.number
        return operand

    def immediate(self, value: Expr) -> Operand:
        if value.registers is not None:
            raise SourceError("a register cannot be part of an immediate")
        return self.with_value(Operand(request.IMMEDIATE), value)


def register_value(register: int) -> Expr:
    name = registers.NAMES[register]
    if registers.REX_BYTE <= register < registers.REX_BYTE + 4:
        name = name[0] + "xl"
    return Expr(0, None, None, "", ((name, 1),))


def sole_register(value: Expr) -> int:
    """The register that an expression with registers in it must be."""
    found = value.registers
    assert found is not None
    if len(found) > 1 or found[0][1] != 1 or value.number or value.symbol or value.minus:
        raise SourceError(f"the register '{found[0][0]}' cannot be calculated with here")
    return NUMBERS[found[0][0]]


def is_segment(register: int) -> bool:
    return register & ~31 == registers.SEGMENT


def _stack_place(parser: Parser) -> int:
    word = parser.word()
    if len(word) != 1 or word not in "01234567":
        raise SourceError("the floating-point registers are st(0) to st(7)")
    parser.expect(")")
    return int(word)
