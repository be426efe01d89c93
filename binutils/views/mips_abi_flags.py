"""The `.MIPS.abiflags` section, which readelf and objdump show in the same words."""

from binutils.arch.attribute_tags import unknown
from binutils.arch.mips.attributes import float_abi
from binutils.arch.mips.records import AbiFlags
from binutils.arch.numbering import set_bits, signed

_REGISTER_BITS = {0: 0, 1: 32, 2: 64, 3: 128}
_FP_ABI_NAN2008 = 8
_EXTENSIONS = {
    0: "None",
    1: "RMI XLR",
    2: "Cavium Networks Octeon2",
    3: "Cavium Networks OcteonP",
    5: "Cavium Networks Octeon",
    6: "Toshiba R5900",
    7: "MIPS R4650",
    8: "LSI R4010",
    9: "NEC VR4100",
    10: "Toshiba R3900",
    11: "MIPS R10000",
    12: "Broadcom SB-1",
    13: "NEC VR4111/VR4181",
    14: "NEC VR4120",
    15: "NEC VR5400",
    16: "NEC VR5500",
    17: "ST Microelectronics Loongson 2E",
    18: "ST Microelectronics Loongson 2F",
    19: "Cavium Networks Octeon3",
    20: "Imagination interAptiv MR2",
}
_ASES = {
    1 << 0: "DSP ASE",
    1 << 1: "DSP R2 ASE",
    1 << 13: "DSP R3 ASE",
    1 << 2: "Enhanced VA Scheme",
    1 << 3: "MCU (MicroController) ASE",
    1 << 4: "MDMX ASE",
    1 << 5: "MIPS-3D ASE",
    1 << 6: "MT ASE",
    1 << 7: "SmartMIPS ASE",
    1 << 8: "VZ ASE",
    1 << 9: "MSA ASE",
    1 << 10: "MIPS16 ASE",
    1 << 11: "MICROMIPS ASE",
    1 << 12: "XPA ASE",
    1 << 14: "MIPS16e2 ASE",
    1 << 15: "CRC ASE",
    1 << 17: "GINV ASE",
    1 << 18: "Loongson MMI ASE",
    1 << 19: "Loongson CAM ASE",
    1 << 20: "Loongson EXT ASE",
    1 << 21: "Loongson EXT2 ASE",
}


def abi_flags_text(flags: AbiFlags, for_objdump: bool = False) -> str:
    ases = set_bits(flags.ases, _ASES)
    if unnamed := flags.ases & ~sum(_ASES):
        ases.append(f"Unknown ({unnamed:x})")
    meaning = unknown if for_objdump and flags.fp_abi == _FP_ABI_NAN2008 else float_abi
    lines = [
        "",
        f"MIPS ABI Flags Version: {flags.version}",
        "",
        f"ISA: {_isa(flags)}",
        f"GPR size: {_REGISTER_BITS.get(flags.gpr_size, -1)}",
        f"CPR1 size: {_REGISTER_BITS.get(flags.cpr1_size, -1)}",
        f"CPR2 size: {_REGISTER_BITS.get(flags.cpr2_size, -1)}",
        f"FP ABI: {meaning(flags.fp_abi)}",
        f"ISA Extension: {_extension(flags.isa_extension)}",
        "ASEs:",
        *(f"\t{name}" for name in ases or ["None"]),
        f"FLAGS 1: {flags.flags1:08x}",
        f"FLAGS 2: {flags.flags2:08x}",
    ]
    return "\n".join(lines) + "\n"


def abi_flags_json(flags: AbiFlags) -> dict[str, object]:
    return {
        **flags._asdict(),
        "isa": _isa(flags),
        "gpr_bits": _REGISTER_BITS.get(flags.gpr_size),
        "cpr1_bits": _REGISTER_BITS.get(flags.cpr1_size),
        "cpr2_bits": _REGISTER_BITS.get(flags.cpr2_size),
        "fp_abi_name": float_abi(flags.fp_abi) if flags.fp_abi <= _FP_ABI_NAN2008 else None,
        "isa_extension_name": _EXTENSIONS.get(flags.isa_extension),
        "ase_names": set_bits(flags.ases, _ASES),
    }


def _isa(flags: AbiFlags) -> str:
    return f"MIPS{flags.isa_level}" + (f"r{flags.isa_revision}" if flags.isa_revision > 1 else "")


def _extension(number: int) -> str:
    return _EXTENSIONS.get(number) or f"Unknown ({signed(number, 32)})"
