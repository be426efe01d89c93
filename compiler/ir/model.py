"""Modules, functions, blocks and values.

Lowering gives each variable a slot, with loads and stores; promotion to SSA values is a pass.
Values keep no lists of their users. A pass that replaces one sets its `replacement`, and
`Function.apply_replacements` then rewrites all operands in one sweep.
"""

# Compiled by mypyc.

from typing import Final, final

from compiler.ir import ops
from compiler.ir.types import VOID, Signature

# Bindings.
LOCAL: Final = 0
GLOBAL: Final = 1
WEAK: Final = 2
COMMON: Final = 3

# What a value is to a local variable.
ROOM: Final = 0  # Its address.
FIXED: Final = 1  # All that it ever holds.
PASSING: Final = 2  # What it holds until it is assigned again.
MOST_LOCALS: Final = 8  # Of one value.


@final
class Position:
    """A line of the user's source. Values from one line of one scope share one."""

    def __init__(
        self, path: str, line: int, scope: object = None, call: "Position | None" = None
    ) -> None:
        self.path = path
        self.line = line
        self.scope = scope  # With debug information, the front end's `Extent`.
        self.call = call  # Where its function was inlined. Each inlined copy has its own.


@final
class Local:
    """Under -g, it ties a value to the front end's `variable`, in the copy inlined at `call`."""

    def __init__(self, variable: object, call: Position | None, role: int) -> None:
        self.variable = variable
        self.call = call
        self.role = role


@final
class Symbol:
    """A name for the assembler. One that starts with ".L" stays out of the object."""

    def __init__(self, name: str, binding: int, is_function: bool) -> None:
        self.name = name
        self.binding = binding
        self.is_function = is_function
        self.is_defined = False
        self.is_thread_local = False
        self.thread_model = ""  # If the program asks for one.
        self.size = 0  # Of an array, if it is declared with one.
        self.size_arguments: list[int] = []  # Of an allocator: which multiply to its block's size.
        self.visibility = "default"
        self.section = ""  # From an attribute.
        self.alignment = 1
        self.alias_of: Symbol | None = None
        self.is_kept = False  # Though nothing names it: by the attribute `used`, or at -O0.
        self.never_returns = False
        self.returns_twice = False
        # Of a function, from its attributes or, with optimisation, from its body.
        self.reads_memory = True  # Other than its own frame and constants.
        self.writes_memory = True  # If not, it has no effect at all, and is sure to return.
        self.is_cold = False
        self.is_standard = False  # If the library has a function of its name, it does the same.


@final
class Value:
    """An instruction and its result, or an operand that stands in no block. See `ops.py`."""

    name: str = ""  # Of the variable that it is a value of, while `stages/` watches.
    locals: list[Local] | None = None  # Copies share the list, so it is replaced and not changed.

    def __init__(self, op: int, type: int, operands: list["Value"]) -> None:
        self.op = op
        self.type = type
        self.operands = operands
        self.number = 0
        self.memory_type = VOID
        self.alignment = 0
        self.flags = 0
        self.symbol: Symbol | None = None
        self.detail: object = None
        self.position: Position | None = None
        self.replacement: Value | None = None
        self.index = -1  # For a pass's own use, to index its lists.


@final
class Block:
    """Its phis come first, and its last value ends it. No block is twice among its successors."""

    # Where `edges.py` last found each edge, if there are many.
    predecessor_places: "dict[Block, int] | None" = None
    successor_places: "dict[Block, int] | None" = None

    def __init__(self) -> None:
        self.values: list[Value] = []
        self.successors: list[Block] = []
        self.predecessors: list[Block] = []
        self.symbol: Symbol | None = None  # Set if its address is taken.
        self.frequency = 1.0  # Its runs for each call, as the optimiser's last passes guess.
        self.index = -1  # For a pass's own use.


@final
class Cases:
    """Ascending, disjoint ranges, compared as signed, and the number of each one's successor."""

    def __init__(self, lows: list[int], highs: list[int], targets: list[int]) -> None:
        self.lows = lows
        self.highs = highs
        self.targets = targets


@final
class AssemblyOperand:
    """The value of an output, or of an operand in memory, is its address.

    `constraint` is as written, such as "=r" or "0". `size` is that of the C expression.
    """

    def __init__(self, name: str, constraint: str, type: int, size: int, by_address: bool) -> None:
        self.name = name
        self.constraint = constraint
        self.type = type
        self.size = size
        self.by_address = by_address
        self.register = ""  # From `register int x asm("a0")`.
        self.is_result = False  # This output is the ASSEMBLY's own value, and has no address.


@final
class InlineAssembly:
    def __init__(self, text: str, operands: list[AssemblyOperand], clobbers: list[str]) -> None:
        self.text = text
        self.operands = operands
        self.clobbers = clobbers
        self.is_basic = False  # It has no colons, so % is an ordinary character.


@final
class Function:
    """The first block is the entry, and has no predecessor."""

    def __init__(self, symbol: Symbol, signature: Signature) -> None:
        self.symbol = symbol
        self.signature = signature
        self.parameters: list[Value] = []
        self.slots: list[Value] = []
        # Of some slots: the inlined functions and the blocks that each is in, outermost first.
        self.lifetimes: dict[Value, tuple[object, ...]] = {}
        self.blocks: list[Block] = []
        self.position: Position | None = None
        self.attributes: set[str] = set()  # Such as "inline", "noinline" and "cold".

    def apply_replacements(self) -> None:
        """Make every operand its final replacement, and take replaced values out."""
        for block in self.blocks:
            block.values = [value for value in block.values if value.replacement is None]
            for value in block.values:
                operands = value.operands
                for index in range(len(operands)):
                    if operands[index].replacement is not None:
                        operands[index] = resolved(operands[index])


def resolved(value: Value) -> Value:
    last = value
    while last.replacement is not None:
        last = last.replacement
    while value.replacement is not None:  # Shorten the chain, so that sweeps stay linear.
        following = value.replacement
        if value.locals is not None:
            _hand_over(value, last)
        value.replacement = last
        value = following
    return last


def _hand_over(old: Value, new: Value) -> None:
    """A passing value must not appear before its assignment, so `new` has to be made there."""
    is_there = new.position is old.position or (old.op == ops.PHI and new.op == ops.SELECT)
    for local in old.locals or []:
        if local.role != PASSING or is_there:
            add_local(new, local)
    old.locals = None


def add_local(value: Value, local: Local) -> None:
    is_place = value.op == ops.SLOT or value.op == ops.PARAMETER
    if is_place if local.role == ROOM else value.op >= ops.PARAMETER:
        known = value.locals or []
        if len(known) < MOST_LOCALS and local not in known:
            value.locals = [*known, local]


@final
class Reference:
    """The word at `offset` is the address of `symbol` plus `addend`.

    With `minus` it is the distance from that symbol instead, and has `size` bytes.
    """

    def __init__(self, offset: int, symbol: Symbol, addend: int) -> None:
        self.offset = offset
        self.symbol = symbol
        self.addend = addend
        self.minus: Symbol | None = None
        self.size = 0


@final
class Datum:
    """`pieces` are (offset, bytes), and like `references` ascend; all other bytes are zero."""

    def __init__(self, symbol: Symbol, size: int) -> None:
        self.symbol = symbol
        self.size = size
        self.pieces: list[tuple[int, bytes]] = []
        self.references: list[Reference] = []
        self.is_constant = False
        self.string_unit = 0  # For a literal that the linker may merge, the size of a character.
        self.position: Position | None = None


@final
class Module:
    def __init__(self, path: str) -> None:
        self.path = path
        self.symbols: list[Symbol] = []  # Those that are defined or used.
        self.functions: list[Function] = []
        self.data: list[Datum] = []
        self.assembly: list[str] = []  # From `asm` outside functions.
        self.constructors: list[tuple[int, Symbol]] = []  # With their priorities; 65536 is none.
        self.destructors: list[tuple[int, Symbol]] = []
