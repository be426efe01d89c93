"""Words that are put together from bytes, or taken apart into them, as one load, store or swap.

Loads and stores are merged only within a block, with nothing between them that touches memory.
"""

from typing import Final, final

from compiler.ir import ops
from compiler.ir.builder import constant
from compiler.ir.folding import unsigned
from compiler.ir.matching import base_of, has_number, is_extension, number_of
from compiler.ir.model import Block, Function, Value
from compiler.ir.types import F32, I16, I32, SIZES, integer_of_size
from compiler.optimise.context import Context
from compiler.optimise.tools.memory_code import code_for

_MOST_TRACED: Final = 64  # Values, for one word.
_Byte = tuple[Value, int] | None  # Which byte of which value; None is zero.


def merge_bytes(function: Function, context: Context) -> bool:
    abilities = context.abilities
    if not abilities.allows_misalignment and not abilities.scans_bits:
        return False
    merger = _Merger(function, context)
    for block in function.blocks:
        for value in block.values:
            if _joins_bytes(value) or (value.op == ops.STORE and value.memory_type <= I32):
                merger.run(block)
                break
    if merger.has_changed:
        function.apply_replacements()
    return merger.has_changed


def _joins_bytes(value: Value) -> bool:
    if value.op == ops.OR:
        return value.operands[1].op != ops.CONSTANT
    if value.op != ops.ADD and value.op != ops.XOR:
        return False
    return _is_byte_shift(value.operands[0]) or _is_byte_shift(value.operands[1])


def _is_byte_shift(value: Value) -> bool:
    return has_number(value, ops.SHIFT_LEFT) and number_of(value) & 7 == 0


def _place_of(access: Value) -> tuple[object, int]:
    base, offset = base_of(access.operands[0])
    return (base.symbol, base.number + offset) if base.op == ops.GLOBAL else (base, offset)


@final
class _Merger:
    def __init__(self, function: Function, context: Context) -> None:
        self.abilities = context.abilities
        self.code = code_for(function, context)
        self.has_changed = False
        self.budget = 0
        self.loads: set[Value] = set()  # Those that would give the same if they were made now.
        self.stores: list[Value] = []  # The last ones, which are alike and do not overlap.

    def run(self, block: Block) -> None:
        code = self.code
        code.block.values = []
        self.loads, self.stores = set(), []
        for value in block.values:
            code.position = value.position
            if _joins_bytes(value):
                self.budget = _MOST_TRACED
                traced = self._through(value, SIZES[value.type])
                value.replacement = self._whole(traced or [], value.type, True)
                self.has_changed |= value.replacement is not None
            elif value.op >= ops.LOAD:
                self._note_access(value)
            code.block.values.append(value)
        block.values = code.block.values

    def _note_access(self, value: Value) -> None:
        is_plain = not value.flags & ops.VOLATILE and value.memory_type < F32
        if value.op == ops.STORE and is_plain and self.abilities.allows_misalignment:
            if self.stores and not self._continues_stores(value):
                self._merge_stores()
            self.stores.append(value)
        elif self.stores:
            self._merge_stores()
        if value.op == ops.LOAD and is_plain:
            self.loads.add(value)
        elif self.loads and (value.op != ops.LOAD or value.flags & ops.VOLATILE):
            self.loads = set()

    # Where bytes come from.

    def _bytes_of(self, value: Value) -> list[_Byte]:
        self.budget = _MOST_TRACED
        return self._trace(value)

    def _trace(self, value: Value) -> list[_Byte]:
        size = SIZES[value.type]
        self.budget -= 1
        traced = self._through(value, size) if self.budget > 0 else None
        if traced is not None:
            return traced
        is_short = value.op == ops.LOAD and not value.flags & ops.SIGNED
        count = SIZES[value.memory_type] if is_short else size
        return [(value, place) if place < count else None for place in range(size)]

    def _through(self, value: Value, size: int) -> list[_Byte] | None:
        op, operands = value.op, value.operands
        zeros: list[_Byte] = [None] * size
        if op == ops.EXTEND or op == ops.TRUNCATE:
            count = size if op == ops.TRUNCATE else SIZES[value.memory_type]
            return self._trace(operands[0])[:count] + zeros[count:]
        if op == ops.EXTEND_SIGNED or op == ops.SHIFT_RIGHT_SIGNED:
            count = SIZES[value.memory_type] if is_extension(value) else _bytes_shifted(value)
            if count < 0:
                return None
            inner = self._trace(operands[0])
            kept = inner[:count] if is_extension(value) else inner[count:]
            signs: list[_Byte] = [(value, place) for place in range(len(kept), size)]
            return kept + (zeros[len(kept) :] if kept[-1] is None else signs)
        if op == ops.SHIFT_LEFT or op == ops.SHIFT_RIGHT or op == ops.ROTATE_RIGHT:
            count = _bytes_shifted(value)
            if count < 0:
                return None
            inner = self._trace(operands[0])
            if op == ops.SHIFT_LEFT:
                return zeros[:count] + inner[: size - count]
            return inner[count:] + (zeros if op == ops.SHIFT_RIGHT else inner)[:count]
        if op == ops.SWAP_BYTES:
            return self._trace(operands[0])[::-1]
        if has_number(value, ops.AND):
            masks = unsigned(number_of(value), value.type).to_bytes(size, "little")
            if masks.translate(None, b"\0\xff"):
                return None
            inner = self._trace(operands[0])
            return [inner[place] if masks[place] else None for place in range(size)]
        if op == ops.OR or op == ops.XOR or op == ops.ADD:
            return _overlaid(self._trace(operands[0]), self._trace(operands[1]))
        return None

    def _whole(self, traced: list[_Byte], type: int, may_load: bool) -> Value | None:
        """The bytes as one value or load, perhaps swapped, with zeros above them."""
        found = [byte for byte in traced if byte is not None]
        count, code = len(found), self.code
        if count not in (2, 4, 8) or None in traced[:count] or count > self.abilities.word:
            return None
        first = found[0][0]
        is_one = all(byte[0] is first for byte in found)
        places = [byte[1] for byte in found] if is_one else self._addresses(found, may_load)
        if not places:
            return None
        start = min(places)
        rising = list(range(start, start + count))
        is_swapped = places == rising[::-1]
        if not (is_swapped and self.abilities.scans_bits) and places != rising:
            return None
        part = integer_of_size(count)
        if is_one:
            word = code.with_number(ops.SHIFT_RIGHT, first, 8 * start)
            word = code.resize(word, max(part, I32), False)
        else:
            word = self._load(found, places, part)
        if is_swapped:
            word = code.unary(ops.SWAP_BYTES, word.type, word)
            word = code.with_number(ops.SHIFT_RIGHT, word, 16 if part == I16 else 0)
        return code.extend(word, part, type, False) if part < type else word

    def _addresses(self, found: list[tuple[Value, int]], may_load: bool) -> list[int]:
        places: list[int] = []
        for load, place in found:
            is_fresh = may_load and load in self.loads and place < SIZES[load.memory_type]
            if not is_fresh or not self.abilities.allows_misalignment:
                return []
            base, offset = _place_of(load)
            if base is not _place_of(found[0][0])[0]:
                return []
            places.append(offset + place)
        return places

    def _load(self, found: list[tuple[Value, int]], places: list[int], type: int) -> Value:
        lowest, place = found[places.index(min(places))]
        load = self.code.access(ops.LOAD, type, [self.code.offset(lowest.operands[0], place)], 1, 0)
        self.loads.add(load)
        return load

    # Stores.

    def _continues_stores(self, store: Value) -> bool:
        """Is it like those before it, and at an address of its own among theirs?"""
        base, offset = _place_of(store)
        first = self.stores[0]
        if base is not _place_of(first)[0] or store.memory_type != first.memory_type:
            return False
        size = SIZES[store.memory_type]
        is_apart = all(abs(offset - _place_of(each)[1]) >= size for each in self.stores)
        return is_apart and len(self.stores) < 16

    def _merge_stores(self) -> None:
        by_offset = {_place_of(store)[1]: store for store in self.stores}
        step = SIZES[self.stores[0].memory_type]
        self.stores = []
        for start in sorted(by_offset):
            size = self.abilities.word
            while size > step:
                run = [by_offset.get(offset) for offset in range(start, start + size, step)]
                stores = [each for each in run if each is not None and each.replacement is None]
                if len(stores) == len(run) and self._store_as_one(stores, size):
                    break
                size >>= 1

    def _store_as_one(self, stores: list[Value], size: int) -> bool:
        part, step = integer_of_size(size), size // len(stores)
        type, values = max(part, I32), [store.operands[1] for store in stores]
        word: Value | None
        if all(value.op == ops.CONSTANT for value in values):
            number = 0
            for value in reversed(values):
                number = number << 8 * step | unsigned(value.number, stores[0].memory_type)
            word = constant(type, number)
            if step == 4 and not -(1 << 31) <= word.number < 1 << 31:
                return False
        else:
            traced = [byte for value in values for byte in self._bytes_of(value)[:step]]
            word = None if None in traced else self._whole(traced, type, False)
        if word is None:
            return False
        merged = self.code.access(ops.STORE, part, [stores[0].operands[0], word], 1, 0)
        if all(store.number == stores[0].number for store in stores):
            merged.number = stores[0].number
        for store in stores:
            store.replacement = merged
        self.has_changed = True
        return True


def _bytes_shifted(shift: Value) -> int:
    count = shift.operands[1]
    is_whole = count.op == ops.CONSTANT and count.number & 7 == 0
    return count.number >> 3 if is_whole and 0 <= count.number < 8 * SIZES[shift.type] else -1


def _overlaid(left: list[_Byte], right: list[_Byte]) -> list[_Byte] | None:
    for place in range(len(left)):
        if left[place] is None:
            left[place] = right[place]
        elif right[place] is not None:
            return None
    return left
