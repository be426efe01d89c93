"""Checking that IR keeps the rules of `model.py` and `ops.py`. The tests run it on every stage."""

from collections import Counter
from itertools import pairwise

from compiler.ir import ops
from compiler.ir.dominance import Dominators
from compiler.ir.folding import is_comparison, is_shift, signed
from compiler.ir.model import Block, Cases, Function, InlineAssembly, Module, Value
from compiler.ir.text import FunctionText
from compiler.ir.types import F32, I8, I16, I32, SIZES, VOID, Passed, Signature, is_float

_SUCCESSOR_COUNTS = {ops.JUMP: 1, ops.BRANCH: 2, ops.RETURN: 0, ops.UNREACHABLE: 0, ops.TRAP: 0}
_ALSO_OF_FLOATS = {ops.ADD, ops.SUBTRACT, ops.MULTIPLY, ops.DIVIDE, ops.NEGATE}
_ALSO_OF_FLOATS |= set(range(ops.EQUAL, ops.BELOW))


class InvalidIr(Exception):
    """A fault of the compiler's, never of the program's."""


def verify_module(module: Module, word_type: int) -> None:
    for function in module.functions:
        verify_function(function, word_type)


def verify_function(function: Function, word_type: int) -> None:
    _Verifier(function, word_type).run()


class _Verifier:
    def __init__(self, function: Function, word_type: int) -> None:
        self.function = function
        self.word = word_type
        self.block = function.blocks[0]
        self.value: Value | None = None
        self.homes: dict[Value, tuple[Block, int]] = {}

    def require(self, truth: object, rule: str) -> None:
        if not truth:
            text = FunctionText(self.function)
            place = text.labels[self.block]
            if self.value is not None:
                place += f", value {self.block.values.index(self.value)}"
            raise InvalidIr("\n".join([f"{place}: {rule}", *text.lines()]))

    def run(self) -> None:
        self._check_edges()
        dominators = Dominators(self.function)
        owned = {*self.function.slots, *self.function.parameters}
        for block in self.function.blocks:
            self.block, self.value = block, None
            is_reached = self.block in dominators.numbers
            self.require(is_reached or self.block.symbol, "the block cannot be reached")
            for self.value in block.values:
                for number, operand in enumerate(self.value.operands):
                    self._check_operand(operand, owned)
                    if operand.op > ops.PARAMETER and is_reached:
                        self._check_dominance(self.value, number, dominators)
                self.require(self.value.type not in (I8, I16), "a value has at least 32 bits")
                self.require(self._is_well_typed(self.value), "the types do not suit the operation")

    def _check_edges(self) -> None:
        blocks = self.function.blocks
        self.require(not blocks[0].predecessors, "the entry has a predecessor")
        self.require(len(set(blocks)) == len(blocks), "a block is listed twice")
        sources: dict[Block, Counter[Block]] = {block: Counter() for block in blocks}
        for self.block in blocks:
            self._check_block(self.block)
            for successor in self.block.successors:
                self.require(successor in sources, "a successor is not in the function")
                self.require(not sources[successor][self.block], "a successor is listed twice")
                sources[successor][self.block] = 1
        for self.block in blocks:
            listed = Counter(self.block.predecessors)
            self.require(listed == sources[self.block], "the predecessors are not those that jump")

    def _check_block(self, block: Block) -> None:
        values = block.values
        self.require(values and values[-1].op >= ops.JUMP, "the block has no end")
        count = len(block.successors)
        self.require(_SUCCESSOR_COUNTS.get(values[-1].op, count) == count, "wrong successors")
        for number, value in enumerate(values):
            self.require(value.op > ops.PARAMETER, "a mere operand stands in the block")
            self.require(value not in self.homes, "a value is listed twice")
            self.homes[value] = (block, number)
        for value, following in pairwise(values):
            self.require(value.op < ops.JUMP, "the block ends early")
            self.require(following.op != ops.PHI or value.op == ops.PHI, "a phi comes late")

    def _check_operand(self, operand: Value, owned: set[Value]) -> None:
        self.require(operand.type >= I32, "an operand has no value")
        self.require(operand.replacement is None, "an operand has been replaced")
        if operand.op == ops.CONSTANT and operand.type < F32:
            self.require(
                operand.number == signed(operand.number, operand.type), "a constant's range"
            )
        elif operand.op in (ops.SLOT, ops.PARAMETER):
            self.require(operand in owned, "a slot or parameter is not the function's")
        elif operand.op > ops.PARAMETER:
            self.require(operand in self.homes, "an operand is in no block")

    def _check_dominance(self, value: Value, number: int, dominators: Dominators) -> None:
        home, place = self.homes[value.operands[number]]
        user = self.block
        if value.op == ops.PHI:
            self.require(number < len(user.predecessors), "a phi has too many operands")
            user = user.predecessors[number]
        elif home is user:
            self.require(place < self.homes[value][1], "an operand comes after its use")
        if user in dominators.numbers:
            is_above = home in dominators.numbers and dominators.dominates(home, user)
            self.require(is_above, "an operand does not dominate its use")

    def _is_well_typed(self, value: Value) -> bool:
        op, types = value.op, [operand.type for operand in value.operands]
        if op == ops.PHI:
            return types == [value.type] * len(self.block.predecessors)
        if ops.EXTEND <= op <= ops.REINTERPRET:
            return len(types) == 1 and _is_valid_conversion(value, types[0])
        if op == ops.THREAD_LOCAL:
            return not types and value.type == self.word and value.symbol is not None
        if op < ops.PHI:
            return bool(types) and _is_valid_arithmetic(value, types, self.word)
        if op >= ops.JUMP:
            return value.type == VOID and self._is_valid_end(value, types)
        if op == ops.CALL:
            return self._is_valid_call(value, types)
        if op == ops.ASSEMBLY:
            return isinstance(value.detail, InlineAssembly) and len(types) == len(
                value.detail.operands
            )
        if op == ops.ATOMIC_SWAP_IF:
            types = types[:3]  # A mask may follow.
        return [value.type, *types] == self._effect_types(value)

    def _effect_types(self, value: Value) -> list[int]:
        """Those that the result and the operands must have."""
        word, held = self.word, max(value.memory_type, I32) if value.memory_type else -1
        return {
            ops.LOAD: [held, word],
            ops.ATOMIC_LOAD: [held, word],
            ops.STORE: [VOID, word, held],
            ops.ATOMIC_STORE: [VOID, word, held],
            ops.ATOMIC_SWAP_IF: [held, word, held, held],
            ops.ATOMIC_UPDATE: [held, word, held],
            ops.COPY_MEMORY: [VOID, word, word],
            ops.ZERO_MEMORY: [VOID, word],
            ops.FENCE: [VOID],
            ops.VA_START: [VOID, word],
            ops.RESTORE_STACK: [VOID, word],
            ops.VA_ARGUMENT: [word, word],
            ops.ALLOCATE: [word, word],
        }.get(value.op, [word])

    def _carries(self, type: int, passed: Passed) -> bool:
        """A float that the target lacks travels as an integer of its size."""
        if passed.shape is not None:
            return type == self.word
        is_disguised = is_float(passed.type) and SIZES[type] == SIZES[passed.type]
        return is_disguised or type == (passed.type and max(passed.type, I32))

    def _is_valid_call(self, call: Value, types: list[int]) -> bool:
        signature = call.detail
        if not isinstance(signature, Signature):
            return False
        result, wanted = signature.result, [Passed(self.word), *signature.parameters]
        if result.shape is not None:
            result, wanted = Passed(VOID), [*wanted, result]
        is_whole = len(types) == len(wanted) and self._carries(call.type, result)
        return is_whole and all(map(self._carries, types, wanted))

    def _is_valid_end(self, end: Value, types: list[int]) -> bool:
        if end.op == ops.RETURN and types:
            result = self.function.signature.result
            if len(types) == 2:
                return result.shape is not None and is_float(max(types))
            return len(types) == 1 and self._carries(types[0], result)
        if end.op == ops.JUMP_INDIRECT:
            return types == [self.word] and all(block.symbol for block in self.block.successors)
        if end.op != ops.SWITCH:
            return types == ([I32] if end.op == ops.BRANCH else [])
        cases = end.detail
        if not isinstance(cases, Cases) or len(types) != 1 or is_float(types[0]):
            return False
        ranges = list(zip(cases.lows, cases.highs, strict=True))
        return (
            all(low <= high for low, high in ranges)
            and all(before[1] < after[0] for before, after in pairwise(ranges))
            and all(0 <= target < len(self.block.successors) for target in cases.targets)
        )


def _is_valid_arithmetic(value: Value, types: list[int], word: int) -> bool:
    op, first = value.op, types[0]
    if op == ops.SELECT:
        return types == [I32, value.type, value.type]
    if op == ops.COPY:
        return types == [value.type]
    if op == ops.ABSOLUTE or op == ops.SQUARE_ROOT:
        return types == [value.type] and is_float(first)
    if op == ops.ROTATE_LEFT or op == ops.ROTATE_RIGHT:
        return types == [value.type, I32] and first <= word
    if ops.FUNNEL_LEFT <= op <= ops.SUBTRACT_HIGH:
        rest = [I32] if op <= ops.FUNNEL_RIGHT else [word, word]
        return types == [word, word, *rest] and value.type == word
    if op == ops.IS_CONSTANT or op == ops.OBJECT_SIZE:
        return len(types) == 1 and value.type == (I32 if op == ops.IS_CONSTANT else word)
    if op == ops.JOIN:
        return set(types) == {word} and len(types) * SIZES[word] == SIZES[value.type]
    if op == ops.PART:
        return value.type == word and 0 <= value.number < SIZES[first] // SIZES[word]
    if is_float(first) and op not in _ALSO_OF_FLOATS:
        return False
    gives_i32 = is_comparison(op) or ops.LEADING_ZEROS <= op <= ops.COUNT_ONES
    if ops.NEGATE <= op <= ops.SWAP_BYTES:
        wanted = [first]
    else:
        wanted = [first, I32 if is_shift(op) else first]
    return types == wanted and value.type == (I32 if gives_i32 else first)


def _is_valid_conversion(value: Value, source: int) -> bool:
    op, target = value.op, value.type
    if op in (ops.EXTEND, ops.EXTEND_SIGNED):
        return VOID < value.memory_type <= source <= target < F32 and value.memory_type < target
    if op == ops.TRUNCATE:
        return target < source < F32
    if op == ops.REINTERPRET:
        return SIZES[source] == SIZES[target] and is_float(source) != is_float(target)
    from_float = op not in (ops.SIGNED_TO_FLOAT, ops.UNSIGNED_TO_FLOAT)
    to_float = op not in (ops.FLOAT_TO_SIGNED, ops.FLOAT_TO_UNSIGNED)
    return (is_float(source), is_float(target)) == (from_float, to_float) and source != target
