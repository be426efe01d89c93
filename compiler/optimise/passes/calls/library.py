"""Calls of the standard library whose work is known, as the work itself."""

from collections.abc import Callable
from typing import Final

from compiler.ir import ops
from compiler.ir.builder import Builder, address_of, constant, is_zero, signature_for
from compiler.ir.model import Block, Function, Value, resolved
from compiler.ir.types import F32, F64, F80, I8, I32, I64, SIZES, Signature, integer_of_size
from compiler.optimise.analysis.evaluation import bytes_of, constant_datum
from compiler.optimise.context import Context
from compiler.optimise.tools.builtin_queries import answer
from compiler.optimise.tools.memory_code import code_for, known_alignment
from compiler.optimise.tools.square_roots import guard_roots
from compiler.target import I386

# The bits of 2**23 and 2**52, from which all are whole. Adding one rounds a smaller number.
_LEAST_WHOLE: Final = {F32: 0x4B000000, F64: 0x4330000000000000}
_LONGEST_TEXT: Final = 4096
_MOST_STEPS: Final = 4


def open_library_calls(function: Function, context: Context) -> bool:
    return _Opener(function, context, False).run()


def settle_library_calls(function: Function, context: Context) -> bool:
    """Inlining is over, so what `__builtin_constant_p` does not know now it never will."""
    return _Opener(function, context, True).run()


class _Opener:
    def __init__(self, function: Function, context: Context, is_last: bool) -> None:
        self.function = function
        self.context = context
        self.is_last = is_last
        self.word_type = context.word_type
        self.code: Builder = code_for(function, context)
        self.call = constant(I32, 0)
        self.ordered: set[Value] | None = None  # The calls whose results' signs may matter.
        self.guarded: dict[Value, Value] = {}  # Each square root, and the call that sets errno.

    def run(self) -> bool:
        asking: list[Block] = []
        calling: list[Block] = []
        for block in self.function.blocks:
            asks = calls = False
            for value in block.values:
                if value.op == ops.CALL:
                    symbol = value.operands[0].symbol
                    calls = calls or (symbol is not None and symbol.is_standard)
                elif value.op == ops.IS_CONSTANT or value.op == ops.OBJECT_SIZE:
                    asks = True
            if asks:
                asking.append(block)
            if calls:
                calling.append(block)
        changed = False
        for block in asking:  # These come first, while the members' marks are still there.
            changed |= self._rewrite(block, self._answer)
        for block in calling:
            changed |= self._rewrite(block, self._open)
        if changed:
            self.function.apply_replacements()
        if self.guarded:
            guard_roots(self.function, self.guarded)
        return changed

    def _rewrite(self, block: Block, replace: Callable[[Value], Value | None]) -> bool:
        changed, code = False, self.code
        code.block.values = []
        for value in block.values:
            code.position = value.position
            if value.op >= ops.IS_CONSTANT:
                value.replacement = replace(value)
            if value.replacement is None:
                code.block.values.append(value)
            changed |= value.replacement is not None
        block.values = code.block.values
        return changed

    def _answer(self, value: Value) -> Value | None:
        is_query = value.op == ops.IS_CONSTANT or value.op == ops.OBJECT_SIZE
        return answer(value, self.code, self.context, self.is_last) if is_query else None

    def _open(self, call: Value) -> Value | None:
        if call.op != ops.CALL:
            return None
        callee, *arguments = map(resolved, call.operands)
        symbol, signature = callee.symbol, call.detail
        if symbol is None or not symbol.is_standard or callee.number:
            return None
        assert isinstance(signature, Signature)
        self.call = call
        if symbol.name == ops.MEMBER_MARK:
            return arguments[0] if self.is_last else None
        if symbol.name.endswith("_chk"):
            return self._unchecked(symbol.name[2:-4], arguments)
        letters, rule = _RULES.get(symbol.name, ("", None))
        if rule is None or not self._has_types(letters, arguments):
            return None
        is_whole = all(each.shape is None for each in [signature.result, *signature.parameters])
        return rule(self, *arguments) if is_whole else None

    def _has_types(self, letters: str, arguments: list[Value]) -> bool:
        """A program may declare one of these in a way of its own."""
        types = {"w": self.word_type, "i": I32, "l": I64, "f": F32, "d": F64, "e": F80}
        return [types[each] for each in letters] == [each.type for each in [self.call, *arguments]]

    def _unchecked(self, name: str, arguments: list[Value]) -> Value | None:
        """_FORTIFY_SOURCE's check goes if the room is unknown, or known to be enough."""
        if name not in _CHECKED or not self._has_types(_CHECKED[name] + "w", arguments):
            return None
        room, size = arguments.pop(), arguments[-1]
        needed = size.number if size.op == ops.CONSTANT and len(arguments) == 3 else -1
        if name in ("strcpy", "stpcpy") and (text := self._text(size)) is not None:
            needed = len(text) + 1
        is_known = room.op == ops.CONSTANT
        is_enough = (is_known and 0 <= needed <= room.number) or room is size
        if not (is_known and room.number == -1) and (name == "strncat" or not is_enough):
            return None
        opened = _RULES[name][1](self, *arguments) if name in _RULES else None
        if opened is not None or self.function.symbol.name == name:
            return opened
        callee = address_of(self.context.library_symbol(name), self.word_type)
        call = self.code.add(ops.CALL, self.word_type, [callee, *arguments])
        call.detail = signature_for(self.word_type, arguments)
        return call

    # Memory.

    def copy(self, target: Value, source: Value, size: Value) -> Value | None:
        if size.op != ops.CONSTANT or size.number < 0:
            return None
        alignment = min(known_alignment(target), known_alignment(source))
        self.code.bulk(ops.COPY_MEMORY, [target, source], size.number, alignment, 0)
        return target

    def copy_to_end(self, target: Value, source: Value, size: Value) -> Value | None:
        return self.copy(target, source, size) and self.code.offset(target, size.number)

    def move(self, target: Value, source: Value, size: Value) -> Value | None:
        if constant_datum(source, self.context) is not None:
            return self.copy(target, source, size)
        steps = self._steps(size, target, source)
        if steps is None:
            return None
        pieces = [self._load(source, offset, type) for offset, type in steps]
        for (offset, type), piece in zip(steps, pieces, strict=True):
            self._store(target, offset, type, piece)
        return target

    def fill(self, target: Value, byte: Value, size: Value) -> Value | None:
        if is_zero(byte) and size.op == ops.CONSTANT and size.number >= 0:
            self.code.bulk(ops.ZERO_MEMORY, [target], size.number, known_alignment(target), 0)
            return target
        steps = self._steps(size, target)
        if steps is None or byte.op != ops.CONSTANT:
            return None
        bits = int.from_bytes(bytes([byte.number & 255]) * 8, "little")
        for offset, type in steps:
            self._store(target, offset, type, constant(max(type, I32), bits))
        return target

    def compare_memory(self, left: Value, right: Value, size: Value) -> Value | None:
        code = self.code
        if size.op != ops.CONSTANT or not 0 <= size.number <= _LONGEST_TEXT:
            return None
        first, second = self._bytes(left, size.number), self._bytes(right, size.number)
        if first is not None and second is not None:
            return constant(I32, (first > second) - (first < second))
        if size.number == 1:
            return code.binary(ops.SUBTRACT, self._load(left, 0, I8), self._load(right, 0, I8))
        steps = self._steps(size, left, right)
        if steps is None or self._is_ordered():
            return None
        total = constant(self.word_type, 0)
        for offset, type in steps:
            piece, other = self._load(left, offset, type), self._load(right, offset, type)
            difference = code.binary(ops.XOR, piece, other)
            total = code.binary(ops.OR, total, code.resize(difference, self.word_type, False))
        return code.with_number(ops.NOT_EQUAL, total, 0)

    def _is_ordered(self) -> bool:
        if self.ordered is None:
            self.ordered = set()
            for block in self.function.blocks:
                for user in block.values:
                    is_test = ops.EQUAL <= user.op <= ops.NOT_EQUAL and is_zero(user.operands[1])
                    if not is_test and user.op != ops.BRANCH:
                        self.ordered.update(each for each in user.operands if each.op == ops.CALL)
        return self.call in self.ordered

    def _steps(self, size: Value, *addresses: Value) -> list[tuple[int, int]] | None:
        """The offsets and types of the few accesses that cover so many bytes."""
        abilities = self.context.abilities
        step = abilities.word
        if not abilities.allows_misalignment:
            step = min(step, *map(known_alignment, addresses))
        most = _MOST_STEPS // 2 if self.context.for_size else _MOST_STEPS
        steps: list[tuple[int, int]] = []
        offset = 0
        while offset < size.number and len(steps) < most:
            steps.append((offset, integer_of_size(min(step, size.number - offset))))
            offset += SIZES[steps[-1][1]]
        return steps if size.op == ops.CONSTANT and offset == size.number else None

    def _load(self, address: Value, offset: int, type: int) -> Value:
        address = self.code.offset(address, offset)
        return self.code.access(ops.LOAD, type, [address], known_alignment(address), 0)

    def _store(self, address: Value, offset: int, type: int, value: Value) -> None:
        address = self.code.offset(address, offset)
        self.code.access(ops.STORE, type, [address, value], known_alignment(address), 0)

    # Strings.

    def _bytes(self, address: Value, size: int) -> bytes | None:
        datum = constant_datum(address, self.context)
        return None if datum is None else bytes_of(datum, address.number, size)

    def _text(self, address: Value) -> bytes | None:
        datum = constant_datum(address, self.context)
        size = min(datum.size - address.number, _LONGEST_TEXT) if datum else 0
        text, end, _ = (self._bytes(address, max(size, 0)) or b"").partition(b"\0")
        return text if end else None

    def length(self, address: Value) -> Value | None:
        text = self._text(address)
        return None if text is None else constant(self.word_type, len(text))

    def copy_text(self, target: Value, source: Value) -> Value | None:
        text = self._text(source)
        if text is None or (self.context.for_size and text):
            return None
        return self.copy(target, source, constant(self.word_type, len(text) + 1))

    def compare_texts(self, left: Value, right: Value) -> Value | None:
        first, second = self._text(left), self._text(right)
        if first is not None and second is not None:
            return constant(I32, (first > second) - (first < second))
        if b"" in (first, second):
            return self.compare_memory(left, right, constant(self.word_type, 1))
        return None

    # Numbers.

    def absolute(self, number: Value) -> Value | None:
        code = self.code
        sign = code.with_number(ops.SHIFT_RIGHT_SIGNED, number, 8 * SIZES[number.type] - 1)
        return code.binary(ops.SUBTRACT, code.binary(ops.XOR, number, sign), sign)

    def is_digit(self, character: Value) -> Value | None:
        return self.code.with_number(ops.BELOW, self.code.offset(character, -ord("0")), 10)

    def root(self, number: Value) -> Value | None:
        context = self.context
        if not context.abilities.has_roots or context.abilities.is_soft[number.type]:
            return None
        if context.options.math_errno and (context.for_size or not self.is_last):
            return None
        root = self.code.add(ops.SQUARE_ROOT, number.type, [number])
        if context.options.math_errno:
            self.guarded[root] = self.call
        return root

    def floor(self, number: Value) -> Value | None:
        """i386's library is slow at this: it changes the x87's rounding, and changes it back."""
        context, code, type = self.context, self.code, number.type
        if context.options.target.name != I386 or context.for_size or not self.is_last:
            return None
        large = constant(type, _LEAST_WHOLE[type])
        size = code.add(ops.ABSOLUTE, type, [number])
        near = code.add(ops.SUBTRACT, type, [code.add(ops.ADD, type, [size, large]), large])
        is_negative = code.add(ops.LESS, I32, [number, constant(type, 0)])
        signed = code.add(ops.SELECT, type, [is_negative, code.add(ops.NEGATE, type, [near]), near])
        excess = code.add(ops.SIGNED_TO_FLOAT, type, [code.add(ops.GREATER, I32, [signed, number])])
        below = code.add(ops.SUBTRACT, type, [signed, excess])
        kept = code.add(ops.SELECT, type, [code.add(ops.EQUAL, I32, [near, size]), number, below])
        return code.add(ops.SELECT, type, [code.add(ops.LESS, I32, [size, large]), kept, number])

    def ceiling(self, number: Value) -> Value | None:
        negated = self.code.add(ops.NEGATE, number.type, [number])
        floor = self.floor(negated)
        if floor is None:
            self.code.block.values.pop()
            return None
        return self.code.add(ops.NEGATE, number.type, [floor])


_RULES: Final[dict[str, tuple[str, Callable[..., Value | None]]]] = {
    "memcpy": ("wwww", _Opener.copy),
    "mempcpy": ("wwww", _Opener.copy_to_end),
    "memmove": ("wwww", _Opener.move),
    "memset": ("wwiw", _Opener.fill),
    "memcmp": ("iwww", _Opener.compare_memory),
    "strlen": ("ww", _Opener.length),
    "strcpy": ("www", _Opener.copy_text),
    "strcmp": ("iww", _Opener.compare_texts),
    "abs": ("ii", _Opener.absolute),
    "labs": ("ww", _Opener.absolute),
    "llabs": ("ll", _Opener.absolute),
    "isdigit": ("ii", _Opener.is_digit),
    "floorf": ("ff", _Opener.floor),
    "floor": ("dd", _Opener.floor),
    "ceilf": ("ff", _Opener.ceiling),
    "ceil": ("dd", _Opener.ceiling),
    "sqrtf": ("ff", _Opener.root),
    "sqrt": ("dd", _Opener.root),
    "sqrtl": ("ee", _Opener.root),
}
_CHECKED: Final = {"memset": "wwiw", "strcpy": "www", "stpcpy": "www", "strcat": "www"}
_CHECKED.update(dict.fromkeys(["memcpy", "mempcpy", "memmove", "strncpy", "strncat"], "wwww"))
