"""A switch that only chooses numbers, as loads from tables of them."""

from typing import Final

from compiler.ir import ops
from compiler.ir.builder import Builder, address_of, constant
from compiler.ir.edges import add_predecessor, are_same, brought, remove_edges
from compiler.ir.folding import signed, unsigned
from compiler.ir.model import LOCAL, Block, Cases, Datum, Function, Reference, Symbol, Value
from compiler.ir.reachability import remove_unreachable_blocks
from compiler.ir.types import F32, F64, I8, I32, SIZES
from compiler.optimise.context import Context

_FEWEST_TARGETS: Final = 4
_ENTRIES_A_CASE: Final = 8
_ENTRIES_A_CASE_FOR_SIZE: Final = 5
_MOST_TABLES: Final = 4


def make_tables(function: Function, context: Context) -> bool:
    switches = [block for block in function.blocks if block.values[-1].op == ops.SWITCH]
    if not switches or "tree-switch-conversion" in context.options.turned_off:
        return False
    made: dict[Block, Block] = {}
    lost: dict[Block, set[Block]] = {}
    for block in switches:
        table = _Table(block, context)
        if table.is_possible():
            made[block] = table.build(function, lost)
    if made:
        remove_edges(lost)
        function.blocks = [new for old in function.blocks for new in (old, made.get(old)) if new]
        remove_unreachable_blocks(function)
    return bool(made)


class _Table:
    """A row has what one successor brings to the join's phis, or what it returns."""

    def __init__(self, block: Block, context: Context) -> None:
        cases = block.values[-1].detail
        assert isinstance(cases, Cases)
        self.block, self.context, self.cases = block, context, cases
        self.subject = block.values[-1].operands[0]
        self.join: Block | None = None
        self.rows: list[list[Value]] = []  # By entry.

    def is_possible(self) -> bool:
        cases, successors = self.cases, self.block.successors
        if len(successors) <= _FEWEST_TARGETS or self.subject.type > self.context.word_type:
            return False
        count = cases.highs[-1] - cases.lows[0] + 1
        room = _ENTRIES_A_CASE_FOR_SIZE if self.context.for_size else _ENTRIES_A_CASE
        if count > room * len(cases.lows):
            return False
        targets = [0] * count
        for low, high, target in zip(cases.lows, cases.highs, cases.targets, strict=True):
            targets[low - cases.lows[0] : high - cases.lows[0] + 1] = [target] * (high - low + 1)
        rows = self._find_rows(sorted(set(targets)))
        if rows is None:
            return False
        self.rows = [rows[target] for target in targets]
        varying = [column for column in zip(*rows.values(), strict=True) if _varies(column)]
        is_constant = all(self._can_hold(value) for column in varying for value in column)
        return is_constant and 0 < len(varying) <= _MOST_TABLES

    def _find_rows(self, targets: list[int]) -> dict[int, list[Value]] | None:
        ways = {target: self._way_to_join(self.block.successors[target]) for target in targets}
        if all(len(end.values) == 1 and end.values[0].op == ops.RETURN for _, end in ways.values()):
            rows = {target: end.values[0].operands for target, (_, end) in ways.items()}
            return rows if all(rows.values()) else None
        joins = {end for _, end in ways.values()}
        if len(joins) > 1:
            return None
        join = self.join = joins.pop()
        return {target: brought(source, join) for target, (source, _) in ways.items()}

    def _way_to_join(self, successor: Block) -> tuple[Block, Block]:
        if successor.values[0].op == ops.JUMP:
            return successor, successor.successors[0]
        return self.block, successor

    def _can_hold(self, value: Value) -> bool:
        """Each address in a table would cost a position-independent program a relocation."""
        if value.op == ops.GLOBAL:
            return not self.context.options.pic
        return value.op == ops.CONSTANT and value.type <= F64 and SIZES[value.type] <= 8

    def build(self, function: Function, lost: dict[Block, set[Block]]) -> Block:
        """Gives the new block, which does the loads."""
        block, word_type = self.block, self.context.word_type
        code = Builder(Function(function.symbol, function.signature), word_type)
        inside, code.block = code.block, block
        code.position = block.values.pop().position
        index = code.with_number(ops.ADD, self.subject, -self.cases.lows[0])
        test = code.add(ops.BELOW, I32, [index, constant(index.type, len(self.rows))])
        default, *others = block.successors
        for successor in others:
            lost.setdefault(successor, set()).add(block)
        code.end(ops.BRANCH, [test], [inside])
        block.successors.append(default)
        code.block, code.is_live = inside, True
        index = code.resize(index, word_type, False)
        results = [self._look_up(code, index, column) for column in zip(*self.rows, strict=True)]
        if self.join is None:
            code.end(ops.RETURN, results, [])
        else:
            code.end(ops.JUMP, [], [])
            inside.successors = [self.join]
            add_predecessor(self.join, inside, results)
        return inside

    def _look_up(self, code: Builder, index: Value, column: tuple[Value, ...]) -> Value:
        if not _varies(column):
            return column[0]
        type, flags = _narrowest(column)
        size = SIZES[type]
        offset = code.with_number(ops.MULTIPLY, index, size)
        table = address_of(self._define(column, type), code.word_type)
        load = code.access(ops.LOAD, type, [code.binary(ops.ADD, table, offset)], size, flags)
        return code.resize(load, column[0].type, bool(flags))

    def _define(self, column: tuple[Value, ...], type: int) -> Symbol:
        module, size = self.context.module, SIZES[type]
        symbol = Symbol(f".Lchoices.{len(self.context.data)}", LOCAL, False)
        symbol.is_defined, symbol.alignment = True, size
        datum = self.context.data[symbol] = Datum(symbol, size * len(column))
        datum.is_constant = True
        for place, value in enumerate(column):
            if value.symbol is not None:
                self.context.exposed.add(value.symbol)
                datum.references.append(Reference(place * size, value.symbol, value.number))
            else:
                data = unsigned(value.number, type).to_bytes(size, "little")
                datum.pieces.append((place * size, data))
        if not datum.references:
            datum.pieces = [(0, b"".join(data for _, data in datum.pieces))]
        module.symbols.append(symbol)
        module.data.append(datum)
        return symbol


def _varies(column: tuple[Value, ...]) -> bool:
    return not all(are_same(value, column[0]) for value in column)


def _narrowest(column: tuple[Value, ...]) -> tuple[int, int]:
    """The type in memory, and the flags with which to load it."""
    own = column[0].type
    if own < F32 and all(value.op == ops.CONSTANT for value in column):
        for type in range(I8, I32):
            for flags, fitted in ((0, unsigned), (ops.SIGNED, signed)):
                if all(fitted(each.number, type) == each.number for each in column):
                    return type, flags
    return own, 0
