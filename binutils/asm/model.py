"""What the assembler builds: sections of fragments, symbols, expressions and fixups.

A section is a row of fragments. A fragment is fixed bytes and then, perhaps, a tail whose size
is known only after layout. A label is a fragment and an offset. A fixup is a field whose value
is filled in after layout, or left to the linker as a relocation.
"""

# Compiled by mypyc.

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from librt.strings import BytesWriter
from mypy_extensions import i16, i32, mypyc_attr, u8

from binutils.elf.constants import STB_LOCAL, STT_GNU_IFUNC, STT_SECTION

if TYPE_CHECKING:
    from binutils.asm.assembler import Assembler
    from binutils.asm.debug.raw_frames import RawFrames

DATA: Final = -1  # The kind of a fixup made by `.long` and its like.
NAMELESS_LABEL: Final = ".L0 "  # What objects call a label that the source did not write.
ANY_SHIFT: Final = 1 << 60  # More than a pass moves anything.

# Registers in an expression, each with its factor: `rax+4*rbx` has (("rax", 1), ("rbx", 4)).
Registers = tuple[tuple[str, int], ...]


@final
class Expr:
    """`symbol - minus + number`. Never changed once built, so it can be cached and shared.

    Whatever does not have that shape, such as `(a - b) / 4`, hides in a nameless `symbol`.
    `number` is a signed 64-bit value. `modifier` is a machine's operator, such as "plt"; sums
    carry it and the `registers` along.
    """

    def __init__(
        self,
        number: int,
        symbol: Symbol | None = None,
        minus: Symbol | None = None,
        modifier: str = "",
        registers: Registers | None = None,
    ) -> None:
        self.number = number
        self.symbol = symbol
        self.minus = minus
        self.modifier = modifier
        self.registers = registers

    @property
    def is_constant(self) -> bool:
        """No symbol and no register is in it. It may still have a modifier."""
        return self.symbol is None and self.minus is None and self.registers is None

    def plus(self, number: int) -> Expr:
        return Expr(self.number + number, self.symbol, self.minus, self.modifier, self.registers)

    def modified(self, modifier: str) -> Expr:
        return Expr(self.number, self.symbol, self.minus, modifier, self.registers)


@final
class Symbol:
    """A label (`fragment` is set), an equate (`definition` is), a common block, or undefined.

    Assigning to a name again makes a new Symbol, so earlier uses keep the earlier value.
    An equate becomes a label or a constant as soon as its value is known to be one.
    """

    def __init__(self, name: str, is_temporary: bool) -> None:
        # There may be millions, so the fields are narrow, and in an order that packs them.
        self.place: i32 = 0  # Of its definition; until then, of its first mention.
        self.name = name
        self.fragment: Fragment | None = None
        self.offset = 0
        self.definition: Expr | None = None
        # A postponed operator and its right operand. `definition` is the left one.
        self.operation: tuple[str, Expr] | None = None
        self.size: Expr | None = None
        self.common_alignment = 0  # Not 0 for a common block.
        self.size_place: i32 = 0
        self.rank: i32 = 0  # Orders the symbol table. See `SymbolTable.enlist`.
        self.index: i32 = 0  # In the written table.

        self.binding: u8 = STB_LOCAL  # Undefined symbols become global when the input ends.
        self.type: u8 = 0
        self.other: u8 = 0  # st_other, with the visibility.

        self.is_temporary = is_temporary  # Like `.L1`: written only if a relocation names it.
        self.is_large_common = False
        self.is_declared_local = False
        self.is_reassignable = False
        self.is_reassigned = False
        self.is_dropped = False  # Never written: superseded, or withdrawn by a machine.
        self.is_referenced = False  # An expression names it.
        self.is_relocated = False  # A relocation names it.

    @property
    def section(self) -> Section | None:
        fragment = self.fragment
        return None if fragment is None else fragment.section

    @property
    def address(self) -> int:
        """A label's offset in its section (its address, in flat output), as last laid out."""
        fragment = self.fragment
        return self.offset if fragment is None else fragment.address + self.offset

    @property
    def is_defined(self) -> bool:
        return self.fragment is not None or self.definition is not None

    @property
    def is_local(self) -> bool:
        """The linker cannot give it another meaning, so a distance to it may be worked out."""
        return self.binding == STB_LOCAL and self.type != STT_GNU_IFUNC


@mypyc_attr(allow_interpreted_subclasses=True)
class Tail:
    """The rule for the variable end of a fragment: a branch, an alignment, a LEB128 number.

    One Tail may serve many fragments, so what varies is kept in the fragment: `tail_size`, and
    `state`, which is the rule's own. Any method may raise SourceError.
    """

    def __init__(self) -> None:
        # Its size depends only on how far away a label of its section is. Layout uses this to
        # settle long chains of branches quickly.
        self.is_branch = False
        # It pads up to some address, so it may absorb the growth of what comes before.
        self.is_padding = False
        # Not 0 for a branch that only ever grows, and stays as it is up to this distance ahead.
        self.reach: i16 = 0

    def first_size(self, asm: Assembler, fragment: Fragment) -> int:
        """Called once, in order, after all input is read. Later fragments are still at 0."""
        return 0

    def measure(self, asm: Assembler, fragment: Fragment) -> int:
        """The size that the present addresses ask for. Called until no size changes."""
        return fragment.tail_size

    def render(self, asm: Assembler, fragment: Fragment) -> bytes:
        """The final `fragment.tail_size` bytes. May call `asm.add_tail_fixup`."""
        raise NotImplementedError


@final
class Fragment:
    def __init__(self, section: Section) -> None:
        self.place: i32 = 0  # Of the statement that made the tail.
        self.section = section
        self.data = b""  # For the last of a subsection, as of `Section.seal`.
        self.tail: Tail | None = None
        self.tail_size = 0
        self.state: i32 = 0

        # Fragments with the same `run` lie at distances known while reading: `lead` from its start.
        self.run: i32 = 0
        self.lead = 0

        # Set by layout.
        self.address = 0
        self.tail_address = 0
        self.index: i32 = 0
        self.region: i32 = 0  # How many paddings come before.
        self.block: Block | None = None

    def distance_to(self, other: Fragment, offset: int, addend: int) -> int:
        """From the start of the tail to `addend` bytes past a label of the same section.

        A label that this pass has not reached is taken to move along with this fragment, unless
        padding between them may absorb the move. GNU's sizes depend on that very guess.
        """
        distance = other.address + offset + addend - self.tail_address
        shift = self.section.shift
        is_ahead = other.index > self.index
        is_guess = is_ahead and other.region != self.region
        block, home = self.block, other.block
        if block is not None and home is not None and self.tail is not None:
            distance += home.lag
            block.first_seen = min(block.first_seen, home.index)
            block.last_seen = max(block.last_seen, home.index)
            if is_guess:
                excess = distance + shift - int(self.tail.reach) if addend >= 0 else ANY_SHIFT
                block.least_shift = max(block.least_shift, excess)
        if is_guess and shift > 0:
            return max(distance, min(addend, 0))
        return distance + shift if is_ahead else distance


@final
class Block:
    """Neighbouring fragments, which a pass of layout skips if it would change none of them."""

    def __init__(self, index: int, fragments: list[Fragment]) -> None:
        self.index = index
        self.fragments = fragments
        self.alignment = 1  # A move by a multiple of this leaves its padding as it is.
        self.lag = 0  # A move that is not yet in its fragments' addresses.
        self.start = 0
        self.size = 0
        # When it was last measured and last changed, on a clock that counts measured blocks.
        self.measured = 0
        self.changed = 0
        # What that measuring found: the blocks that its branches lead to, and the smallest move
        # that hides those of them that are out of reach.
        self.first_seen = index
        self.last_seen = index
        self.least_shift = 0


@final
class Fixup:
    """`size` bytes that depend on `value`. `kind` is DATA or a number of the machine's choice.

    A machine builds one with `offset` counted from the start of its instruction; the assembler
    keeps a copy that knows its fragment and its place in the source.
    """

    def __init__(
        self, offset: int, size: int, value: Expr, kind: int = DATA, pc_relative: bool = False
    ) -> None:
        self.offset = offset
        self.size = size
        self.value = value
        self.kind = kind
        self.pc_relative = pc_relative
        self.extra = 0  # The machine's own.
        self.fragment: Fragment | None = None
        self.place = 0

    @property
    def section(self) -> Section:
        assert self.fragment is not None
        return self.fragment.section

    @property
    def address(self) -> int:
        assert self.fragment is not None
        return self.fragment.address + self.offset


@final
class Relocation:
    def __init__(self, offset: int, type: int, symbol: Symbol | None, addend: int) -> None:
        self.offset = offset
        self.type = type
        self.symbol = symbol
        self.addend = addend


@final
class Section:
    def __init__(self, name: str, type: int, flags: int) -> None:
        self.name = name
        self.type = type
        self.flags = flags
        self.alignment = 1
        self.entry_size = 0
        self.group = ""  # The signature.
        self.is_comdat = False
        self.linked_to: Symbol | None = None  # For SHF_LINK_ORDER.
        self.info = 0
        self.has_instructions = False
        self.raw_frames: RawFrames | None = None  # Sees the data of `.eh_frame` first.
        self.state = 0  # The machine's own, such as which mapping symbol is in force.

        self.subsections: dict[int, list[Fragment]] = {0: [Fragment(self)]}
        self.open_data = {0: BytesWriter()}  # The bytes of each subsection's last fragment.
        self.fixups: list[Fixup] = []
        self.symbol = Symbol(name, False)
        self.symbol.type = STT_SECTION
        self.symbol.fragment = self.subsections[0][0]

        # Set by layout.
        self.fragments: list[Fragment] = []  # Of all subsections, in order.
        self.base = 0  # The address of its first byte: 0, except in flat output.
        self.size = 0
        self.shift = 0  # How far the present pass has moved the fragment that is being measured.
        self.contents = bytearray()
        self.index = 0  # Of its header in the object.
        self.relocations: list[Relocation] = []

    def seal(self) -> None:
        """Bring the `data` of the last fragments up to date. More may still be added."""
        for number, out in self.open_data.items():
            last = self.subsections[number][-1]
            if len(last.data) != len(out):
                last.data = out.getvalue()
