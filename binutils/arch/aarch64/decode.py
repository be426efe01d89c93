"""The AArch64 decoder. Code is little-endian even where data is not."""

from typing import ClassVar

from binutils.arch.aarch64.syntax import respell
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
from binutils.arch.regions import Regions, mapping_letter
from binutils.elf.constants import STT_FUNC
from binutils.elf.symbols import Symbol

_CODE = "code"
_CONDITIONS = "eq ne cs cc mi pl vs vc hi ls ge lt gt le al nv"


def make_decoder(setup: DecoderSetup) -> Decoder:
    return Aarch64Decoder(setup)


class Aarch64Decoder(CapstoneDecoder):
    register_pattern = r"[xwbhsdqvzp]\d+(\.\w+)?|w?sp|[xw]zr"
    comment_mark = "//"
    flows = (
        (r"e?ret", "return"),
        (r"bl(r\w*)? ", "call"),
        (r"b(r(a\w+)?|\.al|\.nv)? ", "jump"),
        (r"bc?\.|[ct]bn?z ", "branch"),
        (r"(brk|hlt|udf) ", "stop"),
    )
    branch_fields: ClassVar[dict[int, Field]] = {
        **dict.fromkeys((*range(0x14, 0x18), *range(0x94, 0x98)), (0, 26)),
        **dict.fromkeys((0x54, 0x34, 0x35, 0xB4, 0xB5), (5, 19)),
        **dict.fromkeys((0x36, 0x37, 0xB6, 0xB7), (5, 14)),
    }

    def __init__(self, setup: DecoderSetup) -> None:
        check_options(setup, ("aliases", "notes", "no-notes"))
        engine = engine_for(capstone.CS_ARCH_ARM64, 0, False)
        super().__init__(setup, {_CODE: engine}, 32 if "ilp32" in setup.machine else 64)
        self.code_big_endian = False
        self.follows_relocations = True

    def displacement(self, address: int) -> int:
        return super().displacement(address & ~0xFFF if self.text.startswith(b"adrp") else address)

    def begin_section(self, symbols: list[Symbol], base: int, is_code: bool = True) -> None:
        marks = [(s.value - base, _CODE) for s in symbols if s.type == STT_FUNC]
        for letter, kind in ("d", DATA), ("x", _CODE):
            marks += [(s.value - base, kind) for s in symbols if mapping_letter(s.name) == letter]
        if self.setup.data_as_code:
            marks, is_code = [], True
        self.regions = Regions(marks, _CODE if is_code else DATA)

    def hides_symbol(self, name: str) -> bool:
        return mapping_letter(name) in ("x", "d")

    def place(self, spelling: Spelling, word: int) -> None:
        if spelling.text.startswith(b"adrp"):
            spelling.anchor = ~0xFFF

    def respell(self, mnemonic: str, operands: str, word: int, address: int) -> Line:
        if not mnemonic and word >> 24 == 0x54:
            return respell(f"bc.{_CONDITIONS.split()[word & 15]}", f"#{address}", word)
        return respell(mnemonic, operands, word)
