"""What an assembler asks the encoder for: a mode, prefixes and structured operands."""

# Compiled by mypyc.

from typing import Final, final

from mypy_extensions import i64

from binutils.arch.x86 import registers
from binutils.arch.x86.registers import NO_REGISTER

# What an operand can stand for is a set of kinds. The low bits are the banks of registers.
ANY_REGISTER: Final = (1 << 18) - 1
PORT: Final = 1 << 18  # AT&T's "(%dx)".
IMMEDIATE: Final = 1 << 19
TARGET: Final = 1 << 20
BROADCAST: Final = 1 << 21
UNSIZED: Final = 1 << 22
MEMORY_KINDS: Final = {
    size: UNSIZED << place for place, size in enumerate((0, 1, 2, 4, 6, 8, 10, 16, 32, 64))
}
ANY_MEMORY: Final = UNSIZED * 1023
IN_MEMORY: Final = ANY_MEMORY | BROADCAST

REX: Final = 0x40
REX_W: Final = 8
HIGH_BYTE: Final = 0x100  # Stands with the REX bits, which ah to bh rule out.

# The families of encodings.
LEGACY: Final = 1
VEX: Final = 2
EVEX: Final = 4
ANY_FAMILY: Final = 7

LOAD: Final = 1
STORE: Final = 2
SWAP: Final = 3

NO_ROUNDING: Final = -1
ONLY_SAE: Final = 4  # After the four modes of rounding.
ANY_COUNT: Final = -1  # Intel's BCST leaves the number of copies to the instruction.


class EncodingError(Exception):
    """Why there is no such instruction."""


@final
class Mode:
    """All that decides what a mnemonic means."""

    def __init__(self, bits: int) -> None:
        self.bits: i64 = bits
        self.intel = False
        self.intel_mnemonics = False  # fsub and fdiv are not swapped with their reverses.
        self.wide_stack = False  # .code16gcc
        self.intel64 = False
        self.features: frozenset[str] | None = None  # Unless every instruction is allowed.

    def key(self) -> tuple[object, ...]:
        syntax = (self.intel, self.intel_mnemonics)
        return self.bits, syntax, self.wide_stack, self.intel64, self.features


@final
class Operand:
    """A register, a number or an address. It does not change once built, so it can be shared."""

    def __init__(self, kinds: i64) -> None:
        self.kinds = kinds
        self.register: i64 = NO_REGISTER  # For memory, the base.
        self.rex: i64 = 0
        self.number: int = 0  # An immediate or a displacement.
        self.unknown: object = None  # The assembler's expression, if it is not a number yet.
        self.wide = False  # The unknown value needs eight bytes.
        self.needs_modrm = False
        self.size: i64 = 0  # As Intel syntax states it.
        self.indirect = False  # AT&T's "*".
        self.is_far = False  # Intel's FAR PTR, or the two numbers of a far pointer.
        self.selector: Operand | None = None  # The first of these.
        self.segment: i64 = NO_REGISTER
        self.index: i64 = NO_REGISTER
        self.scale: i64 = 0  # As a shift.
        self.address_size: i64 = 0  # 0 if no general register tells.
        self.needs_evex = False
        self.mask: i64 = 0
        self.zeroing = False
        self.broadcast: i64 = 0


@final
class Request:
    """One instruction. The operands stand in the order in which they were written."""

    def __init__(self) -> None:
        self.mnemonic = ""
        self.operands: list[Operand] = []
        self.prefixes: list[str] = []  # By name; the fields below hold their sum.
        self.segment: i64 = 0  # These two are prefix bytes.
        self.repeat: i64 = 0
        self.lock = False
        self.wait = False
        self.data = False
        self.address = False
        self.rex: i64 = 0
        self.rounding: i64 = NO_ROUNDING
        self.rounding_position: i64 = 0  # How many operands were written before it.
        # What pseudo-prefixes prefer.
        self.families: i64 = ANY_FAMILY
        self.long_vex = False
        self.wants_rex = False
        self.direction: i64 = 0
        self.displacement_size: i64 = 0


def kind_of(register: i64) -> i64:
    one: i64 = 1
    return one << (register >> 5)


def register_operand(register: i64) -> Operand:
    operand = Operand(kind_of(register))
    operand.register = register
    operand.needs_evex = register & 16 != 0 or register & ~31 == registers.ZMM
    if 4 <= register < registers.WORD:
        operand.rex = HIGH_BYTE if register < registers.REX_BYTE else REX
    return operand


def memory_operand(base: i64, index: i64, scale: int, size: int, bits: i64) -> Operand:
    """Raises if the mode has no such address."""
    operand = Operand(MEMORY_KINDS[size])
    operand.size = size
    operand.register = base
    operand.index = index
    if scale != 1:
        if scale != 2 and scale != 4 and scale != 8:
            raise EncodingError(f"the scale must be 1, 2, 4 or 8, not {scale}")
        if index != NO_REGISTER:
            operand.scale = 3 if scale == 8 else scale >> 1
    width = _address_width(base)
    if registers.XMM <= index < registers.MMX:
        operand.needs_evex = index & 16 != 0 or index >= registers.ZMM
    elif index != NO_REGISTER:
        if width and width != _address_width(index):
            raise EncodingError("the base and the index register differ in size")
        width = _address_width(index)
        if index == registers.RIP or index == registers.EIP or (width > 2 and index & 31 == 4):
            raise EncodingError(f"{registers.NAMES[index]} cannot be an index register")
    if base >= registers.SPECIAL and (base > registers.EIP or index != NO_REGISTER):
        cause = "cannot be a base register" if base > registers.EIP else "takes no index"
        raise EncodingError(f"{registers.NAMES[base]} {cause}")
    if width == 2:
        _check_16_bit_address(operand, bits)
    operand.address_size = width
    return operand


def _address_width(register: i64) -> i64:
    if register == NO_REGISTER:
        return 0
    if registers.WORD <= register < registers.XMM:
        return 8 if register >= registers.QWORD else 4 if register >= registers.DWORD else 2
    if register >= registers.SPECIAL:
        return 4 if register & 1 else 8
    raise EncodingError(f"{registers.NAMES[register]} cannot be part of an address")


def _check_16_bit_address(operand: Operand, bits: i64) -> None:
    if bits == 64:
        raise EncodingError("64-bit mode has no 16-bit addresses")
    base = operand.register - registers.WORD
    index = operand.index - registers.WORD
    if operand.index == NO_REGISTER:
        valid = base == 3 or base >= 5
    else:
        valid = (base == 3 or base == 5) and (index == 6 or index == 7)
    if not valid or operand.scale:
        raise EncodingError("a 16-bit address is bx or bp, si or di, or one of each, unscaled")


def signed(number: int, size: i64) -> int:
    """The negative number that has the same `size` bytes, if `number` fits them unsigned."""
    if 0x8000 <= number <= 0xFFFF:
        return number - 0x10000 if size == 2 else number
    if size == 4 and 0x80000000 <= number <= 0xFFFFFFFF:
        return number - 0x100000000
    return number
