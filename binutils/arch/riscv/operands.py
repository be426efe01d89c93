"""The operand fields of RISC-V instructions: where their bits lie, and what they mean."""

# Compiled by mypyc.

from typing import Final, final

from mypy_extensions import i64

INTEGER_REGISTER: Final = 0
FLOAT_REGISTER: Final = 1
VECTOR_REGISTER: Final = 2
SIGNED: Final = 3
UNSIGNED: Final = 4
HEXADECIMAL: Final = 5
UPPER: Final = 6  # Bits 31 to 12 of a value, signed.
RELATIVE: Final = 7
CSR: Final = 8
ROUNDING: Final = 9
FENCE_SET: Final = 10
VECTOR_TYPE: Final = 11
VECTOR_MASK: Final = 12
STATED_ROUNDING: Final = 13  # Written even when it is dynamic.
# Only the assembler's spellings have these.
ANY_REGISTER: Final = 14  # An integer or a floating-point one.
OPCODE: Final = 15
CONSTANT: Final = 16  # Of any size.
SYMBOL: Final = 17

# A field's kind, its bits from the highest down as ranges of the instruction's bits, how many
# zero bits follow them, and a number to add.
_LAYOUTS: Final = {
    "rd": (INTEGER_REGISTER, "11:7", 0, 0),
    "rs1": (INTEGER_REGISTER, "19:15", 0, 0),
    "rs2": (INTEGER_REGISTER, "24:20", 0, 0),
    "sp": (INTEGER_REGISTER, "", 0, 2),
    "fd": (FLOAT_REGISTER, "11:7", 0, 0),
    "fs1": (FLOAT_REGISTER, "19:15", 0, 0),
    "fs2": (FLOAT_REGISTER, "24:20", 0, 0),
    "fs3": (FLOAT_REGISTER, "31:27", 0, 0),
    "vd": (VECTOR_REGISTER, "11:7", 0, 0),
    "vs1": (VECTOR_REGISTER, "19:15", 0, 0),
    "vs2": (VECTOR_REGISTER, "24:20", 0, 0),
    "v0": (VECTOR_REGISTER, "", 0, 0),
    "imm": (SIGNED, "31:20", 0, 0),
    "store": (SIGNED, "31:25 11:7", 0, 0),
    "block": (SIGNED, "31:25", 5, 0),
    "simm": (SIGNED, "19:15", 0, 0),
    "uimm": (UNSIGNED, "19:15", 0, 0),
    "shamt": (HEXADECIMAL, "25:20", 0, 0),
    "shamt5": (HEXADECIMAL, "24:20", 0, 0),
    "bs": (HEXADECIMAL, "31:30", 0, 0),
    "rnum": (HEXADECIMAL, "23:20", 0, 0),
    "upper": (UPPER, "31:12", 0, 0),
    "near": (RELATIVE, "31 7 30:25 11:8", 1, 0),
    "far": (RELATIVE, "31 19:12 20 30:21", 1, 0),
    "csr": (CSR, "31:20", 0, 0),
    "rm": (ROUNDING, "14:12", 0, 0),
    "rm.stated": (STATED_ROUNDING, "14:12", 0, 0),
    "pred": (FENCE_SET, "27:24", 0, 0),
    "succ": (FENCE_SET, "23:20", 0, 0),
    "vtype": (VECTOR_TYPE, "30:20", 0, 0),
    "vtype10": (VECTOR_TYPE, "29:20", 0, 0),
    "vm": (VECTOR_MASK, "25", 0, 0),
    "c.rd": (INTEGER_REGISTER, "4:2", 0, 8),
    "c.rs1": (INTEGER_REGISTER, "9:7", 0, 8),
    "c.rs2": (INTEGER_REGISTER, "6:2", 0, 0),
    "c.fd": (FLOAT_REGISTER, "4:2", 0, 8),
    "c.fs2": (FLOAT_REGISTER, "6:2", 0, 0),
    "c.imm": (SIGNED, "12 6:2", 0, 0),
    "c.shamt": (HEXADECIMAL, "12 6:2", 0, 0),
    "c.upper": (UPPER, "12 6:2", 0, 0),
    "c.frame": (UNSIGNED, "10:7 12:11 5 6", 2, 0),
    "c.stack": (SIGNED, "12 4:3 5 2 6", 4, 0),
    "c.word": (UNSIGNED, "5 12:10 6", 2, 0),
    "c.double": (UNSIGNED, "6:5 12:10", 3, 0),
    "c.lword": (UNSIGNED, "3:2 12 6:4", 2, 0),
    "c.ldouble": (UNSIGNED, "4:2 12 6:5", 3, 0),
    "c.sword": (UNSIGNED, "8:7 12:9", 2, 0),
    "c.sdouble": (UNSIGNED, "9:7 12:10", 3, 0),
    "c.near": (RELATIVE, "12 6:5 2 11:10 4:3", 1, 0),
    "c.far": (RELATIVE, "12 8 10:9 6 7 2 11 5:3", 1, 0),
    "th.scale": (UNSIGNED, "26:25", 0, 0),
    "th.step": (SIGNED, "24:20", 0, 0),
    "th.bit": (UNSIGNED, "25:20", 0, 0),
    "th.bit5": (UNSIGNED, "24:20", 0, 0),
    "th.top": (UNSIGNED, "31:26", 0, 0),
    "3": (UNSIGNED, "", 0, 3),
    "4": (UNSIGNED, "", 0, 4),
    "0": (UNSIGNED, "", 0, 0),
    "zero": (INTEGER_REGISTER, "", 0, 0),
    "simm+1": (SIGNED, "19:15", 0, 1),
    "v0.t": (VECTOR_MASK, "", 0, 0),
    "vtemp": (VECTOR_REGISTER, "36:32", 0, 0),  # Above the instruction, for its expansion.
    "constant": (CONSTANT, "", 0, 0),
    "symbol": (SYMBOL, "", 0, 0),
    "callee": (SYMBOL, "", 0, 0),
    "tprel": (SYMBOL, "", 0, 0),
    "opcode": (OPCODE, "6:0", 0, 0),
    "funct2": (UNSIGNED, "26:25", 0, 0),
    "funct3": (UNSIGNED, "14:12", 0, 0),
    "funct7": (UNSIGNED, "31:25", 0, 0),
    "any.rd": (ANY_REGISTER, "11:7", 0, 0),
    "any.rs1": (ANY_REGISTER, "19:15", 0, 0),
    "any.rs2": (ANY_REGISTER, "24:20", 0, 0),
    "any.rs3": (ANY_REGISTER, "31:27", 0, 0),
    "c.opcode": (OPCODE, "1:0", 0, 0),
    "c.funct2": (UNSIGNED, "6:5", 0, 0),
    "c.funct3": (UNSIGNED, "15:13", 0, 0),
    "c.funct4": (UNSIGNED, "15:12", 0, 0),
    "c.funct6": (UNSIGNED, "15:10", 0, 0),
    "c.uimm5": (UNSIGNED, "12:10 6:5", 0, 0),
    "c.uimm6": (UNSIGNED, "12:7", 0, 0),
    "c.uimm8": (UNSIGNED, "12:5", 0, 0),
    "c.any.rd": (ANY_REGISTER, "4:2", 0, 8),
    "c.any.rs1": (ANY_REGISTER, "9:7", 0, 8),
    "c.any.rs2": (ANY_REGISTER, "6:2", 0, 0),
}


@final
class Field:
    """Holds the multiples of `step` from `lowest` to `highest`."""

    def __init__(self, name: str) -> None:
        kind, ranges, zero_bits, bias = _LAYOUTS[name]
        self.name = name
        self.kind: i64 = kind
        self.mask: i64 = 0
        self.step: i64 = 1 << zero_bits
        self._bias: i64 = bias
        # For each run of bits: its place in the instruction, its width, its place in the value.
        runs: list[int] = []
        place = zero_bits
        for run in reversed(ranges.split()):
            high, _, low = run.partition(":")
            start = int(low or high)
            width = int(high) - start + 1
            runs += (start, width, place)
            self.mask |= (1 << width) - 1 << start
            place += width
        self._runs = bytes(runs)
        self._sign: i64 = 1 << place - 1 if kind in (SIGNED, UPPER, RELATIVE) else 0
        self.lowest: i64 = self._bias - self._sign
        self.highest: i64 = self.lowest + (1 << place) - self.step

    def extract(self, word: i64) -> i64:
        runs = self._runs
        value: i64 = 0
        at: i64 = 0
        one: i64 = 1
        while at < len(runs):
            start: i64 = runs[at]
            width: i64 = runs[at + 1]
            place: i64 = runs[at + 2]
            value |= (word >> start & (one << width) - 1) << place
            at += 3
        return (value ^ self._sign) - self._sign + self._bias

    def insert(self, value: int) -> int:
        """The instruction bits for a value that the field holds."""
        runs = self._runs
        bits = 0
        for at in range(0, len(runs), 3):
            bits |= (value - int(self._bias) >> runs[at + 2] & (1 << runs[at + 1]) - 1) << runs[at]
        return bits


_fields: Final[dict[str, Field]] = {}


def field_named(name: str) -> Field:
    if name not in _fields:
        _fields[name] = Field(name)
    return _fields[name]
