"""GNU C's inline assembly. Its operands get real registers here, as the arguments of a call do."""

import re

from compiler.backend.machine import FIRST_VIRTUAL, INLINE, NONE, Address, Machine, mask_of
from compiler.backend.names import name_of, with_offset
from compiler.backend.selection import Selector, symbol_of
from compiler.ir import ops
from compiler.ir.model import AssemblyOperand, InlineAssembly, Value
from compiler.ir.types import F32, F64, F80, F128, I32, SIZES, VOID, integer_of_size

MARKS = "=+&%?!*# \t"  # These say nothing of where an operand may be.
SPARE_FOR_ADDRESSES = 2


class Dialect:
    """A target's constraint letters, register names and operand modifiers."""

    memory_letters = "moVgX"
    symbol_letters = "isgX"
    has_alternatives = False  # In {this|other}, only the first is meant.

    def __init__(self, machine: Machine) -> None:
        self.machine = machine

    def registers(self, letter: str) -> list[int]:
        """Those that a constraint letter allows, best first."""
        return self.machine.integers if letter in "rgXp" else []

    def number_range(self, letter: str) -> range | None:
        return range(-(1 << 64), 1 << 64) if letter in "ingX" else None

    def register_named(self, name: str) -> int | None:
        """NONE for one that compiled code never keeps anything in."""
        raise NotImplementedError

    def is_frame_register(self, register: int) -> bool:
        """Does the function fall apart if inline assembly overwrites it?"""
        return False

    def register_text(self, register: int, size: int, modifier: str) -> str | None:
        """None, here and in the next two, for a modifier that does not apply."""
        return None if modifier else self.machine.names[0][register]

    def constant_text(self, text: str, size: int, modifier: str) -> str | None:
        return text if modifier in ("", "c") else None

    def memory_text(self, address: Address, size: int, modifier: str) -> str | Address | None:
        return None if modifier else address

    def is_direct(self, address: Address) -> bool:
        """Can it be written as one operand, however large the frame is?"""
        return False


class Operand:
    def __init__(self, source: AssemblyOperand, value: Value) -> None:
        self.source = source
        self.value = value
        # If there are alternatives, every operand takes its first.
        self.letters = source.constraint.split(",")[0].translate(dict.fromkeys(map(ord, MARKS)))
        self.is_output = "=" in source.constraint or "+" in source.constraint
        self.is_input = "=" not in source.constraint
        self.is_alone = "&" in source.constraint  # It shares a register with no other.
        self.may_be_memory = False
        self.choices: list[int] = []
        self.registers: list[int] = []
        self.match: Operand | None = None
        self.constant = ""
        self.address: Address | None = None


class Statement:
    def __init__(self, selector: Selector, value: Value, dialect: Dialect) -> None:
        assert isinstance(value.detail, InlineAssembly)
        self.selector = selector
        self.dialect = dialect
        self.assembly = value.detail
        self.result = value.index
        self.operands = list(map(Operand, self.assembly.operands, value.operands))
        self.clobbers = self.inputs = self.outputs = 0  # Masks.
        self.sources: dict[int, int] = {}  # For each real register read, a virtual one.

    def select(self) -> None:
        for name in self.assembly.clobbers:
            self.clobber(name)
        for operand in self.operands:
            self.classify(operand)
        for operand in sorted(
            self.operands, key=lambda each: (each.may_be_memory, len(each.choices))
        ):
            if operand.choices or operand.may_be_memory:
                self.choose(operand)
        for operand in self.operands:
            self.prepare(operand)
        self.emit()

    def clobber(self, name: str) -> None:
        register = NONE if name in ("memory", "cc") else self.named(name)
        if register != NONE and self.dialect.is_frame_register(register):
            raise self.selector.error(f"'{name}' holds the frame, so 'asm' cannot overwrite it")
        self.clobbers |= 0 if register == NONE else 1 << register

    def named(self, name: str) -> int:
        register = self.dialect.register_named(name.lstrip("%"))
        if register is None:
            raise self.selector.error(f"unknown register name '{name}' in 'asm'")
        return register

    def find(self, name: str) -> Operand:
        """By "1" or "[name]"."""
        for number, operand in enumerate(self.operands):
            if name in (str(number), f"[{operand.source.name}]"):
                return operand
        raise self.selector.error(f"this 'asm' has no operand {name}")

    def classify(self, operand: Operand) -> None:
        dialect, letters, source = self.dialect, operand.letters, operand.source
        if found := re.search(r"\d+|\[\w+\]", letters):
            match = operand.match = self.find(found[0])
            if operand.is_output or not match.is_output or not match.choices:
                message = f"the constraint '{source.constraint}' must match an output in a register"
                raise self.selector.error(message)
            match.is_alone, match.may_be_memory = True, False
            return
        for letter in letters:
            operand.choices += dialect.registers(letter)
            is_known = dialect.registers(letter) or dialect.number_range(letter)
            if not is_known and letter not in dialect.memory_letters + dialect.symbol_letters:
                what = letters if letter == "@" else letter
                raise self.selector.error(f"the 'asm' constraint '{what}' is not supported")
        is_memory = any(letter in dialect.memory_letters for letter in letters)
        fits = source.size in (1, 2, 4, 8, 16) and source.type != F80
        if source.register and operand.choices and self.named(source.register) != NONE:
            operand.choices = [self.named(source.register)]
        elif constant := self.constant(operand):
            operand.constant, operand.choices = constant, []
        elif not is_memory and not (operand.choices and fits):
            raise self.selector.error(f"this operand cannot meet the constraint '{letters}'")
        else:
            operand.may_be_memory = is_memory
            operand.choices *= fits

    def constant(self, operand: Operand) -> str:
        value = operand.value
        is_symbol = value.op == ops.GLOBAL and not (self.selector.options.pic and operand.choices)
        for letter in "" if operand.source.by_address else operand.letters:
            if value.op == ops.CONSTANT and value.type < F32:
                allowed, size = self.dialect.number_range(letter) or (), SIZES[value.type]
                for number in (value.number, value.number % (1 << 8 * size)):
                    if number in allowed:
                        return str(number)
            elif is_symbol and letter in self.dialect.symbol_letters:
                return with_offset(name_of(symbol_of(value)), value.number)
        return ""

    def take(self, choices: list[int], is_input: bool, is_output: bool) -> int:
        """An input and an output share a register only if there is no other."""
        taken = (
            self.clobbers | (self.inputs if is_input else 0) | (self.outputs if is_output else 0)
        )
        free = [register for register in choices if not taken >> register & 1]
        if not free:
            raise self.selector.error(
                "the operands of this 'asm' need more registers than are free"
            )
        unshared = [each for each in free if not (self.inputs | self.outputs) >> each & 1]
        register = (free if len(choices) == 2 else unshared or free)[0]  # A pair has an order.
        self.inputs |= is_input << register
        self.outputs |= is_output << register
        return register

    def choose(self, operand: Operand) -> None:
        selector, choices = self.selector, operand.choices
        is_float = bool(choices) and choices[0] in selector.machine.floats
        count = 1 if is_float else max(operand.source.size // selector.word, 1)
        free = mask_of(choices) & ~(self.clobbers | self.inputs | self.outputs)
        if operand.may_be_memory and free.bit_count() < count + SPARE_FOR_ADDRESSES:
            locate = selector.address if operand.source.by_address else selector.memory
            operand.address = locate(operand.value)
            return
        for _ in range(count):
            register = self.take(choices, operand.is_input or operand.is_alone, operand.is_output)
            operand.registers.append(register)
            choices = [each for each in choices if each != register]

    def type_in(self, operand: Operand, register: int) -> int:
        size = operand.source.size
        if register in self.selector.machine.floats:
            return {4: F32, 8: F64, 16: F128}.get(size, F32)
        return integer_of_size(min(size, self.selector.word))

    def prepare(self, operand: Operand) -> None:
        selector, address = self.selector, operand.address
        if operand.match is not None:
            operand.registers = operand.match.registers
        if address is not None:
            is_virtual = address.base >= FIRST_VIRTUAL or address.index != NONE
            if is_virtual or not self.dialect.is_direct(address) or self.overwrites(address.base):
                is_alone = len(selector.machine.integers) > (self.inputs | self.outputs).bit_count()
                real = self.take(selector.machine.integers, True, is_alone)
                self.sources[real] = selector.address_in_register(address)
                operand.address = Address(real)
        elif operand.is_input and operand.registers:
            self.read(operand)

    def overwrites(self, register: int) -> bool:
        return (
            register != NONE and (self.clobbers | self.inputs | self.outputs) >> register & 1 != 0
        )

    def read(self, operand: Operand) -> None:
        selector, value = self.selector, operand.value
        type = self.type_in(operand, operand.registers[0])
        by_address = operand.source.by_address
        count = max(SIZES[value.type] // selector.word, 1) if type < F32 else 1
        if not by_address and (value.type >= F32) == (type >= F32):
            first = selector.register(value)
            for number, real in enumerate(operand.registers[:count]):
                self.sources[real] = first + number
            return
        address = selector.address(value) if by_address else selector.memory(value)
        for number, real in enumerate(operand.registers):
            self.sources[real] = selector.temporary(max(type, I32))
            selector.load(type, self.sources[real], address.plus(number * selector.word))

    def emit(self) -> None:
        selector, machine = self.selector, self.selector.machine
        # Registers that the allocator does not manage, but whose contents matter, are put back.
        unmanaged = machine.saved & ~mask_of(machine.integers + machine.floats)
        kept = {
            register: selector.temporary(selector.word_type)
            for register in range(unmanaged.bit_length())
            if unmanaged >> register & 1 and self.overwrites(register)
        }
        for real, register in kept.items():
            selector.move(register, real, selector.word_type)
        for real, source in self.sources.items():
            selector.move(real, source, selector.function.types[source])
        instruction = selector.emit("", VOID)
        instruction.kind = INLINE
        instruction.parts = [self.assembly.text] if self.assembly.is_basic else self.substitute()
        instruction.reads = mask_of(list(self.sources))
        instruction.clobbers = self.clobbers | self.outputs
        selector.function.has_calls = True  # It may make some.
        selector.function.has_assembly = True

        results = []
        for operand in self.operands:
            for number, real in enumerate(operand.registers if operand.is_output else []):
                type = self.type_in(operand, real)
                is_result = operand.source.is_result
                register = self.result if is_result else selector.temporary(max(type, I32))
                selector.move(register, real, max(type, I32))
                if not is_result:
                    results.append((operand.value, number * selector.word, type, register))
        for real, register in kept.items():
            selector.move(real, register, selector.word_type)
        for pointer, offset, type, register in results:
            selector.store(type, selector.address(pointer).plus(offset), register)

    def substitute(self) -> list[str | Address]:
        text = self.assembly.text
        if self.dialect.has_alternatives:
            choice = r"%.|\{((?:%.|[^|}])*)(?:%.|[^}])*\}"
            text = re.sub(choice, lambda found: found[0] if found[1] is None else found[1], text)
        unique = self.selector.new_label().lstrip(".LB")
        parts: list[str | Address] = []
        pieces = re.split(r"%([a-zA-Z]?(?:\d+|\[\w+\])|.?)", text)
        for number, piece in enumerate(pieces):
            if number % 2 == 0 or piece in ("%", "{", "|", "}"):
                parts.append(piece)
            else:
                parts.append(unique if piece == "=" else self.reference(piece))
        return parts

    def reference(self, field: str) -> str | Address:
        modifier = field[0] if field[:1].isalpha() else ""
        if not field[-1:].isdigit() and not field.endswith("]"):
            raise self.selector.error(
                f"'%{field}' names no operand of this 'asm'; '%%' gives a '%'"
            )
        operand, dialect = self.find(field[len(modifier) :]), self.dialect
        size = operand.source.size
        text: str | Address | None
        if operand.address is not None:
            text = dialect.memory_text(operand.address, size, modifier)
        elif operand.registers:
            text = dialect.register_text(operand.registers[0], size, modifier)
        elif modifier == "n" and operand.value.op == ops.CONSTANT:
            text = str(-operand.value.number)
        else:
            text = dialect.constant_text(operand.constant, size, modifier)
        if text is None:
            raise self.selector.error(
                f"the modifier in '%{field}' is not supported for this operand"
            )
        return text


def select_inline(selector: Selector, value: Value, dialect: Dialect) -> None:
    Statement(selector, value, dialect).select()
