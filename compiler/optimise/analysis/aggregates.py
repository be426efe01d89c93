"""Which slots and aggregate parameters `sroa` can split, and into which parts."""

from typing import Final, final

from compiler.ir import ops
from compiler.ir.builder import undefined
from compiler.ir.effects import calls_setjmp
from compiler.ir.matching import base_of
from compiler.ir.model import Block, Function, Value
from compiler.ir.types import F32, SIZES, VOID, Signature, integer_of_size
from compiler.optimise.context import Context

_MOST_PARTS: Final = 64
_MOST_COPIED_PARTS: Final = 12
_MOST_COPIED_FOR_SIZE: Final = 4
_LARGEST_MIXED: Final = 8  # Of a part that is reached in several ways.


@final
class Part:
    """Its type may be wider than it is."""

    def __init__(self, start: int, end: int, type: int) -> None:
        self.start = start
        self.end = end
        self.type = type
        self.slot = undefined(VOID)


@final
class Aggregate:
    def __init__(self, size: int, alignment: int) -> None:
        self.size = size
        self.alignment = alignment
        self.escapes = False
        self.is_passed = False  # Whole, to or from a call.
        self.is_loaded = False
        self.is_stored = False
        self.spans: dict[tuple[int, int], int] = {}  # The start, end and type of scalar accesses.
        self.copied: list[tuple[int, int]] = []
        # Copies to or from others: the other, what to add to get its offsets, the start and end.
        self.links: list[tuple[Aggregate, int, int, int]] = []
        self.blocks: list[Block] = []
        self.parts: list[Part] = []
        self.starts: list[int] = []


def find_aggregates(
    function: Function, context: Context
) -> tuple[dict[Value, Aggregate], list[Block]]:
    """By their addresses, with the blocks that name them."""
    found = {slot: Aggregate(slot.number, slot.alignment) for slot in function.slots}
    for place, parameter in enumerate(function.parameters):
        shape = function.signature.parameters[place].shape
        if shape is not None and not function.signature.is_variadic:
            found[parameter] = Aggregate(shape.size, min(shape.alignment, context.abilities.word))
    if found:
        _survey(function, found)
    found = {address: each for address, each in found.items() if _is_candidate(each)}
    if not found or calls_setjmp(function):
        return {}, []
    _share_spans(list(found.values()))
    found = {address: each for address, each in found.items() if _divide(address, each, context)}
    return found, [block for each in found.values() for block in each.blocks]


def _survey(function: Function, found: dict[Value, Aggregate]) -> None:
    for block in function.blocks:
        for value in block.values:
            operands = value.operands
            for place in range(len(operands)):
                base = operands[place]
                if base.op == ops.ADD:
                    base = base_of(base)[0]
                if base.op == ops.SLOT or base.op == ops.PARAMETER:
                    aggregate = found.get(base)
                    if aggregate is not None and not aggregate.escapes:
                        aggregate.blocks.append(block)
                        aggregate.escapes = not _note(aggregate, value, place, function)
            if value.op == ops.COPY_MEMORY:
                _link(value, found)


def _note(aggregate: Aggregate, user: Value, place: int, function: Function) -> bool:
    """False if the address escapes."""
    op, address = user.op, user.operands[place]
    start = base_of(address)[1]
    if op == ops.ADD:
        return base_of(user)[0] is base_of(address)[0]
    if op == ops.CALL or op == ops.RETURN:
        aggregate.is_passed = True
        signature = user.detail if op == ops.CALL else function.signature
        assert isinstance(signature, Signature)
        is_argument = op == ops.CALL and place <= len(signature.parameters)
        if address.op == ops.ADD or (is_argument and place == 0):
            return False
        shape = (signature.parameters[place - 1] if is_argument else signature.result).shape
        return shape is not None and shape.size == aggregate.size
    if not ops.LOAD <= op <= ops.ZERO_MEMORY or user.flags & ops.VOLATILE:
        return False
    if op >= ops.COPY_MEMORY:
        end = start + user.number
        aggregate.copied.append((start, end))
    else:
        end = start + SIZES[user.memory_type]
        aggregate.is_loaded |= op == ops.LOAD
        aggregate.is_stored |= op == ops.STORE
        if not _add_span(aggregate, start, end, user.memory_type) or place == 1:
            return False
    return start >= 0 and end <= aggregate.size


def _add_span(aggregate: Aggregate, start: int, end: int, type: int) -> bool:
    """Of a float and an integer, the float is the likelier to be computed with."""
    old = aggregate.spans.get((start, end), type)
    aggregate.spans[start, end] = max(old, type)
    return old == type or end - start <= _LARGEST_MIXED


def _link(copy: Value, found: dict[Value, Aggregate]) -> None:
    target, to = base_of(copy.operands[0])
    source, start = base_of(copy.operands[1])
    if target in found and source in found:
        found[source].links.append((found[target], to - start, start, start + copy.number))
        found[target].links.append((found[source], start - to, to, to + copy.number))


def _is_candidate(aggregate: Aggregate) -> bool:
    """One that is passed and then only read, or only filled and passed, would gain nothing."""
    if aggregate.escapes or not aggregate.blocks or len(aggregate.spans) > 2 * _MOST_PARTS:
        return False
    return not aggregate.is_passed or (aggregate.is_loaded and aggregate.is_stored)


def _share_spans(aggregates: list[Aggregate]) -> None:
    """Two that are copied to each other are best cut in the same places."""
    waiting = [(each, span) for each in aggregates if each.links for span in each.spans]
    while waiting:
        aggregate, span = waiting.pop()
        for other, distance, start, end in aggregate.links:
            moved = span[0] + distance, span[1] + distance
            is_new = moved not in other.spans and len(other.spans) < _MOST_PARTS
            if is_new and start <= span[0] and span[1] <= end and not other.escapes:
                other.spans[moved] = aggregate.spans[span]
                waiting.append((other, moved))


def _divide(address: Value, aggregate: Aggregate, context: Context) -> bool:
    parts = _scalar_parts(aggregate)
    is_only_read = not aggregate.is_stored and not aggregate.copied
    if parts is None or (is_only_read and len(set(aggregate.blocks)) == 1):
        return False
    is_moved_whole = aggregate.is_passed or address.op == ops.PARAMETER
    moved = [(0, aggregate.size)] if aggregate.is_passed else sorted(set(aggregate.copied))
    word = context.abilities.word
    if any(end - start > _MOST_PARTS * word for start, end in moved):
        return False
    for part in parts:
        size = part.end - part.start
        if (moved and size > _LARGEST_MIXED) or (is_moved_whole and size != SIZES[part.type]):
            return False
    most = _MOST_COPIED_FOR_SIZE if context.for_size else _MOST_COPIED_PARTS
    for start, end in moved:
        parts = _with_gaps_filled(parts, start, end, word)
        if len(parts) > _MOST_PARTS:
            return False
    for start, end in moved:
        if sum(start < part.end and part.start < end for part in parts) > most:
            return False
    aggregate.parts, aggregate.starts = parts, [part.start for part in parts]
    return True


def _scalar_parts(aggregate: Aggregate) -> list[Part] | None:
    parts: list[Part] = []
    for start, end in sorted(aggregate.spans):
        type = aggregate.spans[start, end]
        if not parts or start >= parts[-1].end:
            parts.append(Part(start, end, type))
            continue
        last = parts[-1]
        is_covered = start == last.start and type >= F32
        size = max(end, last.end) - last.start
        if size > _LARGEST_MIXED:
            return None
        if end > last.end:
            last.end = end
            last.type = type if is_covered else integer_of_size(2 * size - 1)
    return parts


def _with_gaps_filled(parts: list[Part], start: int, end: int, word: int) -> list[Part]:
    """Padding too is copied, and so are members that nothing here reads."""
    filled: list[Part] = []
    for part in [*parts, Part(end, end, VOID)]:
        while start < min(part.start, end):
            bits = start | word
            type = integer_of_size(min(bits & -bits, min(part.start, end) - start))
            filled.append(Part(start, start + SIZES[type], type))
            start += SIZES[type]
        start = max(start, part.end)
        filled.append(part)
    return filled[:-1]
