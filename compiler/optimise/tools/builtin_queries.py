"""The answers to `__builtin_constant_p`, `__builtin_object_size` and its dynamic kin."""

from typing import Final, NamedTuple

from compiler.ir import ops
from compiler.ir.builder import Builder, address_of, constant
from compiler.ir.folding import unsigned
from compiler.ir.model import Value, resolved
from compiler.optimise.context import Context

_MOST_STEPS: Final = 64
_UNKNOWN: Final = -1


class _Object(NamedTuple):
    """One that an address may point into."""

    start: Value
    factors: list[Value]  # Its size is their product.
    offset: int | None  # None if it varies.


def answer(query: Value, code: Builder, context: Context, is_last: bool) -> Value | None:
    """None if inlining may yet tell more. What the answer takes is added to `code`."""
    operand = resolved(query.operands[0])
    if query.op == ops.IS_CONSTANT:
        is_constant = operand.op == ops.CONSTANT
        return constant(query.type, int(is_constant)) if is_constant or is_last else None
    whole = _Search(context, False).run(operand)
    if not is_last and not (len(whole) == 1 and _is_settled(whole[0])):
        return None
    is_dynamic = query.number & ops.AT_RUN_TIME != 0
    room = _room(whole, operand, code, is_dynamic)
    if query.number & ops.OF_MEMBER:
        members = _Search(context, True).run(operand)
        if any(_is_mark(each.start) for each in members):
            return _least(room, _room(members, operand, code, is_dynamic), code)
    return room


def _is_settled(found: _Object) -> bool:
    return found.offset is not None and all(each.op == ops.CONSTANT for each in found.factors)


def _is_mark(value: Value) -> bool:
    symbol = value.operands[0].symbol if value.op == ops.CALL else None
    return symbol is not None and symbol.name == ops.MEMBER_MARK


def _room(objects: list[_Object], address: Value, code: Builder, is_dynamic: bool) -> Value:
    if is_dynamic and len(objects) == 1 and not _is_settled(objects[0]):
        return _room_at_run_time(objects[0], address, code)
    rooms = []
    for _, factors, offset in objects:
        size = 1
        for factor in factors:
            if factor.op != ops.CONSTANT:
                return constant(code.word_type, _UNKNOWN)
            size *= unsigned(factor.number, factor.type)
        rooms.append(size if offset is None else size - offset if 0 <= offset <= size else 0)
    room = max(rooms, default=_UNKNOWN)
    return constant(code.word_type, room if room <= unsigned(-1, code.word_type) else _UNKNOWN)


def _room_at_run_time(found: _Object, address: Value, code: Builder) -> Value:
    """The object's start and size dominate the address, since it has no other source."""
    word = code.word_type
    size = code.resize(found.factors[0], word, False)
    for factor in found.factors[1:]:
        size = code.binary(ops.MULTIPLY, size, code.resize(factor, word, False))
    if found.offset == 0:
        return size
    offset = code.binary(ops.SUBTRACT, address, found.start)
    return code.binary(ops.SUBTRACT, size, _least(size, offset, code))


def _least(one: Value, other: Value, code: Builder) -> Value:
    is_less = code.binary(ops.BELOW, one, other)
    if is_less.op == ops.CONSTANT:
        return one if is_less.number else other
    return code.add(ops.SELECT, one.type, [is_less, one, other])


class _Search:
    """Back from an address, through sums and choices."""

    def __init__(self, context: Context, stops_at_members: bool) -> None:
        self.context = context
        self.stops_at_members = stops_at_members

    def run(self, address: Value) -> list[_Object]:
        """Empty unless all that it may point into are known."""
        found: list[_Object] = []
        offsets: dict[Value, int | None] = {}
        waiting: list[tuple[Value, int | None]] = [(address, 0)]
        while waiting:
            value, offset = waiting.pop()
            value = resolved(value)
            if value in offsets:
                if offsets[value] in (offset, None):
                    continue
                offset = None
            offsets[value] = offset
            if (whole := self._object(value, offset)) is not None:
                found.append(whole)
            elif len(offsets) < _MOST_STEPS and (sources := _sources(value, offset)):
                waiting += sources
            else:
                return []
        starts = {each.start.symbol or each.start for each in found}
        return [found[0]._replace(offset=None)] if len(starts) == 1 < len(found) else found

    def _object(self, value: Value, offset: int | None) -> _Object | None:
        word, symbol = self.context.word_type, value.symbol
        operands = [resolved(each) for each in value.operands]
        if value.op == ops.SLOT:
            return _Object(value, [constant(word, value.number)], offset)
        if value.op == ops.ALLOCATE:
            return _Object(value, operands, offset)
        if symbol is not None and (value.op == ops.GLOBAL or value.op == ops.THREAD_LOCAL):
            datum = self.context.data.get(symbol)
            size = symbol.size if datum is None else datum.size
            start = value if value.op == ops.THREAD_LOCAL else address_of(symbol, word)
            offset = None if offset is None else offset + value.number
            return _Object(start, [constant(word, size)], offset) if size > 0 else None
        if _is_mark(value):
            return _Object(value, operands[2:], offset) if self.stops_at_members else None
        callee = operands[0].symbol if value.op == ops.CALL else None
        places = callee.size_arguments if callee is not None else []
        if places and all(each < len(operands) and operands[each].type <= word for each in places):
            return _Object(value, [operands[each] for each in places], offset)
        return None


def _sources(value: Value, offset: int | None) -> list[tuple[Value, int | None]]:
    """The addresses that this one is made from, each with what is added to it."""
    op, operands = value.op, [resolved(each) for each in value.operands]
    if op == ops.PHI or op == ops.SELECT:
        return [(each, offset) for each in operands[op == ops.SELECT :]]
    if _is_mark(value):
        return [(operands[1], offset)]
    if op != ops.ADD and op != ops.SUBTRACT:
        return []
    left, right = operands
    if right.op == ops.CONSTANT:
        step = right.number if op == ops.ADD else -right.number
        return [(left, None if offset is None else offset + step)]
    if op == ops.SUBTRACT:  # It may be a distance, which leads into another object.
        return [(left, None)] if _is_index(right) else []
    is_swapped = _is_index(left) or (right.op in (ops.SLOT, ops.GLOBAL) and left.op != ops.SUBTRACT)
    return [(right if is_swapped else left, None)]


def _is_index(value: Value) -> bool:
    return value.op in (ops.EXTEND, ops.EXTEND_SIGNED, ops.SHIFT_LEFT, ops.MULTIPLY)
