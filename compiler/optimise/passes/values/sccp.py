"""Sparse conditional constant propagation.

An edge is held never to be taken, and a phi to be constant, until shown otherwise. So this finds
what `simplify` cannot: what stays the same around a loop. `cfg` takes out the dead edges.
"""

from typing import final

from compiler.ir import ops
from compiler.ir.edges import are_same, chosen_successor
from compiler.ir.model import Block, Function, Value
from compiler.optimise.analysis.evaluation import evaluate
from compiler.optimise.analysis.knowledge import is_fixed
from compiler.optimise.context import Context


def propagate_constants(function: Function, context: Context) -> bool:
    return len(function.blocks) > 1 and _Propagation(function, context).run()


@final
class _Propagation:
    """A value's index is its place in `results` while it seems constant, and otherwise -1."""

    def __init__(self, function: Function, context: Context) -> None:
        self.function = function
        self.context = context
        self.values: list[Value] = []
        self.results: list[Value] = []
        self.users: list[list[Value]] = []
        self.ends: dict[Value, Block] = {}  # Those that seem to lead only one way.
        self.places: dict[Block, dict[Block, int]] = {}  # Among a block's predecessors.
        self.reached = [function.blocks[0]]
        self.doubted: list[Value] = []

    def run(self) -> bool:
        for block in self.function.blocks:
            block.index = 0
        done = 0
        while done < len(self.reached):
            self._visit(self.reached[done])
            done += 1
            while self.doubted:
                self._give_up(self.doubted.pop())
        changed = False
        for value in self.values:
            if value.index >= 0:
                value.replacement = self.results[value.index]
                changed = True
        if changed:
            self.function.apply_replacements()
        return changed

    def _known(self, value: Value) -> Value | None:
        if value.op > ops.PARAMETER:
            return self.results[value.index] if value.index >= 0 else None
        return value if is_fixed(value) else None

    def _hold(self, value: Value, result: Value) -> None:
        value.index = len(self.values)
        self.values.append(value)
        self.results.append(result)
        self.users.append([])

    def _depend(self, user: Value, operand: Value) -> None:
        if operand.op > ops.PARAMETER:
            self.users[operand.index].append(user)

    def _visit(self, block: Block) -> None:
        for value in block.values:
            if value.op != ops.PHI:
                value.index = -1
                if value.op <= ops.LOAD and value.operands:
                    self._try(value)
        end = block.values[-1]
        is_choice = end.op == ops.BRANCH or end.op == ops.SWITCH
        subject = self._known(end.operands[0]) if is_choice else None
        if subject is not None and subject.op == ops.CONSTANT:
            self.ends[end] = block
            self._depend(end, end.operands[0])
            self._follow(block, chosen_successor(block, subject.number))
        else:
            for successor in block.successors:
                self._follow(block, successor)

    def _try(self, value: Value) -> None:
        if self._known(value.operands[0]) is None:
            return
        operands: list[Value] = []
        for operand in value.operands:
            known = self._known(operand)
            if known is None:
                return
            operands.append(known)
        result = evaluate(value, operands, self.context)
        if result is not None:
            self._hold(value, result)
            for operand in value.operands:
                self._depend(value, operand)

    def _follow(self, source: Block, target: Block) -> None:
        is_first = not target.index
        if is_first:
            target.index = 1
            self.reached.append(target)
        if target.values[0].op != ops.PHI:
            return
        if is_first:
            self.places[target] = {each: place for place, each in enumerate(target.predecessors)}
        place = self.places[target][source]
        for phi in target.values:
            if phi.op != ops.PHI:
                break
            known = self._known(phi.operands[place])
            if is_first and known is None:
                phi.index = -1
            elif known is None:
                self.doubted.append(phi)
            else:
                if is_first:
                    self._hold(phi, known)
                elif phi.index >= 0 and not are_same(known, self.results[phi.index]):
                    self.doubted.append(phi)
                self._depend(phi, phi.operands[place])

    def _give_up(self, value: Value) -> None:
        if value.op >= ops.JUMP:
            block = self.ends.pop(value)
            for successor in block.successors:
                self._follow(block, successor)
        elif value.index >= 0:
            self.doubted += self.users[value.index]
            value.index = -1
