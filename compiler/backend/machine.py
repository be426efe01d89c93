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

from collections.abc import Callable
from typing import Final, final

from compiler.ir.model import Function, Position
from compiler.ir.types import I8, I16, I32

NONE: Final = -1
IN_MEMORY: Final = -2  # The allocator has put `address` in the place of `second`.
FIRST_VIRTUAL: Final = 64

# Kinds of instruction.
PLAIN: Final = 0
MOVE: Final = 1  # result <- first, within one class of registers. It may vanish.
PHI_MOVE: Final = 2  # A MOVE whose two registers should become one.
CALL: Final = 3
RETURN: Final = 4  # The writer makes it an epilogue. A tail call has the text of its jump.
INLINE: Final = 5  # Inline assembly; see `Instruction.parts`.
JUMP: Final = 6  # Always, and the next one sometimes, to `target`.
BRANCH: Final = 7
INDIRECT: Final = 8  # To any block of the `table`.
LAZY: Final = 9  # It is not done here, but wherever its result is needed.
SPILL: Final = 10  # A store that the allocator may yet find needless.

# Flags of an instruction.
TIED: Final = 1  # `result` and `first` must be the same real register.
COMMUTES: Final = 2  # `first` and `second` may change places.
EARLY: Final = 4  # It writes `result` and `clobbers` before it has read all its operands.
TAKES_MEMORY: Final = 8  # `second` may become an address.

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
        self.rank = 0  # Higher ones lie nearer to the return address.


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
        self.target: MachineBlock | None = None
        self.defines = NONE  # The virtual register whose value the allocator may have to store.

    def copy(self) -> "Instruction":
        made = Instruction(self.text, self.type, self.result, self.first, self.second)
        made.kind, made.flags, made.immediate = self.kind, self.flags, self.immediate
        made.address, made.base, made.index = self.address, self.base, self.index
        made.reads, made.clobbers, made.parts = self.reads, self.clobbers, self.parts
        made.position, made.target = self.position, self.target
        return made


@final
class Traits:
    """What the shared passes may assume of an instruction's text. At first, nothing."""

    def __init__(self) -> None:
        self.may_move = False  # The next five, and its operands, say all that it depends on.
        self.latency = 1
        self.is_load = False  # If it has an address.
        self.is_store = False
        self.reads_flags = False
        self.sets_flags = False
        self.is_constant = False  # Its result depends only on its immediate and its address.
        self.cost = 1  # Of a constant, in instructions; 0 if it is not worth a register.
        self.grows = False  # A long immediate takes one more.
        self.quiet_text = ""  # The same constant, made without changing the flags.
        self.opposite = ""  # Of a BRANCH.
        # The bytes read if an operand becomes an address: 0 for the type's, NONE if it may not.
        self.first_width = NONE
        self.second_width = NONE
        self.first_text = ""  # With an address in the place of `first`.
        self.update_text = ""  # With one in the place of a TIED result.


@final
class Loop:
    def __init__(self, header: "MachineBlock") -> None:
        self.header = header
        self.parent: Loop | None = None
        self.members: list[MachineBlock] = []  # Backwards. A header stands for an inner loop.
        self.entries = 0.0  # How often it is entered.
        # The rest is the allocator's.
        self.start = 0
        self.end = 0
        self.taken = 0  # The real registers that are named, or are homes, somewhere within.
        self.idle = 0  # The homes of values that pass through it unused.
        self.room = [FIRST_VIRTUAL, FIRST_VIRTUAL]  # How many integers and floats more would fit.


@final
class MachineBlock:
    """It ends in BRANCHes and a JUMP, until `tidying.py` lets it fall through, or in an INDIRECT.

    A block in a table has no other predecessor until registers are allocated.
    """

    def __init__(self, index: int, label: str) -> None:
        self.index = index
        self.label = label
        self.is_labelled = False  # Something names its label.
        self.instructions: list[Instruction] = []
        self.predecessors: list[MachineBlock] = []
        self.successors: list[MachineBlock] = []
        self.frequency = 1.0  # Relative to the entry.
        self.symbol = ""  # Another label, if the program takes its address.
        self.table: list[MachineBlock] = []
        self.is_detour = False  # It was made for an edge, and has no place yet.
        self.is_bare = False  # It runs without the function's frame.
        self.makes_frame = False  # It starts with the prologue.
        self.is_aligned = False
        self.is_for_size = False  # Its frequency is only a weight, so those of edges do not add up.
        self.watched: dict[
            int, int
        ] = {}  # Who adds a virtual register learns where it is on entry.
        # The rest is the allocator's.
        self.loop: Loop | None = None
        self.start = 0
        self.end = 0
        self.live_in: list[int] = []
        self.live_out: list[int] = []
        self.taken = 0  # The real registers that are named, or are homes, somewhere within.
        self.through = 0  # Those that are homes from its start to its end.


@final
class Labels:
    def __init__(self) -> None:
        self.count = 0

    def new(self) -> str:
        self.count += 1
        return f".LB{self.count}"


@final
class MachineFunction:
    def __init__(self, source: Function, labels: "Labels") -> None:
        self.source = source
        self.labels = labels
        self.loops: list[Loop] = []  # Outer ones first.
        self.blocks: list[MachineBlock] = []
        self.types = [0] * FIRST_VIRTUAL  # Of each register.
        self.limits: dict[int, int] = {}  # For a few virtual registers, the only real ones allowed.
        self.slots: list[Slot] = []  # The LOCAL ones.
        self.guard: Slot | None = None  # The stack protector's, which is not among those.
        self.tables: list[tuple[str, list[MachineBlock]]] = []  # Jump tables, with their labels.
        # Its offset is the size of the stack arguments of calls; `alloca` gives what lies above.
        self.above_arguments = Slot(OUTGOING, 0, 1)
        self.has_calls = False
        self.calls_setjmp = False
        self.uses_got = False  # Where that takes a register.
        self.needs_frame_pointer = False  # The stack pointer moves, or the frame's address is used.
        self.has_frame_pointer = False
        self.is_for_size = False
        self.has_volatile = False  # Or atomic operations.
        self.has_assembly = False
        self.spare_registers: list[int] = []  # Those of `Machine`'s last two that it may allocate.
        self.popped = 0  # The bytes of arguments that it takes off the stack as it returns.
        self.written = 0  # After allocation, the mask of the real registers that it writes.

    def new_register(self, type: int) -> int:
        self.types.append(type)
        return len(self.types) - 1

    def new_block(self, frequency: float) -> MachineBlock:
        block = MachineBlock(len(self.blocks), self.labels.new())
        block.frequency, block.is_for_size = frequency, self.is_for_size
        self.blocks.append(block)
        return block

    def new_slot(self, size: int, alignment: int) -> Slot:
        slot = Slot(LOCAL, size, alignment)
        self.slots.append(slot)
        return slot


@final
class Machine:
    """A target's registers, and the instructions that the shared code makes for itself."""

    def __init__(self, word_type: int, integers: list[int], floats: list[int], saved: int) -> None:
        """`integers` and `floats` are for the allocator, best first; calls keep those in `saved`.

        Masks are quickest below bit 62.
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
        self.hot_alignment = 1  # Of functions and loops, where speed comes first.
        self.takes_memory = False  # Arithmetic may have an operand there.
        self.move_cost = 1.0  # These two are in loads.
        self.save_cost = 2.0  # Of saving and restoring a register.
        self.short_registers = -1  # The mask of those that instructions name in fewer bytes.
        self.long_cost = 0.0  # Of naming another once.
        self.least_scheduled = 0.0  # The frequency from which a block's order matters.
        self.rotates = False  # Temporaries take turns in registers, to leave the scheduler free.
        self.tail_jump = ""  # With {i}.
        self.indirect_tail_jump = ""  # With {a}.
        self.describe: Callable[[str], Traits] | None = None
        self.known_traits: dict[str, Traits] = {}
        self.frame_register = NONE
        self.got_register = NONE

    def traits(self, text: str) -> Traits:
        traits = self.known_traits.get(text)
        if traits is None:
            assert self.describe is not None
            traits = self.known_traits[text] = self.describe(text)
        return traits

    def price(self, constant: Instruction) -> int:
        traits = self.traits(constant.text)
        return traits.cost + 1 if traits.grows and len(constant.immediate) > 4 else traits.cost


def mask_of(registers: list[int]) -> int:
    mask = 0
    for register in registers:
        mask |= 1 << register
    return mask
