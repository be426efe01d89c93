"""The PowerPC decoder."""

from typing import ClassVar

from binutils.arch.caching_decoder import Spelling
from binutils.arch.capstone_decoder import CapstoneDecoder, Field, Line, check_options, engine_for
from binutils.arch.capstone_library import capstone
from binutils.arch.decoder import Decoder, DecoderSetup
from binutils.arch.powerpc.supplement import is_prefixed, spell_prefixed
from binutils.arch.powerpc.syntax import respell
from binutils.diagnostics import UsageError

# These name instructions that are decoded in any case.
_OPTIONS = ("any", "altivec", "vsx", "ppc", "ppc32", "ppc64", *(f"power{n}" for n in range(4, 11)))
_ABSOLUTE = 2  # In a branch.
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
    branch_fields: ClassVar[dict[int, Field]] = {
        **dict.fromkeys(range(0x40, 0x44), (2, 14)),
        **dict.fromkeys(range(0x48, 0x4C), (2, 24)),
    }
    opcodes_with_number = frozenset((7, 8, *range(11, 16), *range(32, 56), 58, 62))

    def __init__(self, setup: DecoderSetup) -> None:
        check_options(setup, _OPTIONS)
        if setup.machine == "powerpc:vle":
            raise UsageError("cannot disassemble the variable-length encoding of powerpc:vle")
        engine = engine_for(capstone.CS_ARCH_PPC, capstone.CS_MODE_64, setup.big_endian)
        is_wide = setup.machine == "powerpc" or "64" in setup.machine
        bits = setup.elf.bits if setup.elf else 64 if is_wide else 32
        super().__init__(setup, {"code": engine}, bits)

    def enter_region(self) -> None:
        super().enter_region()
        self.bytes_per_chunk = 1

    def decode_unknown(self, code: bytes, offset: int, end: int, address: int, length: int) -> int:
        pair = self.word_of(code[offset : offset + 8])
        if not is_prefixed(pair):
            return length
        if offset + 8 > end:
            self.text, self.target = b"", address
            return 0
        text, target, _ = spell_prefixed(pair, address)
        self.text, self.is_instruction = text.encode(), True
        if target is not None:
            self.has_target, self.target, self.tail = True, target & self.address_mask, b""
        return 8

    def place(self, spelling: Spelling, word: int) -> None:
        if word & _ABSOLUTE:
            spelling.anchor = 0

    def word_of(self, raw: bytes) -> int:
        """A prefix is the high word, whatever the byte order."""
        word = super().word_of(raw)
        return (
            word if self.code_big_endian or len(raw) < 8 else word >> 32 | (word & 0xFFFFFFFF) << 32
        )

    def respell(self, mnemonic: str, operands: str, word: int, address: int) -> Line:
        return respell(mnemonic, operands, word, address)
