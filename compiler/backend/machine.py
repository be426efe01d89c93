"""Machine code: instructions over virtual registers, and what a target says of its real ones.

A register is a number. Those below FIRST_VIRTUAL are the target's own, and a set of them is a
mask. A virtual register may be written more than once. A real one is named only from the
instruction that writes it to the last that reads it, within one block; a MOVE connects the two.

A selector need not say more of an instruction than its text, operands, TIED, COMMUTES and EARLY.
From the text, the target's `traits.py` tells the shared passes its latency, its use of the flags
and of memory, and which operands may be spill slots. A mnemonic that it lacks is left as it is.

- A constant or an address that one instruction, of however many lines, makes from no register is
  shared, kept out of loops and made again as registers allow. So select it anew at each use.
- A jump names its target in `immediate` or by way of `Selector.jump_table`, so that its edge can
  be split. `traits.py` knows its opposite.
- `calls.py` makes tail calls out of what `Selector.call` gives.
- Peepholes on real registers go in `Writer.polish`.
"""

# Compiled by mypyc.

from typing import Final, final

from compiler.ir.model import Function, Position
from compiler.ir.types import F32, I8, I16, I32

NONE: Final = -1
IN_MEMORY: Final = -2  # The allocator has put `address` in the place of `second`.
FIRST_VIRTUAL: Final = 64

# Kinds of instruction.
PLAIN: Final = 0
MOVE: Final = 1  # result <- first, within one class of registers. It may vanish.
PHI_MOVE: Final = 2  # A MOVE whose two registers should become one.
CALL: Final = 3
RETURN: Final = 4  # The writer makes it an epilogue.
INLINE: Final = 5  # Inline assembly; see `Instruction.parts`.

# Flags of an instruction.
TIED: Final = 1  # `result` and `first` must be the same real register.
COMMUTES: Final = 2  # `first` and `second` may change places.
EARLY: Final = 4  # It writes `result` and `clobbers` before it has read all its operands.
TAKES_MEMORY: Final = 8  # `second` may become an address.
FINAL_COPY: Final = 16  # A PHI_MOVE that only more like it, and the jump, follow in its block.

# Areas of a frame.
LOCAL: Final = 0  # Offsets are from the caller's stack pointer, and set after allocation.
INCOMING: Final = 1  # Offsets are from the caller's stack pointer.
OUTGOING: Final = 2  # Offsets are from the stack pointer.


class BackendError(Exception):
    """Something in the source that this target cannot do."""

    def __init__(self, message: str, position: Position | None) -> None:
        super().__init__(message)
        self.message = message
        self.position = position


@final
class Slot:
    def __init__(self, area: int, size: int, alignment: int, offset: int = 0) -> None:
        self.area = area
        self.size = size
        self.alignment = alignment
        self.offset = offset
        self.name = ""  # Of the variable in it, for a comment.


@final
class Address:
    """The sum of all its parts. It never changes, so instructions may share it."""

    def __init__(
        self, base: int = NONE, offset: int = 0, slot: Slot | None = None, symbol: str = ""
    ) -> None:
        self.base = base
        self.offset = offset
        self.slot = slot  # In the place of a base.
        self.symbol = symbol  # As the assembler is to see it.
        self.index = NONE
        self.scale = 1

    def plus(self, distance: int) -> "Address":
        if distance == 0:
            return self
        moved = Address(self.base, self.offset + distance, self.slot, self.symbol)
        moved.index = self.index
        moved.scale = self.scale
        return moved


@final
class Instruction:
    """`text` is its assembly, with a newline between lines if it has several, and with:

    {r} {a} {b}   `result`, `first` and `second`, under their names for `type`
    {a1} {r8}...  the same under their names for that many bytes
    {m}           the address
    {i}           `immediate`, which is any text
    {s}           the target's suffix for `type`
    """

    def __init__(self, text: str, type: int, result: int, first: int, second: int) -> None:
        self.kind = PLAIN
        self.text = text
        self.type = type
        self.flags = 0
        self.result = result
        self.first = first
        self.second = second
        self.immediate = ""
        self.address: Address | None = None
        self.base = NONE  # The address's registers, for the allocator to replace.
        self.index = NONE
        self.reads = 0  # Masks of the real registers that it reads and writes besides.
        self.clobbers = 0
        self.parts: list[str | Address] | None = None
        self.position: Position | None = None


@final
class MachineBlock:
    """Nothing but jumps follows its first jump. One may overwrite a temporary of its own."""

    def __init__(self, index: int, label: str) -> None:
        self.index = index
        self.label = label
        self.is_labelled = False  # Something names its label.
        self.instructions: list[Instruction] = []
        self.predecessors: list[MachineBlock] = []
        self.successors: list[MachineBlock] = []
        self.frequency = 1.0  # Relative to the entry.
        self.live_out: list[int] = []  # Only the virtual registers whose home is a real one.


@final
class MachineFunction:
    def __init__(self, source: Function) -> None:
        self.source = source
        self.blocks: list[MachineBlock] = []
        self.types = [0] * FIRST_VIRTUAL  # Of each register.
        self.limits: dict[int, int] = {}  # For a few virtual registers, the only real ones allowed.
        self.slots: list[Slot] = []  # The LOCAL ones.
        self.tables: list[tuple[str, list[str]]] = []  # Jump tables: a label and the targets.
        # Its offset is the size of the stack arguments of calls; `alloca` gives what lies above.
        self.above_arguments = Slot(OUTGOING, 0, 1)
        self.has_calls = False
        self.calls_setjmp = False
        self.uses_got = False  # Where that takes a register.
        self.needs_frame_pointer = False  # The stack pointer moves, or the frame's address is used.
        self.popped = 0  # The bytes of arguments that it takes off the stack as it returns.
        self.written = 0  # After allocation, the mask of the real registers that it writes.

    def new_register(self, type: int) -> int:
        self.types.append(type)
        return len(self.types) - 1

    def new_slot(self, size: int, alignment: int) -> Slot:
        slot = Slot(LOCAL, size, alignment)
        self.slots.append(slot)
        return slot


@final
class Machine:
    """A target's registers, and the instructions that the shared code makes for itself."""

    def __init__(self, word_type: int, integers: list[int], floats: list[int], saved: int) -> None:
        """`integers` and `floats` are for the allocator, best first; calls keep those in `saved`.

        The first two of each serve only within blocks. Masks are quickest below bit 62.
        """
        self.word_type = word_type
        self.integers = integers
        self.floats = floats
        self.integer_mask = mask_of(integers)
        self.float_mask = mask_of(floats)
        self.saved = saved
        self.call_clobbers = (self.integer_mask | self.float_mask) & ~saved
        self.names: dict[int, list[str]] = {}  # By size in bytes (0 for any other), then number.
        self.suffixes: dict[int, str] = {}  # These five are by type.
        self.moves: dict[int, str] = {}  # With {r} and {a}. Only types that a register can hold.
        self.loads: dict[int, str] = {}  # With {r} and {m}. I8 and I16 are extended with zeros.
        self.signed_loads: dict[int, str] = {}
        self.stores: dict[int, str] = {}  # With {a} and {m}.
        self.load_address = ""  # With {r} and {m}.
        self.jump = ""  # With {i}.
        self.byte_registers = 0  # If only some can store a byte, their mask.
        self.allows_misalignment = False
        self.copy_types = {1: I8, 2: I16, 4: I32}  # What may carry that many bytes of a copy.
        self.code_alignment = 1

    def order(self, type: int) -> list[int]:
        return self.floats if type >= F32 else self.integers


def mask_of(registers: list[int]) -> int:
    mask = 0
    for register in registers:
        mask |= 1 << register
    return mask
