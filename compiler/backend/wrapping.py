"""Shrink-wrapping: a path that returns early does so without making the function's frame."""

from typing import Final

from compiler.backend.flow import aim, connect, edge_frequency, first_jump, split_edge
from compiler.backend.machine import (
    CALL,
    INCOMING,
    INLINE,
    RETURN,
    Instruction,
    Machine,
    MachineBlock,
    MachineFunction,
)
from compiler.backend.survey import real_bit, real_reads
from compiler.backend.tidying import can_copy, ends_in, take_copy
from compiler.options import CompileOptions

MOST_BARE_INSTRUCTIONS: Final = 60  # More would hardly fit in the registers that need no saving.
LONGEST_RETURN: Final = 4
MOST_PROLOGUES: Final = 3
RAREST_GAIN: Final = 0.08


def foresee(function: MachineFunction, options: CompileOptions) -> bool:
    """Before allocation, mark the blocks that should do without saved registers.

    False if the function is not to be wrapped.
    """
    source = function.source
    if options.optimisation == "s" or "shrink-wrap" in options.turned_off:
        return False
    if function.has_frame_pointer or function.calls_setjmp or source.signature.is_variadic:
        return False
    if source.attributes & {"interrupt", "naked"} or len(function.blocks) == 1:
        return False
    bare = _simple_start(function)
    is_simple = set(bare)
    useful: set[MachineBlock] = set()
    for block in reversed(bare):
        is_useful = ends_in(block, RETURN)
        for successor in block.successors:
            leaves = successor not in is_simple and _is_short_return(successor)
            is_useful = is_useful or leaves or successor in useful
        if is_useful:
            useful.add(block)
    for block in bare:
        block.is_bare = block in useful
    return True


def _simple_start(function: MachineFunction) -> list[MachineBlock]:
    """The first blocks, short of any loop or call, each after its predecessors."""
    found: list[MachineBlock] = []
    waiting, seen = function.blocks[:1], [0] * len(function.blocks)
    budget = MOST_BARE_INSTRUCTIONS
    for block in waiting:
        code = block.instructions
        if len(code) <= budget and not any(_needs_frame(each, 0) for each in code):
            budget -= len(code)
            found.append(block)
            for successor in block.successors:
                seen[successor.index] += 1
                if seen[successor.index] == len(successor.predecessors):
                    waiting.append(successor)
    return found


def _is_short_return(block: MachineBlock, saved: int = 0) -> bool:
    code = block.instructions
    if len(code) > LONGEST_RETURN or not ends_in(block, RETURN) or not can_copy(block):
        return False
    return not any(_needs_frame(each, saved) for each in code)


def _needs_frame(each: Instruction, saved: int) -> bool:
    if each.kind == CALL or each.kind == INLINE:
        return True
    slot = None if each.address is None else each.address.slot
    if slot is not None and slot.area != INCOMING:
        return True
    return saved != 0 and (real_reads(each) | real_bit(each.result) | each.clobbers) & saved != 0


def wrap(function: MachineFunction, machine: Machine) -> None:
    """After allocation, move the prologue to the edges that leave the blocks that need none."""
    blocks = function.blocks
    for block in blocks:
        block.is_bare = False
    framed = _framed(function, machine.saved)
    if not framed or blocks[0] in framed:
        return
    bare = [block for block in blocks if block not in framed]
    edges = [(block, to) for block in bare for to in block.successors if to in framed]
    returns = [(block, to) for block, to in edges if _is_short_return(to, machine.saved)]
    edges = [(block, to) for block, to in edges if not _is_short_return(to, machine.saved)]
    targets = list(dict.fromkeys(to for _, to in edges))
    gain = blocks[0].frequency - sum(edge_frequency(block, to) for block, to in edges)
    if len(targets) > MOST_PROLOGUES or gain < RAREST_GAIN:
        return
    if any(block.table for block, _ in edges + returns):
        return
    blocks[0].makes_frame = False
    for block in bare:
        block.is_bare = True
    for detour, target in _gather(function, machine, returns):
        detour.instructions.clear()
        take_copy(detour, target)
        detour.is_bare = True
    shared = {to for to in targets if any(each in framed for each in to.predecessors)}
    for target in targets:
        target.makes_frame = target not in shared
    for detour, _ in _gather(function, machine, [edge for edge in edges if edge[1] in shared]):
        detour.makes_frame = True
    connect(function)


def _framed(function: MachineFunction, saved: int) -> set[MachineBlock]:
    """The blocks that need the frame, and all that they lead to."""
    framed: set[MachineBlock] = set()
    for block in function.blocks:
        if block not in framed and any(_needs_frame(each, saved) for each in block.instructions):
            framed.add(block)
            waiting = [block]
            while waiting:
                fresh = [each for each in waiting.pop().successors if each not in framed]
                framed.update(fresh)
                waiting += fresh
    return framed


def _gather(
    function: MachineFunction, machine: Machine, edges: list[tuple[MachineBlock, MachineBlock]]
) -> list[tuple[MachineBlock, MachineBlock]]:
    """Lead edges through one detour for each target. Gives the detours with their targets."""
    detours: dict[MachineBlock, MachineBlock] = {}
    for source, target in edges:
        if target not in detours:
            detours[target] = split_edge(function, machine, source, target)
        for jump in source.instructions[first_jump(source) :]:
            if jump.target is target:
                aim(jump, detours[target])
    return [(detour, target) for target, detour in detours.items()]
