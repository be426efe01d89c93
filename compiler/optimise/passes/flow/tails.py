"""Saving room: blocks that end alike on their way to one place share that end.

Values sink one at a time into a block that their own blocks now jump to. Calls may differ in a few
arguments, and stores in what they store, since a phi costs no more than the move that it replaces.
"""

from collections import Counter
from collections.abc import Hashable
from typing import Final

from compiler.ir import ops
from compiler.ir.cloning import copy_of
from compiler.ir.edges import are_all_same, gather_predecessors, identity_of, make_jump, phis_of
from compiler.ir.effects import calls_setjmp
from compiler.ir.model import Block, Function, Value
from compiler.ir.reachability import remove_unreachable_blocks, reverse_post_order
from compiler.ir.types import VOID, Signature
from compiler.optimise.context import Context
from compiler.target import I386

_DEEPEST_KEY: Final = 3
_MOST_DIFFERENCES: Final = 4
_WORK_A_BLOCK: Final = 60  # Predecessors that may be looked at, for each block of the function.


def merge_tails(function: Function, context: Context) -> bool:
    if len(function.blocks) < 3 or "crossjumping" in context.options.turned_off:
        return False
    if calls_setjmp(function) or "naked" in function.attributes:
        return False
    _join_returns(function)
    _Sinker(function, context).run()
    return True


def _join_returns(function: Function) -> None:
    """One epilogue then serves them all."""
    ends = [block for block in function.blocks if block.values[-1].op == ops.RETURN]
    if any(block.values[-1].operands for block in ends):
        ends = [block for block in ends if block.values[-1].operands]
    if len(ends) > 1:
        _join_ends(function, ends)


def _join_ends(function: Function, blocks: list[Block]) -> Block:
    join, ends = Block(), [block.values[-1] for block in blocks]
    for place in range(len(ends[0].operands)):
        results = [end.operands[place] for end in ends]
        join.values.append(Value(ops.PHI, results[0].type, results))
        join.values[-1].position = ends[-1].position
    join.values.append(copy_of(ends[-1], join.values[:]))
    join.predecessors = blocks[:]
    for block in blocks:
        block.values[-1] = make_jump(block.values[-1])
        block.successors = [join]
    function.blocks.append(join)
    return join


def _fields(value: Value) -> Hashable:
    detail: Hashable = value.detail
    if isinstance(detail, Signature):
        passed = [(each.type, each.shape) for each in (detail.result, *detail.parameters)]
        detail = (detail.is_variadic, detail.fixed_count, detail.register_count, *passed)
    numbers = (value.op, value.type, value.number, value.memory_type, value.alignment, value.flags)
    return numbers, value.symbol, detail


def _differences(values: list[Value]) -> int:
    columns = zip(*(value.operands for value in values), strict=True)
    return sum(len(set(map(identity_of, column))) > 1 for column in columns)


class _Sinker:
    def __init__(self, function: Function, context: Context) -> None:
        self.function = function
        self.most_differences = 1 if context.options.target.name == I386 else _MOST_DIFFERENCES
        self.budget = _WORK_A_BLOCK * len(function.blocks)
        self.homes = {value: block for block in function.blocks for value in block.values}
        self.uses = Counter(operand for value in self.homes for operand in value.operands)
        self.waiting: list[Block] = []

    def run(self) -> None:
        self.waiting = [each for each in reverse_post_order(self.function) if each.predecessors[1:]]
        self._join_failures()
        while self.waiting and self.budget > 0:
            self._sink_into(self.waiting.pop())
        self.function.apply_replacements()
        remove_unreachable_blocks(self.function)

    def _join_failures(self) -> None:
        """Blocks that end in a call that never returns. Here sharing costs each of them a jump."""
        groups: dict[Hashable, list[Block]] = {}
        for block in self.function.blocks:
            if block.values[-1].op == ops.UNREACHABLE and len(block.values) > 1:
                last = block.values[-2]
                if last.op == ops.CALL and not self.uses[last]:
                    groups.setdefault(self._key(last, block, True), []).append(block)
        for blocks in groups.values():
            for group in self._affordable(blocks):
                self.waiting.append(_join_ends(self.function, group))

    def _key(self, value: Value, home: Block, is_loose: bool, depth: int = 0) -> Hashable:
        parts: list[Hashable] = [_fields(value)]
        for place, operand in enumerate(value.operands):
            is_free = place > 0 and (value.op == ops.CALL or value.op == ops.STORE)
            if is_loose and is_free:
                parts.append(operand.type)
            elif self.homes.get(operand) is not home:
                parts.append(identity_of(operand))
            elif operand.op < ops.PHI and depth < _DEEPEST_KEY:
                parts.append(self._key(operand, home, False, depth + 1))
            else:
                parts.append(operand.type)
        return tuple(parts)

    def _affordable(self, blocks: list[Block]) -> list[list[Block]]:
        """They end in values that are loosely alike. Gives the groups of them worth merging."""
        if len(blocks) < 2:
            return []
        lasts = [block.values[-2] for block in blocks]
        if lasts[0].op == ops.CALL and _differences(lasts) <= self.most_differences:
            return [blocks]
        groups: dict[Hashable, list[Block]] = {}
        for block, last in zip(blocks, lasts, strict=True):
            groups.setdefault(self._key(last, block, False), []).append(block)
        if lasts[0].op == ops.STORE and len(groups) == len(blocks):
            return [blocks]
        return [group for group in groups.values() if len(group) > 1]

    def _sink_into(self, join: Block) -> None:
        phis = [phi for phi in phis_of(join) if phi.replacement is None]
        self.budget -= len(join.predecessors)
        groups: dict[Hashable, list[Block]] = {}
        for place, source in enumerate(join.predecessors):
            if source.values[-1].op == ops.JUMP and len(source.values) > 1 and source is not join:
                last = source.values[-2]
                takers = tuple(phi for phi in phis if phi.operands[place] is last)
                is_free = last.type == VOID or (
                    last in self.homes and self.uses[last] == len(takers)
                )
                if is_free and last.op != ops.PHI and last.op <= ops.CALL:
                    groups.setdefault((takers, self._key(last, source, True)), []).append(source)
        for blocks in groups.values():
            for group in self._affordable(blocks):
                if self.budget > 0:
                    self._sink(group, join)

    def _sink(self, group: list[Block], join: Block) -> None:
        if len(group) < len(join.predecessors):
            self.budget -= len(join.predecessors) // 8
            outer, join = join, gather_predecessors(join, group)
            self.function.blocks.append(join)
            self.waiting.append(outer)
        lasts = [source.values.pop(-2) for source in join.predecessors]
        self.budget += len(lasts)
        phis, sunk = phis_of(join), copy_of(lasts[0], [])
        rest = join.values[len(phis) :]
        for phi in phis:
            if phi.operands[0] is lasts[0]:
                phi.replacement = sunk
        phis = [phi for phi in phis if phi.replacement is None]
        for column in map(list, zip(*(last.operands for last in lasts), strict=True)):
            if are_all_same(column[1:], column):
                sunk.operands.append(column[0])
            else:
                phis.append(Value(ops.PHI, column[0].type, column))
                phis[-1].position = sunk.position
                sunk.operands.append(phis[-1])
        join.values = [*phis, sunk, *rest]
        self.waiting.append(join)
