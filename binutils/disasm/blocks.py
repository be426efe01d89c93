"""A section cut into blocks, each running from one label to the next."""

# Compiled by mypyc.

from typing import final

from mypy_extensions import i64

from binutils.disasm.labels import Label, Labels
from binutils.elf.constants import STT_COMMON, STT_FUNC, STT_OBJECT
from binutils.elf.headers import Section


@final
class Block:
    """`start` and `stop` are offsets in the section. `label` may lie before or after `start`."""

    def __init__(self, label: Label | None, start: i64, stop: i64, is_code: bool) -> None:
        self.label = label
        self.start = start
        self.stop = stop
        self.is_code = is_code


def cut_into_blocks(
    section: Section, labels: Labels, base: int, start: int, stop: int, all_code: bool
) -> list[Block]:
    """`base` is the section's address. With `all_code`, no symbol marks a block as data."""
    # Like GNU, take the following labels from every section of this name.
    following = labels.of_sections_named(section.name)
    label = labels.of_section(section).nearest(base + start)
    blocks: list[Block] = []
    while start < stop:
        is_ahead = label is not None and label.address > base + start
        successor = label if is_ahead or label is None else following.after(label.address)
        end = stop if successor is None else successor.address - base
        if end > stop or end <= start:
            end = stop
        is_data = label is not None and not is_ahead and _marks_data(label, section)
        blocks.append(Block(label, start, end, all_code or not is_data))
        label, start = successor, end
    return blocks


def _marks_data(label: Label, section: Section) -> bool:
    symbol = label.symbol
    return symbol.section is section and (symbol.type == STT_OBJECT or symbol.type == STT_COMMON)


def blocks_of_symbol(blocks: list[Block], first: int) -> list[Block]:
    """The blocks that belong to the label of `blocks[first]`: a function may hold other labels."""
    label = blocks[first].label
    if label is None or label.symbol.type != STT_FUNC:
        return [blocks[first]]
    size = label.symbol.size
    end = blocks[first].start + size if size < blocks[-1].stop else blocks[-1].stop
    chosen: list[Block] = []
    for block in blocks[first:]:
        if size:
            if block.start >= end:
                break
            block = Block(block.label, block.start, min(block.stop, end), block.is_code)
        elif chosen and block.label is not None and block.label.symbol.type == STT_FUNC:
            # A PLT's header goes by its first stub, which must not be lost for that.
            is_own_stub = block.label is label and label.symbol.index < 0
            if not is_own_stub:
                break
        chosen.append(block)
    return chosen
