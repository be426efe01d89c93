"""The static variables whose address is never taken, so that no pointer leads to them."""

from compiler.ir import ops
from compiler.ir.model import Function, Module, Symbol


def hidden_symbols(module: Module, exposed: set[Symbol]) -> set[Symbol]:
    """`exposed` has those that other modules, or data, may name."""
    hidden: set[Symbol] = set()
    if not module.assembly:
        for datum in module.data:
            if not datum.is_constant and not datum.symbol.section and datum.symbol not in exposed:
                hidden.add(datum.symbol)
    for function in module.functions:
        if hidden:
            hidden -= taken_symbols(function)
    return hidden


def taken_symbols(function: Function) -> set[Symbol]:
    """Those that it uses other than as the very address of a load or store."""
    taken: set[Symbol] = set()
    for block in function.blocks:
        for value in block.values:
            operands = value.operands
            first = int(value.op == ops.LOAD or value.op == ops.STORE)
            for place in range(first, len(operands)):
                symbol = operands[place].symbol
                if symbol is not None and not symbol.is_function:
                    taken.add(symbol)
    return taken
