"""The optimiser's passes, in order. Their names are those of `--print-after`.

A pass takes valid SSA and leaves valid SSA, in which every block can be reached, and says whether
it changed anything. One that comes again in a list is left out if no other has changed anything
since it ran.
"""

from collections.abc import Callable
from typing import Final

from compiler.fitting.fit import fit_module
from compiler.fitting.switches import Style
from compiler.ir.model import Function, Module
from compiler.ir.unused import remove_unused_symbols
from compiler.optimise.analysis.call_graph import callees_first
from compiler.optimise.context import Context
from compiler.optimise.passes.calls.facts import cut_after_final_calls, find_facts
from compiler.optimise.passes.calls.inline import inline_calls
from compiler.optimise.passes.calls.library import open_library_calls, settle_library_calls
from compiler.optimise.passes.calls.parameters import trim_parameters
from compiler.optimise.passes.calls.tail_calls import loop_tail_recursion, mark_tail_calls
from compiler.optimise.passes.flow.cfg import clean_control_flow
from compiler.optimise.passes.flow.if_chains import merge_if_chains
from compiler.optimise.passes.flow.layout import lay_out_blocks
from compiler.optimise.passes.flow.selects import make_selects
from compiler.optimise.passes.flow.states import thread_states
from compiler.optimise.passes.flow.tables import make_tables
from compiler.optimise.passes.flow.tails import merge_tails, share_edges
from compiler.optimise.passes.flow.thread import thread_jumps
from compiler.optimise.passes.loops.idioms import replace_loops
from compiler.optimise.passes.loops.licm import hoist_invariants
from compiler.optimise.passes.loops.loop_stores import sink_stores
from compiler.optimise.passes.loops.rotate import rotate_loops
from compiler.optimise.passes.loops.strength import reduce_strength
from compiler.optimise.passes.loops.unroll import unroll_loops
from compiler.optimise.passes.loops.widen import widen_counters
from compiler.optimise.passes.memory.by_value import pass_as_scalars
from compiler.optimise.passes.memory.dse import remove_dead_stores
from compiler.optimise.passes.memory.mem2reg import promote_slots
from compiler.optimise.passes.memory.sroa import split_aggregates
from compiler.optimise.passes.memory.statics import settle_statics
from compiler.optimise.passes.values.bits import remove_unread_bits
from compiler.optimise.passes.values.bytes import merge_bytes
from compiler.optimise.passes.values.costly import share_constants
from compiler.optimise.passes.values.cse import share_values
from compiler.optimise.passes.values.dce import remove_dead_code
from compiler.optimise.passes.values.sccp import propagate_constants
from compiler.optimise.passes.values.simplify import expand, simplify
from compiler.optimise.passes.values.sink import sink_values
from compiler.options import CompileOptions

Watcher = Callable[[str, Function], None]

PASSES: Final[dict[str, Callable[[Function, Context], bool]]] = {
    # Values and algebra.
    "mem2reg": promote_slots,
    "by-value": pass_as_scalars,
    "sroa": split_aggregates,
    "sccp": propagate_constants,
    "simplify": simplify,
    "expand": expand,
    "bytes": merge_bytes,
    "bits": remove_unread_bits,
    "dce": remove_dead_code,
    "library": open_library_calls,
    "last-library": settle_library_calls,
    # Control flow.
    "cfg": clean_control_flow,
    "thread": thread_jumps,
    "states": thread_states,
    "selects": make_selects,
    "if-chains": merge_if_chains,
    "tables": make_tables,
    "tails": merge_tails,
    "edges": share_edges,
    "layout": lay_out_blocks,
    # Across functions.
    "inline": inline_calls,
    "facts": find_facts,
    "noreturn": cut_after_final_calls,
    "recursion": loop_tail_recursion,
    "tail-calls": mark_tail_calls,
    # Memory.
    "cse": share_values,
    "dse": remove_dead_stores,
    "sink": sink_values,
    "costly": share_constants,
    # Loops.
    "rotate": rotate_loops,
    "licm": hoist_invariants,
    "loop-stores": sink_stores,
    "unroll": unroll_loops,
    "widen": widen_counters,
    "idioms": replace_loops,
    "strength": reduce_strength,
}

# Each step is a pass and the levels at which it runs.
# Callees come first, so that what is inlined has been through these.
EARLY: Final[list[tuple[str, str]]] = [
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
# On the functions that are left after inlining.
LATE: Final[list[tuple[str, str]]] = [
    ("sccp", "12s"),
    ("last-library", "12s"),
    ("by-value", "2s"),
    ("sroa", "12s"),
    ("cfg", "12s"),
    ("thread", "12s"),
    ("if-chains", "12s"),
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
# Once the IR fits the target.
FITTED: Final[list[tuple[str, str]]] = [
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


def optimise_module(module: Module, options: CompileOptions, watch: Watcher) -> None:
    """Leaves the module fitted to the target. `watch` sees each function after each pass."""
    context = Context(module, options)
    _run(EARLY, callees_first(module, context.mentions), context, watch)
    remove_unused_symbols(module)
    settle_statics(context)
    _show("statics", module, watch)
    if options.optimisation != "1":
        trim_parameters(context)
        _show("parameters", module, watch)
    _run(LATE, module.functions, context, watch)
    fit_module(module, options.target, Style(options))
    context.is_fitted = True
    _show("fit", module, watch)
    _run(FITTED, module.functions, context, watch)
    remove_unused_symbols(module)


def _show(name: str, module: Module, watch: Watcher) -> None:
    for function in module.functions:
        watch(name, function)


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
