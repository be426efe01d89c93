"""From a machine's name to its decoder."""

import re

from binutils.arch.decoder import Decoder, DecoderSetup
from binutils.arch.machines import family_module
from binutils.diagnostics import UsageError

_FAMILIES_BY_PREFIX = {
    "i386": "x86",
    "i8086": "x86",
    "iamcu": "x86",
    "riscv": "riscv",
    "aarch64": "aarch64",
    "arm": "arm",
    "xscale": "arm",
    "iwmmxt": "arm",
    "ep9312": "arm",
    "mips": "mips",
    "powerpc": "powerpc",
    "s390": "s390",
}

# The x86 and RISC-V decoders judge the rest of a name themselves.
_VARIANTS = {
    "aarch64": r"aarch64(:(llp64|ilp32|armv8-r))?",
    "arm": r"arm(_any|v\d[a-z\d.-]*)?|xscale|iwmmxt2?|ep9312",
    "mips": r"mips(:(\d+|isa(32|64)(r\d)?|mips5|micromips|sb1|xlr|interaptiv-mr2"
    r"|loongson_2[ef]|gs[24]64e?|octeon[+23]?))?",
    "powerpc": r"powerpc(:(common(64)?|\d+|ec603e|a35|rs64iii?|e\d+(mc(64)?)?|mpc8xx|titan|vle))?",
    "s390": r"s390(:(31|64)-bit)?",
}


def decoder_for(setup: DecoderSetup) -> Decoder:
    name = setup.machine.lower()
    for prefix, family in _FAMILIES_BY_PREFIX.items():
        if name.startswith(prefix):
            if family in _VARIANTS and not re.fullmatch(_VARIANTS[family], name):
                break
            decoder: Decoder = family_module(family, "decode").make_decoder(setup)
            return decoder
    known = "i386, i386:x86-64, i8086, riscv:rv32, riscv:rv64, arm, aarch64, mips, powerpc or s390"
    raise UsageError(f"cannot disassemble for machine '{setup.machine}': try {known}")
