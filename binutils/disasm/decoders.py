"""From a machine's name to its decoder."""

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


def decoder_for(setup: DecoderSetup) -> Decoder:
    for prefix, family in _FAMILIES_BY_PREFIX.items():
        if setup.machine.lower().startswith(prefix):
            decoder: Decoder = family_module(family, "decode").make_decoder(setup)
            return decoder
    known = "i386, i386:x86-64, i8086, riscv:rv32, riscv:rv64, arm, aarch64, mips, powerpc or s390"
    raise UsageError(f"cannot disassemble for machine '{setup.machine}': try {known}")
