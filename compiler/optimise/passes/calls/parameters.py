"""Dropping the parameters of static functions that are unused, or the same at every call.

The result goes too if no caller uses it.
"""

from compiler.ir import ops
from compiler.ir.edges import are_same
from compiler.ir.model import Function, Symbol, Value
from compiler.ir.types import F64, VOID, Passed, Signature
from compiler.optimise.analysis.call_graph import is_exact_call
from compiler.optimise.context import Context
from compiler.target import I386


def trim_parameters(context: Context) -> None:
    module = context.module
    if module.assembly:  # It may call any of them.
        return
    calls: dict[Symbol, list[Value]] = {}
    for function in module.functions:
        if function.symbol not in context.exposed and _is_plain(function):
            calls[function.symbol] = []
    if not calls:
        return
    used: set[Value] = set()
    for function in module.functions:
        _note_uses(function, calls, used, context)
    for function in module.functions:
        sites = calls.get(function.symbol)
        if sites:
            _trim(function, sites, used)
            if context.options.target.name == I386:
                _pass_in_registers(function, sites)


def _pass_in_registers(function: Function, calls: list[Value]) -> None:
    """i386's ABI puts all on the stack, but no other module calls this function."""
    old = function.signature
    if all(each.shape is None and each.type <= F64 for each in [old.result, *old.parameters]):
        new = function.signature = Signature(old.result, old.parameters, False, old.fixed_count)
        new.register_count, new.has_float_registers = 3, True
        for call in calls:
            call.detail = new


def _is_plain(function: Function) -> bool:
    is_guarded = not function.attributes.isdisjoint(("noipa", "naked", "interrupt"))
    return not is_guarded and not function.signature.is_variadic


def _note_uses(
    function: Function, calls: dict[Symbol, list[Value]], used: set[Value], context: Context
) -> None:
    """A function leaves `calls` if its address is taken, or if it is called as another type."""
    for block in function.blocks:
        for value in block.values:
            for place, operand in enumerate(value.operands):
                symbol = operand.symbol
                if operand.op == ops.PARAMETER or operand.op == ops.CALL:
                    used.add(operand)
                elif symbol is not None and symbol in calls:
                    if not place and is_exact_call(value, context.functions[symbol]):
                        calls[symbol].append(value)
                    else:
                        del calls[symbol]


def _trim(function: Function, calls: list[Value], used: set[Value]) -> None:
    old = function.signature
    kept: list[int] = []
    has_replaced = False
    for place, parameter in enumerate(function.parameters):
        if parameter in used:
            is_scalar = old.parameters[place].shape is None
            parameter.replacement = _only_argument(calls, place, parameter) if is_scalar else None
            if parameter.replacement is None:
                kept.append(place)
            else:
                has_replaced = True
    result = old.result
    if result.type != VOID and result.shape is None and used.isdisjoint(calls):
        result = Passed(VOID)
    if len(kept) == len(old.parameters) and result is old.result:
        return
    new = Signature(result, [old.parameters[place] for place in kept], False, len(kept))
    new.register_count = old.register_count
    for call in calls:
        arguments = [call.operands[place + 1] for place in kept]
        call.operands[1 : 1 + len(old.parameters)] = arguments
        call.detail = new
        if result is not old.result:
            call.type = VOID
    function.signature, function.parameters = new, [function.parameters[place] for place in kept]
    for number, parameter in enumerate(function.parameters):
        parameter.number = number
    if result is not old.result:
        for block in function.blocks:
            if block.values[-1].op == ops.RETURN:
                block.values[-1].operands = []
    if has_replaced:
        function.apply_replacements()


def _only_argument(calls: list[Value], place: int, parameter: Value) -> Value | None:
    """A recursive call may pass the parameter on."""
    only: Value | None = None
    for call in calls:
        argument = call.operands[place + 1]
        if argument is not parameter:
            is_constant = argument.op == ops.CONSTANT or argument.op == ops.GLOBAL
            if not is_constant or (only is not None and not are_same(only, argument)):
                return None
            only = argument
    return only
