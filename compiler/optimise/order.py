"""The optimiser's passes, in order. Their names are those of `--print-after`.

A pass takes valid SSA and leaves valid SSA, in which every block can be reached, and says whether
it changed anything. One that comes again in a list is left out if no other has changed anything
since it ran.
"""

from collections.abc import Callable
from typing import Final

from compiler.fitting.fit import fit_module
from compiler.ir.model import Function, Module
from compiler.ir.unused import remove_unused_symbols
from compiler.optimise.calls import callees_first
from compiler.optimise.cfg import clean_control_flow
from compiler.optimise.context import Context
from compiler.optimise.dce import remove_dead_code
from compiler.optimise.facts import cut_after_final_calls, find_facts
from compiler.optimise.inline import inline_calls
from compiler.optimise.layout import lay_out_blocks
from compiler.optimise.mem2reg import promote_slots
from compiler.optimise.tail_calls import loop_tail_recursion, mark_tail_calls
from compiler.options import CompileOptions

Watcher = Callable[[str, Function], None]

PASSES: Final[dict[str, Callable[[Function, Context], bool]]] = {
    "mem2reg": promote_slots,
    "dce": remove_dead_code,
    "cfg": clean_control_flow,
    "layout": lay_out_blocks,
    "tail-calls": mark_tail_calls,
    "recursion": loop_tail_recursion,
    "facts": find_facts,
    "noreturn": cut_after_final_calls,
    "inline": inline_calls,
}

# Each step is a pass and the levels at which it runs.
# Callees come first, so that what is inlined has been through these.
EARLY: Final[list[tuple[str, str]]] = [
    ("mem2reg", "12s"),
    ("dce", "12s"),
    ("cfg", "12s"),
    ("recursion", "2s"),
    ("inline", "12s"),
    ("noreturn", "12s"),
    ("cfg", "12s"),
    ("mem2reg", "12s"),
    ("dce", "12s"),
    ("cfg", "12s"),
    ("facts", "12s"),
]
# On the functions that are left after inlining.
LATE: Final[list[tuple[str, str]]] = [
    ("cfg", "12s"),
]
# Once the IR fits the target.
FITTED: Final[list[tuple[str, str]]] = [
    ("dce", "12s"),
    ("cfg", "12s"),
    ("tail-calls", "2s"),
    ("layout", "12s"),
]


def optimise_module(module: Module, options: CompileOptions, watch: Watcher) -> None:
    """Leaves the module fitted to the target. `watch` sees each function after each pass."""
    context = Context(module, options)
    _run(EARLY, callees_first(module, context.mentions), context, watch)
    remove_unused_symbols(module)
    _run(LATE, module.functions, context, watch)
    fit_module(module, options.target)
    context.is_fitted = True
    for function in module.functions:
        watch("fit", function)
    _run(FITTED, module.functions, context, watch)
    remove_unused_symbols(module)


def _run(
    steps: list[tuple[str, str]], functions: list[Function], context: Context, watch: Watcher
) -> None:
    names = [name for name, levels in steps if context.options.optimisation in levels]
    for function in functions:
        settled: set[str] = set()
        for name in names:
            if name not in settled and PASSES[name](function, context):
                settled.clear()
            settled.add(name)
            watch(name, function)
