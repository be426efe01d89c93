"""Where a variable is, as a DWARF expression."""

from binutils.leb128 import encode_signed, encode_unsigned
from compiler.backend.names import name_of
from compiler.backend.selection import Selector
from compiler.debug.entries import Address, Program
from compiler.ir.model import Symbol, Value
from compiler.sema.tree import Entity
from compiler.target import RV32, Target

# DWARF's operations.
_ADDRESS, _FETCH, _CONSTANT_4, _CONSTANT_8, _SIGNED = b"\x03", b"\x06", b"\x0c", b"\x0e", b"\x11"
_AND, _DIVIDE, _PLUS, _IN_FRAME, _IN_THREAD = b"\x1a", b"\x1b", b"\x23", b"\x91", b"\x9b"
FRAME_BASE = Program([b"\x9c"])  # The caller's stack pointer, from which slots are measured.


def static_place(symbol: Symbol, target: Target) -> Program | None:
    if not symbol.is_thread_local:
        return Program([_ADDRESS, Address(name_of(symbol))])
    if target.name == RV32:
        return None
    constant = _CONSTANT_8 if target.word == 8 else _CONSTANT_4
    return Program([constant, Address(f"{name_of(symbol)}@dtpoff"), _IN_THREAD])


def in_frame(offset: int) -> bytes:
    return _IN_FRAME + encode_signed(offset)


class Frame:
    """That of the function just written, at -O0. `locations.py` serves the other levels."""

    def __init__(self, selector: Selector | None = None) -> None:
        self._offsets: dict[object, int] = {}
        if selector is not None and selector.options.optimisation == "0":
            for value in selector.function.source.slots:
                place = selector.places.get(value.index)
                if place is not None and place.slot is not None:
                    self._offsets[value] = place.slot.offset + place.offset

    def place_of(self, entity: Entity) -> Program | None:
        holder = entity.storage.slot if entity.storage else entity.address_slot
        code = self._address(holder or entity.slot)
        return Program([code + _FETCH * bool(holder)]) if code else None

    def count_of(self, size_holder: object, element_size: object) -> Program | None:
        """Of a variable-length array. `element_size` is a number, or the entity that holds it."""
        whole = self._contents(size_holder)
        if isinstance(element_size, int):
            element = _SIGNED + encode_signed(element_size) if element_size > 0 else b""
        else:
            element = self._contents(element_size)
        return Program([whole + element + _DIVIDE]) if whole and element else None

    def _contents(self, entity: object) -> bytes:
        code = self._address(entity.slot) if isinstance(entity, Entity) else b""
        return code and code + _FETCH

    def _address(self, slot: object) -> bytes:
        if slot in self._offsets:
            return in_frame(self._offsets[slot])
        if not self._offsets or not isinstance(slot, Value) or slot.replacement is None:
            return b""
        # It is aligned beyond the frame, so lies somewhere in a larger slot.
        room = self._address(slot.replacement.operands[0].operands[0])
        rounding = _PLUS + encode_unsigned(slot.alignment - 1)
        return room and room + rounding + _SIGNED + encode_signed(-slot.alignment) + _AND
