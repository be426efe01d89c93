"""The built-ins that make, classify and compare floating values, and handle their signs."""

from collections.abc import Callable
from functools import partial

from compiler import floats
from compiler.ir import ops
from compiler.ir.types import SIZES
from compiler.sema import nodes
from compiler.sema.constants import constant_string
from compiler.sema.conversions import common_type
from compiler.sema.literals import floating_type
from compiler.sema.recipe import Recipe, Refusal
from compiler.sema.tree import CONSTANT, Expression
from compiler.sema.types import FLOAT, CType

_SUFFIXES = ("", "f", "l", "q", "f32", "f64", "f128", "f32x", "f64x")
_RELATIONS = {"isgreater": ">", "isgreaterequal": ">=", "isless": "<", "islessequal": "<="}
_TESTS = ("isnan", "isinf", "isinf_sign", "isfinite", "finite", "isnormal", "signbit")


def floating_builtin(name: str) -> Callable[[Recipe], Expression] | None:
    if name in _RELATIONS or name in ("islessgreater", "isunordered"):
        return partial(_compare, name)
    if name == "fpclassify":
        return _classify
    for suffix in _SUFFIXES:
        word = name.removesuffix(suffix)
        if word in _TESTS:
            return partial(_test, word, suffix)
        if word in ("inf", "huge_val", "nan", "nans", "fabs", "copysign"):
            return partial(_produce, word, suffix)
    return None


def _produce(word: str, suffix: str, recipe: Recipe) -> Expression:
    type = floating_type(recipe.context, suffix)
    assert type is not None
    recipe.count(2 if word == "copysign" else 0 if word in ("inf", "huge_val") else 1)
    if word in ("inf", "huge_val"):
        return recipe.constant(floats.infinity(type.ir_type), type)
    if word in ("nan", "nans"):
        return recipe.constant(floats.nan(type.ir_type, _payload(recipe), word == "nan"), type)
    operand = recipe.hold(recipe.argument(0, type))
    if word == "fabs" and operand.form != CONSTANT and recipe.context.options.optimisation != "0":
        return recipe.operation(ops.ABSOLUTE, type, operand)
    is_wrong = _sign(recipe, operand)
    if word == "copysign":
        is_wrong = recipe.op(is_wrong, "^", _sign(recipe, recipe.argument(1, type)))
    return recipe.choose(is_wrong, nodes.unary(ops.NEGATE, type, operand, recipe.token), operand)


def _payload(recipe: Recipe) -> int:
    text = constant_string(recipe.pointer(0))
    try:
        return int(text or b"0", 8 if text and text.isdigit() and text.startswith(b"0") else 0)
    except ValueError:
        raise recipe.wrong(0, "must be a string that holds an integer") from None


def _sign(recipe: Recipe, operand: Expression) -> Expression:
    types, type, token = recipe.types, operand.type.plain, recipe.token
    if operand.form == CONSTANT:
        return recipe.constant(int(operand.number >= floats.sign_bit(type.ir_type)))
    if type.size <= 8:
        bits = recipe.operation(ops.REINTERPRET, types.integer_of_size(type.size, True), operand)
    else:
        copy = nodes.temporary(type, token)
        top = nodes.part(copy, types.signed[0], SIZES[type.ir_type] - 1, token)
        bits = nodes.sequence([recipe.assign(copy, operand)], top)
    return recipe.op(bits, "<", 0)


def _floating(recipe: Recipe, index: int, type: CType | None = None) -> Expression:
    operand = recipe.argument(index, type)
    if operand.type.kind != FLOAT:
        raise Refusal(f"non-floating-point argument in call to function '{recipe.name}'")
    return recipe.hold(operand)


def _is_within(recipe: Recipe, operand: Expression, bound: int) -> Expression:
    type = operand.type
    low, high = floats.negate(type.ir_type, bound), recipe.constant(bound, type)
    is_above = recipe.op(operand, ">", recipe.constant(low, type))
    return recipe.op(is_above, "&&", recipe.op(operand, "<", high))


def _test(word: str, suffix: str, recipe: Recipe) -> Expression:
    recipe.count(1)
    operand = _floating(recipe, 0, floating_type(recipe.context, suffix) if suffix else None)
    return _has_property(recipe, word, operand)


def _has_property(recipe: Recipe, word: str, operand: Expression) -> Expression:
    op, type = recipe.op, operand.type
    infinity = floats.infinity(type.ir_type)
    if word == "signbit":
        return _sign(recipe, operand)
    if word == "isnan":
        return op(operand, "!=", operand)
    if word.startswith("isinf"):
        bounds = infinity, floats.negate(type.ir_type, infinity)
        above, below = (op(operand, "==", recipe.constant(each, type)) for each in bounds)
        return op(above, "-", below)
    is_finite = _is_within(recipe, operand, infinity)
    if word != "isnormal":
        return is_finite
    is_tiny = _is_within(recipe, operand, floats.least_normal(type.ir_type))
    return op(is_finite, "&&", op(is_tiny, "==", 0))


def _classify(recipe: Recipe) -> Expression:
    recipe.count(6)
    nan, infinite, normal, subnormal, zero = (recipe.number(index) for index in range(5))
    operand = _floating(recipe, 5)
    result = recipe.choose(recipe.op(operand, "==", 0), zero, subnormal)
    for word, answer in (("isnormal", normal), ("isinf", infinite), ("isnan", nan)):
        result = recipe.choose(_has_property(recipe, word, operand), answer, result)
    return result


def _compare(name: str, recipe: Recipe) -> Expression:
    recipe.count(2)
    op, operands = recipe.op, [recipe.argument(0), recipe.argument(1)]
    if max(each.type.kind for each in operands) != FLOAT:
        raise Refusal(f"non-floating-point arguments in call to function '{recipe.name}'")
    type = common_type(recipe.types, operands[0].type, operands[1].type)
    left, right = (recipe.hold(nodes.convert(each, type)) for each in operands)
    is_unordered = op(op(left, "!=", left), "||", op(right, "!=", right))
    if name == "isunordered":
        return is_unordered
    # Unlike the operators, these raise no exception for a NaN.
    return op(op(is_unordered, "==", 0), "&&", op(left, _RELATIONS.get(name, "!="), right))
