"""Which functions may be called through a pointer."""

from compiler.ir import ops
from compiler.ir.model import Module
from compiler.optimise.analysis.call_graph import exposed_symbols


def addressed_names(module: Module) -> set[str]:
    """By name, since `asm` labels can give two symbols the same."""
    names = {symbol.name for symbol in exposed_symbols(module)}
    for function in module.functions:
        for block in function.blocks:
            for value in block.values:
                for operand in value.operands[value.op == ops.CALL :]:
                    if operand.symbol is not None:
                        names.add(operand.symbol.name)
    return names
