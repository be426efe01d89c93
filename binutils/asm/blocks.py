"""Lets a pass of layout skip what it would not change, with the very same result.

The passes that aligned code needs grow in number with its length. But each changes few blocks and
only moves the others, so skipping those keeps the work nearly linear.
"""

# Compiled by mypyc.

from typing import Final

from binutils.asm.model import Block, Section
from binutils.asm.tails import Alignment, Filler

BLOCK_SIZE: Final = 24  # In fragments.


def divide(section: Section) -> list[Block]:
    """The section's blocks; none if it is short, or has a tail that is not predictable."""
    fragments = section.fragments
    if len(fragments) <= BLOCK_SIZE:
        return []
    blocks: list[Block] = []
    for start in range(0, len(fragments), BLOCK_SIZE):
        block = Block(len(blocks), fragments[start : start + BLOCK_SIZE])
        blocks.append(block)
        for fragment in block.fragments:
            fragment.block, tail = block, fragment.tail
            if tail is None or tail.reach:
                continue
            if isinstance(tail, Alignment):
                block.alignment = max(block.alignment, tail.alignment)
            elif type(tail) is not Filler:
                dissolve(blocks)
                return blocks
    return blocks


def dissolve(blocks: list[Block]) -> None:
    """Bring every address up to date, and empty the list."""
    for block in blocks:
        for fragment in block.fragments:
            fragment.block = None
        _catch_up(block)
    blocks.clear()


def can_skip(block: Block, blocks: list[Block], shift: int) -> bool:
    if shift & (block.alignment - 1) or max(shift, 0) < block.least_shift:
        return False
    index = block.first_seen
    while index <= block.last_seen and blocks[index].changed < block.measured:
        index += 1
    return index > block.last_seen


def start_measuring(block: Block, clock: int) -> None:
    _catch_up(block)
    block.measured, block.least_shift = clock, 0
    block.first_seen = block.last_seen = block.index


def _catch_up(block: Block) -> None:
    if block.lag:
        for fragment in block.fragments:
            fragment.address += block.lag
            fragment.tail_address += block.lag
        block.lag = 0
