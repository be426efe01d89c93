"""Which functions name which."""

# Compiled by mypyc.

from compiler.ir import ops
from compiler.ir.model import Function, Module, Symbol, Value


def callee_of(call: Value) -> Symbol | None:
    target = call.operands[0]
    return target.symbol if target.op == ops.GLOBAL and not target.number else None


def count_mentions(function: Function, counts: dict[Symbol, int], step: int) -> None:
    """Add `step` for each operand that is the address of a function, called or not."""
    for block in function.blocks:
        for value in block.values:
            for operand in value.operands:
                symbol = operand.symbol
                if symbol is not None and symbol.is_function:
                    counts[symbol] = counts.get(symbol, 0) + step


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
            count_mentions(function, counts, 1)
            for symbol, count in counts.items():
                mentions[symbol] = mentions.get(symbol, 0) + count
                if symbol in unseen:
                    waiting.append((unseen[symbol], False))
    return order
