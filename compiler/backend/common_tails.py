"""For size: blocks that end in the same instructions, and go to the same place, share them."""

from compiler.backend.flow import connect, make_jump
from compiler.backend.machine import (
    BRANCH,
    INLINE,
    JUMP,
    Instruction,
    Machine,
    MachineBlock,
    MachineFunction,
)


def _key(each: Instruction) -> tuple[object, ...]:
    address = each.address
    where: tuple[object, ...] = ()
    if address is not None:
        slot = address.slot
        room = (slot.area, slot.offset) if slot is not None and slot.area else slot
        where = (room, address.offset, address.symbol, address.scale, each.base, each.index)
    return (each.text, each.type, each.result, each.first, each.second, each.immediate, *where)


def _groups(blocks: list[MachineBlock]) -> list[list[MachineBlock]]:
    """Of those that do the same just before their jump."""
    groups: dict[tuple[object, ...], list[MachineBlock]] = {}
    for block in blocks:
        code = block.instructions
        if len(code) > 1 and code[-1].kind == JUMP and code[-2].kind not in (BRANCH, INLINE):
            groups.setdefault(_key(code[-2]), []).append(block)
    return [group for group in groups.values() if len(group) > 1]


def _common_length(group: list[MachineBlock]) -> int:
    """With the jump."""
    length, first = 2, group[0].instructions
    while all(len(block.instructions) > length for block in group):
        key = _key(first[-length - 1])
        if first[-length - 1].kind == INLINE:
            break
        if any(_key(block.instructions[-length - 1]) != key for block in group[1:]):
            break
        length += 1
    return length


def share_tails(function: MachineFunction, machine: Machine) -> bool:
    """Flags may then be live between blocks. Says whether any were shared."""
    count = len(function.blocks)
    waiting = [
        (block.index - 1, block.predecessors)
        for block in function.blocks
        if len(block.predecessors) > 1
    ]
    tails: dict[MachineBlock, list[MachineBlock]] = {}  # What is to lie after each block.
    while waiting:
        falling, sources = waiting.pop()
        for group in _groups(sources):
            keeper = min(group, key=lambda block: (block.index != falling, block.is_detour))
            length = _common_length(group)
            tail = function.new_block(sum(block.frequency for block in group))
            tail.instructions = keeper.instructions[-length:]
            tail.is_detour = keeper.is_detour
            tails.setdefault(keeper, []).insert(0, tail)
            for block in group:
                block.instructions[-length:] = [make_jump(machine, tail)]
            waiting.append((keeper.index, group))
    if tails:
        blocks = function.blocks[:count]
        function.blocks = [each for block in blocks for each in [block, *tails.get(block, ())]]
        connect(function)
    return bool(tails)
