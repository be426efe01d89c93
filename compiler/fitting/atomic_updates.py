"""Loops of compare-and-swap whose work one instruction does."""

from compiler.fitting.abilities import Abilities
from compiler.ir import ops
from compiler.ir.edges import end_with_jump
from compiler.ir.effects import has_effect
from compiler.ir.model import Block, Function, Value


def shorten_atomic_loops(function: Function, abilities: Abilities) -> None:
    changed = False
    for block in function.blocks:
        if len(block.successors) == 2 and block in block.successors and abilities.has_atomics:
            changed |= _shorten(block, abilities)
    if changed:
        function.apply_replacements()


def _swap_that_repeats(block: Block) -> Value | None:
    """Of a block that loads a word, swaps it if unchanged, and otherwise starts again."""
    effects = [value for value in block.values if has_effect(value)]
    if [value.op for value in effects] != [ops.ATOMIC_LOAD, ops.ATOMIC_SWAP_IF, ops.BRANCH]:
        return None
    old, swap, branch = effects
    test = branch.operands[0]
    leaves_if = ops.NOT_EQUAL if block.successors[0] is block else ops.EQUAL
    if test.op != leaves_if or test.operands not in ([swap, old], [old, swap]):
        return None
    is_whole = old.memory_type == swap.memory_type == old.type
    return swap if is_whole and swap.operands[:2] == [old.operands[0], old] else None


def _shorten(block: Block, abilities: Abilities) -> bool:
    swap = _swap_that_repeats(block) if block.values[0].op != ops.PHI else None
    if swap is None or abilities.is_wide(swap.type):
        return False
    address, old, new = swap.operands
    later = {old}
    for value in block.values:
        if not later.isdisjoint(value.operands):
            later.add(value)
    op, operand = ops.COPY, new
    if new in later:
        if old not in new.operands or len(new.operands) != 2:
            return False
        op, operand = new.op, new.operands[new.operands[0] is old]
    is_difference = op == ops.SUBTRACT and new.operands[0] is old
    if operand in later or not (is_difference or op in abilities.atomic_updates):
        return False
    before = block.values[: block.values.index(swap)]
    earlier = [value for value in before if value not in later]
    if is_difference:
        op, operand = ops.ADD, Value(ops.NEGATE, operand.type, [operand])
        operand.position = old.position
        earlier.append(operand)
    old.op, old.number, old.operands = ops.ATOMIC_UPDATE, op, [address, operand]
    block.values[: len(before)] = earlier + [value for value in before if value in later]
    swap.replacement = old
    end_with_jump(block, block.successors[block.successors[0] is block])
    return True
