"""Which code selects each operation on x86, and the instruction that calls."""

from typing import final

from compiler.backend.calls import receive_parameters, select_call, select_return
from compiler.backend.convention import Layout, Piece
from compiler.backend.machine import NONE, Address, Instruction
from compiler.backend.names import binds_locally, name_of
from compiler.backend.selection import symbol_of
from compiler.backend.x86 import arithmetic, conditions, special, x87
from compiler.backend.x86.operands import Operands
from compiler.backend.x86.registers import AX, SP, ST0
from compiler.ir import ops
from compiler.ir.folding import is_comparison
from compiler.ir.model import Value
from compiler.ir.types import F32, F80, I32, Signature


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
        if op == ops.LOAD:
            self._select_load(value)
        elif op == ops.STORE:
            if value.memory_type == F80:
                self.store_value(self.address(value.operands[0]), value.operands[1])
            else:
                arithmetic.select_store(self, value)
        elif op == ops.BRANCH:
            conditions.select_branch(self, value)
        elif op == ops.CALL:
            select_call(self, value)
        elif op == ops.RETURN:
            select_return(self, value)
        elif op == ops.SWITCH:
            conditions.select_switch(self, value)
        elif op < ops.PHI and op != ops.THREAD_LOCAL:
            self._select_computation(value)
        else:
            special.OPERATIONS[op](self, value)

    def _select_load(self, value: Value) -> None:
        if value.type == F80:
            x87.push(self, F80, self.address(value.operands[0]))
            x87.pop(self, F80, self.room(value.index))
        else:
            arithmetic.load_extended(self, value, value.operands[0], value.flags & ops.SIGNED != 0)

    def _select_computation(self, value: Value) -> None:
        op = value.op
        if op == ops.EXTEND or op == ops.EXTEND_SIGNED:
            arithmetic.select_extend(self, value)
        elif op == ops.TRUNCATE:
            self.move(value.index, self.register(value.operands[0]), I32)
        elif is_comparison(op):
            conditions.set_truth(self, conditions.compare(self, value), value.index)
        elif op == ops.SELECT:
            conditions.select_choice(self, value)
        elif ops.SIGNED_TO_FLOAT <= op <= ops.REINTERPRET:
            if value.type == F80 or value.operands[0].type == F80:
                x87.select_conversion(self, value)
            else:
                arithmetic.select_conversion(self, value)
        elif value.type == F80:
            x87.select_arithmetic(self, value)
        elif op <= ops.XOR or (op == ops.DIVIDE and value.type >= F32):
            arithmetic.select_binary(self, value)
        elif op <= ops.SHIFT_RIGHT_SIGNED:
            arithmetic.select_shift(self, value)
        elif op == ops.NEGATE:
            arithmetic.select_negate(self, value)
        elif ops.LEADING_ZEROS <= op <= ops.SWAP_BYTES:
            arithmetic.select_bits(self, value)
        else:
            arithmetic.select_double_width(self, value)

    def store_value(self, address: Address, value: Value) -> None:
        immediate = self.immediate(value) if value.type <= self.word_type else ""
        if immediate:
            self.access("mov{s}\t${i}, {m}", value.type, NONE, address).immediate = immediate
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
        if layout.popped:  # The room for arguments is part of the frame, so take it again.
            text += f"\nsubl\t${layout.popped}, {self.machine.names[4][SP]}"
        call = self.emit(text, self.word_type, NONE, target, NONE, name)
        call.reads = 1 << AX if counts_floats else 0
        return self.detach(2 if counts_floats else 1)

    def copy_large(self, to: Address, source: Address, size: int) -> None:
        special.copy_large(self, to, source, size)

    def realign_stack(self, size: int, alignment: int) -> Instruction:
        return special.realign_stack(self, size, alignment)

    def fetch(self, piece: Piece, address: Address) -> None:
        assert piece.register == ST0
        x87.push(self, piece.type, address)

    def deposit(self, piece: Piece, address: Address) -> None:
        assert piece.register == ST0
        x87.pop(self, piece.type, address)
