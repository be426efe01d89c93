"""Reads an operand in AT&T syntax."""

# Compiled by mypyc.

from typing import Final, final

from binutils.arch.x86 import registers, request
from binutils.arch.x86.registers import NO_REGISTER
from binutils.arch.x86.request import Operand, memory_operand, register_operand
from binutils.asm.arithmetic import ZERO
from binutils.asm.characters import name_end
from binutils.asm.errors import SourceError
from binutils.asm.parser import Parser
from binutils.asm.x86.dialect import Syntax, is_segment, sole_register

_OPEN: Final = 40
_CLOSE: Final = 41
_COMMA: Final = 44


@final
class Att(Syntax):
    def read(self, text: str) -> Operand:
        parser = Parser(self.asm, text, self)
        is_indirect = parser.accept("*")
        if parser.accept("$"):
            operand = self.immediate(parser.expression())
        else:
            operand = self._register_or_memory(parser)
        parser.finish()
        if is_indirect:
            operand.indirect = True
            operand.kinds &= ~request.TARGET
        return operand

    def _register_or_memory(self, parser: Parser) -> Operand:
        value = ZERO if self._at_registers(parser) else parser.expression()
        segment = NO_REGISTER
        if value.registers is not None:
            segment = sole_register(value)
            if not (is_segment(segment) and parser.accept(":")):
                return register_operand(segment)
            value = ZERO if self._at_registers(parser) else parser.expression()
            if value.registers is not None:
                raise SourceError("an address must follow the segment")
        if parser.accept("("):
            operand = self._base_and_index(parser)
        else:
            operand = Operand(request.UNSIZED | request.TARGET)
        if operand.kinds == request.PORT and (value is not ZERO or segment != NO_REGISTER):
            raise SourceError("dx cannot be a base register")
        operand.segment = segment
        return self.with_value(operand, value)

    def _at_registers(self, parser: Parser) -> bool:
        """Whether a parenthesis at the cursor opens base and index, not an expression."""
        if parser.peek() != _OPEN:
            return False
        start = parser.position
        parser.position += 1
        code = parser.peek()
        found = code == ord("%") or code == _COMMA
        if not found:
            name = parser.text[parser.position : name_end(parser.text, parser.position)]
            symbol = self.asm.symbols.by_name.get(name)
            value = None if symbol is None else symbol.definition
            found = value is not None and value.registers is not None
            found = found or (self.naked and self.find_register(name) != NO_REGISTER)
        parser.position = start
        return found

    def _base_and_index(self, parser: Parser) -> Operand:
        base = index = NO_REGISTER
        scale = 1
        if parser.peek() != _COMMA:
            base = self.take_register(parser)
            if base == NO_REGISTER:
                value = parser.expression()
                if value.registers is None:
                    raise SourceError("the base of an address must be a register")
                base = sole_register(value)
        if parser.accept(","):
            index = self.take_register(parser)
            if index == NO_REGISTER:
                value = parser.expression()
                if value.registers is not None:
                    index = sole_register(value)
                else:
                    scale = self.asm.constant(value)
                    if scale != 1:
                        self.asm.warn(f"a scale of {scale} without an index register does nothing")
            if index != NO_REGISTER and parser.accept(",") and parser.peek() != _CLOSE:
                scale = parser.constant()
        parser.expect(")")
        if base == registers.WORD + 2 and index == NO_REGISTER:
            port = Operand(request.PORT)
            port.register = base
            return port
        return memory_operand(base, index, scale, 0, self.bits)
