"""What is known before the program runs: numbers, addresses, and the contents of const objects.

Plain arithmetic is folded as the tree is built. This is for the places that demand a constant.
"""

from bisect import bisect_left
from typing import Final, final

from compiler.ir import ops
from compiler.ir.folding import is_comparison
from compiler.ir.model import Datum, Symbol
from compiler.parse import syntax
from compiler.sema import tree
from compiler.sema.context import Context
from compiler.sema.folding import convert_number, fold_binary, fold_unary
from compiler.sema.nodes import has_effects
from compiler.sema.tree import Entity, Expression, Label
from compiler.sema.types import BOOL, FLOAT, INVALID, POINTER, CType

_DEEPEST: Final = syntax.MAXIMUM_NESTING


@final
class Known:
    """`number`, plus the address of any `symbol`, less that of any `minus`."""

    def __init__(
        self, number: int, symbol: Symbol | None = None, entity: Entity | None = None
    ) -> None:
        self.number = number
        self.symbol = symbol
        self.entity = entity
        self.minus: Symbol | None = None

    def plus(self, offset: int) -> "Known":
        known = Known(self.number + offset, self.symbol, self.entity)
        known.minus = self.minus
        return known

    def truth(self) -> int | None:
        if self.symbol is None:
            return int(self.number != 0)
        is_weak = self.entity is not None and self.entity.has("weak")
        return None if is_weak or self.minus is not None else 1


def integer_constant(context: Context, node: syntax.Expression, what: str) -> int | None:
    """Or report that `what` is not one."""
    return required_integer(context, context.expression(node), node, what)


def required_integer(
    context: Context, expression: Expression, node: syntax.Expression, what: str
) -> int | None:
    number = integer_value(expression)
    if number is None and expression.type.kind != INVALID:
        context.error(node.token, f"{what} is not an integer constant")
    return number


def integer_value(expression: Expression) -> int | None:
    if not expression.type.is_integer():
        return None
    known = _evaluate(expression, 0, False)
    return known.number if known is not None and known.symbol is None else None


def static_value(expression: Expression) -> Known | None:
    """That of a scalar in the initialiser of a static object."""
    return _evaluate(expression, 0, True)


def _evaluate(expression: Expression, depth: int, may_read: bool) -> Known | None:
    form, operands = expression.form, expression.operands
    if form == tree.CONSTANT:
        return Known(expression.number)
    depth += 1
    if depth > _DEEPEST:
        return None
    if form == tree.ADDRESS:
        return locate(operands[0], depth, may_read)
    if form <= tree.MEMBER:
        return _read(expression, depth) if may_read else None
    label = expression.detail
    if isinstance(label, Label):
        return Known(0, label.symbol)
    is_wrapper = form == tree.EXPECT or (form == tree.SEQUENCE and len(operands) == 1)
    if not operands or not (is_wrapper or tree.CONVERT <= form <= tree.CONDITIONAL):
        return None
    if form == tree.OPERATION and expression.number in (ops.IS_CONSTANT, ops.OBJECT_SIZE):
        return Known(0 if expression.number == ops.IS_CONSTANT else expression.type.highest())
    first = _evaluate(operands[0], depth, may_read)
    if first is None and may_read and (form == tree.AND or form == tree.OR):
        return _decided_by_second(expression, depth)
    if first is None or is_wrapper:
        return first
    if form == tree.CONVERT:
        return _converted(first, operands[0].type, expression.type)
    if form == tree.OPERATION:
        if len(operands) == 1:
            number = fold_unary(expression.number, operands[0].type, first.number)
            return None if number is None or first.symbol is not None else Known(number)
        second = _evaluate(operands[1], depth, may_read)
        return None if second is None else _combined(expression, first, second)
    truth = first.truth()
    if truth is None:
        return None
    if form == tree.CONDITIONAL:
        return _evaluate(operands[2 - truth], depth, may_read)
    if truth == int(form == tree.AND):
        second = _evaluate(operands[1], depth, may_read)
        truth = None if second is None else second.truth()
    return None if truth is None else Known(truth)


def _decided_by_second(logical: Expression, depth: int) -> Known | None:
    """GCC takes `y && 0` and `y || 1` in a static initialiser."""
    second, truth = _evaluate(logical.operands[1], depth, True), int(logical.form == tree.OR)
    if second is None or second.truth() != truth or has_effects(logical.operands[0]):
        return None
    return Known(truth)


def _converted(known: Known, source: CType, target: CType) -> Known | None:
    if target.kind > POINTER:
        return None
    if known.symbol is None:
        return Known(convert_number(known.number, source, target))
    if target.kind == BOOL:
        return None if known.truth() is None else Known(1)
    fits = target.size == source.size or (known.minus is not None and target.size < source.size)
    return known if fits and target.kind != FLOAT else None


def _combined(expression: Expression, left: Known, right: Known) -> Known | None:
    op, type = expression.number, expression.type
    if op > ops.PHI or left.minus is not None or right.minus is not None:
        return left.plus(right.number) if op == ops.ADD and right.symbol is None else None
    is_relative = op == ops.SUBTRACT or is_comparison(op)
    if left.symbol is right.symbol and (left.symbol is None or is_relative):
        number = fold_binary(op, expression.operands[0].type, left.number, right.number)
        if number is None:
            return None
        return Known(number if type.kind == FLOAT else type.wrap(number))
    if left.symbol is not None and right.symbol is not None:
        if op == ops.SUBTRACT and left.entity is None and right.entity is None:
            distance = left.plus(-right.number)
            distance.minus = right.symbol
            return distance
        are_apart = left.truth() == right.truth() == 1 and left.number == right.number == 0
    else:
        address, other = (left, right) if right.symbol is None else (right, left)
        if op == ops.ADD or (op == ops.SUBTRACT and address is left):
            half = 1 << type.bits - 1
            offset = (other.number + half) % (2 * half) - half
            return address.plus(offset if op == ops.ADD else -offset)
        are_apart = address.truth() == 1 and other.number == 0
    is_equality = op == ops.EQUAL or op == ops.NOT_EQUAL
    return Known(int(op == ops.NOT_EQUAL)) if is_equality and are_apart else None


def locate(designator: Expression, depth: int = 0, may_read: bool = True) -> Known | None:
    offset = 0
    while designator.form == tree.MEMBER:
        offset += designator.number
        designator = designator.operands[0]
    if designator.form == tree.DEREFERENCE:
        known = _evaluate(designator.operands[0], depth, may_read)
        return None if known is None else known.plus(offset)
    entity = designator.entity
    if entity is None or entity.symbol is None or entity.is_thread_local:
        return None
    return Known(offset, entity.symbol, entity)


def fixed_contents(place: Known | None) -> Datum | None:
    """The data that a place lies in, if the program can never change them."""
    entity = None if place is None else place.entity
    if entity is None or entity.datum is None or entity.has("weak"):
        return None
    return entity.datum if entity.datum.is_constant or entity.name.startswith(".L") else None


def bytes_at(datum: Datum, offset: int, size: int) -> bytes:
    data = bytearray(size)
    first = max(bisect_left(datum.pieces, (offset, b"")) - 1, 0)
    for index in range(first, len(datum.pieces)):
        start, piece = datum.pieces[index]
        if start >= offset + size:
            break
        piece = piece[max(offset - start, 0) : offset + size - start]
        position = max(start - offset, 0)
        data[position : position + len(piece)] = piece
    return bytes(data)


def _read(designator: Expression, depth: int) -> Known | None:
    type, entity = designator.type, designator.entity
    if type.kind > POINTER or type.is_volatile():
        return None
    if entity is not None and isinstance(entity.constant, Known):
        return entity.constant
    place = locate(designator, depth)
    datum = fixed_contents(place)
    if place is None or datum is None or not 0 <= place.number < datum.size:
        return None
    for reference in datum.references:
        if abs(reference.offset - place.number) < type.size:
            is_whole = reference.offset == place.number and type.kind == POINTER
            return Known(reference.addend, reference.symbol) if is_whole else None
    size = type.size + int(designator.bit_offset > 0)
    number = int.from_bytes(bytes_at(datum, place.number, size), "little") >> designator.bit_offset
    if type.kind == BOOL:
        return Known(number & 1)
    return Known(number if type.kind == FLOAT else type.wrap(number))


def constant_string(pointer: Expression) -> bytes | None:
    """What a pointer to a string that cannot change points to, up to the null."""
    place = _evaluate(pointer, 0, False)
    datum = fixed_contents(place)
    if place is None or datum is None or not datum.is_constant or place.number < 0:
        return None
    data = bytes_at(datum, place.number, max(datum.size - place.number, 0))
    return data[: data.index(0)] if 0 in data and not datum.references else None
