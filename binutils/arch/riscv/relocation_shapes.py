"""Where and how each RISC-V relocation stores its value. `patching.py` does it."""

from typing import Final

from binutils.arch.riscv import relocation_types as r

PC_RELATIVE: Final = frozenset(
    (
        r.R_RISCV_BRANCH,
        r.R_RISCV_JAL,
        r.R_RISCV_CALL,
        r.R_RISCV_CALL_PLT,
        r.R_RISCV_PCREL_HI20,
        r.R_RISCV_RVC_BRANCH,
        r.R_RISCV_RVC_JUMP,
        r.R_RISCV_32_PCREL,
        r.R_RISCV_PLT32,
    )
)

# How a value goes in. The first five fill the fields of instructions.
WHOLE: Final = 0
LOW: Final = 1
HIGH: Final = 2
CALL: Final = 3  # The high part, and the low part in the next instruction.
SHORT_HIGH: Final = 4
SET: Final = 5
ADD: Final = 6
SUBTRACT: Final = 7
SIGNED: Final = 8
EITHER: Final = 9  # It must fit as a signed or as an unsigned number.
MARK: Final = 10


# The method, the field if it is one of an instruction, and the bits that are read and written.
SHAPES: Final = {
    r.R_RISCV_NONE: (MARK, "", 0),
    r.R_RISCV_32: (EITHER, "", 32),
    r.R_RISCV_64: (SET, "", 64),
    r.R_RISCV_TLS_DTPREL32: (EITHER, "", 32),
    r.R_RISCV_TLS_DTPREL64: (SET, "", 64),
    r.R_RISCV_BRANCH: (WHOLE, "near", 32),
    r.R_RISCV_JAL: (WHOLE, "far", 32),
    r.R_RISCV_CALL: (CALL, "upper", 32),
    r.R_RISCV_CALL_PLT: (CALL, "upper", 32),
    r.R_RISCV_GOT_HI20: (HIGH, "upper", 32),
    r.R_RISCV_TLS_GOT_HI20: (HIGH, "upper", 32),
    r.R_RISCV_TLS_GD_HI20: (HIGH, "upper", 32),
    r.R_RISCV_PCREL_HI20: (HIGH, "upper", 32),
    r.R_RISCV_PCREL_LO12_I: (LOW, "imm", 32),
    r.R_RISCV_PCREL_LO12_S: (LOW, "store", 32),
    r.R_RISCV_HI20: (HIGH, "upper", 32),
    r.R_RISCV_LO12_I: (LOW, "imm", 32),
    r.R_RISCV_LO12_S: (LOW, "store", 32),
    r.R_RISCV_TPREL_HI20: (HIGH, "upper", 32),
    r.R_RISCV_TPREL_LO12_I: (LOW, "imm", 32),
    r.R_RISCV_TPREL_LO12_S: (LOW, "store", 32),
    r.R_RISCV_TPREL_ADD: (MARK, "", 0),
    r.R_RISCV_ADD8: (ADD, "", 8),
    r.R_RISCV_ADD16: (ADD, "", 16),
    r.R_RISCV_ADD32: (ADD, "", 32),
    r.R_RISCV_ADD64: (ADD, "", 64),
    r.R_RISCV_SUB8: (SUBTRACT, "", 8),
    r.R_RISCV_SUB16: (SUBTRACT, "", 16),
    r.R_RISCV_SUB32: (SUBTRACT, "", 32),
    r.R_RISCV_SUB64: (SUBTRACT, "", 64),
    r.R_RISCV_GOT32_PCREL: (SIGNED, "", 32),
    r.R_RISCV_ALIGN: (MARK, "", 0),
    r.R_RISCV_RVC_BRANCH: (WHOLE, "c.near", 16),
    r.R_RISCV_RVC_JUMP: (WHOLE, "c.far", 16),
    r.R_RISCV_RVC_LUI: (SHORT_HIGH, "c.upper", 16),
    r.R_RISCV_GPREL_I: (WHOLE, "imm", 32),
    r.R_RISCV_GPREL_S: (WHOLE, "store", 32),
    r.R_RISCV_TPREL_I: (WHOLE, "imm", 32),
    r.R_RISCV_TPREL_S: (WHOLE, "store", 32),
    r.R_RISCV_RELAX: (MARK, "", 0),
    r.R_RISCV_SUB6: (SUBTRACT, "", 6),
    r.R_RISCV_SET6: (SET, "", 6),
    r.R_RISCV_SET8: (SET, "", 8),
    r.R_RISCV_SET16: (SET, "", 16),
    r.R_RISCV_SET32: (SET, "", 32),
    r.R_RISCV_32_PCREL: (SIGNED, "", 32),
    r.R_RISCV_PLT32: (SIGNED, "", 32),
    r.R_RISCV_TLSDESC_HI20: (HIGH, "upper", 32),
    r.R_RISCV_TLSDESC_LOAD_LO12: (LOW, "imm", 32),
    r.R_RISCV_TLSDESC_ADD_LO12: (LOW, "imm", 32),
    r.R_RISCV_TLSDESC_CALL: (MARK, "", 0),
}
