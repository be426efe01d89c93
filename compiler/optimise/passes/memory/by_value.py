"""Small aggregates that are passed or returned, as scalars that travel in the same registers.

Then `sroa` can keep them out of memory. The calling convention stays as it is, so each function and
call is changed alone. What is at all unusual is left to the back end.
"""

from typing import Final

from compiler.ir import ops
from compiler.ir.model import Function, Value
from compiler.ir.types import F32, F64, I32, I64, SIZES, VOID, Passed, Shape, Signature
from compiler.optimise.context import Context
from compiler.optimise.tools.memory_code import code_for
from compiler.target import I386

_INTEGER_REGISTERS: Final = 6  # For arguments on x86-64, like the next.
_FLOAT_REGISTERS: Final = 8


def pass_as_scalars(function: Function, context: Context) -> bool:
    if context.options.target.name == I386 or "naked" in function.attributes:
        return False
    return _Passer(function, context).run()


def _word_types(shape: Shape, word: int) -> list[int]:
    """Empty unless it travels in registers, a word in each."""
    is_odd = shape.is_padding or shape.has_empty_part or shape.empty_arrays or shape.inner_unions
    if is_odd or not 0 < shape.size <= 2 * word or shape.alignment > word:
        return []
    types = [VOID] * ((shape.size + word - 1) // word)
    for field in shape.fields:
        size = SIZES[field.type]
        if field.bit_width >= 0 or size > word or field.offset % size:
            return []
        if field.type >= F32 and word == 4:
            return []
        place = field.offset // word
        if field.type < F32:
            types[place] = I64 if word == 8 else I32
        elif types[place] == VOID:
            types[place] = F64 if shape.size - place * word > 4 else F32
    return [] if VOID in types else types


def _result_type(signature: Signature, word: int) -> int:
    """VOID if it stays as it is."""
    shape = signature.result.shape
    types = [] if shape is None else _word_types(shape, word)
    if len(types) == 1:
        return types[0]
    return types[0] + 1 if types and max(types) < F32 else VOID


def _argument_types(signature: Signature, word: int) -> list[list[int]]:
    """A list for each parameter, empty if it stays as it is."""
    lists: list[list[int]] = [[] for _ in signature.parameters]
    result = signature.result.shape
    integers, floats = int(result is not None and not _word_types(result, word)), 0
    for place, passed in enumerate([] if signature.is_variadic else signature.parameters):
        shape = passed.shape
        types = [passed.type] if shape is None else _word_types(shape, word)
        if word == 8:
            floats += sum(type >= F32 for type in types)
            integers += sum(type < F32 for type in types)
            is_plain = types and SIZES[types[0]] <= word
            if not is_plain or integers > _INTEGER_REGISTERS or floats > _FLOAT_REGISTERS:
                break
        if shape is not None:
            lists[place] = types
    return lists


def _with_scalars(signature: Signature, result: int, lists: list[list[int]]) -> Signature:
    parameters: list[Passed] = []
    for passed, types in zip(signature.parameters, lists, strict=True):
        parameters += [Passed(type) for type in types] or [passed]
    fixed_count = signature.fixed_count + len(parameters) - len(lists)
    given = Passed(result) if result else signature.result
    return Signature(given, parameters, signature.is_variadic, fixed_count)


def _has_aggregate(signature: object) -> bool:
    if not isinstance(signature, Signature):
        return False
    return any(each.shape is not None for each in [signature.result, *signature.parameters])


class _Passer:
    def __init__(self, function: Function, context: Context) -> None:
        self.function = function
        self.word = context.abilities.word
        self.code = code_for(function, context)
        self.has_changed = False

    def run(self) -> bool:
        function, code, signature = self.function, self.code, self.function.signature
        result, shape = _result_type(signature, self.word), signature.result.shape
        # No scalar comes back in two registers with a float, but RETURN takes two words.
        returned = [result] if result else [] if shape is None else _word_types(shape, self.word)
        for block in function.blocks:
            old = block.values
            is_entry = block is function.blocks[0] and _has_aggregate(signature)
            has_call = any(_has_aggregate(each.detail) for each in old if each.op == ops.CALL)
            if not (is_entry or has_call or (returned and old[-1].op == ops.RETURN)):
                continue
            block.values = code.block.values = []
            if is_entry:
                self._receive(result)
            for value in old:
                code.position = value.position
                if value.op == ops.RETURN and returned and value.operands:
                    value.operands = self._loaded(value.operands[0], signature.result, returned)
                if value.op == ops.CALL:
                    self._call(value)
                else:
                    block.values.append(value)
        if self.has_changed:
            function.apply_replacements()
        return self.has_changed

    def _receive(self, result: int) -> None:
        function = self.function
        lists = _argument_types(function.signature, self.word)
        parameters: list[Value] = []
        for parameter, types in zip(function.parameters, lists, strict=True):
            words = [Value(ops.PARAMETER, type, []) for type in types]
            if words:
                parameter.replacement = self._stored(words)
            parameters += words or [parameter]
        for number, parameter in enumerate(parameters):
            parameter.number = number
        function.parameters = parameters
        function.signature = _with_scalars(function.signature, result, lists)
        self.has_changed |= result != VOID

    def _call(self, call: Value) -> None:
        signature, old = call.detail, call.operands
        assert isinstance(signature, Signature)
        result, lists = _result_type(signature, self.word), _argument_types(signature, self.word)
        if result or any(lists):
            call.detail = _with_scalars(signature, result, lists)
            call.operands = old[:1]
            for passed, types, argument in zip(signature.parameters, lists, old[1:], strict=False):
                call.operands += self._loaded(argument, passed, types) if types else [argument]
            call.operands += [] if result else old[1 + len(lists) :]
        self.code.block.values.append(call)
        if result:
            call.type = result
            self._copy(old[-1], self._stored(self._words_of(call)), signature.result)

    def _words_of(self, value: Value) -> list[Value]:
        code = self.code
        if SIZES[value.type] <= self.word:
            return [value]
        high = code.with_number(ops.SHIFT_RIGHT, value, 8 * self.word)
        return [code.resize(half, code.word_type, False) for half in (value, high)]

    def _room(self) -> Value:
        self.has_changed = True
        return self.code.slot(2 * self.word, self.word, "")

    def _copy(self, target: Value, source: Value, passed: Passed) -> None:
        shape = passed.shape
        assert shape is not None
        self.code.bulk(ops.COPY_MEMORY, [target, source], shape.size, shape.alignment, 0)

    def _stored(self, words: list[Value]) -> Value:
        code, room = self.code, self._room()
        for place, word in enumerate(words):
            code.access(
                ops.STORE, word.type, [code.offset(room, place * self.word), word], self.word, 0
            )
        return room

    def _loaded(self, address: Value, passed: Passed, types: list[int]) -> list[Value]:
        """By way of a copy, since the last word may reach past the aggregate."""
        code, room, word = self.code, self._room(), self.word
        self._copy(room, address, passed)
        is_pair = SIZES[types[0]] > word
        words = [
            code.access(ops.LOAD, type, [code.offset(room, place * word)], word, 0)
            for place, type in enumerate([code.word_type] * 2 if is_pair else types)
        ]
        if not is_pair:
            return words
        low, high = (code.resize(half, types[0], False) for half in words)
        return [code.binary(ops.OR, low, code.with_number(ops.SHIFT_LEFT, high, 8 * word))]
