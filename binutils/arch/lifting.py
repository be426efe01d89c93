"""Instructions freed of their addresses, so that code can be compared wherever it lies.

Lifting turns each operand that is, or may be, an address into a `Ref`, and leaves a `MARK` in
its place in the text. Each machine's `lift.make_lifter` returns a `Lifter`.
"""

# Compiled by mypyc.

from bisect import bisect_right
from typing import Final, final

from mypy_extensions import mypyc_attr

from binutils.elf import constants as c
from binutils.elf.file import ElfFile
from binutils.elf.symbols import Symbol

MARK: Final = "\0"

# What an instruction does to the flow of control. From JUMP on, the next one is not reached.
JOINED: Final = -1  # The half of a pair that the other half speaks for.
PADDING: Final = 0
NEXT: Final = 1
CALL: Final = 2
BRANCH: Final = 3
CASE: Final = 4  # No instruction, but an entry of a jump table.
JUMP: Final = 5
INDIRECT_JUMP: Final = 6
RETURN: Final = 7
STOP: Final = 8
INVALID: Final = 9
FLOWS: Final = {
    "next": NEXT,
    "call": CALL,
    "branch": BRANCH,
    "jump": JUMP,
    "return": RETURN,
    "stop": STOP,
    "data": INVALID,
}

POOL: Final = "literal"  # The text of the PADDING that stands for a literal among the code.

# The `size` of a reference that passes control. Any other is the bytes accessed, if known.
CONTROL: Final = -1

# Thread-local variables and other files' symbols get addresses where no file loads anything.
THREAD_BASE: Final = 0x0100_0000_0000_0000
UNDEFINED: Final = THREAD_BASE - 1
EXTERNAL_BASE: Final = 0x0200_0000_0000_0000


def is_thread_local(address: int) -> bool:
    """Or near it, as what the offsets of such variables count from is."""
    return abs(address - THREAD_BASE) >> 40 == 0


@final
class Ref:
    """`literal` is the operand as a plain number, if it may be just that and no address."""

    def __init__(self, target: int, size: int = 0, literal: str = "") -> None:
        self.target = target
        self.size = size
        self.literal = literal
        self.is_base = False  # Other references of the function count from this one.
        self.is_guarded = False  # It follows a bounds check, as the table of a switch does.


NO_REFS: Final[list[Ref]] = []


@final
class Op:
    """One instruction, with a reference for each `MARK` in its text."""

    def __init__(self, address: int, size: int, text: str, flow: int, refs: list[Ref]) -> None:
        self.address = address
        self.size = size
        self.text = text
        self.flow = flow
        self.refs = refs

    @property
    def destination(self) -> int:
        """Where it passes control to, or -1 if it does not say."""
        return self.refs[-1].target if self.refs and self.refs[-1].size == CONTROL else -1

    def spelled(self, operands: list[str]) -> str:
        pieces = self.text.split(MARK)
        return "".join([a + b for a, b in zip(pieces, [*operands, ""], strict=False)])


@final
class Fixup:
    """A relocation of an object. `kind` is its type's name without the machine: "PC32"."""

    def __init__(self, target: int, kind: str, name: str = "") -> None:
        self.target = target
        self.kind = kind
        self.name = name  # Of its symbol.


@final
class TableFormat:
    """An entry of a jump table leads to `base + scale * entry`."""

    def __init__(self, size: int, is_signed: bool, base: int, scale: int) -> None:
        self.size = size
        self.is_signed = is_signed
        self.base = base
        self.scale = scale
        self.count = 0  # If it is known.


@final
class Starts:
    """Where tables that only one machine has say that functions begin."""

    def __init__(self) -> None:
        self.certain: set[int] = set()
        self.likely: set[int] = set()
        self.tables: list[tuple[int, int]] = []  # Their own ranges, where they lie among code.


@final
class Surroundings:
    """What a lifter must know of a file in order to tell addresses from numbers."""

    def __init__(self, elf: ElfFile, machine: str) -> None:
        self.elf = elf
        self.machine = machine  # As `-m` spells it.
        self.mask = (1 << elf.bits) - 1
        self.is_fixed = elf.header.e_type == c.ET_EXEC  # So it may hold absolute addresses.
        self.fixups: dict[int, Fixup] = {}
        self.slots: dict[int, int] = {}  # The pointers of the GOT, and their targets.
        self.landmarks: dict[int, list[str]] = {}  # Such as "end of .bss".
        self.thread_size = 0  # Of the thread-local block, with its alignment.
        self.thread_end = 0  # The address after its template.
        self.thread_pointer = THREAD_BASE
        self.thread_indexes: set[int] = set()  # Slots from which a call finds a variable.
        self.global_pointer = 0  # RISC-V's gp, or the GOT of i386. The lifter finds it.
        self.starts: list[int] = []  # Of the loaded ranges, in order.
        self.ends: list[int] = []

    def is_near(self, address: int, reach: int) -> bool:
        index = bisect_right(self.starts, address + reach) - 1
        return index >= 0 and address - reach <= self.ends[index]

    def is_address(self, number: int) -> bool:
        return number != 0 and (self.is_near(number, 0) or number in self.landmarks)


@mypyc_attr(allow_interpreted_subclasses=True)
class Lifter:
    def __init__(self, around: Surroundings) -> None:
        self.around = around
        self.alignment = 1  # Of instructions.
        self.limits = ""  # What this machine's lifter cannot see through, for the report.
        self.mode_bit = 0  # What a pointer to a function may have set, as for Thumb code.
        # These two fill up as the code that uses them is lifted.
        self.veneers: dict[int, int] = {}  # The sizes of the linker's stubs, by address.
        self.tables: dict[int, TableFormat] = {}

    def survey(self, code: bytes, base: int) -> None:
        """See each stretch of code once, before anything is lifted."""

    def meet_symbols(self, base: int, symbols: list[Symbol], origin: int) -> None:
        """The symbols of the code at `base`, whose values count from `origin`."""

    def prepare(self) -> Starts:
        """Called once, after `survey` and `meet_symbols`."""
        return Starts()

    def pool_end(self, op: Op) -> int:
        """Where the literal that a lifted instruction reads ends; 0 if it reads none."""
        return 0

    def alignment_at(self, address: int) -> int:
        """Of the instructions around here."""
        return self.alignment

    def as_executed(self, ops: list[Op]) -> list[Op]:
        """In the order in which they take effect. Those that trade places trade addresses."""
        return ops

    def is_glue(self, raw: bytes) -> bool:
        """Whether a function of these bytes is the compiler's, and shows in its callers' text."""
        return False

    def lift(self, code: bytes, base: int, parts: list[tuple[int, int]]) -> list[Op]:
        """The instructions in these ranges of addresses; `code[0]` is loaded at `base`."""
        raise NotImplementedError
