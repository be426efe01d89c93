"""Which code selects each operation on x86, and the instruction that calls."""

from collections.abc import Callable
from typing import Final, final

from compiler.backend.calls import receive_parameters, select_call, select_return
from compiler.backend.convention import Layout, Piece
from compiler.backend.machine import NONE, Address, Instruction
from compiler.backend.names import binds_locally, name_of
from compiler.backend.selection import GuardCode, symbol_of
from compiler.backend.x86 import (
    arithmetic,
    bits,
    conditions,
    floats,
    hardening,
    memory,
    pairs,
    pushes,
    special,
    x87,
)
from compiler.backend.x86.operands import Operands
from compiler.backend.x86.registers import AX, SP, ST0
from compiler.ir import ops
from compiler.ir.model import Value
from compiler.ir.types import F32, F80, I32, I64, SIZES, Signature
from compiler.options import BRANCHES

Select = Callable[[Operands, Value], None]


def select_load(selector: Operands, value: Value) -> None:
    is_signed = value.flags & ops.SIGNED != 0
    bits.load_extended(selector, value, value.operands[0], value.memory_type, is_signed)


def select_store(selector: Operands, value: Value) -> None:
    if value.memory_type == F80:
        selector.store_value(selector.address(value.operands[0]), value.operands[1])
    else:
        memory.select_store(selector, value)


CONVERSIONS: Final = (ops.SIGNED_TO_FLOAT, ops.FLOAT_TO_SIGNED, ops.CONVERT_FLOAT)
OPERATIONS: Final[dict[int, Select]] = {
    ops.ADD: arithmetic.select_add,
    ops.SUBTRACT: arithmetic.select_subtract,
    ops.MULTIPLY: arithmetic.select_multiply,
    ops.AND: arithmetic.select_and,
    ops.OR: arithmetic.select_or,
    ops.XOR: arithmetic.select_xor,
    ops.NEGATE: arithmetic.select_negate,
    **dict.fromkeys(bits.SHIFTS, bits.select_shift),
    **dict.fromkeys(bits.COUNTS, bits.select_count),
    **dict.fromkeys(pairs.TWINS, pairs.select_double_width),
    **dict.fromkeys(range(ops.EQUAL, ops.ABOVE_EQUAL + 1), conditions.select_comparison),
    ops.ROTATE_LEFT: bits.select_rotate,
    ops.ROTATE_RIGHT: bits.select_rotate,
    ops.FUNNEL_LEFT: bits.select_funnel,
    ops.FUNNEL_RIGHT: bits.select_funnel,
    ops.ADD_HIGH: pairs.select_with_carry,
    ops.SUBTRACT_HIGH: pairs.select_with_carry,
    ops.SWAP_BYTES: bits.select_swap,
    ops.EXTEND: bits.select_extend,
    ops.EXTEND_SIGNED: bits.select_extend,
    ops.TRUNCATE: bits.select_truncate,
    ops.SELECT: conditions.select_choice,
    ops.LOAD: select_load,
    ops.STORE: select_store,
    ops.COPY_MEMORY: memory.select_copy,
    ops.ZERO_MEMORY: memory.select_zero,
    ops.CALL: select_call,
    ops.BRANCH: conditions.select_branch,
    ops.SWITCH: conditions.select_switch,
    ops.RETURN: select_return,
    **special.OPERATIONS,
}
ON_FLOATS: Final[dict[int, Select]] = {
    **dict.fromkeys(floats.BINARY, floats.select_binary),
    **dict.fromkeys(CONVERSIONS, floats.select_conversion),
    ops.NEGATE: floats.select_sign,
    ops.ABSOLUTE: floats.select_sign,
    ops.SQUARE_ROOT: floats.select_root,
    ops.REINTERPRET: floats.select_reinterpret,
}
ON_X87: Final[dict[int, Select]] = {
    **dict.fromkeys([*x87.OPERATIONS, *x87.UNARY], x87.select_arithmetic),
    **dict.fromkeys(CONVERSIONS, x87.select_conversion),
    ops.LOAD: x87.select_load,
}


@final
class X86Selector(Operands):
    def enter(self) -> None:
        signature = self.function.source.signature
        self.layout = self.convention.lay_out(signature)
        if signature.is_variadic and self.is_64:
            special.save_argument_registers(self)
        receive_parameters(self)

    def select(self, value: Value) -> None:
        op = value.op
        if value.type >= F32 or (ops.SIGNED_TO_FLOAT <= op <= ops.REINTERPRET):
            select = (ON_X87 if self._needs_x87(value) else ON_FLOATS).get(op)
            if select is not None:
                select(self, value)
                return
        OPERATIONS[op](self, value)

    def _needs_x87(self, value: Value) -> bool:
        if value.op not in CONVERSIONS:
            return value.type == F80
        types = (value.type, value.operands[0].type)
        return F80 in types or (I64 in types and not self.is_64)

    def store_value(self, address: Address, value: Value) -> None:
        if SIZES[value.type] <= self.word:
            memory.write(self, "mov", value.type, address, value)
        elif value.type == F80:
            x87.push(self, F80, self.memory(value))
            x87.pop(self, F80, address)
        else:
            super().store_value(address, value)

    def call(self, callee: Value, signature: Signature, layout: Layout) -> list[Instruction]:
        target, name = NONE, ""
        if callee.op == ops.GLOBAL and callee.number == 0:
            name = name_of(symbol_of(callee))
            if not binds_locally(symbol_of(callee), self.pic):
                name += "@PLT"
                if not self.is_64:
                    self.table_base()
        else:
            target = self.register(callee)
        counts_floats = signature.is_variadic and self.is_64
        if counts_floats:
            self.put_number(AX, layout.float_count, I32)
        text = "call\t{i}" if name else "call\t*{a}"
        is_tracked = self.options.control_protection & BRANCHES
        if is_tracked and callee.symbol is not None and callee.symbol.returns_twice:
            text += f"\nendbr{8 * self.word}"  # The second return is an indirect jump.
        if layout.popped:  # The room for arguments is part of the frame, so take it again.
            text += f"\nsubl\t${layout.popped}, {self.machine.names[4][SP]}"
        call = self.emit(text, self.word_type, NONE, target, NONE, name)
        call.reads = 1 << AX if counts_floats else 0
        return self.detach(2 if counts_floats else 1)

    def push_arguments(self, call: Value, signature: Signature, layout: Layout) -> bool:
        if self.is_64 or not self.for_size or not pushes.can_push(signature, layout):
            return False
        pushes.push_arguments(self, call, signature, layout.stack_size)
        return True

    def copy_large(self, to: Address, source: Address, size: int) -> None:
        special.copy_large(self, to, source, size)

    def realign_stack(self, size: int, alignment: int) -> Instruction:
        return special.realign_stack(self, size, alignment)

    def guard_code(self) -> GuardCode:
        return hardening.guard_code(self)

    def clearing_code(self, registers: int, is_thorough: bool) -> list[str]:
        return hardening.clearing_code(self, registers, is_thorough)

    def fetch(self, piece: Piece, address: Address) -> None:
        assert piece.register == ST0
        x87.push(self, piece.type, address)

    def deposit(self, piece: Piece, address: Address) -> None:
        assert piece.register == ST0
        x87.pop(self, piece.type, address)
