"""The MIPS decoder."""

import capstone

from binutils.arch.capstone_decoder import CapstoneDecoder, Line, check_options, engine_for
from binutils.arch.decoder import Decoder, DecoderSetup
from binutils.arch.mips.syntax import REGISTER_NAMES, Speller
from binutils.arch.regions import Regions
from binutils.diagnostics import UsageError
from binutils.elf.constants import STT_FUNC
from binutils.elf.symbols import Symbol

_STANDARD = "standard"
_MICRO = "microMIPS"
_MIPS16 = "MIPS16"
_EF_N32 = 0x20
_RELEASE_6 = (9, 10)  # In the top four bits of `e_flags`.
_32_BIT_ISAS = ("mips:isa32", "mips:3000", "mips:3900", "mips:6000")


def make_decoder(setup: DecoderSetup) -> Decoder:
    return MipsDecoder(setup)


def _encoding_of(symbol: Symbol) -> str:
    if symbol.other & 0xF0 == 0xF0:
        return _MIPS16
    return _MICRO if symbol.other & 0xC0 == 0x80 else _STANDARD


class MipsDecoder(CapstoneDecoder):
    register_pattern = r"zero|at|[vatsk]\d|[gs]p|ra|\$[a-z]*\d+"
    flows = (
        (r"jrc?(\.hb)? (ra|\$31)|d?eret", "return"),
        (r"(jal|bal|jialc|b\w\wzal)", "call"),
        (r"(jr?c?(\.hb)?|bc?|jic) ", "jump"),
        (r"b(eq|ne|[lg][te]|c[12]|n?z\.|n?v|ovc|posge|bit)", "branch"),
        (r"(break|sdbbp) ", "stop"),
    )

    def __init__(self, setup: DecoderSetup) -> None:
        check_options(setup, ("msa", *(f"gpr-names={abi}" for abi in REGISTER_NAMES)))
        if setup.machine == "mips:16":
            raise UsageError("cannot disassemble MIPS16 code")
        elf, flags = setup.elf, setup.elf.header.e_flags if setup.elf else 0
        mode = capstone.CS_MODE_MIPS64
        if setup.machine.startswith(_32_BIT_ISAS):
            mode = capstone.CS_MODE_MIPS32
        if setup.machine.endswith("r6") or flags >> 28 in _RELEASE_6:
            mode |= capstone.CS_MODE_MIPS32R6
        modes = {_STANDARD: mode, _MICRO: capstone.CS_MODE_MIPS32 | capstone.CS_MODE_MICRO}
        engines = {
            kind: engine_for(capstone.CS_ARCH_MIPS, mode, setup.big_endian)
            for kind, mode in modes.items()
        }
        super().__init__(setup, engines, elf.bits if elf else 64 if "64" in setup.machine else 32)
        self._default = _MICRO if setup.machine == "mips:micromips" and not elf else _STANDARD
        self.regions = Regions([], self._default)
        abi = "64" if elf and (elf.bits == 64 or flags & _EF_N32) else "32"
        for word in setup.options:
            abi = word.partition("=")[2] or abi
        self._speller = Speller(abi)

    def begin_section(self, symbols: list[Symbol], base: int, is_code: bool = True) -> None:
        marks = [((s.value & ~1) - base, _encoding_of(s)) for s in symbols if s.type == STT_FUNC]
        if self.setup.elf and any(kind == _MIPS16 for _, kind in marks):
            self.setup.elf.image.warn("MIPS16 code cannot be disassembled, and is shown as data")
        is_mixed = any(kind != _STANDARD for _, kind in marks)
        self.regions = Regions(marks if is_mixed else [], self._default)

    def length_at(self, code: bytes, offset: int) -> int:
        length = super().length_at(code, offset)
        if self.regions.kind != _MICRO:
            return length
        self.bytes_per_chunk = 2
        return 2 if self.word_of(code[offset : offset + 2]) >> 10 & 7 in (1, 2, 3) else 4

    def respell(self, mnemonic: str, operands: str, word: int, address: int) -> Line:
        if self.regions.kind == _MICRO:
            return self._speller.respell_plainly(mnemonic, operands, word)
        return self._speller.respell(mnemonic, operands, word)
