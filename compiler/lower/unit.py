"""The way into lowering.

Every variable gets a slot, and is loaded and stored at each use. One class lowers a function, in
layers: `objects.py`, `expressions.py` and `statements.py`.
"""

from compiler.ir.builder import Builder
from compiler.ir.model import Function, Module
from compiler.ir.types import integer_of_size
from compiler.ir.unused import remove_unused_symbols
from compiler.lower.passing import Signatures
from compiler.lower.statements import FunctionLowering
from compiler.options import CompileOptions
from compiler.sema.tree import Unit


def lower_unit(unit: Unit, path: str, options: CompileOptions) -> Module:
    module = unit.module
    module.path = path
    word_type = integer_of_size(options.target.word)
    signatures = Signatures(word_type)
    for source in unit.functions:
        assert source.entity.symbol is not None
        function = Function(source.entity.symbol, signatures.of_function(source.type))
        function.attributes = source.attributes
        FunctionLowering(Builder(function, word_type), source.options, signatures).run(source)
        module.functions.append(function)
    remove_unused_symbols(module)
    return module
