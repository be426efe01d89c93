"""Cleaning up control flow: known branches, unreachable and empty blocks, trivial phis, chains."""

# Compiled by mypyc.

from typing import Final, final

from compiler.ir import ops
from compiler.ir.edges import (
    are_all_same,
    are_same,
    chosen_successor,
    keep_predecessors,
    make_jump,
    phis_of,
    remove_edges,
    set_successors,
)
from compiler.ir.model import Block, Function, Value, resolved
from compiler.ir.reachability import remove_unreachable_blocks, reverse_post_order
from compiler.optimise.context import Context

_MOST_ROUNDS: Final = 6
_MOST_NEW_OPERANDS: Final = 400  # That the phis of a block may gain when one before it goes.


def clean_control_flow(function: Function, context: Context) -> bool:
    if len(function.blocks) == 1:
        return False
    has_changed = False
    for _ in range(_MOST_ROUNDS):
        count = len(function.blocks)
        has_changed |= _settle_known_ends(function)
        remove_unreachable_blocks(function)
        order = reverse_post_order(function)
        has_replaced = _remove_trivial_phis(order)
        if has_replaced:
            function.apply_replacements()
        has_joined = _join_chains(function, order)
        has_skipped = _Skipper(context.is_fitted).run(order)
        has_changed |= has_replaced or has_joined or has_skipped or len(function.blocks) < count
        if not has_replaced and not has_skipped:
            return has_changed
    remove_unreachable_blocks(function)
    return True


def _settle_known_ends(function: Function) -> bool:
    lost: dict[Block, set[Block]] = {}
    for block in function.blocks:
        target = _only_way_on(block) if len(block.successors) > 1 else None
        if target is not None:
            for successor in block.successors:
                if successor is not target:
                    lost.setdefault(successor, set()).add(block)
            block.values[-1] = make_jump(block.values[-1])
            block.successors = [target]
    remove_edges(lost)
    return bool(lost)


def _only_way_on(block: Block) -> Block | None:
    end, successors = block.values[-1], block.successors
    subject = end.operands[0]
    if end.op == ops.JUMP_INDIRECT:
        if subject.op == ops.GLOBAL and not subject.number:
            for successor in successors:
                if successor.symbol is subject.symbol:
                    return successor
    elif subject.op <= ops.UNDEFINED:
        return chosen_successor(block, subject.number)
    elif len(successors) == 2:
        if successors[0].values[0].op == ops.UNREACHABLE:
            return successors[1]
        if successors[1].values[0].op == ops.UNREACHABLE:
            return successors[0]
    return None


def _remove_trivial_phis(order: list[Block]) -> bool:
    has_replaced = False
    for block in order:
        for phi in block.values:
            if phi.op != ops.PHI:
                break
            phi.replacement = _only_operand(phi)
            has_replaced |= phi.replacement is not None
    return has_replaced


def _only_operand(phi: Value) -> Value | None:
    only: Value | None = None
    for operand in phi.operands:
        if operand.replacement is not None:
            operand = resolved(operand)
        if operand is phi:
            continue
        if only is None:
            only = operand
        elif not are_same(only, operand):
            return None
    return only


def _join_chains(function: Function, order: list[Block]) -> bool:
    """A block that is taken into the one before it is left with no edges, and out of the list."""
    heads: dict[Block, Block] = {}
    for block in order:
        while len(block.successors) == 1 and block.values[-1].op == ops.JUMP:
            following = block.successors[0]
            if len(following.predecessors) > 1 or following.symbol is not None:
                break
            if following.values[0].op == ops.PHI:
                break
            block.values.pop()
            block.values += following.values
            block.successors = following.successors
            following.predecessors, following.successors = [], []
            heads[following] = block
    if heads:
        function.blocks = [block for block in function.blocks if block not in heads]
        for block in function.blocks:
            sources = block.predecessors
            for number in range(len(sources)):
                sources[number] = heads.get(sources[number], sources[number])
    return bool(heads)


def _is_empty(block: Block) -> bool:
    values = block.values
    return values[-1].op == ops.JUMP and (len(values) == 1 or values[-2].op == ops.PHI)


@final
class _Skipper:
    """Leads edges past blocks that hold only phis and a jump.

    It goes by the blocks that they lead to, last first, and changes the sources' side at the end,
    so that no list of edges is searched twice. Until the IR is fitted, a loop keeps the blocks that
    gather its entries and its turns.
    """

    def __init__(self, is_fitted: bool) -> None:
        self.is_fitted = is_fitted
        self.headers: set[Block] = set()  # Those at which a cycle closes.
        self.moves: dict[Block, dict[Block, Block]] = {}  # By source: the old and the new target.
        self.arrivals: dict[Block, list[Value]] = {}  # What each source brings the present target.

    def run(self, order: list[Block]) -> bool:
        for block in order:
            for successor in block.successors:
                if successor.index <= block.index:
                    self.headers.add(successor)
        for target in reversed(order):
            if len(target.predecessors) > 1 or target.symbol is not None:
                for predecessor in target.predecessors:
                    if _is_empty(predecessor) and self._may_skip(predecessor, target):
                        self._skip_to(target)
                        break
        for source, moves in self.moves.items():
            successors: list[Block] = []
            for successor in source.successors:
                while successor in moves:
                    successor = moves[successor]
                successors.append(successor)
            set_successors(source, successors)
        return bool(self.moves)

    def _may_skip(self, block: Block, target: Block) -> bool:
        count = len(block.predecessors)
        if not count or block in self.headers:
            return False
        if count == 1 and len(block.values) == 1:
            return True
        if len(target.predecessors) == 1:
            return False
        return target not in self.headers or (self.is_fitted and block.index >= target.index)

    def _skip_to(self, target: Block) -> None:
        phis, waiting = phis_of(target), target.predecessors[:]
        arrivals = self.arrivals
        arrivals.clear()
        for number, source in enumerate(waiting):
            arrivals[source] = [phi.operands[number] for phi in phis]
        for block in waiting:
            if block in arrivals and _is_empty(block) and self._may_skip(block, target):
                gained = (len(phis) - len(block.values) + 1) * (len(block.predecessors) - 1)
                if gained <= _MOST_NEW_OPERANDS:
                    self._skip(block, target, waiting)
        target.predecessors = list(arrivals)
        for number, phi in enumerate(phis):
            phi.operands = [operands[number] for operands in arrivals.values()]

    def _skip(self, block: Block, target: Block, waiting: list[Block]) -> None:
        arrivals, own = self.arrivals, set(phis_of(block))
        kept: list[int] = []
        for number, source in enumerate(block.predecessors):
            operands = [each.operands[number] if each in own else each for each in arrivals[block]]
            if source.values[-1].op == ops.JUMP_INDIRECT:
                kept.append(number)
                continue
            if source not in arrivals:
                arrivals[source] = operands
                waiting.append(source)
            elif not are_all_same(arrivals[source], operands):
                kept.append(number)
                continue
            self.moves.setdefault(source, {})[block] = target
        keep_predecessors(block, kept)
        if not kept:
            del arrivals[block]
            block.successors = []
