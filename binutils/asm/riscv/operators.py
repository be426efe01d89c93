"""The relocations that the fields of instructions can have."""

from binutils.arch.riscv import relocation_types as r

# The operators that each field takes, and their relocations.
OPERATORS = {
    "imm": {
        "%lo": r.R_RISCV_LO12_I,
        "%pcrel_lo": r.R_RISCV_PCREL_LO12_I,
        "%tprel_lo": r.R_RISCV_TPREL_LO12_I,
    },
    "store": {
        "%lo": r.R_RISCV_LO12_S,
        "%pcrel_lo": r.R_RISCV_PCREL_LO12_S,
        "%tprel_lo": r.R_RISCV_TPREL_LO12_S,
    },
    "upper": {
        "%hi": r.R_RISCV_HI20,
        "%pcrel_hi": r.R_RISCV_PCREL_HI20,
        "%got_pcrel_hi": r.R_RISCV_GOT_HI20,
        "%tprel_hi": r.R_RISCV_TPREL_HI20,
        "%tls_ie_pcrel_hi": r.R_RISCV_TLS_GOT_HI20,
        "%tls_gd_pcrel_hi": r.R_RISCV_TLS_GD_HI20,
    },
    "tprel": {"%tprel_add": r.R_RISCV_TPREL_ADD},
}
BRANCHES = {
    "near": r.R_RISCV_BRANCH,
    "far": r.R_RISCV_JAL,
    "c.near": r.R_RISCV_RVC_BRANCH,
    "c.far": r.R_RISCV_RVC_JUMP,
}
