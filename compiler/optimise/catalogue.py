"""Each pass's name, function and description. `order.py` says when it runs."""

from collections.abc import Callable
from typing import Final, NamedTuple

from compiler.fitting.fit import fit_module
from compiler.ir.model import Function
from compiler.optimise.context import Context
from compiler.optimise.passes.calls.facts import find_facts
from compiler.optimise.passes.calls.inline import inline_calls
from compiler.optimise.passes.calls.library import open_library_calls, settle_library_calls
from compiler.optimise.passes.calls.noreturn import cut_after_final_calls
from compiler.optimise.passes.calls.parameters import trim_parameters
from compiler.optimise.passes.calls.recursion import loop_tail_recursion
from compiler.optimise.passes.calls.tail_calls import mark_tail_calls
from compiler.optimise.passes.flow.cfg import clean_control_flow
from compiler.optimise.passes.flow.edges import share_edges
from compiler.optimise.passes.flow.if_chains import merge_if_chains
from compiler.optimise.passes.flow.layout import lay_out_blocks
from compiler.optimise.passes.flow.selects import make_selects
from compiler.optimise.passes.flow.states import thread_states
from compiler.optimise.passes.flow.tables import make_tables
from compiler.optimise.passes.flow.tails import merge_tails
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


class Pass(NamedTuple):
    """It takes and leaves valid SSA, all of it reachable, and says whether it changed anything."""

    run: Callable[[Function, Context], bool]
    description: str


class ModulePass(NamedTuple):
    run: Callable[[Context], None]
    description: str


def _fit(context: Context) -> None:
    fit_module(context.module, context.options)
    context.is_fitted = True


PASSES: Final = {
    # memory/
    "mem2reg": Pass(promote_slots, "Keeps variables in SSA values instead of memory"),
    "sroa": Pass(split_aggregates, "Splits structs and arrays into separate variables"),
    "by-value": Pass(pass_as_scalars, "Passes and returns small structs as scalars"),
    "dse": Pass(remove_dead_stores, "Removes stores that nothing can read"),
    # values/
    "simplify": Pass(simplify, "Folds constants and applies algebra"),
    "expand": Pass(expand, "Divides and multiplies by constants with shifts and cheaper products"),
    "sccp": Pass(propagate_constants, "Carries constants through branches and around loops"),
    "cse": Pass(share_values, "Computes or loads only once what is computed or loaded twice"),
    "bytes": Pass(merge_bytes, "Joins accesses to neighbouring bytes into one"),
    "bits": Pass(remove_unread_bits, "Removes extensions and masks of bits that nothing reads"),
    "dce": Pass(remove_dead_code, "Removes values that nothing needs"),
    "sink": Pass(sink_values, "Moves values down to where they are used"),
    "costly": Pass(share_constants, "Keeps large constants and addresses in registers"),
    # flow/
    "cfg": Pass(
        clean_control_flow, "Removes dead and empty blocks, and joins those that follow one another"
    ),
    "thread": Pass(thread_jumps, "Sends a path past a test whose outcome is known on that path"),
    "states": Pass(
        thread_states, "Sends each state of a loop around a switch straight to its next case"
    ),
    "selects": Pass(make_selects, "Replaces short branches by a choice between two values"),
    "if-chains": Pass(merge_if_chains, "Turns a chain of tests of one value into a switch"),
    "tables": Pass(make_tables, "Turns a switch that only picks constants into a look-up"),
    "tails": Pass(merge_tails, "Shares the equal ends of blocks"),
    "edges": Pass(share_edges, "Shares the jumps that bring the same values to a block"),
    "layout": Pass(lay_out_blocks, "Orders the blocks so that the likely path falls through"),
    # loops/
    "rotate": Pass(rotate_loops, "Moves a loop's test to its end"),
    "licm": Pass(hoist_invariants, "Moves out of a loop what is the same on every turn"),
    "loop-stores": Pass(sink_stores, "Stores once after a loop instead of on every turn"),
    "unroll": Pass(unroll_loops, "Turns a short loop with a known count into straight code"),
    "widen": Pass(widen_counters, "Makes an int that indexes arrays as wide as a pointer"),
    "idioms": Pass(replace_loops, "Replaces a loop that only counts, fills or copies"),
    "strength": Pass(reduce_strength, "Replaces products of a loop's counter by running sums"),
    # calls/
    "inline": Pass(inline_calls, "Puts a copy of a function in the place of a call to it"),
    "facts": Pass(
        find_facts, "Notes for its callers what a function reads and writes; changes no code"
    ),
    "noreturn": Pass(cut_after_final_calls, "Removes what follows a call that never returns"),
    "recursion": Pass(loop_tail_recursion, "Turns a function's last call to itself into a loop"),
    "tail-calls": Pass(mark_tail_calls, "Marks the calls that can be jumps"),
    "library": Pass(
        open_library_calls,
        "Opens up calls such as memcpy and strlen whose sizes or texts are known",
    ),
    "last-library": Pass(
        settle_library_calls, "Opens up the library calls that inlining has made simple"
    ),
}
MODULE_PASSES: Final = {
    "statics": ModulePass(
        settle_statics, "Finds the static variables that are never written, or never read"
    ),
    "parameters": ModulePass(
        trim_parameters, "Drops the parameters of static functions that are unused or constant"
    ),
    "fit": ModulePass(_fit, "Rewrites what the target has no instruction for"),
}
