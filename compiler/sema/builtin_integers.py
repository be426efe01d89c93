"""The built-ins that count bits, swap bytes and detect overflow."""

from collections.abc import Callable
from functools import partial

from compiler.ir import ops
from compiler.sema import nodes
from compiler.sema.nodes import convert
from compiler.sema.recipe import Recipe
from compiler.sema.tree import Expression
from compiler.sema.types import CONST, INTEGER, CType

_SUFFIXES = {"": 2, "l": 3, "ll": 4}  # With the index of each one's type.
_COUNTS = {"clz": ops.LEADING_ZEROS, "ctz": ops.TRAILING_ZEROS, "popcount": ops.COUNT_ONES}
_OPERATORS = {"add": "+", "sub": "-", "mul": "*"}
_SWAPS = {"bswap16": 2, "bswap32": 4, "bswap64": 8}


def integer_builtin(name: str) -> Callable[[Recipe], Expression] | None:
    if name in _SWAPS:
        return partial(_swap_bytes, _SWAPS[name])
    stem, _, rest = name.partition("_")
    if stem in _OPERATORS and rest in ("overflow", "overflow_p"):
        return partial(_overflow if rest == "overflow" else _would_overflow, _OPERATORS[stem])
    for suffix, index in _SUFFIXES.items():
        word = stem.removesuffix(suffix) if stem.endswith(suffix) else ""
        if not rest and word in (*_COUNTS, "parity", "ffs", "clrsb"):
            return partial(_count, word, index)
        if rest == "overflow" and word[:1] in ("s", "u") and word[1:] in _OPERATORS:
            return partial(_typed_overflow, _OPERATORS[word[1:]], word[0] == "s", index)
    return None


def _count(word: str, index: int, recipe: Recipe) -> Expression:
    recipe.count(1)
    types = recipe.types
    operand = recipe.argument(
        0, (types.signed if word in ("ffs", "clrsb") else types.unsigned)[index]
    )

    def counted(name: str, bits: Expression) -> Expression:
        bits = convert(bits, types.unsigned[index])
        return nodes.unary(_COUNTS[name], types.int, bits, recipe.token)

    if word in _COUNTS:
        return counted(word, operand)
    if word == "parity":
        return recipe.op(counted("popcount", operand), "&", 1)
    operand = recipe.hold(operand)
    if word == "ffs":
        return recipe.choose(operand, recipe.op(counted("ctz", operand), "+", 1), 0)
    changes = recipe.op(operand, "^", recipe.op(operand, "<<", 1))
    return counted("clz", recipe.op(changes, "|", 1))


def _swap_bytes(size: int, recipe: Recipe) -> Expression:
    recipe.count(1)
    type, wide = (recipe.types.integer_of_size(each, False) for each in (size, max(size, 4)))
    operand = convert(recipe.argument(0, type), wide)
    swapped = nodes.unary(ops.SWAP_BYTES, wide, operand, recipe.token)
    return convert(recipe.op(swapped, ">>", 16), type) if size == 2 else swapped


def _integer(recipe: Recipe, index: int) -> Expression:
    operand = recipe.argument(index)
    if not operand.type.is_integer():
        raise recipe.wrong(index, "does not have integral type")
    return recipe.hold(operand)


def _overflow(operator: str, recipe: Recipe) -> Expression:
    recipe.count(3)
    left, right, pointer = _integer(recipe, 0), _integer(recipe, 1), recipe.pointer(2)
    type = pointer.type.base
    if type.kind != INTEGER or type.tag is not None or type.qualifiers & CONST:
        raise recipe.wrong(2, "does not have pointer to modifiable integral type")
    return _store_checked(recipe, operator, left, right, pointer)


def _typed_overflow(operator: str, is_signed: bool, index: int, recipe: Recipe) -> Expression:
    recipe.count(3)
    type = (recipe.types.signed if is_signed else recipe.types.unsigned)[index]
    left, right = recipe.hold(recipe.argument(0, type)), recipe.hold(recipe.argument(1, type))
    pointer = recipe.argument(2, recipe.types.pointer_to(type))
    return _store_checked(recipe, operator, left, right, pointer)


def _would_overflow(operator: str, recipe: Recipe) -> Expression:
    recipe.count(3)
    left, right, model = _integer(recipe, 0), _integer(recipe, 1), _integer(recipe, 2)
    return _checked(recipe, operator, left, right, model.type)[1]


def _store_checked(
    recipe: Recipe, operator: str, left: Expression, right: Expression, pointer: Expression
) -> Expression:
    result, has_overflowed = _checked(recipe, operator, left, right, pointer.type.base)
    recipe.do(recipe.assign(recipe.at(pointer), result))
    return has_overflowed


def _checked(
    recipe: Recipe, operator: str, left: Expression, right: Expression, type: CType
) -> tuple[Expression, Expression]:
    """The low bits of the exact result, and whether that is outside the type."""
    types, op = recipe.types, recipe.op
    first, second = left.type.bits, right.type.bits
    needed = first + second if operator == "*" else max(first, second) + 1
    is_signed = left.type.is_signed or right.type.is_signed or operator == "-"
    needed += int(is_signed and not (left.type.is_signed and right.type.is_signed))
    if needed <= types.word * 16:
        wide = types.integer_of_size(8 if needed <= 64 else 16, is_signed)
        exact = recipe.hold(op(convert(left, wide), operator, convert(right, wide)))
        low = recipe.constant(max(type.lowest(), wide.lowest()), wide)
        high = recipe.constant(min(type.highest(), wide.highest()), wide)
        return exact, convert(op(op(exact, "<", low), "||", op(exact, ">", high)), types.boolean)
    wide = types.integer_of_size(types.word * 2, False)
    is_negative, size, is_beyond = _sign_and_magnitude(recipe, operator, left, right, wide)
    bounds = recipe.constant(-type.lowest(), wide), recipe.constant(type.highest(), wide)
    is_outside = op(is_beyond, "||", op(size, ">", recipe.choose(is_negative, *bounds)))
    wrapped = op(convert(left, wide), operator, convert(right, wide))
    return wrapped, convert(is_outside, types.boolean)


def _sign_and_magnitude(
    recipe: Recipe, operator: str, left: Expression, right: Expression, wide: CType
) -> tuple[Expression, Expression, Expression]:
    """Of a result that no type holds; and last, whether even the magnitude has overflowed."""
    op, hold, choose = recipe.op, recipe.hold, recipe.choose
    signs = [hold(op(each, "<", 0)) for each in (left, right)]
    first, second = (
        hold(choose(sign, op(0, "-", convert(each, wide)), convert(each, wide)))
        for sign, each in zip(signs, (left, right), strict=True)
    )
    if operator == "*":
        product = hold(op(first, "*", second))
        is_beyond = op(first, "&&", op(op(product, "/", first), "!=", second))
        return op(signs[0], "^", signs[1]), product, is_beyond
    are_added = hold(op(signs[0], "==" if operator == "+" else "!=", signs[1]))
    is_reversed = hold(op(op(are_added, "==", 0), "&&", op(first, "<", second)))
    difference = choose(is_reversed, op(second, "-", first), op(first, "-", second))
    size = hold(choose(are_added, op(first, "+", second), difference))
    return op(signs[0], "^", is_reversed), size, op(are_added, "&&", op(size, "<", first))
