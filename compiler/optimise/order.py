"""The order of the optimiser's passes, by the names that `catalogue.py` gives them.

One that comes again in a list is left out if no other has changed anything since it ran.
"""

from collections.abc import Callable
from typing import Final

from compiler.ir.model import Function, Module
from compiler.optimise.analysis.call_graph import callees_first
from compiler.optimise.catalogue import MODULE_PASSES, PASSES
from compiler.optimise.context import Context
from compiler.options import CompileOptions

Watcher = Callable[[str, Function], None]
Steps = list[tuple[str, str]]  # Each is a pass and the levels at which it runs.

# Callees come first, so that what is inlined has been through these.
EARLY: Final[Steps] = [
    ("mem2reg", "12s"),
    ("library", "12s"),
    ("sroa", "12s"),
    ("simplify", "12s"),
    ("dce", "12s"),
    ("cfg", "12s"),
    ("recursion", "2s"),
    ("inline", "12s"),
    ("noreturn", "12s"),
    ("cfg", "12s"),
    ("library", "12s"),
    ("mem2reg", "12s"),
    ("sroa", "12s"),
    ("cse", "12s"),
    ("simplify", "12s"),
    ("bytes", "2s"),
    ("dce", "12s"),
    ("cfg", "12s"),
    ("thread", "12s"),
    ("if-chains", "12s"),
    ("tables", "2s"),
    ("facts", "12s"),
]
# On what is left after inlining.
ACROSS: Final[Steps] = [("statics", "12s"), ("parameters", "2s")]
LATE: Final[Steps] = [
    ("sccp", "12s"),
    ("last-library", "12s"),
    ("by-value", "2s"),
    ("sroa", "12s"),
    ("cfg", "12s"),
    ("selects", "12s"),
    ("rotate", "12s"),
    ("cfg", "12s"),
    ("unroll", "2"),
    ("cse", "12s"),
    ("simplify", "12s"),
    ("dce", "12s"),
    ("cfg", "12s"),
    ("thread", "12s"),
    ("licm", "12s"),
    ("loop-stores", "12"),
    ("unroll", "2s"),
    ("widen", "12"),
    ("dce", "12s"),
    ("idioms", "12s"),
    ("strength", "12"),
    ("expand", "12s"),
    ("cse", "12s"),
    ("dse", "12s"),
    ("dce", "12s"),
    ("sroa", "2s"),
    ("states", "2"),
    ("tails", "s"),
    ("tail-calls", "2s"),
]
FITTING: Final[Steps] = [("fit", "012s")]  # At -O0, `pipeline.py` runs it without the optimiser.
# From here on a pass makes only what the target has.
FITTED: Final[Steps] = [
    ("simplify", "12s"),
    ("bits", "12s"),
    ("dce", "12s"),
    ("cfg", "12s"),
    ("sink", "12s"),
    ("tail-calls", "2s"),
    ("edges", "12s"),
    ("layout", "12s"),
    ("costly", "12s"),
]
STEPS: Final[Steps] = EARLY + ACROSS + LATE + FITTING + FITTED
# All that a function gets under `optimize("O0")`.
NEEDED: Final = ("inline", "last-library", "layout")


def optimise_module(module: Module, options: CompileOptions, watch: Watcher) -> None:
    """Leaves the module fitted to the target. `watch` sees each function after each pass."""
    context = Context(module, options)
    _run(EARLY, callees_first(module, context.mentions), context, watch)
    context.remove_unused_symbols()
    _run_on_module(ACROSS, context, watch)
    _run(LATE, module.functions, context, watch)
    _run_on_module(FITTING, context, watch)
    _run(FITTED, module.functions, context, watch)
    context.remove_unused_symbols()


def _chosen(steps: Steps, context: Context) -> list[str]:
    return [name for name, levels in steps if context.options.optimisation in levels]


def _run(steps: Steps, functions: list[Function], context: Context, watch: Watcher) -> None:
    names = _chosen(steps, context)
    for function in functions:
        settled: set[str] = set()
        is_unoptimised = "unoptimised" in function.attributes
        for name in names:
            if is_unoptimised and name not in NEEDED:
                continue
            if name not in settled and PASSES[name].run(function, context):
                settled.clear()
            settled.add(name)
            watch(name, function)


def _run_on_module(steps: Steps, context: Context, watch: Watcher) -> None:
    for name in _chosen(steps, context):
        MODULE_PASSES[name].run(context)
        for function in context.module.functions:
            watch(name, function)
