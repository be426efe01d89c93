"""Taking out the functions, data and symbols that nothing outside the module can come to need."""

# Compiled by mypyc.

from compiler.ir.model import LOCAL, Datum, Function, Module, Symbol


def remove_unused_symbols(module: Module) -> None:
    functions = {function.symbol: function for function in module.functions}
    data = {datum.symbol: datum for datum in module.data}
    waiting = [symbol for _, symbol in module.constructors + module.destructors]
    for symbol in [*module.symbols, *functions, *data]:
        is_defined = symbol.is_defined or symbol.alias_of is not None
        if symbol.is_kept or (is_defined and symbol.binding != LOCAL):
            waiting.append(symbol)
    used: set[Symbol] = set()
    while waiting:
        symbol = waiting.pop()
        if symbol in used:
            continue
        used.add(symbol)
        if symbol in functions:
            _add_named_in_code(functions[symbol], waiting)
        elif symbol in data:
            _add_named_in_datum(data[symbol], waiting)
        elif symbol.alias_of is not None:
            waiting.append(symbol.alias_of)
    module.symbols = [symbol for symbol in module.symbols if symbol in used]
    module.functions = [function for function in module.functions if function.symbol in used]
    module.data = [datum for datum in module.data if datum.symbol in used]


def _add_named_in_code(function: Function, symbols: list[Symbol]) -> None:
    for block in function.blocks:
        for value in block.values:
            if value.symbol is not None:
                symbols.append(value.symbol)
            for operand in value.operands:
                if operand.symbol is not None:
                    symbols.append(operand.symbol)


def _add_named_in_datum(datum: Datum, symbols: list[Symbol]) -> None:
    for reference in datum.references:
        symbols.append(reference.symbol)
        if reference.minus is not None:
            symbols.append(reference.minus)
