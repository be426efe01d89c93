"""A decoded instruction in structured form, the same for every machine."""

from typing import Literal, NamedTuple


class Register(NamedTuple):
    name: str


class Immediate(NamedTuple):
    value: int


class Address(NamedTuple):
    """The absolute address that a pc-relative branch operand stands for."""

    value: int


class Memory(NamedTuple):
    """`segment:[base + index_register * scale + displacement]`; `size` in bytes, 0 if unknown."""

    base: str | None = None
    index_register: str | None = None
    scale: int = 1
    displacement: int = 0
    segment: str | None = None
    size: int = 0


class Keyword(NamedTuple):
    """An operand that is none of the others, such as a rounding mode or a vector mask."""

    text: str


Operand = Register | Immediate | Address | Memory | Keyword

# Where control goes next. "branch" is conditional, "stop" traps or halts, and "data" marks
# bytes that are no instruction.
Flow = Literal["next", "jump", "branch", "call", "return", "stop", "data"]


class Instruction(NamedTuple):
    """One instruction. Operands stand in the order in which the chosen syntax prints them."""

    address: int
    raw: bytes
    text: str
    mnemonic: str
    prefixes: tuple[str, ...]
    operands: tuple[Operand, ...]
    flow: Flow
    target: int | None
    """The address it branches to or refers to, where the decoder can tell."""


def data_instruction(address: int, raw: bytes, text: bytes) -> Instruction:
    """Bytes that are no instruction, shown by a directive such as `.word`."""
    shown = text.decode()
    directive = shown.split()[0] if shown.startswith(".") else "(bad)"
    return Instruction(address, raw, shown, directive, (), (), "data", None)
