"""The operands of x86: immediates, addresses, and symbols in each model of code."""

from typing import Final, final

from compiler.backend.convention import Convention
from compiler.backend.machine import NONE, TAKES_MEMORY, TIED, Address, Instruction, Machine
from compiler.backend.names import binds_locally, name_of, with_offset
from compiler.backend.selection import Selector, symbol_of
from compiler.backend.x86.registers import BX
from compiler.ir import ops
from compiler.ir.builder import is_zero
from compiler.ir.folding import signed
from compiler.ir.model import Value
from compiler.ir.types import F32, F80, I32, SIZES
from compiler.options import CompileOptions

# A few of these, scaled and added to any place in a frame or a program, fit 32 bits.
LARGEST_FOLDED: Final = 1 << 19
MOST_FOLDED_SUMS: Final = 3
MOST_PHI_OPERANDS: Final = 8
# On x86-64, writing an I32 by one of these clears the upper half of its register.
WRITE_WHOLE: Final = {*range(ops.ADD, ops.NEGATE + 1), *range(ops.EQUAL, ops.ABOVE_EQUAL + 1)}
WRITE_WHOLE.update(range(ops.DIVIDE, ops.PHI))
WRITE_WHOLE.update([ops.LOAD, ops.SELECT, ops.ROTATE_LEFT, ops.ROTATE_RIGHT])


@final
class Forms:
    """The texts of an instruction whose source may be an immediate, a register or memory."""

    def __init__(self, mnemonic: str, rest: str = ", {r}") -> None:
        self.immediate = f"{mnemonic}\t${{i}}{rest}"
        self.register = f"{mnemonic}\t{{b}}{rest}"
        self.memory = f"{mnemonic}\t{{m}}{rest}"


def small_constant(value: Value, limit: int = LARGEST_FOLDED) -> bool:
    return value.op == ops.CONSTANT and value.type < F32 and -limit <= value.number < limit


def is_clean(value: Value, depth: int = 2) -> bool:
    """Of an I32: is its register's upper half zero? A move from a wider value may have vanished."""
    op = value.op
    if op == ops.PHI:
        is_small = depth > 0 and len(value.operands) <= MOST_PHI_OPERANDS
        return is_small and all(
            each is value or each.op == ops.CONSTANT or is_clean(each, depth - 1)
            for each in value.operands
        )
    if op == ops.EXTEND or op == ops.EXTEND_SIGNED:
        return value.memory_type < I32 and value.type == I32
    return op in WRITE_WHOLE and value.type == I32


class Operands(Selector):
    def __init__(self, machine: Machine, convention: Convention, options: CompileOptions) -> None:
        super().__init__(machine, convention, options)
        self.is_64 = self.word == 8
        self.pic = options.pic
        self.for_size = options.optimisation == "s"
        self.extensions = options.target.extensions
        self.twins: dict[Value, Value] = {}  # The second result of the instruction for a value.
        self.save_area = Address()  # Of the registers of a variadic function.

    def immediate(self, value: Value) -> str:
        """Its text, if it can be one."""
        if value.op == ops.CONSTANT:
            if value.type == I32:
                return str(signed(value.number, I32))
            return str(value.number) if small_constant(value, 1 << 31) else ""
        if value.op == ops.GLOBAL and not self.pic:
            is_in_reach = not self.is_64 or 0 <= value.number < LARGEST_FOLDED
            return with_offset(name_of(symbol_of(value)), value.number) if is_in_reach else ""
        return ""

    def operate(
        self, forms: Forms, type: int, result: int, first: int, source: Value
    ) -> Instruction:
        immediate = self.immediate(source) if forms.immediate else ""
        if immediate:
            return self.emit(forms.immediate, type, result, first, NONE, immediate)
        if self.can_fold_load(source) or (source.op == ops.CONSTANT and source.type >= F32):
            return self.access(forms.memory, type, result, self.memory(source), first)
        instruction = self.emit(forms.register, type, result, first, self.register(source))
        instruction.flags = TAKES_MEMORY
        return instruction

    def materialise(self, value: Value, result: int) -> None:
        type = value.type
        if is_zero(value):
            self.emit("xorl\t{r4}, {r4}" if type < F32 else "xorps\t{r}, {r}", type, result)
        elif type >= F32:
            self.load(type, result, self.memory(value))
        elif immediate := self.immediate(value):
            # Only for an absolute reference does the linker give a library's function one address.
            is_short = value.op == ops.GLOBAL or value.number > 0 or type == I32
            text = "movl\t${i}, {r4}" if is_short else "movq\t${i}, {r}"
            self.emit(text, type, result, NONE, NONE, immediate)
        elif value.op == ops.CONSTANT:
            text = "movl\t${i}, {r4}" if value.number >> 32 == 0 else "movabsq\t${i}, {r}"
            self.emit(text, type, result, NONE, NONE, str(value.number))
        elif value.number == 0 and not binds_locally(symbol_of(value), self.pic):
            self.load(type, result, self._table_entry(value))
        else:
            self.access("lea{s}\t{m}, {r}", type, result, self._global(value))

    def memory(self, value: Value) -> Address:
        if value.op != ops.CONSTANT:
            return super().memory(value)
        size = 16 if value.type == F80 else SIZES[value.type]
        return self.nearby(self.constant_label(value.number, size))

    def table_base(self) -> int:
        """On i386, the register that points at the GOT."""
        self.function.uses_got = True
        self.function.written |= 1 << BX
        return BX

    def nearby(self, name: str) -> Address:
        """The address of a symbol that binds locally."""
        if self.pic and not self.is_64:
            return Address(self.table_base(), 0, None, name + "@GOTOFF")
        return Address(NONE, 0, None, name)

    def _table_entry(self, value: Value) -> Address:
        name = name_of(symbol_of(value))
        if self.is_64:
            return Address(NONE, 0, None, name + "@GOTPCREL")
        return Address(self.table_base(), 0, None, name + "@GOT")

    def _global(self, value: Value) -> Address:
        symbol = symbol_of(value)
        if binds_locally(symbol, self.pic):
            address = self.nearby(name_of(symbol))
        else:
            address = Address(self.temporary(self.word_type))
            self.load(self.word_type, address.base, self._table_entry(value))
        if -LARGEST_FOLDED <= value.number < LARGEST_FOLDED:
            return address.plus(value.number)
        address = Address(self.address_in_register(address))
        address.index = self.temporary(self.word_type)
        self.put_number(address.index, value.number, self.word_type)
        return address

    def address(self, value: Value) -> Address:
        if value.op == ops.ADD and self._folds_into_address(value):
            return self.sum_address(value, True)
        return self._base(value)

    def _base(self, value: Value) -> Address:
        if value.op == ops.GLOBAL:
            return self._global(value)
        place = self.place(value)
        return Address(self.register(value)) if place is None else place

    def _folds_into_address(self, sum: Value) -> bool:
        """One that has a register anyway is best read there, which lets its operands die."""
        if sum.operands[0].op == ops.SLOT and sum.operands[1].op == ops.CONSTANT:
            return True
        if self.wanted[sum.index]:
            return False
        return self.is_near(sum) or sum.operands[1].op == ops.CONSTANT

    def _is_part(self, value: Value, of_access: bool) -> bool:
        """Is it a sum to take apart? For `lea`, only if that saves its instruction."""
        if value.op != ops.ADD:
            return False
        return self._folds_into_address(value) if of_access else self.is_only_use(value)

    def _without_offset(self, value: Value, of_access: bool) -> tuple[Value, int]:
        offset = 0
        for _ in range(MOST_FOLDED_SUMS):
            if not self._is_part(value, of_access) or not small_constant(value.operands[1]):
                break
            value, offset = value.operands[0], offset + value.operands[1].number
        return value, offset

    def sum_address(self, value: Value, of_access: bool) -> Address:
        """An ADD as an address."""
        left, right = value.operands[0], value.operands[1]
        if right.op != ops.CONSTANT or not self.is_displacement(right):
            return self._indexed(left, right, of_access)
        left, offset = self._without_offset(left, of_access)
        if self._is_part(left, of_access):
            address = self._indexed(left.operands[0], left.operands[1], of_access)
        elif self.scale_of(left) > 1 and self.is_only_use(left):
            address = self._scaled(Address(), left, of_access)
        else:
            address = self._base(left)
        if address.slot is not None and not small_constant(right):
            address = Address(self.address_in_register(address))
        offset += right.number
        return address.plus(signed(address.offset + offset, I32) - address.offset)

    def is_displacement(self, value: Value) -> bool:
        """A sum of 32 bits wraps, so any number will do for it."""
        return value.type == I32 or small_constant(value)

    def scale_of(self, value: Value) -> int:
        """By how much an address can multiply the value's first operand to get it, or 1."""
        if (value.op == ops.SHIFT_LEFT or value.op == ops.MULTIPLY) and self.is_near(value):
            factor = value.operands[1]
            if small_constant(factor, 9) and factor.number > 0:
                scale = 1 << factor.number if value.op == ops.SHIFT_LEFT else factor.number
                if scale == 2 or scale == 4 or scale == 8:
                    return scale
        return 1

    def _indexed(self, base: Value, index: Value, of_access: bool) -> Address:
        if self.scale_of(base) > self.scale_of(index) or ops.SLOT <= index.op <= ops.GLOBAL:
            base, index = index, base
        base, offset = self._without_offset(base, of_access)
        start = self._base(base)
        is_from_rip = self.is_64 and start.symbol != "" and self.pic != ""
        if is_from_rip or start.index != NONE:
            start = Address(self.address_in_register(start))
        return self._scaled(start.plus(offset), index, of_access)

    def _scaled(self, start: Address, index: Value, of_access: bool) -> Address:
        scale = self.scale_of(index)
        index, offset = self._without_offset(index.operands[0] if scale > 1 else index, of_access)
        address = Address(start.base, start.offset + scale * offset, start.slot, start.symbol)
        address.scale = scale
        is_free = index.op == ops.EXTEND and index.memory_type == I32
        if is_free and not self.wanted[index.index] and is_clean(index.operands[0]):
            index = index.operands[0]
        address.index = self.register(index)
        if scale == 1 and address.base == NONE and address.slot is None:  # A byte shorter.
            address.base, address.index = address.index, NONE
        return address

    def byte_result(self, result: int) -> int:
        """Where to compute `result` by way of its lowest byte; `finish_byte` comes after."""
        return result if self.is_64 else self.byte_temporary()

    def finish_byte(self, result: int, register: int) -> None:
        if register != result:
            self.move(result, register, I32)

    def update(self, text: str, type: int, register: int, immediate: str = "") -> None:
        """Change a temporary in place."""
        self.emit(text, type, register, register, NONE, immediate).flags = TIED
