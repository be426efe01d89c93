"""Common subexpressions: a value that one above it has computed already takes that one's result.

Blocks are visited down the tree of dominators, so an entry of the table that no longer dominates
never will again. `redundant_loads.py` finds what loads would give, in the same sweep.
"""

# Compiled by mypyc.

from typing import Final, final

from compiler.ir import ops
from compiler.ir.dominance import Dominators
from compiler.ir.folding import is_commutative
from compiler.ir.model import Function, Symbol, Value, resolved
from compiler.ir.types import F32
from compiler.optimise.analysis.aliasing import call_reads, call_writes
from compiler.optimise.context import Context
from compiler.optimise.tools.redundant_loads import KnownMemory

_MOST_PHI_OPERANDS: Final = 8


def share_values(function: Function, context: Context) -> bool:
    tree = Dominators(function)
    numbering = _Numbering(tree)
    memory = KnownMemory(function, tree, context)
    for block in tree.tree_order():
        memory.enter(block)
        for value in block.values:
            if value.op >= ops.LOAD:
                memory.visit(value)
            if value.replacement is None:
                numbering.visit(value, block.index)
    if not numbering.has_changed and not memory.has_changed:
        return False
    memory.finish()
    function.apply_replacements()
    return True


@final
class _Numbering:
    """A value's `index` is its number, if `values` agrees. Equal constants share one."""

    def __init__(self, tree: Dominators) -> None:
        self.tree = tree
        self.values: list[Value] = []
        self.homes: list[int] = []
        self.constants: dict[int, int] = {}
        self.addresses: dict[tuple[Symbol | None, int], int] = {}
        self.table: dict[int, Value] = {}
        self.rare: dict[tuple[int, ...], Value] = {}
        self.has_changed = False

    def visit(self, value: Value, home: int) -> None:
        op, count = value.op, len(value.operands)
        is_plain_copy = op == ops.COPY and not value.flags
        if op < ops.PHI and 0 < count <= 2 and not is_plain_copy and op != ops.JOIN:
            key = self._key(value)
            if not self._is_replaced(value, self.table.get(key), home):
                self.table[key] = value
        elif op == ops.SELECT or op == ops.THREAD_LOCAL or _is_constant_call(value):
            self._visit_rare(value, -1, home)
        elif op == ops.PHI and count <= _MOST_PHI_OPERANDS:
            self._visit_rare(value, home, home)

    def _key(self, value: Value) -> int:
        left = self._number_of(value.operands[0])
        if len(value.operands) == 1:
            is_numbered = value.op == ops.PART or value.op == ops.OBJECT_SIZE
            right = value.number if is_numbered else value.memory_type
        else:
            right = self._number_of(value.operands[1])
            if left > right and is_commutative(value.op) and value.type < F32:
                left, right = right, left
        # This pairing is one to one, however large the numbers.
        pair = (left + right) * (left + right + 1) // 2 + right
        return (pair * ops.PHI + value.op) * 16 + value.type

    def _visit_rare(self, value: Value, place: int, home: int) -> None:
        numbers = [value.op, value.type, place]
        numbers += [self._number_of(operand) for operand in value.operands]
        if value.op == ops.THREAD_LOCAL:
            numbers.append(self._number_of_address(value))
        key = tuple(numbers)
        if not self._is_replaced(value, self.rare.get(key), home):
            self.rare[key] = value

    def _is_replaced(self, value: Value, earlier: Value | None, home: int) -> bool:
        if earlier is None or not self.tree.covers(self.homes[earlier.index], home):
            self.homes[self._number_of(value)] = home
            return False
        earlier.flags &= value.flags  # It may overflow if either may.
        value.replacement = earlier
        self.has_changed = True
        return True

    def _number_of(self, value: Value) -> int:
        if value.replacement is not None:
            value = resolved(value)
        index = value.index
        if 0 <= index < len(self.values) and self.values[index] is value:
            return index
        if value.op == ops.GLOBAL:
            return self._number_of_address(value)
        if value.op == ops.CONSTANT:
            key = value.number * 16 + value.type
            index = self.constants.get(key, -1)
            if index < 0:
                index = self.constants[key] = self._add(value)
            return index
        return self._add(value)

    def _number_of_address(self, value: Value) -> int:
        key = (value.symbol, value.number)
        if key not in self.addresses:
            self.addresses[key] = self._add(Value(ops.UNDEFINED, value.type, []))
        return self.addresses[key]

    def _add(self, value: Value) -> int:
        value.index = len(self.values)
        self.values.append(value)
        self.homes.append(0)
        return value.index


def _is_constant_call(value: Value) -> bool:
    return value.op == ops.CALL and not call_writes(value) and not call_reads(value)
