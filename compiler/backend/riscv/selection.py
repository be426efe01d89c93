"""Instruction selection for RV32: constants, addresses, memory and calls."""

from collections.abc import Callable
from typing import Final, final

from compiler.backend import calls
from compiler.backend.convention import Layout
from compiler.backend.machine import INCOMING, NONE, Address, Instruction, MachineFunction
from compiler.backend.names import binds_locally, name_of, thread_model, with_offset
from compiler.backend.riscv import arithmetic, conditions, control, hardening
from compiler.backend.riscv.arithmetic import source, with_number
from compiler.backend.riscv.convention import WORD, unnamed_register_bytes
from compiler.backend.riscv.far_members import share_far_bases
from compiler.backend.riscv.floats import select_float
from compiler.backend.riscv.registers import A0, ARGUMENT_REGISTERS, fits_immediate, lower_part
from compiler.backend.selection import GuardCode, Selector, symbol_of
from compiler.ir import ops
from compiler.ir.builder import address_of, constant
from compiler.ir.folding import signed
from compiler.ir.model import Function, Value
from compiler.ir.types import F32, I32, SIZES, Signature

MOST_FOLDED_SUMS: Final = 3
THREAD_LOCAL: Final = {
    "local-exec": "lui\t{r}, %tprel_hi({i})\n"
    "add\t{r}, {r}, tp, %tprel_add({i})\n"
    "addi\t{r}, {r}, %tprel_lo({i})",
    "initial-exec": "la.tls.ie\t{r}, {i}\nadd\t{r}, {r}, tp",
}
OPERATIONS: Final[dict[int, Callable[[Selector, Value], None]]] = {
    **dict.fromkeys(arithmetic.BINARY, arithmetic.select_arithmetic),
    **dict.fromkeys(arithmetic.UNARY, arithmetic.select_unary),
    **dict.fromkeys(conditions.BRANCHES, arithmetic.select_comparison),
    **dict.fromkeys((ops.EXTEND, ops.EXTEND_SIGNED, ops.TRUNCATE), arithmetic.select_extension),
    ops.SELECT: conditions.select_choice,
    ops.BRANCH: conditions.select_branch,
    ops.CALL: calls.select_call,
    ops.RETURN: calls.select_return,
}


@final
class RiscvSelector(Selector):
    def run(self, source: Function) -> MachineFunction:
        if self.options.optimisation != "0":
            share_far_bases(source)
        return super().run(source)

    def enter(self) -> None:
        signature = self.function.source.signature
        self.layout = self.convention.lay_out(signature)
        if signature.is_variadic:
            for offset in range(-unnamed_register_bytes(self.layout), 0, WORD):
                register = A0 + ARGUMENT_REGISTERS + offset // WORD
                self.store(I32, calls.on_stack(INCOMING, offset), register)
        calls.receive_parameters(self)

    def select(self, value: Value) -> None:
        op = value.op
        if op == ops.LOAD:
            loads = self.machine.signed_loads if value.flags & ops.SIGNED else self.machine.loads
            self.access(loads[value.memory_type], value.type, value.index, self._accessed(value))
        elif op == ops.STORE:
            self._select_store(value)
        elif op not in OPERATIONS:
            self._select_rare(value)
        elif op < ops.PHI and op != ops.SELECT and max(value.type, value.operands[0].type) >= F32:
            select_float(self, value)
        else:
            OPERATIONS[op](self, value)

    def _select_store(self, value: Value) -> None:
        stored, type = value.operands[1], value.memory_type
        if type == F32 and stored.op == ops.CONSTANT:
            stored, type = constant(I32, stored.number), I32
        elif SIZES[type] == WORD and stored.op == ops.REINTERPRET and self.is_only_use(stored):
            stored = stored.operands[0]
            type = stored.type
        first = source(self, stored)
        self.store(type, self._accessed(value), first)

    def _select_rare(self, value: Value) -> None:
        op = value.op
        if op == ops.THREAD_LOCAL:
            self._select_thread_local(value)
        elif op < ops.PHI:
            select_float(self, value)
        elif op <= ops.ATOMIC_UPDATE:
            control.select_atomic(self, value)
        elif op == ops.VA_START:
            control.select_va_start(self, value)
        elif op <= ops.RETURN_ADDRESS:
            control.select_frame_operation(self, value)
        elif op == ops.ASSEMBLY:
            from compiler.backend.inline import select_inline
            from compiler.backend.riscv.constraints import RiscvDialect

            select_inline(self, value, RiscvDialect(self.machine))
        elif op == ops.SWITCH:
            control.select_switch(self, value)
        elif op == ops.JUMP_INDIRECT:
            self.emit("jr\t{a}", I32, NONE, self.register(value.operands[0]))
        else:
            self.emit("ebreak", I32)

    def materialise(self, value: Value, result: int) -> None:
        number = value.number
        if value.op == ops.GLOBAL:
            self._put_global(value, result)
        elif value.type == I32:
            self.emit("li\t{r}, {i}", I32, result, NONE, NONE, str(number))
        elif number == 0:
            self.emit("fcvt.{s}.w\t{r}, zero", value.type, result)
        elif value.type == F32:
            text = "li\tt6, {i}\nfmv.w.x\t{r}, t6"
            self.emit(text, F32, result, NONE, NONE, hex(number & 0xFFFFFFFF))
        else:
            absolute = "lui\tt6, %hi({i})\nfld\t{r}, %lo({i})(t6)"
            text = absolute if control.is_absolute(self) else "fld\t{r}, {i}, t6"
            self.emit(text, value.type, result, NONE, NONE, self.constant_label(number, 8))

    def _put_global(self, value: Value, result: int) -> None:
        symbol = symbol_of(value)
        if binds_locally(symbol, self.options.pic):
            control.put_address(self, result, with_offset(name_of(symbol), value.number))
            return
        address = self.temporary(I32) if value.number else result
        self.emit("la\t{r}, {i}", I32, address, NONE, NONE, name_of(symbol))
        if value.number:
            with_number(self, ops.ADD, result, address, value.number)

    def _select_thread_local(self, value: Value) -> None:
        symbol = symbol_of(value)
        text = THREAD_LOCAL.get(thread_model(symbol, self.options.pic))
        if text is not None:
            self.emit(text, I32, value.index, NONE, NONE, name_of(symbol))
            return
        self.emit("la.tls.gd\t{r}, {i}", I32, A0, NONE, NONE, name_of(symbol))
        self._call_helper("__tls_get_addr", 1)
        self.move(value.index, A0, I32)

    def address(self, value: Value) -> Address:
        offset = 0
        for _ in range(MOST_FOLDED_SUMS):
            if value.op != ops.ADD or value.operands[1].op != ops.CONSTANT:
                break
            base, number = value.operands[0], value.operands[1].number
            # One that has a register anyway is best read there, which lets its base die.
            if base.op != ops.SLOT and self.wanted[value.index]:
                break
            if not fits_immediate(offset + number):
                return self._far_address(base, offset + number)
            value, offset = base, offset + number
        place = self.place(value)
        return Address(self.register(value), offset) if place is None else place.plus(offset)

    def _far_address(self, base: Value, offset: int) -> Address:
        place = self.place(base)
        if place is not None and abs(offset) < 1 << 24:
            return place.plus(offset)
        near = lower_part(offset)
        far = with_number(self, ops.ADD, NONE, self.register(base), signed(offset - near, I32))
        return Address(far, near)

    def _accessed(self, access: Value) -> Address:
        """Unlike what `address` gives, it is good for one offset only."""
        pointer = access.operands[0]
        if pointer.op == ops.CONSTANT:  # A device's register.
            near = lower_part(pointer.number)
            return Address(source(self, constant(I32, pointer.number - near)), near)
        if pointer.op != ops.GLOBAL:
            return self.address(pointer)
        is_member = pointer.number != 0 and self.options.optimisation != "0"
        if is_member or not control.is_absolute(self):  # Its neighbours will share the register.
            near = pointer.number if fits_immediate(pointer.number) else pointer.number & 2047
            start = address_of(symbol_of(pointer), I32, pointer.number - near)
            return Address(self.register(start), near)
        name, upper = with_offset(name_of(symbol_of(pointer)), pointer.number), self.temporary(I32)
        self.emit("lui\t{r}, %hi({i})", I32, upper, NONE, NONE, name)
        return Address(upper, 0, None, name)

    def call(self, callee: Value, signature: Signature, layout: Layout) -> list[Instruction]:
        if callee.op == ops.GLOBAL and callee.number == 0:
            symbol = symbol_of(callee)
            suffix = "" if binds_locally(symbol, self.options.pic) else "@plt"
            self.emit("call\t{i}", I32, NONE, NONE, NONE, name_of(symbol) + suffix)
        else:
            target = self.temporary(I32)
            self.put(target, callee)
            control.jump_to(self, "jalr\t{a}", target)
        return self.detach(1)

    def copy_large(self, to: Address, source: Address, size: int) -> None:
        registers = [self.address_in_register(to), self.address_in_register(source)]
        for number, register in enumerate(registers):
            self.move(A0 + number, register, I32)
        self.put_number(A0 + 2, size, I32)
        self._call_helper("memcpy", 3)

    def guard_code(self) -> GuardCode:
        return hardening.guard_code(self)

    def clearing_code(self, registers: int, is_thorough: bool) -> list[str]:
        return hardening.clearing_code(self, registers)

    def _call_helper(self, name: str, argument_count: int) -> None:
        call = self.emit("call\t{i}", I32, NONE, NONE, NONE, name + "@plt" * bool(self.options.pic))
        call.reads = (1 << argument_count) - 1 << A0
        calls.mark_call(self)
