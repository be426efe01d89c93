"""The rules of `simplify` for masks, shifts, rotates, extensions and truncations."""

from compiler.ir import ops
from compiler.ir.builder import constant
from compiler.ir.folding import fold_binary, is_shift
from compiler.ir.matching import has_number, is_extension, is_number, number_of
from compiler.ir.model import Value
from compiler.ir.relations import compares_integers, inverse
from compiler.ir.types import I8, I32, SIZES
from compiler.optimise.analysis.ranges import ONES, SIGNED_RANGES, UNSIGNED_RANGES, WIDTHS
from compiler.optimise.rules.comparisons import combine_tests
from compiler.optimise.rules.editor import Editor, mask_of


def bitwise(code: Editor, op: int, left: Value, right: Value) -> Value | None:
    if right.op == ops.CONSTANT:
        if op == ops.AND:
            return _mask(code, left, right.number)
        return _with_bits(code, op, left, right.number)
    if left is right:
        return constant(left.type, 0) if op == ops.XOR else left
    if op != ops.XOR and compares_integers(left) and compares_integers(right):
        return combine_tests(code, op, left, right)
    return _of_pair(code, op, left, right) or _of_pair(code, op, right, left)


def _mask(code: Editor, left: Value, mask: int) -> Value | None:
    if code.known.of(left).mask & ~mask == 0:
        return left
    if mask == 0:
        return constant(left.type, 0)
    inner = _without_idle_work(code, left, mask)
    if inner is not left:
        return code.with_number(ops.AND, inner, mask)
    if mask_of(left):
        return code.with_number(ops.AND, left.operands[0], mask & mask_of(left))
    for part in range(I8, min(left.type, I32 + 1)):
        if mask == ONES[part]:
            return code.extend(ops.EXTEND, left, part, left.type)
    return None


def _without_idle_work(code: Editor, value: Value, wanted: int) -> Value:
    """The value, or an operand that has the same wanted bits."""
    op, operands = value.op, value.operands
    if op == ops.OR or op == ops.XOR:
        for side in range(2):
            if code.known.of(operands[side]).mask & wanted == 0:
                return operands[1 - side]
    elif is_extension(value):
        if operands[0].type == value.type and wanted & ~ONES[value.memory_type] == 0:
            return operands[0]
    elif has_number(value, ops.AND) and wanted & ~number_of(value) == 0:
        return operands[0]
    return value


def _with_bits(code: Editor, op: int, left: Value, number: int) -> Value | None:
    if number == 0:
        return left
    if op == ops.OR and code.known.of(left).mask & ~number == 0:
        return constant(left.type, number)
    if has_number(left, op):
        both = fold_binary(op, left.type, number, number_of(left)) or 0
        return code.with_number(op, left.operands[0], both)
    if op == ops.OR:
        inner = _without_idle_work(code, left, ~number)
        return None if inner is left else code.with_number(op, inner, number)
    if number == 1 and compares_integers(left):
        return code.binary(inverse(left.op), left.operands[0], left.operands[1])
    return None


def _of_pair(code: Editor, op: int, left: Value, right: Value) -> Value | None:
    """The rules that are tried with the operands both ways round."""
    if ops.AND <= left.op <= ops.XOR:
        for side in range(2):
            if left.operands[side] is right:
                if op == ops.XOR and left.op == op:
                    return left.operands[1 - side]
                if op != ops.XOR and left.op != ops.XOR:
                    return left if left.op == op else right
    if op == ops.AND:
        return None
    if left.op == ops.SHIFT_LEFT and right.op == ops.SHIFT_RIGHT:
        return rotate(code, op, left, right)
    if mask_of(left) and mask_of(right) and left.operands[0] is right.operands[0]:
        both = fold_binary(op, left.type, mask_of(left), mask_of(right)) or 0
        return code.with_number(ops.AND, left.operands[0], both)
    if left.op == right.op == ops.AND and code.is_single(left) and code.is_single(right):
        return _of_products(code, op, left.operands, right.operands)
    return None


def _of_products(code: Editor, op: int, lefts: list[Value], rights: list[Value]) -> Value | None:
    """Take out a common factor, or make `x & y | ~x & z` of three operations."""
    for choice in range(4):
        first, second = lefts[choice & 1], rights[choice >> 1]
        kept, other = lefts[1 - (choice & 1)], rights[1 - (choice >> 1)]
        if first is second:
            return code.binary(ops.AND, first, code.binary(op, kept, other))
        if has_number(second, ops.XOR) and number_of(second) == -1 and second.operands[0] is first:
            change = code.binary(ops.AND, code.binary(ops.XOR, kept, other), first)
            return code.binary(ops.XOR, change, other)
    return None


def rotate(code: Editor, op: int, raised: Value, lowered: Value) -> Value | None:
    """`op` joins a shift left and a shift right."""
    type, abilities = raised.type, code.abilities
    (high, up), (low, down) = raised.operands, lowered.operands
    width = WIDTHS[type]
    if not abilities.rotates or type > abilities.word_type:
        return None
    if up.op == down.op == ops.CONSTANT:
        if up.number + down.number != width:
            return None
        if high is low:
            return code.binary(ops.ROTATE_RIGHT, high, down)
        is_pair = abilities.has_pairs and code.context.is_fitted and type == abilities.word_type
        if is_pair and code.is_single(raised) and code.is_single(lowered):
            return code.emit(Value(ops.FUNNEL_RIGHT, type, [low, high, down]))
    elif high is low and op == ops.OR:
        up, down = _modulo(up, width), _modulo(down, width)
        if _is_opposite(down, up, width):
            return code.binary(ops.ROTATE_LEFT, high, up)
        if _is_opposite(up, down, width):
            return code.binary(ops.ROTATE_RIGHT, high, down)
    return None


def _modulo(count: Value, width: int) -> Value:
    while mask_of(count) & width - 1 == width - 1:
        count = count.operands[0]
    return count


def _is_opposite(count: Value, other: Value, width: int) -> bool:
    if count.op == ops.SUBTRACT:
        total = count.operands[0]
        if total.op != ops.CONSTANT or total.number % width:
            return False
    elif count.op != ops.NEGATE:
        return False
    return _modulo(count.operands[-1], width) is other


def shift(code: Editor, op: int, left: Value, right: Value) -> Value | None:
    type = left.type
    if is_number(left, 0):
        return left
    if right.op == ops.CONSTANT and not 0 < right.number < WIDTHS[type]:
        count = right.number % WIDTHS[type]  # As the machines take it.
        return code.with_number(op, left, count) if count else left
    if op == ops.SHIFT_RIGHT_SIGNED and code.is_natural(left):
        return code.binary(ops.SHIFT_RIGHT, left, right)
    if right.op != ops.CONSTANT:
        return None
    count = right.number
    if is_shift(left.op) and left.operands[1].op == ops.CONSTANT:
        return _shift_twice(code, op, left, count)
    if op == ops.SHIFT_LEFT and has_number(left, ops.MULTIPLY) and code.is_single(left):
        return code.with_number(ops.MULTIPLY, left.operands[0], number_of(left) << count)
    if code.context.is_fitted and not code.abilities.scales_indices and code.is_single(left):
        is_left = op == ops.SHIFT_LEFT
        shorter = _scaled_field(code, left, count) if is_left else _lowered(code, op, left, count)
        if shorter is not None:
            return shorter
    wanted = ONES[type] >> count if op == ops.SHIFT_LEFT else -1 << count
    inner = _without_idle_work(code, left, wanted)
    return None if inner is left else code.binary(op, inner, right)


def _scaled_field(code: Editor, field: Value, count: int) -> Value | None:
    """`(x >> 8 & 255) << 2` is `x >> 6 & 1020`, which is shorter if the mask is small."""
    mask = mask_of(field) << count
    if not 0 < mask < code.abilities.displacement_limit:
        return None
    lowered = field.operands[0]
    if not has_number(lowered, ops.SHIFT_RIGHT) and not has_number(lowered, ops.SHIFT_RIGHT_SIGNED):
        return None
    if number_of(lowered) < count or not code.is_single(lowered):
        return None
    moved = code.with_number(lowered.op, lowered.operands[0], number_of(lowered) - count)
    return code.with_number(ops.AND, moved, mask)


def _lowered(code: Editor, op: int, extension: Value, count: int) -> Value | None:
    """Where an extension takes two shifts, the second can go further."""
    wanted = ops.EXTEND if op == ops.SHIFT_RIGHT else ops.EXTEND_SIGNED
    if extension.op != wanted or count >= WIDTHS[extension.memory_type]:
        return None
    spare = WIDTHS[extension.type] - WIDTHS[extension.memory_type]
    raised = code.with_number(ops.SHIFT_LEFT, extension.operands[0], spare)
    return code.with_number(op, raised, spare + count)


def _shift_twice(code: Editor, op: int, left: Value, count: int) -> Value | None:
    type, source, first = left.type, left.operands[0], number_of(left)
    width = WIDTHS[type]
    if left.op == op:
        if first + count >= width and op != ops.SHIFT_RIGHT_SIGNED:
            return constant(type, 0)
        return code.with_number(op, source, min(first + count, width - 1))
    if left.op != ops.SHIFT_LEFT:
        if op == ops.SHIFT_LEFT and first == count:
            return code.with_number(ops.AND, source, -1 << count)
        is_sign = op == ops.SHIFT_RIGHT and count == width - 1
        return code.with_number(op, source, count) if is_sign else None
    known, room = code.known.of(source), 1 << width - first - 1
    is_signed = op == ops.SHIFT_RIGHT_SIGNED
    if (-room if is_signed else 0) <= known.low and known.high < (room if is_signed else 2 * room):
        return code.with_number(op if count > first else ops.SHIFT_LEFT, source, abs(count - first))
    is_lowered = has_number(source, ops.SHIFT_RIGHT) or has_number(source, ops.SHIFT_RIGHT_SIGNED)
    if is_lowered and number_of(source) <= first <= count and code.is_single(left):
        raised = code.with_number(ops.SHIFT_LEFT, source.operands[0], first - number_of(source))
        return code.with_number(op, raised, count)
    if first != count:
        return None
    if not is_signed:
        return code.with_number(ops.AND, source, ONES[type] >> count)
    for part in range(I8, min(type, I32 + 1)):
        if WIDTHS[part] == width - count:
            return code.extend(ops.EXTEND_SIGNED, source, part, type)
    return None


def extend(code: Editor, value: Value, operand: Value) -> Value | None:
    op, part, type = value.op, value.memory_type, value.type
    known = code.known.of(operand)
    limits = UNSIGNED_RANGES[part] if op == ops.EXTEND else SIGNED_RANGES[part]
    if is_extension(operand):
        inner = operand.memory_type
        if part <= inner:
            is_same = part == inner and op == operand.op and type == operand.type
            return operand if is_same else code.extend(op, operand.operands[0], part, type)
        if operand.op == op or operand.op == ops.EXTEND:
            if type == operand.type:
                return operand
            if code.is_single(operand):
                return code.extend(operand.op, operand.operands[0], inner, type)
    if known.lies_within(limits):
        if part < operand.type:
            return code.resize(operand, type, op)
        # Until then, the passes on loops know more of a signed counter.
        if op == ops.EXTEND_SIGNED and known.low >= 0 and code.context.is_fitted:
            return code.resize(operand, type)
    if operand.op == ops.TRUNCATE and operand.operands[0].type == type:
        whole = operand.operands[0]
        return whole if code.known.of(whole).lies_within(limits) else None
    if part == operand.type:
        return None
    if operand.op == ops.LOAD and SIZES[operand.memory_type] >= SIZES[part]:
        loaded = reloaded(code, operand, part, ops.SIGNED if op == ops.EXTEND_SIGNED else 0)
        return loaded and code.resize(loaded, type, op)
    inner_value = _without_idle_work(code, operand, ONES[part])
    return None if inner_value is operand else code.extend(op, inner_value, part, type)


def reloaded(code: Editor, load: Value, type: int, flags: int) -> Value | None:
    """The same memory as another type, if it has only just been loaded, for this alone."""
    is_last = len(code.values) > 0 and code.values[-1] is load
    if not is_last or not code.is_single(load) or load.flags & ops.VOLATILE:
        return None
    value = Value(ops.LOAD, max(type, I32), load.operands[:])
    value.memory_type, value.number = type, load.number
    value.flags = flags if type < I32 else 0
    value.alignment = min(load.alignment, SIZES[type])
    return code.emit(value)


def truncate(code: Editor, type: int, operand: Value) -> Value | None:
    op, operands = operand.op, operand.operands
    if op == ops.TRUNCATE:
        return code.resize(operands[0], type)
    if is_extension(operand):
        return code.extend(op, operands[0], operand.memory_type, type)
    if not ops.ADD <= op <= ops.XOR or not code.is_single(operand):
        return None
    if is_extension(operands[0]) or is_extension(operands[1]):
        return code.binary(op, code.resize(operands[0], type), code.resize(operands[1], type))
    return None
