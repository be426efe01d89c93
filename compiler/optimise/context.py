"""What every pass may know beyond the function that it works on."""

# Compiled by mypyc.

from typing import final

from compiler.fitting.abilities import Abilities
from compiler.ir.model import GLOBAL, LOCAL, Datum, Function, Module, Symbol
from compiler.ir.unused import remove_unused_symbols
from compiler.optimise.analysis.call_graph import exposed_symbols
from compiler.optimise.analysis.hidden_statics import hidden_symbols
from compiler.optimise.analysis.summary import Summary
from compiler.options import CompileOptions


@final
class Context:
    def __init__(self, module: Module, options: CompileOptions) -> None:
        self.module = module
        self.options = options
        self.abilities = Abilities(options.target)
        self.word_type: int = self.abilities.word_type
        self.for_size: bool = options.optimisation == "s"
        self.is_fitted = False  # From then on a pass makes only what `fitting/fit.py` allows.
        self.functions: dict[Symbol, Function] = {each.symbol: each for each in module.functions}
        self.data: dict[Symbol, Datum] = {each.symbol: each for each in module.data}
        self.mentions: dict[Symbol, int] = {}  # How many operands name each function.
        self.exposed: set[Symbol] = exposed_symbols(module)
        self.hidden: set[Symbol] = hidden_symbols(module, self.exposed)
        self.summaries: dict[Symbol, Summary] = {}  # Of those that are through the early passes.
        self.nesting: dict[Symbol, int] = {}  # How deep the inlined calls in each function go.
        self._library: dict[str, Symbol] = {}
        is_interposed = "semantic-interposition" not in options.turned_off
        self._may_be_preempted: bool = options.pic == "pic" and is_interposed

    def is_final(self, symbol: Symbol) -> bool:
        """Is this module's definition the one that the program will use?"""
        if symbol.binding == LOCAL:
            return True
        is_preemptible = self._may_be_preempted and symbol.visibility == "default"
        return symbol.is_defined and symbol.binding == GLOBAL and not is_preemptible

    def library_symbol(self, name: str) -> Symbol:
        """The module's symbol of that name, which is added as a standard function if need be."""
        if name not in self._library:
            found = [symbol for symbol in self.module.symbols if symbol.name == name]
            if not found:
                found.append(Symbol(name, GLOBAL, True))
                found[0].is_standard = True
                self.module.symbols += found
            self._library[name] = found[0]
        return self._library[name]

    def remove_unused_symbols(self) -> None:
        remove_unused_symbols(self.module)
        self._library.clear()
