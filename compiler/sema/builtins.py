"""Built-in functions, each reduced to ordinary forms of the typed tree."""

from collections.abc import Callable
from functools import partial

from binutils.text import encode
from compiler.ir import ops
from compiler.options import remapped
from compiler.parse import syntax
from compiler.sema import nodes, tree
from compiler.sema.calls import apply, argument_state, call_library, library_function
from compiler.sema.constants import constant_string, integer_value
from compiler.sema.context import Context
from compiler.sema.conversions import promote_argument, value
from compiler.sema.literals import Text, string_object
from compiler.sema.object_sizes import QUERIES, measure_destination, size_query
from compiler.sema.recipe import Recipe, Refusal
from compiler.sema.specifiers import unevaluated
from compiler.sema.tree import Expression
from compiler.sema.types import ARRAY, BOOL, CONST, FLOAT, FUNCTION, INTEGER, INVALID, POINTER

Expander = Callable[[Recipe], Expression]


def expander(name: str) -> Expander | None:
    """The name is without any `__builtin_`."""
    if name in _EXPANDERS:
        return _EXPANDERS[name]
    from compiler.sema.builtin_atomics import atomic_builtin
    from compiler.sema.builtin_floats import floating_builtin
    from compiler.sema.builtin_integers import integer_builtin

    return atomic_builtin(name) or integer_builtin(name) or floating_builtin(name)


def expand(context: Context, name: str, node: syntax.Call) -> Expression | None:
    found = expander(name)
    if found is None:
        return None
    recipe = Recipe(context, node)
    try:
        result = found(recipe)
    except Refusal as refusal:
        return context.invalid(recipe.token, str(refusal))
    return result if name == "choose_expr" else recipe.finish(result)


def _state(recipe: Recipe, index: int) -> Expression:
    operand = recipe.context.expression(recipe.nodes[index])
    state = argument_state(recipe.context, operand, recipe.name.removeprefix("__builtin_"))
    if state.type.kind == INVALID:
        raise Refusal("")
    return state


def _va_start(recipe: Recipe) -> Expression:
    recipe.count(2)
    function = recipe.context.function
    if function is None or not function.type.is_variadic:
        raise Refusal("'va_start' used in function with fixed arguments")
    unevaluated(recipe.context, recipe.nodes[1])
    return recipe.operation(ops.VA_START, recipe.types.void, _state(recipe, 0))


def _va_end(recipe: Recipe) -> Expression:
    recipe.count(1)
    return nodes.convert(_state(recipe, 0), recipe.types.void)


def _va_copy(recipe: Recipe) -> Expression:
    recipe.count(2)
    target = recipe.at(_state(recipe, 0))
    is_array = recipe.types.va_list.kind == ARRAY
    source = recipe.at(_state(recipe, 1)) if is_array else recipe.argument(1, target.type)
    return nodes.convert(recipe.assign(target, source), recipe.types.void)


def _va_arg_pack(recipe: Recipe) -> Expression:
    """Such a body is dropped, and calls go to the library's function of the same name."""
    function = recipe.context.function
    if function is None or not function.entity.is_extern_inline:
        raise Refusal(f"'{recipe.name}' is supported only in 'extern inline' functions")
    function.forwards_arguments = True
    return nodes.held(recipe.types.int, recipe.token)


def _expect(recipe: Recipe, count: int = 2) -> Expression:
    recipe.count(count)
    operand, likely = recipe.argument(0, recipe.types.long), recipe.argument(1, recipe.types.long)
    if likely.form != tree.CONSTANT:
        recipe.do(likely)
    if operand.form == tree.CONSTANT or likely.form != tree.CONSTANT:
        return operand
    hint = Expression(tree.EXPECT, recipe.types.long, recipe.token, [operand])
    hint.number = likely.number
    return hint


def _constant_p(recipe: Recipe) -> Expression:
    recipe.count(1)
    operand, may_ask = _queried(recipe)
    is_string = isinstance(recipe.nodes[0], syntax.StringLiteral)
    is_known = operand.form == tree.CONSTANT or integer_value(operand) is not None
    if may_ask and not is_known and operand.type.is_integer():
        promoted = promote_argument(recipe.context, value(recipe.context, operand))
        return recipe.operation(ops.IS_CONSTANT, recipe.types.int, promoted)
    return recipe.constant(int(is_known or is_string))


def _queried(recipe: Recipe) -> tuple[Expression, bool]:
    """The first argument, and whether the optimiser may be given it to look at."""
    context = recipe.context
    if context.options.optimisation == "0" or context.function is None:
        return unevaluated(context, recipe.nodes[0]), False
    start = len(context.uses)
    context.skipped += 1
    operand = context.expression(recipe.nodes[0])
    context.skipped -= 1
    may_ask = not nodes.has_effects(operand)
    if not may_ask:
        del context.uses[start:]
    return operand, may_ask


def _choose_expr(recipe: Recipe) -> Expression:
    recipe.count(3)
    chosen = 1 if recipe.number(0) else 2
    unevaluated(recipe.context, recipe.nodes[3 - chosen])
    return recipe.context.expression(recipe.nodes[chosen])


def _classify_type(recipe: Recipe) -> Expression:
    recipe.count(1)
    type = unevaluated(recipe.context, recipe.nodes[0]).type
    classes = {BOOL: 1, INTEGER: 1, POINTER: 5, ARRAY: 5, FUNCTION: 5, FLOAT: 8}
    return recipe.constant(classes.get(type.kind, 13 if type.is_union() else 12))


def _stop(op: int, recipe: Recipe) -> Expression:
    recipe.count(0)
    return recipe.operation(op, recipe.types.void)


def _alloca(recipe: Recipe, count: int = 1) -> Expression:
    recipe.count(count)
    size = recipe.argument(0, recipe.types.size_t)
    room = recipe.operation(ops.ALLOCATE, recipe.types.void_pointer, size)
    _keep_stack(recipe.context)
    room.alignment = recipe.number(1) // 8 if count == 2 else 16
    if room.alignment <= 0 or room.alignment & room.alignment - 1:
        raise recipe.wrong(1, "must be a power of 2, and at least 8")
    return room


def _keep_stack(context: Context) -> None:
    """The room lasts until the function returns, so the arrays below it cannot be freed sooner."""
    guard = context.function and context.function.guard
    while guard:
        if guard.action and guard.action.form == tree.OPERATION:
            guard.action.form = tree.CONVERT  # From RESTORE_STACK, in every jump that has it.
        guard = guard.outer


def _object_size(flags: int, recipe: Recipe) -> Expression:
    """Only the optimiser knows, and only an upper bound."""
    recipe.count(2)
    operand, may_ask = _queried(recipe)
    size_t, kind = recipe.types.size_t, recipe.number(1)
    if not 0 <= kind <= 3:
        raise recipe.wrong(1, "must be from 0 to 3")
    if may_ask and kind < 2 and operand.type.kind in (POINTER, ARRAY):
        pointer = value(recipe.context, operand)
        return size_query(recipe.context, pointer, kind, flags, recipe.token)
    return recipe.constant(0 if kind & 2 else size_t.highest(), size_t)


def _checked_print(place: int, recipe: Recipe) -> Expression:
    """`place` is that of the argument that gives the room at the first."""
    context, token = recipe.context, recipe.token
    function = library_function(context, recipe.name, token)
    assert function is not None
    arguments = [context.expression(each) for each in recipe.nodes]
    if len(arguments) > place and context.options.optimisation != "0" and context.function:
        measure_destination(context, arguments, place, recipe.nodes[place])
    return apply(context, nodes.variable(function, token), arguments)


def _prefetch(recipe: Recipe) -> Expression:
    recipe.count(1, 3)
    recipe.ignore_from(0)
    return recipe.nothing()


def _assume_aligned(recipe: Recipe) -> Expression:
    recipe.count(2, 3)
    pointer = recipe.hold(recipe.pointer(0))
    recipe.ignore_from(1)
    return nodes.convert(pointer, recipe.types.void_pointer)


def _frame(op: int, recipe: Recipe) -> Expression:
    recipe.count(1)
    if recipe.number(0) != 0:
        raise Refusal(f"'{recipe.name}' is supported only with the argument 0")
    return recipe.operation(op, recipe.types.void_pointer)


def _same_address(recipe: Recipe) -> Expression:
    recipe.count(1)
    return recipe.argument(0, recipe.types.void_pointer)


def _strlen(recipe: Recipe) -> Expression:
    recipe.count(1)
    context, types = recipe.context, recipe.types
    pointer = recipe.argument(0, types.pointer_to(types.char.qualified(CONST)))
    text = constant_string(pointer)
    if text is not None:
        return recipe.constant(len(text), types.size_t)
    return call_library(context, "strlen", [pointer])


def _line(recipe: Recipe) -> Expression:
    recipe.count(0)
    return recipe.constant(recipe.token.place().line)


def _whereabouts(is_file: bool, recipe: Recipe) -> Expression:
    recipe.count(0)
    context, token = recipe.context, recipe.token
    function_name = context.function.entity.name if context.function else ""
    path = remapped(token.place().path, context.options.macro_prefix_map)
    name = encode(path if is_file else function_name)
    return value(
        context, string_object(context, Text(name, recipe.types.char.qualified(CONST)), token)
    )


_EXPANDERS: dict[str, Expander] = {
    "va_start": _va_start,
    "va_end": _va_end,
    "va_copy": _va_copy,
    "va_arg_pack": _va_arg_pack,
    "va_arg_pack_len": _va_arg_pack,
    "expect": _expect,
    "expect_with_probability": partial(_expect, count=3),
    "constant_p": _constant_p,
    "choose_expr": _choose_expr,
    "classify_type": _classify_type,
    "unreachable": partial(_stop, ops.UNREACHABLE),
    "trap": partial(_stop, ops.TRAP),
    "alloca": _alloca,
    "alloca_with_align": partial(_alloca, count=2),
    **{name: partial(_object_size, flags) for name, flags in QUERIES.items()},
    "__sprintf_chk": partial(_checked_print, 2),
    "__snprintf_chk": partial(_checked_print, 3),
    "prefetch": _prefetch,
    "assume_aligned": _assume_aligned,
    "frame_address": partial(_frame, ops.FRAME_ADDRESS),
    "return_address": partial(_frame, ops.RETURN_ADDRESS),
    "extract_return_addr": _same_address,
    "frob_return_addr": _same_address,
    "strlen": _strlen,
    "LINE": _line,
    "FILE": partial(_whereabouts, True),
    "FUNCTION": partial(_whereabouts, False),
}
