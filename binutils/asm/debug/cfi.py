"""Reads the `.cfi_*` directives."""

from collections.abc import Callable
from functools import partial

from binutils.asm.actions import Action, Directive
from binutils.asm.assembler import Assembler
from binutils.asm.debug.frame_table import emit_pointer
from binutils.asm.debug.frames import (
    DEBUG_FRAME,
    EH_FRAME,
    NO_POINTER,
    Adjustment,
    Frames,
    Pointer,
    Rule,
    Step,
)
from binutils.asm.errors import SourceError
from binutils.asm.model import Expr, Symbol
from binutils.asm.parser import Parser
from binutils.dwarf import constants as c
from binutils.dwarf import frame_program as program

_SECTIONS = {".eh_frame": EH_FRAME, ".debug_frame": DEBUG_FRAME}
_LARGEST_REGISTER = 0xFFFFFFFF


class _Call(Action):
    def __init__(self, function: Callable[[Assembler], None]) -> None:
        super().__init__()
        self.function = function

    def run(self, asm: Assembler) -> None:
        self.function(asm)


def _register(parser: Parser) -> int:
    """By name, or by its DWARF number."""
    start = parser.position
    name = "%" * parser.accept("%") + parser.word()
    if name.lower().lstrip("%") == "st" and parser.accept("("):
        name += f"({parser.constant()})"
        parser.expect(")")
    number = parser.asm.target.dwarf_register(name) if name and not name[0].isdigit() else None
    if number is None:
        if name.startswith("%"):
            raise SourceError(f"'{name}' is not a register with a DWARF number")
        parser.position = start
        value = parser.asm.resolve(parser.expression())
        if value.registers is not None:
            number = parser.asm.target.dwarf_register("%" + value.registers[0][0])
        elif value.is_constant:
            number = value.number
    if number is None or not 0 <= number <= _LARGEST_REGISTER:
        text = parser.text[start : parser.position].strip()
        raise SourceError(f"'{text}' is neither a register nor a register's DWARF number")
    return number


def _register_and_offset(parser: Parser) -> tuple[int, int]:
    register = _register(parser)
    parser.expect(",")
    return register, parser.constant()


def _factored(asm: Assembler, offset: int) -> int:
    factor = asm.target.data_alignment_factor
    if offset % factor:
        raise SourceError(f"a register's offset must be a multiple of {abs(factor)}, not {offset}")
    return offset // factor


def _pointer(parser: Parser, may_omit: bool) -> Pointer:
    encoding = parser.constant()
    if may_omit and encoding == c.DW_EH_PE_omit:
        return NO_POINTER
    is_relative = encoding & 0x70 == c.DW_EH_PE_pcrel
    has_base = is_relative or not encoding & 0x70
    if not 0 <= encoding <= 0xFF or not has_base or not program.pointer_size(encoding, 1):
        raise SourceError(
            f"the pointer encoding {encoding:#x} is not supported:"
            " it must be absolute or pc-relative, and of a fixed size"
        )
    parser.expect(",")
    value = parser.expression()
    if value.minus or value.registers or (is_relative and value.symbol is None):
        raise SourceError("expected a symbol after the pointer's encoding")
    return Pointer(encoding, value)


def _insert(step: Step, function: Callable[[Assembler], None]) -> None:
    step.insertions = step.insertions or []
    step.insertions.append((len(step.data), _Call(function)))


class FrameDirectives:
    """Each method that takes a parser reads the directive that it is named after."""

    def __init__(self, frames: Frames) -> None:
        self.frames = frames

    def table(self) -> dict[str, Directive]:
        names = [name for name in vars(FrameDirectives) if name.startswith("cfi_")]
        return {f".{name}": partial(self._read, getattr(self, name)) for name in names}

    def _read(
        self, method: Callable[[Parser], Action | None], asm: Assembler, text: str
    ) -> Action | None:
        parser = asm.parser(text)
        action = method(parser)
        parser.finish()
        return action

    def cfi_sections(self, parser: Parser) -> None:
        sections = 0
        while not parser.at_end():
            name = parser.name()
            if name not in _SECTIONS:
                raise SourceError(f"frames can go to .eh_frame and .debug_frame, but not to {name}")
            sections |= _SECTIONS[name]
            parser.accept(",")
        if self.frames.all and sections & ~self.frames.sections & EH_FRAME:
            raise SourceError(".eh_frame cannot be added after the first '.cfi_startproc'")
        self.frames.sections = sections

    def cfi_startproc(self, parser: Parser) -> Action:
        is_simple = parser.text == "simple" and bool(parser.word())
        return _Call(lambda asm: self.frames.start(asm, is_simple))

    def cfi_endproc(self, parser: Parser) -> Action:
        return _Call(self.frames.end)

    # What the whole procedure is like.

    def cfi_personality(self, parser: Parser) -> None:
        self.frames.current(parser.asm).personality = _pointer(parser, True)

    def cfi_lsda(self, parser: Parser) -> None:
        self.frames.current(parser.asm).lsda = _pointer(parser, True)

    def cfi_return_column(self, parser: Parser) -> None:
        self.frames.step(parser.asm).return_column = _register(parser)

    def cfi_signal_frame(self, parser: Parser) -> None:
        self.frames.step(parser.asm).is_signal_frame = True

    # The canonical frame address.

    def cfi_def_cfa(self, parser: Parser) -> Action:
        register, offset = _register_and_offset(parser)
        factor = parser.asm.target.data_alignment_factor
        return Rule(self.frames, program.define_cfa(register, offset, factor), offset)

    def cfi_def_cfa_register(self, parser: Parser) -> Action:
        return Rule(self.frames, program.instruction(c.DW_CFA_def_cfa_register, _register(parser)))

    def cfi_def_cfa_offset(self, parser: Parser) -> Action:
        offset, factor = parser.constant(), parser.asm.target.data_alignment_factor
        return Rule(self.frames, program.define_cfa_offset(offset, factor), offset)

    def cfi_adjust_cfa_offset(self, parser: Parser) -> Action:
        return Adjustment(self.frames, parser.constant())

    # Where registers are.

    def cfi_offset(self, parser: Parser) -> Action:
        register, offset = _register_and_offset(parser)
        return Rule(self.frames, program.saved_at(register, _factored(parser.asm, offset)))

    def cfi_val_offset(self, parser: Parser) -> Action:
        register, offset = _register_and_offset(parser)
        return Rule(self.frames, program.value_is(register, _factored(parser.asm, offset)))

    def cfi_rel_offset(self, parser: Parser) -> None:
        register, offset = _register_and_offset(parser)
        frame = self.frames.step(parser.asm)
        factored = _factored(parser.asm, offset - frame.cfa_offset)
        frame.last.data += program.saved_at(register, factored)

    def cfi_register(self, parser: Parser) -> Action:
        register = _register(parser)
        parser.expect(",")
        return Rule(
            self.frames, program.instruction(c.DW_CFA_register, register, _register(parser))
        )

    def _for_each(self, parser: Parser, encode: Callable[[int], bytes]) -> Action:
        parts = [encode(_register(parser))]
        while parser.accept(","):
            parts.append(encode(_register(parser)))
        return Rule(self.frames, b"".join(parts))

    def cfi_restore(self, parser: Parser) -> Action:
        return self._for_each(parser, program.restore)

    def cfi_undefined(self, parser: Parser) -> Action:
        return self._for_each(parser, partial(program.instruction, c.DW_CFA_undefined))

    def cfi_same_value(self, parser: Parser) -> Action:
        return Rule(self.frames, program.instruction(c.DW_CFA_same_value, _register(parser)))

    def cfi_window_save(self, parser: Parser) -> None:
        self.frames.private_step(parser.asm).last.data += bytes([c.DW_CFA_GNU_window_save])

    cfi_negate_ra_state = cfi_window_save

    def cfi_remember_state(self, parser: Parser) -> Action:
        return _Call(self._remember)

    def _remember(self, asm: Assembler) -> None:
        frame = self.frames.private_step(asm)
        frame.remembered.append(frame.cfa_offset)
        frame.last.data += bytes([c.DW_CFA_remember_state])

    def cfi_restore_state(self, parser: Parser) -> Action:
        return _Call(self._restore)

    def _restore(self, asm: Assembler) -> None:
        frame = self.frames.step(asm)
        if not frame.remembered:
            raise SourceError("no '.cfi_remember_state' comes before")
        frame.cfa_offset = frame.remembered.pop()
        frame.last.data += bytes([c.DW_CFA_restore_state])

    # What is not understood, only passed on.

    def cfi_escape(self, parser: Parser) -> None:
        step = self.frames.private_step(parser.asm).last
        while True:
            value = parser.expression()
            if not value.is_constant:
                _insert(step, partial(Assembler.emit_value, value=value, size=1))
            else:
                if not -0x100 < value.number < 0x100:
                    parser.asm.warn(f"{value.number} does not fit in a byte and is cut to size")
                step.data += bytes([value.number & 0xFF])
            if not parser.accept(","):
                return

    def cfi_val_encoded_addr(self, parser: Parser) -> None:
        step = self.frames.private_step(parser.asm).last
        register = _register(parser)
        parser.expect(",")
        pointer = _pointer(parser, False)
        size = program.pointer_size(pointer.encoding, parser.asm.target.bits // 8)
        is_plain = pointer.encoding == c.DW_EH_PE_absptr
        operation = [c.DW_OP_addr] if is_plain else [c.DW_OP_GNU_encoded_addr, pointer.encoding]
        step.data += program.instruction(c.DW_CFA_val_expression, register, len(operation) + size)
        step.data += bytes(operation)
        _insert(step, partial(emit_pointer, pointer=pointer))

    def cfi_label(self, parser: Parser) -> None:
        step = self.frames.private_step(parser.asm).last
        count = len(parser.asm.symbols.listed)
        symbol = parser.asm.definable(parser.name())
        parser.asm.symbols.withdraw(count)
        symbol.definition = Expr(0, Symbol("", True))  # For now, so that it is not undefined.

        def define(asm: Assembler) -> None:
            if symbol.fragment is None:  # The first table counts.
                asm.symbols.enlist(symbol)
                symbol.definition = None
                symbol.fragment, symbol.offset = asm.fragment, asm.offset

        _insert(step, define)
