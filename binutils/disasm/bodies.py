"""A function, and its instructions in a form that does not depend on where anything lies."""

# Compiled by mypyc.

from bisect import bisect_left
from typing import Final, final

from binutils.arch import lifting
from binutils.arch.lifting import CONTROL, MARK, Lifter, Op, Ref, Starts
from binutils.disasm.memory import Area, Memory

# How a function came to be known.
SYMBOL: Final = "symbol"
FRAME: Final = "frame"
CODE: Final = "code"

_LONGEST_STUB: Final = 16
_BOUNDS_CHECKS: Final = (
    "ja ",
    "jbe ",
    "jae ",
    "jb ",
    "bltu ",
    "bgeu ",
    "b.hi ",
    "b.ls ",
    "bhi ",
    "bls ",
)
_GUARDED_REACH: Final = 5  # In instructions.
_LANDING_PADS: Final = ("endbr64", "endbr32", "bti c")


@final
class Function:
    """`parts` are ranges of addresses: the first holds the entry, the others cold code."""

    def __init__(self, address: int, size: int, origin: str, names: list[str]) -> None:
        self.address = address
        self.size = size
        self.origin = origin
        self.names = names  # The best first.
        self.parts = [(address, address + size)]
        self.tables: dict[int, list[int]] = {}  # Jump tables, with their entries' targets.
        # The rest is filled in by `Reader.summarize`.
        self.shape = 0  # A hash of all but the references that leave the function.
        self.refs: list[Ref] = []  # Those references.
        self.length = 0  # In instructions.
        self.calls: list[int] = []
        self.jumps: list[int] = []
        self.branches: list[int] = []  # Those of the jumps that are conditional.
        self.returns = False
        self.jumps_indirectly = False

    def __repr__(self) -> str:
        return f"<Function {self.name!r} at {self.address:#x}, {self.size} bytes>"

    @property
    def name(self) -> str | None:
        return self.names[0] if self.names else None

    @property
    def leaves(self) -> bool:
        """Whether it has a way out other than a call."""
        return self.returns or self.jumps_indirectly or len(self.jumps) > 0

    def holds(self, address: int) -> bool:
        for start, end in self.parts:  # noqa: SIM110 (a generator is slow in compiled code)
            if start <= address < end:
                return True
        return False


@final
class Body:
    """The instructions that do something, and the entries of the jump tables they use."""

    def __init__(self, function: Function, lifted: list[Op]) -> None:
        self.function = function
        self.ops: list[Op] = []
        self._index_at: dict[int, int] = {}
        self._starts: list[int] = []
        for position, op in enumerate(lifted):
            self._index_at[op.address] = len(self.ops)
            if op.flow > lifting.PADDING and not _jumps_to_next(lifted, position):
                if op.refs and op.refs[-1].size == 0:
                    op.refs[-1].is_guarded = self._is_guarded()
                self.ops.append(op)
        if function.tables:
            self._append_cases()

    def _append_cases(self) -> None:
        tables = self.function.tables
        numbers: dict[int, int] = {}
        for op in self.ops:
            if op.refs and op.refs[-1].target in tables:
                number = numbers.setdefault(op.refs[-1].target, len(numbers) + 1)
                before, _, after = op.text.rpartition(MARK)
                op.text, op.refs = f"{before}table{number}{after}", op.refs[:-1]
        for address, number in numbers.items():
            for case, target in enumerate(tables[address]):
                text = f"table{number}[{case}]: {MARK}"
                self.ops.append(Op(address, 0, text, lifting.CASE, [Ref(target, CONTROL)]))

    def place_of(self, op: Op, ref: Ref) -> int:
        """The index of the instruction that a reference leads to; -1 if it leaves the function."""
        function = self.function
        if ref.literal or (ref.target == function.address and op.flow <= lifting.CALL):
            return -1
        if op.flow == lifting.CASE and ref.target == function.address + function.size:
            return len(self.ops)  # Where clang sends the cases that cannot happen.
        return self._index_at.get(ref.target, -1)

    def destinations(self) -> set[int]:
        """The indexes of the instructions that others lead to."""
        return {self.place_of(op, ref) for op in self.ops for ref in op.refs} - {-1}

    def plain_texts(self) -> list[str]:
        """Empty for an instruction that has references."""
        return ["" if op.refs else op.text for op in self.ops]

    def _is_guarded(self) -> bool:
        """Whether the next instruction closely follows a bounds check."""
        for position in range(len(self.ops) - 1, max(0, len(self.ops) - _GUARDED_REACH) - 1, -1):
            if self.ops[position].flow > lifting.NEXT:
                return self.ops[position].text.startswith(_BOUNDS_CHECKS)
        return False

    def index_near(self, address: int) -> int:
        """The index of the first instruction at or after an address."""
        self._starts = self._starts or sorted(self._index_at)
        position = bisect_left(self._starts, address)
        return self._index_at[self._starts[position]] if position < len(self._starts) else -1


def _jumps_to_next(ops: list[Op], position: int) -> bool:
    """Assemblers jump over long padding."""
    if ops[position].flow != lifting.JUMP:
        return False
    destination = ops[position].destination
    for following in range(position + 1, len(ops)):
        if ops[following].address == destination:
            return True
        if ops[following].flow != lifting.PADDING:
            break
    return False


@final
class Reader:
    """Lifts code, and looks through the PLT and the GOT to what they lead to."""

    def __init__(self, memory: Memory, lifter: Lifter) -> None:
        self.memory = memory
        self.lifter = lifter
        self.stubs: dict[int, int] = {}
        self.starts = Starts()

    def lift(self, parts: list[tuple[int, int]]) -> list[Op]:
        by_area: dict[Area, list[tuple[int, int]]] = {}
        for part in parts:
            area = self.memory.area_at(part[0])
            if area is not None and area.data:
                by_area.setdefault(area, []).append((part[0], min(part[1], area.end)))
        ops: list[Op] = []
        for area, ranges in by_area.items():
            ops += self.lifter.lift(area.data, area.start, ranges)
        return ops

    def find_stubs(self, start: int, end: int) -> None:
        """A stub loads a slot of the GOT, and goes there."""
        entry = start
        for op in self.lift([(start, end)]):
            target = self.memory.slots.get(op.refs[0].target) if op.refs else None
            if target is not None and op.address - entry < _LONGEST_STUB:
                self.stubs[entry] = target
            if op.flow != lifting.JOINED and op.text not in _LANDING_PADS:
                entry = op.address + op.size

    def body(self, function: Function) -> Body:
        ops = self.lift(function.parts)
        stubs, slots = self.stubs, self.memory.slots
        for op in ops:
            for ref in op.refs:
                if ref.target in stubs:
                    ref.target = stubs[ref.target]
                elif ref.size != CONTROL and not ref.literal and ref.target in slots:
                    ref.is_base = ref.is_base or ref.target in self.memory.base_slots
                    ref.target, ref.size = slots[ref.target], 0
                    op.text = op.text.replace(MARK, MARK + "@got", 1)
        return Body(function, ops)

    def summarize(self, function: Function) -> None:
        body = self.body(function)
        shape: list[object] = []
        function.refs, function.calls, function.jumps, function.branches = [], [], [], []
        for op in body.ops:
            shape.append(op.text)
            if op.flow == lifting.RETURN:
                function.returns = True
            elif op.flow == lifting.INDIRECT_JUMP:
                function.jumps_indirectly = True
            for ref in op.refs:
                place = body.place_of(op, ref)
                if place >= 0:
                    shape.append(place)
                else:
                    _note_leaving(function, op, ref)
        function.shape = hash(tuple(shape))
        function.length = len(body.ops)


def _note_leaving(function: Function, op: Op, ref: Ref) -> None:
    function.refs.append(ref)
    if ref.size == CONTROL:
        (function.calls if op.flow == lifting.CALL else function.jumps).append(ref.target)
        if op.flow == lifting.BRANCH or op.flow == lifting.CASE:
            function.branches.append(ref.target)
