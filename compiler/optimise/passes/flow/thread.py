"""Jump threading: a predecessor that settles a small block's branch gets a copy without it."""

from typing import Final, final

from compiler.ir import ops
from compiler.ir.builder import constant
from compiler.ir.cloning import Cloner, can_copy, copy_of
from compiler.ir.dominance import Dominators
from compiler.ir.edges import (
    add_predecessor,
    brought,
    chosen_successor,
    keep_predecessors,
    lay_out_before,
    make_jump,
    replace_successor,
)
from compiler.ir.folding import is_comparison
from compiler.ir.loops import Loops
from compiler.ir.model import Block, Function, Value
from compiler.ir.reachability import remove_unreachable_blocks, reverse_post_order
from compiler.optimise.analysis.intervals import subject_of
from compiler.optimise.analysis.outcomes import outcome_by_phis, outcome_by_tests
from compiler.optimise.analysis.summary import size_of
from compiler.optimise.context import Context
from compiler.optimise.passes.flow.cfg import clean_control_flow
from compiler.optimise.tools.ssa import repair_ssa

_MOST_ROUNDS: Final = 3
_MOST_COPIED: Final = 6  # Instructions of one block, beside its test.
_MOST_VALUES: Final = 40  # With its phis.
_MOST_TARGETS: Final = 16


def thread_jumps(function: Function, context: Context) -> bool:
    if len(function.blocks) < 4 or "thread-jumps" in context.options.turned_off:
        return False
    rounds = 0
    while rounds < _MOST_ROUNDS and Threader(function, context).run():
        clean_control_flow(function, context)
        rounds += 1
    return rounds > 0


@final
class Threader:
    def __init__(self, function: Function, context: Context) -> None:
        self.function = function
        self.for_size = context.for_size
        self.most_copied: int = 0 if context.for_size else _MOST_COPIED
        self.copies: dict[Value, list[Value]] = {}
        self.made: set[Block] = set()
        self.twins: dict[Block, list[Block]] = {}
        self.has_settled = False

    def run(self) -> bool:
        headers: list[Block] = []
        for block in reverse_post_order(self.function):
            op = block.values[-1].op
            if (op == ops.BRANCH or op == ops.SWITCH) and block.predecessors:
                if any(each.index >= block.index for each in block.predecessors):
                    headers.append(block)
                else:
                    self.thread(block, self._outcomes(block), self.most_copied, _MOST_TARGETS)
        if not self.made:
            self._thread_exits(headers)
        return self.finish()

    def finish(self) -> bool:
        """Lay the copies out and repair the SSA. Says whether anything has changed."""
        function = self.function
        if self.made:
            lay_out_before(function, self.twins)
            remove_unreachable_blocks(function)
            repair_ssa(function, self.copies)
        return self.has_settled or bool(self.made)

    def _outcomes(self, block: Block) -> dict[int, int]:
        """By the place of a predecessor, what the block's end is then given."""
        outcomes: dict[int, int] = {}
        count, is_branch = len(block.predecessors), block.values[-1].op == ops.BRANCH
        if count > 1 and len(block.values) > _MOST_VALUES:
            return outcomes
        has_phis = block.values[0].op == ops.PHI
        if has_phis and count == 1:
            return outcomes
        for place in range(count):
            outcome = outcome_by_phis(block, place) if has_phis else None
            if outcome is None and is_branch:
                outcome = outcome_by_tests(block, place, self.made)
            if outcome is not None:
                outcomes[place] = outcome
        return outcomes

    def _thread_exits(self, headers: list[Block]) -> None:
        """A way through a header to the rest of its loop would give the loop a second entry."""
        loops: Loops | None = None
        for header in headers:
            outcomes = self._outcomes(header)
            turns = [each for each in outcomes if header.predecessors[each].index >= header.index]
            if turns:
                loops = loops or Loops(Dominators(self.function))
                loop = loops.loop_of(header)
                if loop is not None and loop.header is header:
                    leaving: dict[int, int] = {}
                    for place in turns:
                        if not loops.contains(loop, chosen_successor(header, outcomes[place])):
                            leaving[place] = outcomes[place]
                    self.thread(header, leaving, self.most_copied, _MOST_TARGETS)

    def thread(
        self, block: Block, outcomes: dict[int, int], largest: int, most_copies: int
    ) -> None:
        groups: dict[Block, list[int]] = {}
        for place, outcome in outcomes.items():
            groups.setdefault(chosen_successor(block, outcome), []).append(place)
        count, end = len(block.predecessors), block.values[-1]
        if len(groups) == 1 and len(outcomes) == count:
            end.operands = [constant(end.operands[0].type, outcomes[0])]
            self.has_settled = True
            return
        comparing = _comparing_predecessors(block, outcomes)
        if (not groups and not comparing) or not can_copy(block):
            return
        size = size_beside_test(block)
        if size > largest or (size and len(groups) > most_copies):
            return
        ways = [(places, [target]) for target, places in groups.items()]
        if not size and (not self.for_size or len(outcomes) + len(comparing) == count):
            ways += [([place], block.successors[:]) for place in comparing]
        self.copy_for(block, ways)

    def copy_for(self, block: Block, ways: list[tuple[list[int], list[Block]]]) -> None:
        """Each copy has the places of its predecessors, and one of the successors or all."""
        moved: set[int] = set()
        for places, targets in ways:
            self._copy(block, places, targets)
            moved.update(places)
        count = len(block.predecessors)
        keep_predecessors(block, [place for place in range(count) if place not in moved])

    def _copy(self, block: Block, places: list[int], targets: list[Block]) -> None:
        """Its phis stay phis, even of one operand, since they all read before any is written."""
        twin, cloner = Block(), Cloner()
        twin.index = block.index
        for value in block.values:
            if value.op == ops.PHI:
                copy = copy_of(value, [value.operands[place] for place in places])
            else:
                copy = copy_of(value, [cloner.mapped(operand) for operand in value.operands])
            cloner.values[value] = copy
            twin.values.append(copy)
            if value.type:
                self.copies.setdefault(value, []).append(copy)
        if len(targets) == 1:
            twin.values[-1] = make_jump(twin.values[-1])
        twin.successors = targets
        for target in targets:
            operands = [cloner.mapped(each) for each in brought(block, target)]
            add_predecessor(target, twin, operands)
        for place in places:
            source = block.predecessors[place]
            replace_successor(source, block, twin)
            twin.predecessors.append(source)
        self.made.add(twin)
        self.twins.setdefault(block, []).append(twin)


def _comparing_predecessors(block: Block, outcomes: dict[int, int]) -> list[int]:
    """Those that bring the branch a comparison, which is better branched on than kept as 0 or 1."""
    end, sources = block.values[-1], block.predecessors
    if end.op != ops.BRANCH or block.values[0].op != ops.PHI or len(block.values) > _MOST_VALUES:
        return []
    phi = subject_of(end.operands[0])
    if phi.op != ops.PHI or phi not in block.values or len(sources) == 1:
        return []
    places: list[int] = []
    for place, source in enumerate(sources):
        if source.index >= block.index:
            return []
        is_plain = place not in outcomes and source.values[-1].op == ops.JUMP
        if is_plain and is_comparison(phi.operands[place].op):
            places.append(place)
    return places


def size_beside_test(block: Block) -> int:
    size = 0
    for value in block.values[:-1]:
        if value.op != ops.EXTEND or value.operands[0].op != ops.PHI:  # As of a `bool` result.
            size += max(size_of(value), int(value.op == ops.ADD))
    return size
