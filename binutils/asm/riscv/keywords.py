"""The operands that are words: CSRs, fence sets, vector types and the opcodes of `.insn`."""

from functools import cache

from binutils.arch.riscv.tables import read_lines

ROUNDING_MODES = {"rne": 0, "rtz": 1, "rdn": 2, "rup": 3, "rmm": 4, "dyn": 7}
FENCE_SETS = {
    "".join(letter for at, letter in enumerate("iorw") if bits & 8 >> at): bits
    for bits in range(1, 16)
}
_MAJOR_OPCODES = """
    LOAD LOAD_FP CUSTOM_0 MISC_MEM OP_IMM AUIPC OP_IMM_32 - STORE STORE_FP CUSTOM_1 AMO OP LUI OP_32
    - MADD MSUB NMSUB NMADD OP_FP OP_V CUSTOM_2 - BRANCH JALR - JAL SYSTEM - CUSTOM_3
"""
OPCODES = {name: at << 2 | 3 for at, name in enumerate(_MAJOR_OPCODES.split()) if name != "-"}
OPCODES |= {"C0": 0, "C1": 1, "C2": 2}

# In the order in which they are written. Any may be left out.
_VECTOR_TYPE_PARTS = (
    {"e8": 0, "e16": 8, "e32": 16, "e64": 24},
    {"m1": 0, "m2": 1, "m4": 2, "m8": 3, "mf8": 5, "mf4": 6, "mf2": 7},
    {"tu": 0, "ta": 0x40},
    {"mu": 0, "ma": 0x80},
)
_CSR_SYNONYMS = {
    "dscratch0": "dscratch",
    "tdata1": "mcontrol mcontrol6 icount itrigger etrigger tmexttrigger",
    "tdata3": "textra32 textra64",
}


def vector_type(words: list[str]) -> int | None:
    pending = [word.lower() for word in words]
    value = 0
    for part in _VECTOR_TYPE_PARTS:
        if pending and pending[0] in part:
            value |= part[pending.pop(0)]
    return value if len(pending) < len(words) and pending in ([], [""]) else None


@cache
def csr_numbers() -> dict[str, int]:
    """The names of every version of the privileged specification."""
    numbers = {line.split()[1]: int(line[:3], 16) for line in read_lines("csr")}
    for name, synonyms in _CSR_SYNONYMS.items():
        numbers |= dict.fromkeys(synonyms.split(), numbers[name])
    return numbers
