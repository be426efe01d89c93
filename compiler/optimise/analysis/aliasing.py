"""Which memory an access touches, and whether two accesses may touch the same.

An address is a base and a constant offset. Its root is the slot, global or parameter that it was
computed from. A root is private if every use of its address is in plain sight, so that no pointer
of unknown origin reaches it, nor, if it is a slot, any call.
"""

# Compiled by mypyc.

from typing import Final, final

from compiler.ir import ops
from compiler.ir.alias_classes import classes_meet
from compiler.ir.builder import address_of, constant
from compiler.ir.effects import calls_setjmp, is_opaque
from compiler.ir.model import WEAK, Block, Function, Symbol, Value, resolved
from compiler.ir.types import SIZES, Signature
from compiler.optimise.analysis.hidden_statics import taken_symbols
from compiler.optimise.context import Context

_MOST_ADDITIONS: Final = 6
_MOST_LOOKED_BACK: Final = 60
_FARTHEST: Final = 1 << 24

# Kinds of root.
UNKNOWN: Final = 0
PARAMETER: Final = 1
STATIC: Final = 2
FRAME: Final = 3
CONSTANT: Final = 4


@final
class Access:
    """With no `base` it is a call or the like, and may touch all that is not private."""

    def __init__(self, value: Value, reads: bool, writes: bool) -> None:
        self.value = value
        self.reads = reads
        self.writes = writes
        self.base: object = None  # A value, or a global's symbol.
        self.offset = 0
        self.size = 0
        self.alias_class = 0
        self.root: object = None
        self.kind = UNKNOWN
        self.is_private = False
        self.is_volatile: bool = value.flags & ops.VOLATILE != 0 and value.op <= ops.ZERO_MEMORY
        self.is_signed: bool = value.flags & ops.SIGNED != 0

    def is_same_place(self, other: "Access") -> bool:
        return self.base is other.base and self.offset == other.offset and self.size == other.size

    def covers(self, other: "Access") -> bool:
        is_within = 0 <= other.offset - self.offset <= self.size - other.size
        return self.base is other.base and is_within

    def address(self, word_type: int, made: list[Value]) -> Value:
        """Its address, computed afresh. What that takes is added to `made`."""
        base = self.base
        if isinstance(base, Symbol):
            return address_of(base, word_type, self.offset)
        assert isinstance(base, Value)
        if not self.offset:
            return base
        made.append(Value(ops.ADD, word_type, [base, constant(word_type, self.offset)]))
        made[-1].position = self.value.position
        return made[-1]

    def may_touch(self, other: "Access") -> bool:
        """`other` has a base. A base that both name must stand for the same address in both."""
        if other.kind == CONSTANT and self.writes:
            return False
        if self.base is None:
            return not other.is_private or other.kind != FRAME
        if self.base is other.base:
            return -other.size < other.offset - self.offset < self.size
        if self.root is not other.root:
            if self.is_private or other.is_private:
                return False
            # What the caller passes may point at a global, but not into this frame.
            least, most = min(self.kind, other.kind), max(self.kind, other.kind)
            if least >= STATIC or (least == PARAMETER and most == FRAME):
                return False
        return classes_meet(self.alias_class, other.alias_class)


@final
class Aliases:
    """`blocks` are in reverse post-order. Addresses made after this was must not be asked about."""

    def __init__(self, function: Function, blocks: list[Block], context: Context) -> None:
        self.context = context
        self._function = function
        self._taken: set[Symbol] | None = None
        self._origins: dict[Value, Value] = {}  # For each address, a root that may be private.
        self._escaped: set[Value] = set()
        for slot in function.slots:
            self._origins[slot] = slot
        for parameter in function.parameters:
            if parameter.flags & ops.RESTRICT:
                self._origins[parameter] = parameter
        if self._origins and calls_setjmp(function):
            self._origins = {}
        if self._origins:
            self._trace(blocks)

    def add_accesses(self, value: Value, accesses: list[Access]) -> None:
        op = value.op
        if op == ops.LOAD:
            accesses.append(self.access(value, 0, False))
        elif ops.STORE <= op <= ops.ZERO_MEMORY:
            if op == ops.COPY_MEMORY:
                accesses.append(self.access(value, 1, False))
            accesses.append(self.access(value, 0, True))
        elif op == ops.CALL:
            writes = call_writes(value)
            if writes or call_reads(value):
                accesses.append(Access(value, True, writes))
        elif is_opaque(value):
            accesses.append(Access(value, True, True))

    def access(self, value: Value, operand: int, writes: bool) -> Access:
        access = Access(value, not writes, writes)
        if value.op <= ops.STORE:
            access.size = SIZES[value.memory_type]
            access.alias_class = value.number
        else:
            access.size = value.number
        self.locate(access, value.operands[operand])
        return access

    def locate(self, access: Access, address: Value) -> None:
        address = resolved(address)
        for _ in range(_MOST_ADDITIONS):
            if address.op != ops.ADD or not _is_offset(address.operands[1]):
                break
            access.offset += address.operands[1].number
            address = resolved(address.operands[0])
        if address.op == ops.GLOBAL:
            access.base = address.symbol
            access.offset += address.number
        else:
            access.base = address
        origin = self._origins.get(address) if self._origins else None
        access.is_private = origin is not None and origin not in self._escaped
        root = origin if access.is_private else _root_of(address)
        if root is None:
            return
        symbol = root.symbol
        if symbol is None:
            access.root = root
            access.kind = FRAME if root.op == ops.SLOT else PARAMETER
        elif symbol.alias_of is None:
            datum = self.context.data.get(symbol)
            is_constant = datum is not None and datum.is_constant and not symbol.section
            access.root = symbol
            access.kind = CONSTANT if is_constant and self.context.is_final(symbol) else STATIC
            access.is_private = symbol in self.context.hidden and not self._is_taken(symbol)

    def _is_taken(self, symbol: Symbol) -> bool:
        """A pass may have made a phi of its address since the module was looked through."""
        if self._taken is None:
            self._taken = taken_symbols(self._function)
        return symbol in self._taken

    def is_within_object(self, access: Access) -> bool:
        """If so it cannot trap."""
        base, size = access.base, 0
        if isinstance(base, Symbol):
            datum = self.context.data.get(base)
            size = datum.size if datum is not None and base.binding != WEAK else 0
        elif isinstance(base, Value) and base.op == ops.SLOT:
            size = base.number
        return 0 <= access.offset <= size - access.size

    def accesses_before(self, block: Block) -> list[Access]:
        """Some that are sure to be made by the block's end, with no call since to free them."""
        accesses: list[Access] = []
        budget = _MOST_LOOKED_BACK
        while True:
            for number in range(len(block.values) - 1, -1, -1):
                value = block.values[number]
                budget -= 1
                if budget < 0 or is_opaque(value):
                    return accesses
                if value.op == ops.LOAD or value.op == ops.STORE:
                    self.add_accesses(value, accesses)
            if len(block.predecessors) != 1:
                return accesses
            block = block.predecessors[0]

    def _trace(self, blocks: list[Block]) -> None:
        origins = self._origins
        choices: list[Value] = []
        for block in blocks:
            for value in block.values:
                if value.op == ops.PHI or value.op == ops.SELECT:
                    choices.append(value)
                for place, operand in enumerate(value.operands):
                    if operand.op <= ops.PHI and operand.op != ops.CONSTANT and operand in origins:
                        self._note_use(value, place, origins[operand])
        for choice in choices:
            self._check_choice(choice)

    def _note_use(self, user: Value, place: int, origin: Value) -> None:
        op = user.op
        if op == ops.SUBTRACT and place == 1:
            # The distance between two of its addresses is a mere number.
            if self._origins.get(user.operands[0]) is origin:
                del self._origins[user]
            else:
                self._escaped.add(origin)
        elif op == ops.ADD and user in self._origins:
            self._escaped.add(origin)
            self._escaped.add(self._origins[user])
        elif op == ops.ADD or op == ops.SUBTRACT or op == ops.PHI or (op == ops.SELECT and place):
            self._origins[user] = origin
        elif ops.LOAD <= op <= ops.ZERO_MEMORY:
            if (op == ops.STORE and place == 1) or user.flags & ops.VOLATILE:
                self._escaped.add(origin)
        elif not ops.EQUAL <= op <= ops.ABOVE_EQUAL:
            self._escaped.add(origin)

    def _check_choice(self, choice: Value) -> None:
        """A phi was taken to be of one root before all its operands were known."""
        origin = self._origins.get(choice)
        for operand in choice.operands if choice.op == ops.PHI else choice.operands[1:]:
            other = self._origins.get(operand)
            if other is not origin and operand.op != ops.UNDEFINED:
                if origin is not None:
                    self._escaped.add(origin)
                if other is not None:
                    self._escaped.add(other)


def _root_of(address: Value) -> Value | None:
    """In a sum either operand may be the pointer, unless one is plainly an object or an index."""
    for _ in range(_MOST_ADDITIONS):
        if address.op != ops.ADD:
            return address if ops.SLOT <= address.op <= ops.PARAMETER else None
        left, right = resolved(address.operands[0]), resolved(address.operands[1])
        if _is_index(right) or (_is_object(left) and right.op != ops.SUBTRACT):
            address = left
        elif _is_index(left) or (_is_object(right) and left.op != ops.SUBTRACT):
            address = right
        else:
            break
    return None


def _is_offset(value: Value) -> bool:
    return value.op == ops.CONSTANT and -_FARTHEST < value.number < _FARTHEST


def _is_object(value: Value) -> bool:
    return value.op == ops.SLOT or value.op == ops.GLOBAL


def _is_index(value: Value) -> bool:
    op = value.op
    if op == ops.CONSTANT or op == ops.EXTEND or op == ops.EXTEND_SIGNED:
        return True
    is_scaled = op == ops.SHIFT_LEFT or op == ops.MULTIPLY
    return is_scaled and not ops.SUBTRACT <= value.operands[0].op <= ops.SHIFT_RIGHT_SIGNED


def call_writes(call: Value) -> bool:
    """If not, it has no effect, and is sure to return. One that gives no value may be of use only
    for the aggregate that it stores."""
    callee = call.operands[0]
    symbol = callee.symbol
    return callee.op != ops.GLOBAL or symbol is None or symbol.writes_memory or not call.type


def call_reads(call: Value) -> bool:
    symbol, signature = call.operands[0].symbol, call.detail
    if symbol is None or symbol.reads_memory or not isinstance(signature, Signature):
        return True
    return len([passed for passed in signature.parameters if passed.shape is not None]) > 0
