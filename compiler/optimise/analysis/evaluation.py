"""The results of operations whose operands are all constants or addresses."""

from bisect import bisect_left
from typing import Final

from compiler import floats
from compiler.ir import ops
from compiler.ir.builder import address_of, constant
from compiler.ir.folding import fold_binary, fold_unary, is_comparison, signed, unsigned
from compiler.ir.model import Datum, Reference, Value
from compiler.ir.types import F32, F80, I32, SIZES
from compiler.optimise.analysis.knowledge import is_never_null
from compiler.optimise.context import Context

_MOST_DISPLACED: Final = 1 << 24  # A relocation's reach is limited.


def evaluate(value: Value, operands: list[Value], context: Context) -> Value | None:
    """`operands` stand for the value's own. None where the result is left to the machine."""
    op, first = value.op, operands[0]
    if op == ops.LOAD:
        return _load(value, first, context)
    if op >= ops.PHI or op == ops.JOIN:
        return None
    if op == ops.COPY:
        is_opaque = value.flags & ops.EXPOSED != 0 and not context.is_fitted
        return None if is_opaque and first.op != ops.CONSTANT else first
    if op == ops.SELECT:
        return operands[1 if first.number else 2] if first.op == ops.CONSTANT else None
    for operand in operands:
        if operand.op != ops.CONSTANT:
            return _of_addresses(value, first, operands[1]) if len(operands) == 2 else None
    if first.type >= F32 or value.type >= F32:
        number = _of_floats(value, first, operands[-1])
    elif len(operands) == 1:
        number = _of_integer(value, first)
    elif len(operands) == 2:
        number = fold_binary(op, first.type, first.number, operands[1].number)
    else:
        number = _of_pairs(op, first.type, [operand.number for operand in operands])
    return None if number is None else constant(value.type, number)


def _of_integer(value: Value, operand: Value) -> int | None:
    op, number = value.op, operand.number
    if op == ops.EXTEND:
        return unsigned(number, value.memory_type)
    if op == ops.EXTEND_SIGNED:
        return signed(number, value.memory_type)
    if op == ops.IS_CONSTANT:
        return 1
    if op == ops.PART:
        return number >> 8 * SIZES[value.type] * value.number
    return number if op == ops.TRUNCATE else fold_unary(op, operand.type, number)


def _of_pairs(op: int, type: int, numbers: list[int]) -> int:
    width = 8 * SIZES[type]
    first, second, third = [unsigned(number, type) for number in numbers[:3]]
    if op == ops.FUNNEL_LEFT:
        return (first << width | second) << third % width >> width
    if op == ops.FUNNEL_RIGHT:
        return (second << width | first) >> third % width
    left, right = first << width | third, second << width | unsigned(numbers[3], type)
    return (left + right if op == ops.ADD_HIGH else left - right) >> width


def _of_floats(value: Value, left: Value, right: Value) -> int | None:
    """What would raise an exception other than inexact or underflow is left to run."""
    op, type, number = value.op, left.type, left.number
    if op == ops.REINTERPRET:
        return number if type >= F32 else unsigned(number, type)
    if op == ops.SIGNED_TO_FLOAT or op == ops.UNSIGNED_TO_FLOAT:
        whole = number if op == ops.SIGNED_TO_FLOAT else unsigned(number, type)
        return floats.from_integer(value.type, whole)
    if op == ops.NEGATE or op == ops.ABSOLUTE:
        return floats.negate(type, number) if op == ops.NEGATE else floats.magnitude(type, number)
    if is_comparison(op):
        order = floats.compare(type, number, right.number)
        if order == floats.UNORDERED:
            return int(op == ops.NOT_EQUAL)
        return fold_binary(op, I32, order, 0)
    if op == ops.FLOAT_TO_SIGNED or op == ops.FLOAT_TO_UNSIGNED:
        span = 1 << 8 * SIZES[value.type]
        low = -span // 2 if op == ops.FLOAT_TO_SIGNED else 0
        whole = floats.to_integer(type, number, low - 1, low + span)
        return whole if floats.is_finite(type, number) and low <= whole < low + span else None
    if op == ops.CONVERT_FLOAT:
        result = floats.convert(type, value.type, number)
    elif op == ops.SQUARE_ROOT or op == ops.PART:
        return None
    else:
        result = floats.calculate(op, type, number, right.number)
    was_finite = floats.is_finite(type, number) and floats.is_finite(type, right.number)
    if floats.is_nan(value.type, result):
        return None
    return None if was_finite and not floats.is_finite(value.type, result) else result


def _of_addresses(value: Value, left: Value, right: Value) -> Value | None:
    op = value.op
    if left.op == ops.CONSTANT and op == ops.ADD:
        left, right = right, left
    symbol = left.symbol
    if symbol is None:
        return None
    is_equality = op == ops.EQUAL or op == ops.NOT_EQUAL
    if right.op == ops.CONSTANT:
        if op == ops.ADD or op == ops.SUBTRACT:
            offset = left.number + (right.number if op == ops.ADD else -right.number)
            return address_of(symbol, left.type, offset) if abs(offset) < _MOST_DISPLACED else None
        if is_equality and right.number == 0 and is_never_null(left):
            return constant(I32, int(op == ops.NOT_EQUAL))
    elif right.symbol is symbol:
        is_ordered = op >= ops.BELOW and is_comparison(op) and min(left.number, right.number) >= 0
        if op == ops.SUBTRACT or is_equality or is_ordered:
            return constant(value.type, fold_binary(op, left.type, left.number, right.number) or 0)
    return None


def constant_datum(address: Value, context: Context) -> Datum | None:
    symbol = address.symbol
    if address.op != ops.GLOBAL or symbol is None:
        return None
    datum = context.data.get(symbol)
    return datum if datum is not None and datum.is_constant and context.is_final(symbol) else None


def bytes_of(datum: Datum, start: int, size: int) -> bytes | None:
    """None if they lie outside it, or the linker is to fill in any."""
    end = start + size
    reference = _last_reference_before(datum, end)
    if start < 0 or end > datum.size or (reference is not None and reference.offset + 8 > start):
        return None
    data, pieces = bytearray(size), datum.pieces
    place = bisect_left(pieces, (end, b"")) - 1
    while place >= 0 and pieces[place][0] + len(pieces[place][1]) > start:
        offset, piece = pieces[place]
        part = piece[max(start - offset, 0) : end - offset]
        at = max(offset - start, 0)
        data[at : at + len(part)] = part
        place -= 1
    return bytes(data)


def _last_reference_before(datum: Datum, end: int) -> Reference | None:
    place = bisect_left(datum.references, end, key=_offset_of)
    return datum.references[place - 1] if place else None


def _offset_of(reference: Reference) -> int:
    return reference.offset


def _load(load: Value, address: Value, context: Context) -> Value | None:
    datum, type = constant_datum(address, context), load.memory_type
    if datum is None or load.flags & ops.VOLATILE or type == F80:
        return None
    data = bytes_of(datum, address.number, SIZES[type])
    if data is not None:
        is_signed = load.flags & ops.SIGNED != 0
        return constant(load.type, int.from_bytes(data, "little", signed=is_signed))
    reference = _last_reference_before(datum, address.number + 1)
    if reference is None or reference.offset != address.number or reference.minus is not None:
        return None
    is_whole = type == context.word_type and abs(reference.addend) < _MOST_DISPLACED
    return address_of(reference.symbol, type, reference.addend) if is_whole else None
