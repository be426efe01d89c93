"""How a block's branch will go for one who comes from a certain predecessor."""

# Compiled by mypyc.

from typing import Final

from compiler.ir import ops
from compiler.ir.folding import is_comparison
from compiler.ir.model import Block, Value
from compiler.ir.relations import inverse, mirrored, ways_of
from compiler.ir.types import F32
from compiler.optimise.analysis.foresight import foresee, number_of
from compiler.optimise.analysis.intervals import Interval, all_but_zero, interval_of, subject_of

_FURTHEST_BACK: Final = 4


def outcome_by_phis(block: Block, place: int) -> int | None:
    """What the block's end is given, if the constants from that predecessor settle it."""
    known: dict[Value, int] = {}
    for value in block.values:
        if value.op == ops.PHI:
            operand = value.operands[place]
            number = number_of(operand, known) if operand.op == ops.CONSTANT else None
        elif not known:
            return None
        else:
            number = foresee(value, known)
        if number is not None:
            known[value] = number
    return known.get(block.values[-1].operands[0])


def outcome_by_tests(block: Block, place: int, copies: set[Block]) -> int | None:
    """What its BRANCH is given, if the tests on the way there settle it.

    The search stops at `copies`, in which values have other names.
    """
    condition = block.values[-1].operands[0]
    subject = subject_of(condition)
    is_relation = subject is condition and is_comparison(condition.op)
    if is_relation:
        if _is_in(condition.operands[0], block) or _is_in(condition.operands[1], block):
            return None
    elif _is_in(subject, block):
        if subject.op != ops.PHI:
            return None
        subject = subject.operands[place]
        if subject.op == ops.SLOT:
            return _settled(all_but_zero(subject), condition)
    source = block.predecessors[place]
    for _ in range(_FURTHEST_BACK):
        if source.values[-1].op == ops.BRANCH:
            tested, holds = source.values[-1].operands[0], source.successors[0] is block
            outcome = _implied(tested, holds, subject, condition)
            if outcome is not None:
                return outcome
        if len(source.predecessors) != 1 or source in copies:
            break
        block, source = source, source.predecessors[0]
    return None


def _is_in(value: Value, block: Block) -> bool:
    """A block with one way in cannot follow a test of its own values, so there it is all one."""
    return len(block.predecessors) > 1 and value in block.values


def _implied(tested: Value, holds: bool, subject: Value, condition: Value) -> int | None:
    if subject is condition and is_comparison(condition.op):
        if tested is condition:
            return int(holds)
        return _related(tested, holds, condition) if is_comparison(tested.op) else None
    if tested is not subject and subject_of(tested) is not subject:
        return None
    known = all_but_zero(tested) if tested is subject else interval_of(tested)
    return _settled(known if holds else known.opposite(), condition)


def _settled(known: Interval, condition: Value) -> int | None:
    wanted = interval_of(condition)
    if known.is_within(wanted):
        return 1
    return 0 if known.is_within(wanted.opposite()) else None


def _related(tested: Value, holds: bool, condition: Value) -> int | None:
    """Both compare, perhaps the same two values."""
    left, right = condition.operands[0], condition.operands[1]
    op = tested.op if holds else inverse(tested.op)
    if tested.operands[0] is right and tested.operands[1] is left:
        op = mirrored(op)
    elif tested.operands[0] is not left or tested.operands[1] is not right:
        return None
    if left.type >= F32:
        return None
    possible, wanted = ways_of(op), ways_of(condition.op)
    if not possible & ~wanted:
        return 1
    return None if possible & wanted else 0
