"""Which functions name which."""

# Compiled by mypyc.

from compiler.ir import ops
from compiler.ir.model import LOCAL, Function, Module, Symbol, Value
from compiler.ir.types import Signature


def callee_of(call: Value) -> Symbol | None:
    target = call.operands[0]
    return target.symbol if target.op == ops.GLOBAL and not target.number else None


def is_exact_call(value: Value, function: Function) -> bool:
    """Is it a call of this function, with just the types that the definition has?"""
    given, wanted = value.detail, function.signature
    if not isinstance(given, Signature) or callee_of(value) is not function.symbol:
        return False
    is_alike = given.result is wanted.result and given.parameters == wanted.parameters
    return is_alike and given.is_variadic == wanted.is_variadic


def count_mentions(function: Function, counts: dict[Symbol, int]) -> None:
    """Count each operand that is the address of a function, called or not."""
    for block in function.blocks:
        for value in block.values:
            for operand in value.operands:
                symbol = operand.symbol
                if symbol is not None and symbol.is_function:
                    counts[symbol] = counts.get(symbol, 0) + 1


def exposed_symbols(module: Module) -> set[Symbol]:
    """Those that something other than the module's C code may name."""
    exposed = {symbol for _, symbol in module.constructors + module.destructors}
    names = {symbol.name: symbol for symbol in module.symbols}
    for symbol in module.symbols:
        if symbol.binding != LOCAL or symbol.is_kept:
            exposed.add(symbol)
        if symbol.alias_of is not None:
            exposed.add(symbol.alias_of)
    for datum in module.data:
        for reference in datum.references:
            exposed.add(names.get(reference.symbol.name, reference.symbol))
    return exposed


def callees_first(module: Module, mentions: dict[Symbol, int]) -> list[Function]:
    """Each function after those that it names, but for recursion. Fills in `mentions`."""
    unseen = {function.symbol: function for function in module.functions}
    order: list[Function] = []
    waiting = [(function, False) for function in reversed(module.functions)]
    while waiting:
        function, is_ready = waiting.pop()
        if is_ready:
            order.append(function)
        elif unseen.pop(function.symbol, None) is not None:
            waiting.append((function, True))
            counts: dict[Symbol, int] = {}
            count_mentions(function, counts)
            for symbol, count in counts.items():
                mentions[symbol] = mentions.get(symbol, 0) + count
                if symbol in unseen:
                    waiting.append((unseen[symbol], False))
    return order
