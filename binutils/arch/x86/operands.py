"""The operand notation of the instruction tables, after the opcode maps of Intel's manual."""

# Compiled by mypyc.

from typing import Final, final

from mypy_extensions import i64

from binutils.arch.x86 import registers

# Where an operand is encoded.
IN_REG: Final = 0  # ModRM.reg
IN_RM: Final = 1  # ModRM.rm, register or memory
IN_RM_REGISTER: Final = 2
IN_RM_MEMORY: Final = 3
IN_VVVV: Final = 4
IN_OPCODE: Final = 5  # The low three bits of the opcode.
IN_IMMEDIATE_HIGH: Final = 6  # A register in the high half of a final byte.
FIXED: Final = 7
IMMEDIATE: Final = 8
RELATIVE: Final = 9
OFFSET: Final = 10  # An absolute address without ModRM.
STRING: Final = 11  # Memory that a fixed register points at.
FAR_POINTER: Final = 12
ONE: Final = 13  # The count of a shift by one.
IMMEDIATE_LOW: Final = 14  # The low half of the byte that IN_IMMEDIATE_HIGH reads.
NOWHERE: Final = 15  # Shown as "(bad)".

# Two banks that stand for several, of which the operand's size picks one.
GENERAL: Final = registers.BYTE
VECTOR: Final = registers.XMM

# A size is a count of bytes, 0 for none, or one of these rules.
OPERAND_SIZE: Final = -1
AT_MOST_32: Final = -2
AT_LEAST_32: Final = -3
STACK_SIZE: Final = -4
BRANCH_SIZE: Final = -5
MODE_SIZE: Final = -6
ADDRESS_SIZE: Final = -7
POINTER_SIZE: Final = -8
PAIR_SIZE: Final = -9
PREFIXED_SIZE: Final = -10
UNCHANGED_32: Final = -11
VECTOR_SIZE: Final = -12
HALF_VECTOR: Final = -13
QUARTER_VECTOR: Final = -14
EIGHTH_VECTOR: Final = -15

SIZES: Final = {
    "": 0,
    "b": 1,
    "w": 2,
    "d": 4,
    "q": 8,
    "t": 10,
    "dq": 16,
    "qq": 32,
    "v": OPERAND_SIZE,
    "z": AT_MOST_32,
    "y": AT_LEAST_32,
    "s": STACK_SIZE,
    "f": BRANCH_SIZE,
    "n": MODE_SIZE,
    "as": ADDRESS_SIZE,
    "p": POINTER_SIZE,
    "a": PAIR_SIZE,
    "e": PREFIXED_SIZE,
    "u": UNCHANGED_32,
    "x": VECTOR_SIZE,
    "x2": HALF_VECTOR,
    "x4": QUARTER_VECTOR,
    "x8": EIGHTH_VECTOR,
}

# Letter: place, bank, and the register's number where it is fixed.
_LETTERS: Final = {
    "A": (FAR_POINTER, GENERAL, 0),
    "B": (IN_VVVV, GENERAL, 0),
    "C": (IN_REG, registers.CONTROL, 0),
    "D": (IN_REG, registers.DEBUG, 0),
    "E": (IN_RM, GENERAL, 0),
    "F": (FIXED, GENERAL, 0),
    "G": (IN_REG, GENERAL, 0),
    "H": (IN_VVVV, VECTOR, 0),
    "I": (IMMEDIATE, GENERAL, 0),
    "J": (RELATIVE, GENERAL, 0),
    "L": (IN_IMMEDIATE_HIGH, VECTOR, 0),
    "M": (IN_RM_MEMORY, GENERAL, 0),
    "N": (IN_RM_REGISTER, registers.MMX, 0),
    "O": (OFFSET, GENERAL, 0),
    "P": (IN_REG, registers.MMX, 0),
    "Q": (IN_RM, registers.MMX, 0),
    "R": (IN_RM_REGISTER, GENERAL, 0),
    "S": (IN_REG, registers.SEGMENT, 0),
    "T": (IN_REG, registers.TEST, 0),
    "U": (IN_RM_REGISTER, VECTOR, 0),
    "V": (IN_REG, VECTOR, 0),
    "W": (IN_RM, VECTOR, 0),
    "X": (STRING, GENERAL, 6),
    "Y": (STRING, GENERAL, 7),
    "Z": (IN_OPCODE, GENERAL, 0),
}
_BANKS: Final = {"k": registers.MASK, "bnd": registers.BOUND, "tmm": registers.TILE}
_WORDS: Final = {
    "1": (ONE, GENERAL, 0, 1),
    "?": (NOWHERE, GENERAL, 0, 0),
    "I4": (IMMEDIATE_LOW, GENERAL, 0, 1),
    "[rbx]": (STRING, GENERAL, 3, 1),
    "(dx)": (FIXED, registers.SPECIAL, registers.PORT - registers.SPECIAL, 2),
    "st": (FIXED, registers.SPECIAL, registers.STACK_TOP - registers.SPECIAL, 10),
    "st(i)": (IN_RM_REGISTER, registers.STACK, 0, 10),
}


@final
class OperandSpec:
    """One operand of a form: where it is encoded, which registers it names, and its size."""

    def __init__(self, text: str, place: i64, bank: i64, number: i64, size: i64) -> None:
        self.text = text
        self.place = place
        self.bank = bank
        self.number = number
        self.size = size
        # The size in memory, or of an immediate in the instruction.
        self.stored_size = size
        # The size of the index register where that is a vector.
        self.index_size: i64 = 0

    def __repr__(self) -> str:
        return self.text


_parsed: Final[dict[str, OperandSpec]] = {}


def parse_operand(text: str) -> OperandSpec:
    spec = _parsed.get(text)
    if spec is None:
        spec = _parsed[text] = _parse(text)
    return spec


def _parse(text: str) -> OperandSpec:
    if text in _WORDS:
        place, bank, number, size = _WORDS[text]
        return OperandSpec(text, place, bank, number, size)
    if text.islower():
        register = registers.NAMES.index(text)
        number = register % registers.BANK_SIZE
        return OperandSpec(text, FIXED, register - number, number, 0)
    bank_name, _, rest = text.rpartition(".")
    place, bank, number = _LETTERS[rest[0]]
    sizes, _, index = rest[1:].partition("*")
    shown, slash, stored = sizes.partition("/")
    spec = OperandSpec(text, place, _BANKS[bank_name] if bank_name else bank, number, SIZES[shown])
    if slash:
        spec.stored_size = SIZES[stored]
    spec.index_size = SIZES[index]
    return spec
