"""Members beyond the 2 KiB that an offset reaches share a pointer into their neighbourhood."""

from typing import Final

from compiler.backend.riscv.registers import fits_immediate, lower_part
from compiler.ir import ops
from compiler.ir.builder import constant
from compiler.ir.dominance import Dominators
from compiler.ir.model import Block, Function, Value
from compiler.ir.types import I32

MOST_STEPS: Final = 200  # Up the tree of dominators, for one access.

Accesses = list[tuple[Block, Value]]


def share_far_bases(function: Function) -> None:
    groups = _far_accesses(function)
    if not groups:
        return
    dominators = Dominators(function)
    homes = {value: block for block in function.blocks for value in block.values}
    added: dict[Value, list[Value]] = {}  # What goes before each value.
    for (base, distance), accesses in groups.items():
        block = _place_for(accesses, homes.get(base, function.blocks[0]), dominators)
        if block is None:
            continue
        far = Value(ops.ADD, I32, [base, constant(I32, distance)])
        shared = Value(ops.COPY, I32, [far])  # Selection does not look through a COPY.
        first = next((access for home, access in accesses if home is block), block.values[-1])
        added.setdefault(first, []).extend([far, shared])
        for _, access in accesses:
            near = constant(I32, lower_part(access.operands[0].operands[1].number))
            access.operands[0] = Value(ops.ADD, I32, [shared, near])
            added.setdefault(access, []).append(access.operands[0])
    for value, earlier in added.items():
        for each in earlier:
            each.position = value.position
    for block in function.blocks:
        block.values = [each for value in block.values for each in (*added.get(value, ()), value)]


def _far_accesses(function: Function) -> dict[tuple[Value, int], Accesses]:
    groups: dict[tuple[Value, int], Accesses] = {}
    for block in function.blocks:
        for value in block.values:
            if ops.LOAD <= value.op <= ops.STORE and value.operands[0].op == ops.ADD:
                base, offset = value.operands[0].operands
                number = offset.number
                if (
                    offset.op == ops.CONSTANT
                    and not fits_immediate(number)
                    and base.op > ops.GLOBAL
                ):
                    groups.setdefault((base, number - lower_part(number)), []).append(
                        (block, value)
                    )
    return groups


def _place_for(accesses: Accesses, limit: Block, dominators: Dominators) -> Block | None:
    """The least busy block that dominates them all, if sharing pays. `limit` has the base."""
    if any(block.index < 0 for block, _ in accesses):
        return None
    number = accesses[0][0].index
    for block, _ in accesses:
        for _ in range(MOST_STEPS):
            if dominators.covers(number, block.index):
                break
            number = dominators.parents[number]
        else:
            return None
    best = dominators.blocks[number]
    for _ in range(MOST_STEPS):
        if number == limit.index:
            break
        number = dominators.parents[number]
        if 2 * dominators.blocks[number].frequency < best.frequency:
            best = dominators.blocks[number]
    saved = sum(block.frequency for block, _ in accesses)
    return best if len(accesses) > 2 or saved > 1.5 * best.frequency else None
