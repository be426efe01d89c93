"""An instruction form: one line of the tables in `opcodes`. See docs/internals/instructions.md."""

# Compiled by mypyc.

from typing import Final, final

from mypy_extensions import i64

from binutils.arch.x86 import operands
from binutils.arch.x86.operands import OperandSpec, parse_operand

# What is true of an encoding is a set of facts, one bit from each group below.
# A form holds the facts that rule it out, so that one AND tests all its conditions.
REG_0: Final = 1
RM_0: Final = 1 << 8
MEMORY: Final = 1 << 16
REGISTER: Final = 1 << 17
NO_PREFIX: Final = 1 << 18  # These four stand in the order of VEX.pp.
PREFIX_66: Final = 1 << 19
PREFIX_F3: Final = 1 << 20
PREFIX_F2: Final = 1 << 21
W0: Final = 1 << 22
W1: Final = 1 << 23
LENGTH_128: Final = 1 << 24
OPERAND_16: Final = 1 << 28  # Then 32 and 64.
ADDRESS_16: Final = 1 << 31
LEGACY_MODE: Final = 1 << 34
LONG_MODE: Final = 1 << 35
B0: Final = 1 << 36
B1: Final = 1 << 37
NO_WAIT: Final = 1 << 38
WAIT: Final = 1 << 39
AMD64: Final = 1 << 40
INTEL64: Final = 1 << 41
WITHOUT_66: Final = 1 << 42
WITH_66: Final = 1 << 43
MOD_0: Final = 1 << 44
OTHER_MOD: Final = 1 << 45
WITHOUT_67: Final = 1 << 46
WITH_67: Final = 1 << 47

ANY_REG: Final = REG_0 * 255
ANY_RM: Final = RM_0 * 255
ANY_MOD: Final = MEMORY * 3
ANY_PREFIX: Final = NO_PREFIX * 15
ANY_W: Final = W0 * 3
ANY_OPERAND_SIZE: Final = OPERAND_16 * 7
ANY_ADDRESS_SIZE: Final = ADDRESS_16 * 7
ANY_MODRM: Final = ANY_REG | ANY_RM | ANY_MOD


def _conditions() -> dict[str, tuple[int, int]]:
    """Each word's fact, and all the facts of its group."""
    groups = [
        (REG_0, "/0 /1 /2 /3 /4 /5 /6 /7"),
        (RM_0, "rm0 rm1 rm2 rm3 rm4 rm5 rm6 rm7"),
        (MEMORY, "mem reg"),
        (NO_PREFIX, "NP 66 F3 F2"),
        (W0, "W0 W1"),
        (LENGTH_128, "128 256 512 1024"),
        (OPERAND_16, "o16 o32 o64"),
        (ADDRESS_16, "a16 a32 a64"),
        (LEGACY_MODE, "legacy long"),
        (B0, "B0 B1"),
        (NO_WAIT, "nowait 9B"),
        (AMD64, "amd64 intel64"),
        (WITHOUT_66, "-66 +66"),
        (WITHOUT_67, "-67 +67"),
    ]
    conditions = {"-": (0, 0)}
    for first, text in groups:
        words = text.split()
        for position, word in enumerate(words):
            conditions[word] = (first << position, (first << len(words)) - first)
    return conditions


_CONDITIONS: Final = _conditions()

# The attributes that are plain flags.
LOCK: Final = 1
LOCKED: Final = 1 << 1
RELEASE: Final = 1 << 2
REP: Final = 1 << 3
BND: Final = 1 << 4
NOTRACK: Final = 1 << 5
HINT: Final = 1 << 6
UNREVERSED: Final = 1 << 7
IMPLICIT: Final = 1 << 8
LOOSE: Final = 1 << 9
ANY_MOD_IS_REGISTER: Final = 1 << 10
ROUNDING: Final = 1 << 11
SAE: Final = 1 << 12
EXACT: Final = 1 << 13
MARK_VEX: Final = 1 << 14
MARK_EVEX: Final = 1 << 15
NO_MASK: Final = 1 << 16
LAX_BROADCAST: Final = 1 << 17
DISTINCT: Final = 1 << 18
NEEDS_SIB: Final = 1 << 19
NOT_RELATIVE: Final = 1 << 20
WIDE_ADDRESS: Final = 1 << 21
STRAY: Final = 1 << 22
INTEL_SUFFIX: Final = 1 << 23
ALIAS: Final = 1 << 24
OWORD: Final = 1 << 25
INDIRECT: Final = 1 << 26
TRAILING: Final = 1 << 27  # A byte after the operands is the opcode or names a register.
BARE: Final = 1 << 28
SHORT: Final = 1 << 29
PADDED: Final = 1 << 30
MIRROR: Final = 1 << 31
NO_ELISION: Final = 1 << 32
STRAY_66: Final = 1 << 33

_FLAGS: Final = {
    "lock": LOCK,
    "locked": LOCKED,
    "noelision": NO_ELISION,
    "release": RELEASE,
    "rep": REP,
    "bnd": BND,
    "notrack": NOTRACK,
    "hint": HINT,
    "unreversed": UNREVERSED,
    "implicit": IMPLICIT,
    "loose": LOOSE,
    "anymod": ANY_MOD_IS_REGISTER,
    "er": ROUNDING,
    "sae": SAE,
    "exact": EXACT,
    "{vex}": MARK_VEX,
    "{evex}": MARK_EVEX,
    "nomask": NO_MASK,
    "lax": LAX_BROADCAST,
    "distinct": DISTINCT,
    "sib": NEEDS_SIB,
    "norip": NOT_RELATIVE,
    "wide": WIDE_ADDRESS,
    "stray": STRAY,
    "stray66": STRAY_66,
    "both": INTEL_SUFFIX,
    "alias": ALIAS,
    "oword": OWORD,
    "indirect": INDIRECT,
    "bare": BARE,
    "short": SHORT,
    ".s": MIRROR,
    "padded": PADDED,
}

# When the mnemonic gets a size suffix.
NEVER: Final = 0
IMPLIED: Final = 1  # Only under `-M suffix`.
NEEDED: Final = 2  # With a memory operand.
UNUSUAL: Final = 3  # When a prefix changes the size.
ALWAYS: Final = 4
_SUFFIXES: Final = {"implied": IMPLIED, "needed": NEEDED, "unusual": UNUSUAL, "always": ALWAYS}

_FLOWS: Final = ("jump", "branch", "call", "return", "stop", "data")


@final
class Form:
    """One way to encode one instruction. Operands stand in Intel's order."""

    def __init__(self, extension: str, line: str) -> None:
        columns = line.split()
        self.extension = extension
        self.encoding = columns[0]  # "01", "B8+r", "VEX.0F38.2C"
        self.conditions = columns[1].split(",")
        self.mnemonic = columns[2].replace("_", " ")
        listed = columns[3].split(",") if len(columns) > 3 and columns[3] != "-" else []
        self.operands: list[OperandSpec] = [parse_operand(text) for text in listed]
        self.att_mnemonic = self.mnemonic
        self.sysv_mnemonic = ""  # Where System V swapped an x87 instruction with its reverse.
        self.wrong_w_mnemonic = ""  # What GNU prints if only the W bit does not fit.
        self.flow = "next"
        self.flags: i64 = TRAILING if self.encoding.startswith(("0F0F.", "0F.0F")) else 0
        self.suffix: i64 = NEVER
        self.suffix_size: i64 = 0
        self.broadcast: i64 = 0  # The bytes of the element that may be broadcast.
        self.element: i64 = 0  # The unit of a short displacement, if not the operand's size.
        self.predicates = ""  # The list that names the immediate at the mnemonic's "*".
        for attribute in columns[4:]:
            self._set(attribute)
        self.excluded: i64 = 0
        self.has_modrm = False
        self._constrain()
        self.intel_text = self.mnemonic.encode()
        self.att_text = self.att_mnemonic.encode()

    def __repr__(self) -> str:
        listed = ",".join([spec.text for spec in self.operands])
        return f"<{self.encoding} {','.join(self.conditions)} {self.mnemonic} {listed}>"

    def _set(self, attribute: str) -> None:
        name, _, value = attribute.partition("=")
        if name in _FLAGS:
            self.flags |= _FLAGS[name]
        elif name in _SUFFIXES:
            self.suffix = _SUFFIXES[name]
            self.suffix_size = operands.SIZES[value] if value else self.operands[0].size
        elif name in _FLOWS:
            self.flow = name
        elif name == "att":
            self.att_mnemonic = value
        elif name == "sysv":
            self.sysv_mnemonic = value
        elif name == "wrongW":
            self.wrong_w_mnemonic = value
        elif name == "bcst":
            self.broadcast = operands.SIZES[value]
        elif name == "element":
            self.element = operands.SIZES[value]
        elif name == "names":
            self.predicates = value
        else:
            raise ValueError(f"{self.encoding} {self.mnemonic}: unknown attribute {attribute}")

    def _constrain(self) -> None:
        allowed: i64 = 0
        groups: i64 = 0
        for word in self.conditions:
            if word.startswith("("):  # For encoding only.
                continue
            if word.startswith("="):
                modrm: i64 = int(word[1:], 16)
                allowed |= modrm_facts(modrm)
                groups |= ANY_MODRM | MOD_0 | OTHER_MOD
            else:
                fact, group = _CONDITIONS[word]
                allowed |= fact
                groups |= group
        self.excluded = groups & ~allowed
        if self.wrong_w_mnemonic:
            self.excluded &= ~ANY_W
        self.has_modrm = groups & ANY_MODRM != 0
        for spec in self.operands:
            if spec.place == operands.IN_IMMEDIATE_HIGH:
                self.flags |= TRAILING
            if spec.place <= operands.IN_RM_MEMORY:
                self.has_modrm = True
            if self.flags & (LOOSE | ANY_MOD_IS_REGISTER):
                continue
            if spec.place == operands.IN_RM_MEMORY:
                self.excluded |= REGISTER
            elif spec.place == operands.IN_RM_REGISTER:
                self.excluded |= MEMORY


def modrm_facts(modrm: i64) -> i64:
    one: i64 = 1
    mod: i64 = REGISTER if modrm >= 0xC0 else MEMORY
    return (
        one << (modrm >> 3 & 7)
        | one << (8 + (modrm & 7))
        | mod
        | (MOD_0 if modrm < 0x40 else OTHER_MOD)
    )
