"""Splitting: a struct, array or union whose address goes nowhere becomes a slot for each part.

A part is a run of bytes that overlapping loads and stores cover. One that is reached in several
ways is held as an integer, which the accesses shift and mask. Copies become a load and a store for
each part. `mem2reg` then promotes the parts.
"""

from bisect import bisect_right
from typing import Final

from compiler.ir import ops
from compiler.ir.builder import constant
from compiler.ir.effects import gives_aggregate
from compiler.ir.matching import base_of
from compiler.ir.model import Block, Function, Value
from compiler.ir.types import F32, I32, SIZES, integer_of_size
from compiler.optimise.analysis.aggregates import Aggregate, Part, find_aggregates
from compiler.optimise.context import Context
from compiler.optimise.passes.memory.mem2reg import promote_slots
from compiler.optimise.tools.memory_code import code_for

_MOST_ROUNDS: Final = 2  # A part may hold the address of another aggregate.


def split_aggregates(function: Function, context: Context) -> bool:
    changed = False
    for _ in range(_MOST_ROUNDS):
        aggregates, users = find_aggregates(function, context)
        if not aggregates:
            break
        _Splitter(function, context, aggregates).run(users)
        promote_slots(function, context)
        changed = True
    return changed


class _Splitter:
    def __init__(self, function: Function, context: Context, found: dict[Value, Aggregate]) -> None:
        self.function = function
        self.aggregates = found
        self.code = code_for(function, context)
        for address, aggregate in found.items():
            name = address.detail or ""
            for part in aggregate.parts:
                size = SIZES[part.type]
                part.slot = self.code.slot(size, size & -size, f"{name}.{part.start}")
        kept = {address for address, aggregate in found.items() if aggregate.is_passed}
        function.slots = [slot for slot in function.slots if slot not in found or slot in kept]

    def run(self, users: list[Block]) -> None:
        function, code = self.function, self.code
        for block in dict.fromkeys([function.blocks[0], *users]):
            old = block.values
            block.values = code.block.values = []
            if block is function.blocks[0]:
                for parameter in function.parameters:
                    if parameter in self.aggregates:
                        self._fetch(parameter)
            for value in old:
                code.position = value.position
                self._rewrite(value)
        function.apply_replacements()

    def _rewrite(self, value: Value) -> None:
        op, operands = value.op, value.operands
        if op == ops.CALL or op == ops.RETURN:
            self._pass(value)
        elif op == ops.COPY_MEMORY and (self._split(operands[0]) or self._split(operands[1])):
            self._copy(value)
        elif not operands or not self._split(value if op == ops.ADD else operands[0]):
            self.code.block.values.append(value)
        elif op == ops.ZERO_MEMORY:
            self._copy(value)
        elif op == ops.LOAD:
            loaded = self._read(operands[0], 0, value.memory_type, 1)
            if value.memory_type < I32 and value.flags & ops.SIGNED:
                loaded = self.code.extend(loaded, value.memory_type, I32, True)
            value.replacement = loaded
        elif op == ops.STORE:
            self._write(operands[0], 0, value.memory_type, 1, operands[1])

    def _split(self, address: Value) -> Aggregate | None:
        return self.aggregates.get(base_of(address)[0])

    # What is passed or returned goes by way of the aggregate's own memory.

    def _pass(self, value: Value) -> None:
        result = value.operands[-1] if gives_aggregate(value) else None
        for operand in value.operands[:-1] if result else value.operands:
            if operand in self.aggregates:
                for part in self.aggregates[operand].parts:
                    self._store(operand, part, self._load_part(part))
        self.code.block.values.append(value)
        if result is not None and result in self.aggregates:
            self._fetch(result)

    def _fetch(self, address: Value) -> None:
        for part in self.aggregates[address].parts:
            self._store_part(part, self._access(ops.LOAD, address, part, []))

    def _store(self, address: Value, part: Part, value: Value) -> None:
        self._access(ops.STORE, address, part, [value])

    def _access(self, op: int, address: Value, part: Part, stored: list[Value]) -> Value:
        bits = self.aggregates[address].alignment | part.start
        operands = [self.code.offset(address, part.start), *stored]
        return self.code.access(op, part.type, operands, bits & -bits, 0)

    # Copying.

    def _copy(self, value: Value) -> None:
        size, target = value.number, value.operands[0]
        cuts, types = {0, size}, {}
        for address in value.operands:
            aggregate, offset = self._split(address), base_of(address)[1]
            for part in aggregate.parts if aggregate else []:
                ends = part.start - offset, part.end - offset
                cuts.update(end for end in ends if 0 < end < size)
                if SIZES[part.type] == part.end - part.start:
                    types[ends] = part.type
        start = 0
        for end in sorted(cuts)[1:]:
            while start < end:
                type = types.get((start, end)) or integer_of_size(end - start)
                if value.op == ops.ZERO_MEMORY:
                    piece = constant(max(type, I32), 0)
                else:
                    piece = self._read(value.operands[1], start, type, value.alignment)
                self._write(target, start, type, value.alignment, piece)
                start += SIZES[type]

    # Single accesses, of parts or of other memory.

    def _part_at(self, address: Value, offset: int) -> tuple[Part, int] | None:
        """With how many bits into it that is."""
        aggregate = self._split(address)
        if aggregate is None:
            return None
        offset += base_of(address)[1]
        part = aggregate.parts[bisect_right(aggregate.starts, offset) - 1]
        return part, 8 * (offset - part.start)

    def _load_part(self, part: Part) -> Value:
        return self.code.access(ops.LOAD, part.type, [part.slot], part.slot.alignment, 0)

    def _store_part(self, part: Part, value: Value) -> None:
        self.code.access(ops.STORE, part.type, [part.slot, value], part.slot.alignment, 0)

    def _read(self, address: Value, offset: int, type: int, alignment: int) -> Value:
        code, found = self.code, self._part_at(address, offset)
        if found is None:
            bits = alignment | offset
            return code.access(ops.LOAD, type, [code.offset(address, offset)], bits & -bits, 0)
        part, shift = found
        value = self._load_part(part)
        if type == part.type:
            return value
        value = code.with_number(ops.SHIFT_RIGHT, self._as_bits(value), shift)
        value = code.resize(value, max(integer_of_size(SIZES[type]), I32), False)
        return code.extend(value, type, I32, False) if type < I32 else self._as_type(value, type)

    def _write(self, address: Value, offset: int, type: int, alignment: int, value: Value) -> None:
        code, found = self.code, self._part_at(address, offset)
        if found is None:
            bits = alignment | offset
            code.access(ops.STORE, type, [code.offset(address, offset), value], bits & -bits, 0)
            return
        part, shift = found
        if SIZES[type] < SIZES[part.type]:
            old, mask = self._as_bits(self._load_part(part)), (1 << 8 * SIZES[type]) - 1
            new = code.with_number(
                ops.AND, code.resize(self._as_bits(value), old.type, False), mask
            )
            kept = code.with_number(ops.AND, old, ~(mask << shift))
            value = code.binary(ops.OR, kept, code.with_number(ops.SHIFT_LEFT, new, shift))
        self._store_part(part, self._as_type(value, max(part.type, I32)))

    def _as_bits(self, value: Value) -> Value:
        is_float = value.type >= F32
        return self._as_type(value, integer_of_size(SIZES[value.type])) if is_float else value

    def _as_type(self, value: Value, type: int) -> Value:
        return value if value.type == type else self.code.add(ops.REINTERPRET, type, [value])
