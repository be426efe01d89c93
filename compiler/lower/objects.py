"""Reading and writing objects, given the address and the expression that designates each.

The value of a struct or union is the address of a copy that is aligned and not volatile, which
is most often the object itself.
"""

# Compiled by mypyc.

from compiler.ir import ops
from compiler.ir.alias_classes import POINTER_CLASS, member_class
from compiler.ir.builder import Builder, address_of
from compiler.ir.model import ROOM, Local, Value
from compiler.ir.types import I8, I32, integer_of_size
from compiler.lower.bit_fields import BitField
from compiler.lower.buffers import buffer_flags
from compiler.lower.conversions import wrapped
from compiler.options import CompileOptions
from compiler.sema import tree
from compiler.sema.tree import Entity, Expression
from compiler.sema.types import ARRAY, ATOMIC, FLOAT, POINTER, RECORD, VOLATILE, CType, Member, Tag
from compiler.target import X86_64


def alignment_of(place: Expression) -> int:
    return place.alignment if place.form == tree.MEMBER else place.type.alignment


def alias_class(place: Expression, records: dict[Tag, int]) -> int:
    """`records` numbers the unit's structs."""
    if _may_be_punned(place):
        return 0
    type = POINTER_CLASS if place.type.kind == POINTER else place.type.ir_type
    whole = place
    while whole.form == tree.DEREFERENCE and isinstance(whole.detail, Expression):
        whole = whole.detail
    if whole.form == tree.MEMBER and isinstance(whole.detail, Member):
        tag = whole.operands[0].type.tag
        if tag is not None:
            record = records.setdefault(tag, len(records) + 1)
            return member_class(type, record, whole.number, whole is not place)
    return 0 if type == I8 else type


def _may_be_punned(place: Expression) -> bool:
    """As in GCC, what is plainly reached through a union may be any of the union's members."""
    while not place.type.may_alias and not place.type.is_union():
        is_cast = place.form == tree.CONVERT and place.operands[0].type.kind != POINTER
        if is_cast or not place.operands or place.form > tree.OPERATION:
            return False
        place = place.operands[0]
    return True


class Objects:
    def __init__(self, code: Builder, options: CompileOptions, records: dict[Tag, int]) -> None:
        self.code = code
        self.options = options
        self.records = records
        self.word_type = code.word_type
        self.has_alias_classes = options.strict_aliasing and options.optimisation != "0"
        self.busy_rooms: list[Value] = []
        self.free_rooms: dict[tuple[int, int], list[Value]] = {}

    def variable(self, entity: Entity) -> Value:
        slot = entity.slot
        if isinstance(slot, Value):
            return slot
        symbol, type = entity.symbol, entity.type
        if symbol is None:
            alignment = max(entity.alignment, type.alignment)
            if type.kind == ARRAY and type.size >= 16 and self.options.target.name == X86_64:
                alignment = max(alignment, 16)  # The psABI asks for it.
            made = entity.slot = self.code.slot(type.size, alignment, entity.name)
            if self.options.stack_protector:
                made.flags = buffer_flags(type, self.options.smallest_buffer)
            if entity.scopes:
                self.code.function.lifetimes[made] = entity.scopes
            self.note_room(made, entity)
            return made
        if not symbol.is_thread_local:
            return address_of(symbol, self.word_type)
        address = self.code.add(ops.THREAD_LOCAL, self.word_type, [])
        address.symbol = symbol
        return address

    def note_room(self, address: Value, entity: Entity) -> None:
        if self.options.debug and self.options.describes_variables and entity.name:
            address.locals = [Local(entity, None, ROOM)]

    # Room for values, which is used again once their statement is over.

    def room(self, type: CType) -> Value:
        alignment = max(type.alignment, type.plain.alignment)
        free = self.free_rooms.get((type.size, alignment))
        room = free.pop() if free else self.code.slot(type.size, alignment, "")
        self.busy_rooms.append(room)
        return room

    def release_rooms(self, kept: int) -> None:
        while len(self.busy_rooms) > kept:
            room = self.busy_rooms.pop()
            self.free_rooms.setdefault((room.number, room.alignment), []).append(room)

    def copied(self, address: Value, type: CType, alignment: int, flags: int) -> Value:
        room = self.room(type)
        alignment = min(alignment, room.alignment)
        self.code.bulk(ops.COPY_MEMORY, [room, address], type.size, alignment, flags)
        return room

    # Reading and writing.

    def read(self, address: Value, place: Expression) -> Value:
        type = place.type
        if type.kind > RECORD:
            return address
        if place.bit_width >= 0:
            return BitField(self.code, address, place).read()
        if type.qualifiers & ATOMIC:
            return self.from_bits(self.atomically(ops.ATOMIC_LOAD, [address], type), type)
        alignment = alignment_of(place)
        flags = ops.VOLATILE if type.qualifiers & VOLATILE else 0
        if type.kind == RECORD:
            is_fit = not flags and alignment >= type.plain.alignment
            return address if is_fit else self.copied(address, type, alignment, flags)
        value = self.load(address, type, alignment, flags)
        if self.has_alias_classes:
            value.number = alias_class(place, self.records)
        return value

    def load(self, address: Value, type: CType, alignment: int, flags: int) -> Value:
        if type.is_signed and type.ir_type < I32:
            flags |= ops.SIGNED
        return self.code.access(ops.LOAD, type.ir_type, [address], alignment, flags)

    def write(self, address: Value, place: Expression, value: Value) -> Value:
        """Gives what the object then holds."""
        type = place.type
        if place.bit_width >= 0:
            return BitField(self.code, address, place).write(value)
        alignment = alignment_of(place)
        flags = ops.VOLATILE if type.qualifiers & VOLATILE else 0
        if type.qualifiers & ATOMIC and type.kind != ARRAY:
            self.atomically(ops.ATOMIC_STORE, [address, self.to_bits(value, type)], type)
        elif type.kind >= RECORD:
            alignment = min(alignment, type.plain.alignment)
            self.code.bulk(ops.COPY_MEMORY, [address, value], type.size, alignment, flags)
        else:
            store = self.code.access(ops.STORE, type.ir_type, [address, value], alignment, flags)
            if self.has_alias_classes:
                store.number = alias_class(place, self.records)
        return value

    # Atomic objects move as integers of their size.

    def atomically(self, op: int, operands: list[Value], type: CType) -> Value:
        return self.code.access(op, integer_of_size(type.size), operands, type.size, 0)

    def to_bits(self, value: Value, type: CType) -> Value:
        bits = integer_of_size(type.size)
        if type.kind == FLOAT:
            if type.size <= 8:
                return self.code.add(ops.REINTERPRET, bits, [value])
            room = self.room(type)
            self.code.bulk(ops.ZERO_MEMORY, [room], type.size, room.alignment, 0)
            self.code.access(ops.STORE, type.ir_type, [room, value], room.alignment, 0)
            value = room
        elif type.kind != RECORD:
            return value
        return self.code.access(ops.LOAD, bits, [value], type.plain.alignment, 0)

    def from_bits(self, bits: Value, type: CType) -> Value:
        if type.kind != FLOAT and type.kind != RECORD:
            return wrapped(self.code, bits, type) if type.is_signed else bits
        if type.kind == FLOAT and type.size <= 8:
            return self.code.add(ops.REINTERPRET, type.ir_type, [bits])
        room = self.room(type)
        self.code.access(ops.STORE, integer_of_size(type.size), [room, bits], room.alignment, 0)
        return room if type.kind == RECORD else self.load(room, type, room.alignment, 0)
