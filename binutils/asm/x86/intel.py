"""Reads an operand in Intel syntax."""

# Compiled by mypyc.

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from binutils.arch.x86 import registers, request
from binutils.arch.x86.registers import NO_REGISTER
from binutils.arch.x86.request import Operand, memory_operand, register_operand
from binutils.asm.errors import SourceError
from binutils.asm.model import Expr, Registers
from binutils.asm.parser import Parser
from binutils.asm.x86.dialect import NUMBERS, Syntax, is_segment, register_value, sole_register

if TYPE_CHECKING:
    from binutils.asm.assembler import Assembler

# The values are MASM's, since a size without PTR is a number.
_NEAR: Final = 0xFF04
_FAR: Final = 0xFF06
_SIZES: Final = {
    "byte": 1,
    "word": 2,
    "dword": 4,
    "fword": 6,
    "qword": 8,
    "mmword": 8,
    "tbyte": 10,
    "oword": 16,
    "xmmword": 16,
    "ymmword": 32,
    "zmmword": 64,
    "near": _NEAR,
    "far": _FAR,
}
_OPERATORS: Final = {
    "and": "&",
    "or": "|",
    "xor": "^",
    "mod": "%",
    "shl": "<<",
    "shr": ">>",
    "eq": "==",
    "ne": "!=",
    "lt": "<",
    "le": "<=",
    "gt": ">",
    "ge": ">=",
}
_BRACKET: Final = 91
_STAR: Final = 42


@final
class Intel(Syntax):
    def __init__(self, asm: Assembler, bits: int, is_elf64: bool) -> None:
        super().__init__(asm, bits, is_elf64)
        self.word_operators = _OPERATORS
        # What the keywords of the operand at hand have said.
        self._size = 0
        self._segment = NO_REGISTER
        self._is_memory = False
        self._is_offset = False
        self._is_broadcast = False
        self._multiplied = NO_REGISTER  # Even by 1, which makes it the index.
        self._depth = 0  # Of brackets.

    def read(self, text: str) -> Operand:
        self._size = self._depth = 0
        self._segment = self._multiplied = NO_REGISTER
        self._is_memory = self._is_offset = self._is_broadcast = False
        self.in_intel_operand = True
        parser = Parser(self.asm, text, self)
        value = self._sum(parser)
        selector = None
        if value.registers is None and parser.accept(":"):
            if 0 < self._size < _NEAR:
                raise SourceError("a far pointer takes its size from a suffix, not from PTR")
            selector = self.immediate(value)
            value = self._sum(parser)
        self.in_intel_operand = False
        parser.finish()
        operand = self.immediate(value) if selector else self._operand(value)
        operand.selector = selector
        operand.is_far = self._size == _FAR or selector is not None
        return operand

    def _sum(self, parser: Parser) -> Expr:
        """What stands before a bracket is added to it, as in `-4[rbp]`."""
        value = parser.expression()
        while parser.peek() == _BRACKET:
            value = parser.combine("+", value, parser.expression())
        return value

    def primary(self, parser: Parser) -> Expr | None:
        if parser.accept("["):
            self._is_memory = True
            self._depth += 1
            value = self._sum(parser)
            self._depth -= 1
            parser.expect("]")
            return value
        start = parser.position
        register = self.take_register(parser)
        if register == NO_REGISTER:
            code = parser.peek()
            return self._keyword(parser) if code > 64 or code == 36 else None
        if is_segment(register) and parser.accept(":"):
            if self._segment == NO_REGISTER:
                self._segment = register
            self._is_memory = True
            return self._address_after_segment(parser)
        if self._depth and (parser.peek() == _STAR or _follows_star(parser.text, start)):
            self._multiplied = register
        return register_value(register)

    def suffix(self, parser: Parser, value: Expr) -> Expr:
        """In this syntax GNU fixes a temporary label's turn among the symbols at once."""
        symbol = value.symbol
        if symbol is not None and symbol.name:
            self.asm.symbols.enlist(symbol)
        return super().suffix(parser, value)

    def _address_after_segment(self, parser: Parser) -> Expr:
        is_bracketed = parser.peek() == _BRACKET
        value = parser.operand()
        if value.registers is not None and not is_bracketed and not self._size:
            raise SourceError("the registers of an address go in brackets, after the segment")
        return value

    def _keyword(self, parser: Parser) -> Expr | None:
        start = parser.position
        word = parser.word().lower()
        if word in _SIZES:
            return self._sized(parser, _SIZES[word])
        if word == "offset":
            self._is_offset = True
            return parser.operand()
        if word == "flat" and parser.accept(":"):
            self._is_memory = True
            return parser.operand()
        if word == "short":
            return parser.operand()
        if word == "not":
            return parser.combine("^", parser.operand(), Expr(-1))
        if word == "$":
            return self.asm.dot()
        parser.position = start
        return None

    def _sized(self, parser: Parser, size: int) -> Expr:
        start = parser.position
        word = parser.word().lower()
        if word != "ptr" and word != "bcst":
            parser.position = start
            if parser.peek() == _BRACKET:
                self.asm.warn(f"without PTR, the size is the number {size}, added to the address")
            return Expr(size)
        self._is_broadcast = self._is_broadcast or word == "bcst"
        self._size = self._size or size
        is_register = self._depth > 0 and self._at_register(parser)
        if is_register:
            raise SourceError("PTR goes before the brackets of an address")
        return parser.operand()

    def _at_register(self, parser: Parser) -> bool:
        start = parser.position
        register = self.take_register(parser)
        parser.position = start
        return register != NO_REGISTER and not is_segment(register)

    def _operand(self, value: Expr) -> Operand:
        size = 0 if self._size >= _NEAR else self._size
        if value.registers is not None and not self._is_memory:
            if self._size:
                raise SourceError("PTR cannot be applied to a register")
            return register_operand(sole_register(value))
        if self._is_offset or not (self._is_memory or _is_address(value)):
            operand = self.immediate(value)
            operand.kinds |= request.TARGET
            operand.size = size
            return operand
        if value.registers is None:
            operand = memory_operand(NO_REGISTER, NO_REGISTER, 1, size, self.bits)
        else:
            operand = self._indexed(value.registers, size)
            value = Expr(value.number, value.symbol, value.minus, value.modifier)
        operand.segment = self._segment
        if self._is_broadcast:
            operand.kinds = request.BROADCAST
            operand.broadcast = request.ANY_COUNT
            operand.needs_evex = True
        elif not self._is_memory and not size:
            operand.kinds |= request.TARGET
        return self.with_value(operand, value)

    def _indexed(self, terms: Registers, size: int) -> Operand:
        base = index = NO_REGISTER
        scale = 1
        for name, factor in terms:
            register = NUMBERS[name]
            is_index = factor != 1 or registers.XMM <= register < registers.MMX
            if register == self._multiplied and index == NO_REGISTER and terms[-1][1] == 1:
                is_index = True
            if not is_index and register < registers.RIZ and base == NO_REGISTER:
                base = register
            elif index == NO_REGISTER:
                index = register
                scale = factor
            else:
                raise SourceError("an address can have only one index register")
        is_backwards = index == registers.WORD + 3 or index == registers.WORD + 5
        is_stack = index == registers.DWORD + 4 or index == registers.QWORD + 4
        if (
            self._multiplied == NO_REGISTER
            and scale == 1
            and base != NO_REGISTER
            and (is_backwards or is_stack)
        ):
            base, index = index, base
        return memory_operand(base, index, scale, size, self.bits)


def _follows_star(text: str, position: int) -> bool:
    while position and ord(text[position - 1]) <= 32:
        position -= 1
    return position > 0 and ord(text[position - 1]) == _STAR


def _is_address(value: Expr) -> bool:
    """A bare symbol means the memory there, but a difference or a product is a number."""
    symbol = value.symbol
    while symbol is not None and value.minus is None and not symbol.name:
        if symbol.operation is None or symbol.operation[0] != "+" or symbol.definition is None:
            return False
        value = symbol.definition
        symbol = value.symbol
    return symbol is not None and value.minus is None
