"""The frame of a pass that puts straight-line code in the place of single values."""

from compiler.fitting.abilities import Abilities
from compiler.ir import ops
from compiler.ir.builder import address_of, constant, signature_for
from compiler.ir.folding import is_comparison, is_shift
from compiler.ir.model import GLOBAL, Function, Position, Symbol, Value
from compiler.ir.types import I32, SIZES, VOID


def alignment_at(access: Value, offset: int) -> int:
    """Of the address `offset` bytes into what a load, store or copy touches."""
    bits = (access.alignment or max(SIZES[access.memory_type], 1)) | offset
    return bits & -bits


class Rewriter:
    """One serves a whole module. It adds the helpers that it calls to `symbols`."""

    def __init__(self, abilities: Abilities, symbols: dict[str, Symbol]) -> None:
        self.abilities = abilities
        self.symbols = symbols
        self.word = abilities.word
        self.word_type = abilities.word_type
        self.slots: list[Value] = []
        self.values: list[Value] = []
        self.position: Position | None = None

    def applies(self, value: Value) -> bool:
        raise NotImplementedError

    def rewrite(self, value: Value) -> Value | None:
        """Add the code that does the value's work, and give its result if it has one."""
        raise NotImplementedError

    def run(self, function: Function) -> None:
        self.slots = function.slots
        changed = False
        for block in function.blocks:
            for value in block.values:
                if self.applies(value):
                    block.values = self._rewritten(block.values)
                    changed = True
                    break
        if changed:
            function.apply_replacements()

    def _rewritten(self, values: list[Value]) -> list[Value]:
        self.values = []
        for value in values:
            if self.applies(value):
                self.position = value.position
                value.replacement = self.rewrite(value)
            else:
                self.values.append(value)
        return self.values

    def add(self, op: int, type: int, operands: list[Value]) -> Value:
        value = Value(op, type, operands)
        value.position = self.position
        self.values.append(value)
        return value

    def binary(self, op: int, left: Value, right: Value) -> Value:
        return self.add(op, I32 if is_comparison(op) else left.type, [left, right])

    def with_number(self, op: int, left: Value, number: int) -> Value:
        if number == 0 and (is_shift(op) or op == ops.ADD):
            return left
        return self.binary(op, left, constant(I32 if is_shift(op) else left.type, number))

    def extend(self, op: int, value: Value, source_type: int, type: int) -> Value:
        if source_type == type:
            return value
        extended = self.add(op, type, [value])
        extended.memory_type = source_type
        return extended

    def truncate(self, value: Value, type: int) -> Value:
        return value if value.type == type else self.add(ops.TRUNCATE, type, [value])

    def slot(self, size: int) -> Value:
        slot = Value(ops.SLOT, self.word_type, [])
        slot.number = slot.alignment = size
        self.slots.append(slot)
        return slot

    def load(self, type: int, address: Value, offset: int, whole: Value | None = None) -> Value:
        """With `whole`, it is a part of that access."""
        value = self.add(ops.LOAD, max(type, I32), [self.with_number(ops.ADD, address, offset)])
        return self._describe(value, type, offset, whole)

    def store(
        self, type: int, address: Value, offset: int, stored: Value, whole: Value | None = None
    ) -> None:
        value = self.add(ops.STORE, VOID, [self.with_number(ops.ADD, address, offset), stored])
        self._describe(value, type, offset, whole)

    def _describe(self, access: Value, type: int, offset: int, whole: Value | None) -> Value:
        access.memory_type = type
        access.alignment = SIZES[type]
        if whole is not None:
            access.alignment = min(SIZES[type], alignment_at(whole, offset))
            access.flags = whole.flags & ops.VOLATILE
        return access

    def call(self, name: str, type: int, arguments: list[Value]) -> Value:
        if name not in self.symbols:
            self.symbols[name] = Symbol(name, GLOBAL, True)
        callee = address_of(self.symbols[name], self.word_type)
        call = self.add(ops.CALL, type, [callee, *arguments])
        call.detail = signature_for(type, arguments)
        return call
