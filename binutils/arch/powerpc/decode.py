"""The PowerPC decoder."""

import capstone

from binutils.arch.capstone_decoder import CapstoneDecoder, Line, check_options, engine_for
from binutils.arch.decoder import Decoder, DecoderSetup
from binutils.arch.powerpc.supplement import is_prefixed
from binutils.arch.powerpc.syntax import respell
from binutils.diagnostics import UsageError

# These name instructions that are decoded in any case.
_OPTIONS = ("any", "altivec", "vsx", "ppc", "ppc32", "ppc64", *(f"power{n}" for n in range(4, 11)))
_CONDITION = "(lt|le|eq|ge|gt|ne|so|ns|dn?z[tf]?|c)"


def make_decoder(setup: DecoderSetup) -> Decoder:
    return PowerpcDecoder(setup)


class PowerpcDecoder(CapstoneDecoder):
    register_pattern = r"(r|f|v|vs|cr)\d+"
    flows = (
        (r"(blr|h?rfid?) ", "return"),
        (rf"b{_CONDITION}?(lr|ctr)?la?[+-]? ", "call"),
        (r"(ba?|bctr) ", "jump"),
        (rf"b{_CONDITION}(lr|ctr|a)?[+-]? ", "branch"),
        (r"(trap|attn) ", "stop"),
    )

    def __init__(self, setup: DecoderSetup) -> None:
        check_options(setup, _OPTIONS)
        if setup.machine == "powerpc:vle":
            raise UsageError("cannot disassemble the variable-length encoding of powerpc:vle")
        engine = engine_for(capstone.CS_ARCH_PPC, capstone.CS_MODE_64, setup.big_endian)
        is_wide = setup.machine == "powerpc" or "64" in setup.machine
        bits = setup.elf.bits if setup.elf else 64 if is_wide else 32
        super().__init__(setup, {"code": engine}, bits)

    def length_at(self, code: bytes, offset: int) -> int:
        return 8 if is_prefixed(self.word_of(code[offset : offset + 8])) else 4

    def word_of(self, raw: bytes) -> int:
        """A prefix is the high word, whatever the byte order."""
        word = super().word_of(raw)
        return (
            word if self.code_big_endian or len(raw) < 8 else word >> 32 | (word & 0xFFFFFFFF) << 32
        )

    def respell(self, mnemonic: str, operands: str, word: int, address: int) -> Line:
        return respell(mnemonic, operands, word, address)
