"""What each relocation type of RISC-V computes. `arch/riscv/patching.py` stores the result."""

from typing import Final

from binutils.arch.riscv import relocation_types as r
from binutils.arch.riscv.patching import patcher_for
from binutils.link.machines.riscv.applying import PatchedKind
from binutils.link.relocations import formulas as f
from binutils.link.relocations.formulas import Kind

_TYPES_BY_FORMULA: Final = {
    f.NOTHING: (r.R_RISCV_RELAX, r.R_RISCV_ALIGN, r.R_RISCV_TPREL_ADD),
    f.CUSTOM: (
        r.R_RISCV_PCREL_LO12_I,
        r.R_RISCV_PCREL_LO12_S,
        r.R_RISCV_TLSDESC_LOAD_LO12,
        r.R_RISCV_TLSDESC_ADD_LO12,
    ),
    f.ADDRESS: (r.R_RISCV_32, r.R_RISCV_64, r.R_RISCV_HI20, r.R_RISCV_RVC_LUI),
    f.ADDRESS | f.FROM_PLACE: (r.R_RISCV_PCREL_HI20, r.R_RISCV_32_PCREL),
    f.ADDRESS | f.FROM_POINTER: (r.R_RISCV_GPREL_I, r.R_RISCV_GPREL_S),
    f.PLAIN: (
        r.R_RISCV_LO12_I,
        r.R_RISCV_LO12_S,
        *range(r.R_RISCV_ADD8, r.R_RISCV_SUB64 + 1),
        *range(r.R_RISCV_SUB6, r.R_RISCV_SET32 + 1),
    ),
    f.CALL | f.FROM_PLACE: (
        r.R_RISCV_BRANCH,
        r.R_RISCV_JAL,
        r.R_RISCV_CALL,
        r.R_RISCV_CALL_PLT,
        r.R_RISCV_RVC_BRANCH,
        r.R_RISCV_RVC_JUMP,
        r.R_RISCV_PLT32,
    ),
    f.GOT_ENTRY | f.FROM_PLACE: (r.R_RISCV_GOT_HI20, r.R_RISCV_GOT32_PCREL),
    f.TP_OFFSET: (
        r.R_RISCV_TPREL_HI20,
        r.R_RISCV_TPREL_LO12_I,
        r.R_RISCV_TPREL_LO12_S,
        r.R_RISCV_TPREL_I,
        r.R_RISCV_TPREL_S,
    ),
    f.DTP_OFFSET: (r.R_RISCV_TLS_DTPREL32, r.R_RISCV_TLS_DTPREL64),
    f.TP_OFFSET_ENTRY | f.FROM_PLACE: (r.R_RISCV_TLS_GOT_HI20,),
    f.MODULE_AND_OFFSET_ENTRY | f.FROM_PLACE: (r.R_RISCV_TLS_GD_HI20,),
    f.DESCRIPTOR_ENTRY | f.FROM_PLACE: (r.R_RISCV_TLSDESC_HI20,),
}


def make_kinds(bits: int) -> dict[int, Kind]:
    kinds: dict[int, Kind] = {}
    for formula, types in _TYPES_BY_FORMULA.items():
        for type in types:
            kinds[type] = PatchedKind(formula, patcher_for(type, bits))
    kinds[r.R_RISCV_TLSDESC_CALL] = Kind(f.CUSTOM, 4)
    kinds[r.R_RISCV_SET_ULEB128] = kinds[r.R_RISCV_SUB_ULEB128] = Kind(f.CUSTOM, 1)
    kinds[r.R_RISCV_64 if bits == 64 else r.R_RISCV_32].loadable = f.ANYWHERE
    kinds[r.R_RISCV_PCREL_HI20].is_reviewed = True
    kinds[r.R_RISCV_TLSDESC_HI20].is_reviewed = True
    return kinds
