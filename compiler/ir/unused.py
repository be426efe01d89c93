"""Taking out the functions, data and symbols that nothing outside the module can come to need."""

# Compiled by mypyc.

from compiler.ir.model import LOCAL, Datum, Function, Module, Symbol


def remove_unused_symbols(module: Module) -> None:
    functions = {function.symbol.name: function for function in module.functions}
    data = {datum.symbol.name: datum for datum in module.data}
    waiting = [symbol for _, symbol in module.constructors + module.destructors]
    aliases = {symbol.name: symbol.alias_of for symbol in module.symbols if symbol.alias_of}
    for symbol in module.symbols:
        if symbol.is_kept or (symbol.is_defined and symbol.binding != LOCAL):
            waiting.append(symbol)
    used: set[str] = set()  # By name, since `asm` labels can give two symbols the same.
    while waiting:
        name = waiting.pop().name
        if name in used:
            continue
        used.add(name)
        if name in functions:
            _add_named_in_code(functions[name], waiting)
        elif name in data:
            _add_named_in_datum(data[name], waiting)
        elif name in aliases:
            waiting.append(aliases[name])
    module.symbols = [symbol for symbol in module.symbols if symbol.name in used]
    module.functions = [function for function in module.functions if function.symbol.name in used]
    module.data = [datum for datum in module.data if datum.symbol.name in used]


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
