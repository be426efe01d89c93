"""The MIPS decoder."""

import re
from typing import ClassVar

from binutils.arch.caching_decoder import Spelling
from binutils.arch.capstone_decoder import (
    DATA,
    CapstoneDecoder,
    Field,
    Line,
    check_options,
    engine_for,
)
from binutils.arch.capstone_library import capstone
from binutils.arch.decoder import Decoder, DecoderSetup
from binutils.arch.mips.syntax import REGISTER_NAMES, Speller, second_coprocessor_access
from binutils.arch.regions import Regions
from binutils.diagnostics import UsageError
from binutils.elf.constants import EF_MIPS_ABI2, STT_FUNC
from binutils.elf.symbols import Symbol

_CODE = "code"
_RELEASE_6 = (9, 10)  # In the top four bits of `e_flags`.
_OCTEONS = (0x8B, 0x8D, 0x8E)  # In bits 23 to 16 of `e_flags`.
_FLOATING_POINT = (17, 19)  # Major opcodes.
_STO_COMPRESSED = 0x80  # Set for both MIPS16 and microMIPS.
_DELAYED = re.compile(
    rb"(j(al)?[rx]?(\.hb)?|b(al)?|b(eq|ne|[lg][te])z?(al)?l?|bc[12]([tf]l?|eqz|nez)|bbit\d+)\t"
)
_32_BIT_ISAS = ("mips:isa32", "mips:3000", "mips:3900", "mips:6000")


def make_decoder(setup: DecoderSetup) -> Decoder:
    return MipsDecoder(setup)


class MipsDecoder(CapstoneDecoder):
    register_pattern = r"zero|at|[vatsk]\d|[gs]p|ra|\$[a-z]*\d+"
    flows = (
        (r"jrc?(\.hb)? (ra|\$31)|d?eret", "return"),
        (r"(jal|bal|jialc|b\w\wzal)", "call"),
        (r"(jr?c?(\.hb)?|bc?|jic) ", "jump"),
        (r"b(eq|ne|[lg][te]|c[12]|n?z\.|n?v|ovc|posge|bit)", "branch"),
        (r"(break|sdbbp) ", "stop"),
    )
    # The branches that every release has: beq, bne, blez and bgtz.
    branch_fields: ClassVar[dict[int, Field]] = dict.fromkeys(range(0x10, 0x20), (0, 16))
    opcodes_with_number = frozenset((9, 10, 25, *range(32, 47), 49, 53, 55, 57, 61, 63))

    def __init__(self, setup: DecoderSetup) -> None:
        check_options(setup, ("msa", *(f"gpr-names={abi}" for abi in REGISTER_NAMES)))
        elf, machine = setup.elf, setup.machine
        if elf is None and machine in ("mips:16", "mips:micromips"):
            raise UsageError(f"cannot disassemble the compressed code of {machine}")
        flags = elf.header.e_flags if elf else 0
        self._is_32_bit = machine.startswith(_32_BIT_ISAS)
        # Capstone's 64-bit mode alone knows 64-bit floating-point registers.
        modes = [capstone.CS_MODE_MIPS64]
        if machine.endswith("r6") or flags >> 28 in _RELEASE_6:
            modes.insert(0, capstone.CS_MODE_MIPS32R6)
        elif self._is_32_bit:
            modes.insert(0, capstone.CS_MODE_MIPS32)
        first, *others = [engine_for(capstone.CS_ARCH_MIPS, m, setup.big_endian) for m in modes]
        super().__init__(setup, {_CODE: first}, elf.bits if elf else 64 if "64" in machine else 32)
        self.other_engines = {_CODE: others}
        abi = "64" if elf and (elf.bits == 64 or flags & EF_MIPS_ABI2) else "32"
        for word in setup.options:
            abi = word.partition("=")[2] or abi
        self._speller = Speller(abi, names_controls=machine.startswith("mips:isa"))
        self._is_octeon = "octeon" in machine or flags >> 16 & 0xFF in _OCTEONS

    def second_opinion(self, raw: bytes, address: int) -> tuple[str, str]:
        if self._is_32_bit and self.word_of(raw) >> 26 not in _FLOATING_POINT:
            return "", ""
        return super().second_opinion(raw, address)

    def begin_section(self, symbols: list[Symbol], base: int, is_code: bool = True) -> None:
        self.delay_slot = -1
        marks = [
            ((symbol.value & ~1) - base, DATA if symbol.other & _STO_COMPRESSED else _CODE)
            for symbol in symbols
            if symbol.type == STT_FUNC
        ]
        is_mixed = any(kind == DATA for _, kind in marks)
        if is_mixed and self.setup.elf:
            self.setup.elf.image.warn("MIPS16 and microMIPS are not supported, and shown as data")
        self.regions = Regions(marks if is_mixed else [], _CODE)

    def enter(self, key: int, word: int, mnemonic: str, operands: str, address: int) -> Spelling:
        spelling = super().enter(key, word, mnemonic, operands, address)
        if mnemonic.startswith(("b", "j")):
            spelling.has_delay_slot = _DELAYED.match(spelling.text) is not None
        return spelling

    def place(self, spelling: Spelling, word: int) -> None:
        if spelling.text.startswith(b"j"):
            spelling.lead, spelling.anchor = 4, ~0xFFFFFFF

    def respell(self, mnemonic: str, operands: str, word: int, address: int) -> Line:
        if mnemonic.startswith("bbit") and not self._is_octeon:
            mnemonic, operands = second_coprocessor_access(word)
        return self._speller.respell(mnemonic, operands, word, address)
