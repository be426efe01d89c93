"""What the inliner needs to know of a function's body. A size counts instructions, roughly."""

# Compiled by mypyc.

from typing import Final, final

from compiler.ir import ops
from compiler.ir.edges import chosen_successor
from compiler.ir.folding import is_comparison
from compiler.ir.model import Block, Cases, Function, InlineAssembly, Value
from compiler.ir.reachability import reverse_post_order
from compiler.optimise.analysis.foresight import foresee, number_of

_LARGEST_FORESEEN: Final = 400
_MOST_FORESEEN: Final = 200  # Different lists of arguments, for each function.


def size_of(value: Value) -> int:
    op = value.op
    if op == ops.ADD:  # With a constant it is most often part of an address.
        return 0 if value.operands[1].op == ops.CONSTANT and not value.flags else 1
    if op <= ops.STORE:
        return 0 if op == ops.PHI or op == ops.TRUNCATE or is_comparison(op) else 1
    if op == ops.CALL:
        return len(value.operands) + 1
    if op >= ops.JUMP:
        cases = value.detail
        if isinstance(cases, Cases):
            return 3 + len(cases.lows)
        return 2 if op == ops.BRANCH else 0
    text = value.detail
    if isinstance(text, InlineAssembly):
        return 1 + text.text.count("\n") + text.text.count(";")
    return 4


@final
class Summary:
    def __init__(self, function: Function) -> None:
        self.function = function
        self.size = 0
        self.frame = sum([slot.number for slot in function.slots])
        self.can_move = True  # Into another function.
        self.sees_frame = False  # It asks for its own frame or return address.
        self.has_labels = False  # In assembly, where a second copy would define them again.
        self.calls_setjmp = False
        self.calls_itself = False
        self.failing_size = 0  # Of the blocks that end the program, or leave it by `longjmp`.
        self.is_leaf = True  # But for those blocks.
        self._sizes: dict[tuple[tuple[int, int], ...], int] = {}
        for block in function.blocks:
            if block.symbol is not None:
                self.can_move = False
            before, fails = self.size, block.values[-1].op == ops.UNREACHABLE
            for value in block.values:
                self.size += size_of(value)
                if ops.CALL <= value.op <= ops.ASSEMBLY:
                    self._note(value)
                    self.is_leaf &= fails or value.op != ops.CALL
            if fails:
                self.failing_size += self.size - before

    def _note(self, value: Value) -> None:
        op, detail = value.op, value.detail
        if op == ops.CALL:
            callee = value.operands[0].symbol
            self.calls_itself |= callee is self.function.symbol
            if callee is not None and callee.returns_twice:
                self.calls_setjmp, self.can_move = True, False
        elif op == ops.VA_START or op == ops.ALLOCATE:
            self.can_move = False
        elif op == ops.FRAME_ADDRESS or op == ops.RETURN_ADDRESS:
            self.sees_frame = True
        elif isinstance(detail, InlineAssembly):
            for before in detail.text.split(":")[:-1]:
                words = before.replace(";", " ").split()
                name = words[-1] if words else "0"
                self.has_labels |= not name.isdecimal() and "%" not in name

    def size_with(self, arguments: list[Value]) -> int:
        """What would be left of it once the constants among the arguments were folded."""
        parameters = self.function.parameters
        known: dict[Value, int] = {}
        for place in range(len(parameters)):
            number = number_of(arguments[place], known)
            if number is not None:
                known[parameters[place]] = number
        if not known or self.size > _LARGEST_FORESEEN:
            return self.size
        key = tuple([(parameter.number, number) for parameter, number in known.items()])
        if key not in self._sizes and len(self._sizes) < _MOST_FORESEEN:
            self._sizes[key] = self._size_knowing(known)
        return self._sizes.get(key, self.size)

    def _size_knowing(self, known: dict[Value, int]) -> int:
        size = 0
        reached: set[Block] = {self.function.blocks[0]}
        for block in reverse_post_order(self.function):
            if block not in reached:
                continue
            for value in block.values:
                number = foresee(value, known)
                if number is None:
                    size += size_of(value)
                else:
                    known[value] = number
            end = block.values[-1]
            if len(block.successors) > 1 and end.operands[0] in known:
                size -= size_of(end)
                reached.add(chosen_successor(block, known[end.operands[0]]))
            else:
                reached.update(block.successors)
        return size
