"""State machines: a case that names the next state goes straight to that state's case.

The loop then has several ways in, so this comes after the passes on loops.
"""

from typing import Final

from compiler.ir import ops
from compiler.ir.cloning import can_copy
from compiler.ir.edges import phis_of
from compiler.ir.model import Block, Function, Value
from compiler.ir.reachability import reverse_post_order
from compiler.optimise.analysis.outcomes import outcome_by_phis
from compiler.optimise.context import Context
from compiler.optimise.passes.flow.cfg import clean_control_flow
from compiler.optimise.passes.flow.thread import Threader, size_beside_test

_MOST_STEPS: Final = 3  # Blocks on the way from a case to the switch, the latter included.
_LARGEST_STEP: Final = 6
_MOST_STATES: Final = 64
_MOST_PHIS: Final = 12


def thread_states(function: Function, context: Context) -> bool:
    if "thread-jumps" in context.options.turned_off:
        return False
    steps = 0
    while steps < _MOST_STEPS and _take_step(function, context):
        clean_control_flow(function, context)
        steps += 1
    return steps > 0


def _take_step(function: Function, context: Context) -> bool:
    """Copy, for each state, the first block in which it is no longer a constant."""
    headers = [block for block in function.blocks if _switches_on_phi(block)]
    if not headers:
        return False
    reverse_post_order(function)
    threader = Threader(function, context)
    for header in headers:
        state = header.values[-1].operands[0]
        turns = [each for each in enumerate(header.predecessors) if each[1].index >= header.index]
        joins = [(source, state.operands[place]) for place, source in turns]
        if not sum(_split_join(threader, source, phi) for source, phi in joins):
            outcomes = {place: outcome_by_phis(header, place) for place, _ in turns}
            known = {place: number for place, number in outcomes.items() if number is not None}
            threader.thread(header, known, _LARGEST_STEP, _MOST_STATES)
    return threader.finish()


def _switches_on_phi(block: Block) -> bool:
    end = block.values[-1]
    if end.op != ops.SWITCH or len(block.successors) > _MOST_STATES:
        return False
    return _is_small(block) and end.operands[0] in phis_of(block)


def _is_small(block: Block) -> bool:
    is_short = len(phis_of(block)) <= _MOST_PHIS and size_beside_test(block) <= _LARGEST_STEP
    return is_short and can_copy(block)


def _split_join(threader: Threader, block: Block, state: Value) -> bool:
    is_plain = block.values[-1].op in (ops.JUMP, ops.BRANCH) and state in phis_of(block)
    if not is_plain or any(each.index >= block.index for each in block.predecessors):
        return False
    groups: dict[int, list[int]] = {}
    for place, operand in enumerate(state.operands):
        if operand.op == ops.CONSTANT:
            groups.setdefault(operand.number, []).append(place)
    if not groups or len(groups) > _MOST_STATES or not _is_small(block):
        return False
    threader.copy_for(block, [(places, block.successors[:]) for places in groups.values()])
    return True


def states_of(function: Function) -> set[Value]:
    """The phis that a switch goes by, and those that lead to them."""
    ends = [block.values[-1] for block in function.blocks]
    waiting = [end.operands[0] for end in ends if end.op == ops.SWITCH]
    states: set[Value] = set()
    while waiting:
        value = waiting.pop()
        if value.op == ops.PHI and value not in states:
            states.add(value)
            waiting += value.operands
    return states
