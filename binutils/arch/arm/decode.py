"""The decoder for 32-bit ARM. Symbols tell ARM code, Thumb code and data apart."""

import capstone

from binutils.arch.arm.syntax import CONDITIONS, REGISTER_NAMES, Speller
from binutils.arch.capstone_decoder import (
    DATA,
    CapstoneDecoder,
    Line,
    Row,
    check_options,
    engine_for,
)
from binutils.arch.decoder import Decoder, DecoderSetup
from binutils.arch.regions import Regions, mapping_letter
from binutils.elf import constants as c
from binutils.elf.symbols import Symbol

_ARM = "arm"
_THUMB = "thumb"
_KINDS = {"a": _ARM, "t": _THUMB, "d": DATA}
_CONDITION = f"({CONDITIONS})"
_WIDTH = r"(\.[nw])? "


def make_decoder(setup: DecoderSetup) -> Decoder:
    return ArmDecoder(setup)


def _is_thumb(symbol: Symbol) -> bool:
    is_function = symbol.type in (c.STT_FUNC, c.STT_GNU_IFUNC)
    return symbol.type == c.STT_ARM_TFUNC or (is_function and symbol.value & 1 == 1)


class ArmDecoder(CapstoneDecoder):
    register_pattern = r"[rsdqav]\d+|s[blp]|[fi]p|lr|pc"
    comment_mark = "@"
    flows = (
        (rf"bx lr|movs? pc, lr|(pop|ldm\w\w|ldm){_WIDTH}.*pc}}|ldr{_WIDTH}pc, \[sp\]", "return"),
        (rf"blx?{_CONDITION}? ", "call"),
        (rf"(bx?|tb[bh]){_WIDTH}|(ldr|mov|add|subs?){_WIDTH}pc,", "jump"),
        (rf"(bx?|tb[bh]){_CONDITION}{_WIDTH}|cbn?z ", "branch"),
        (rf"(pop|ldm)\S* .*pc}}|(ldr|mov|add){_CONDITION}{_WIDTH}pc,", "branch"),
        (rf"(udf|bkpt){_WIDTH}", "stop"),
    )

    def __init__(self, setup: DecoderSetup) -> None:
        check_options(setup, ("force-thumb", "no-force-thumb", *REGISTER_NAMES))
        be8 = setup.elf is not None and setup.elf.header.e_flags & c.EF_ARM_BE8 != 0
        big_endian = setup.big_endian and not be8
        modes = {_ARM: 0, _THUMB: capstone.CS_MODE_THUMB}
        engines = {
            kind: engine_for(capstone.CS_ARCH_ARM, mode, big_endian) for kind, mode in modes.items()
        }
        super().__init__(setup, engines, 32)
        self.code_big_endian = big_endian
        version_8, microcontroller = capstone.CS_MODE_V8, capstone.CS_MODE_MCLASS
        extras = {_ARM: [version_8], _THUMB: [version_8, version_8 | microcontroller]}
        self.other_engines = {
            kind: [
                engine_for(capstone.CS_ARCH_ARM, mode | more, big_endian) for more in extras[kind]
            ]
            for kind, mode in modes.items()
        }
        self.follows_relocations = True
        self._forces_thumb = False
        naming = "reg-names-gcc"
        for word in setup.options:
            if word in REGISTER_NAMES:
                naming = word
            else:
                self._forces_thumb = word == "force-thumb"
        self._speller = Speller(naming)
        self.begin_section([], 0)

    def begin_section(self, symbols: list[Symbol], base: int, is_code: bool = True) -> None:
        letters = [(symbol.value - base, mapping_letter(symbol.name)) for symbol in symbols]
        mapped = [(offset, _KINDS[letter]) for offset, letter in letters if letter in _KINDS]
        # Where no mapping symbol has spoken yet, as in a stripped file, the nearest symbol does.
        labels = [s for s in symbols if s.name and s.type != c.STT_SECTION]
        marks = [(s.value - base, _ARM) for s in labels if not _is_thumb(s)]
        marks += [((s.value & ~1) - base, _THUMB) for s in labels if _is_thumb(s)]
        if mapped:
            first = min(mapped)[0]
            marks = [mark for mark in marks if mark[0] < first] + sorted(mapped)
        default = _ARM if is_code or self.setup.data_as_code else DATA
        self.regions = Regions(
            [(offset, self._chosen(kind)) for offset, kind in marks], self._chosen(default)
        )

    def _chosen(self, kind: str) -> str:
        if kind == DATA and self.setup.data_as_code:
            kind = _ARM
        return _THUMB if kind == _ARM and self._forces_thumb else kind

    def hides_symbol(self, name: str) -> bool:
        return name.startswith(("$", "__tagsym$$"))

    def length_at(self, code: bytes, offset: int) -> int:
        length = super().length_at(code, offset)
        if self.regions.kind == _ARM:
            return length
        self.bytes_per_chunk = 2
        return 4 if super().word_of(code[offset : offset + 2]) >= 0xE800 else 2

    def word_of(self, raw: bytes) -> int:
        """In Thumb code the first halfword is the high one, whatever the byte order."""
        if self.regions.kind == _THUMB and len(raw) == 4:
            return super().word_of(raw[:2]) << 16 | super().word_of(raw[2:])
        return super().word_of(raw)

    def trim(self, rows: list[Row]) -> None:
        """An `it` instruction gives its condition to as many as four more."""
        for position in range(max(1, len(rows) - 4), len(rows)):
            if rows[position][2].startswith("it"):
                del rows[position:]
                return

    def respell(self, mnemonic: str, operands: str, word: int, address: int) -> Line:
        return self._speller.respell(mnemonic, operands, word, address, self.regions.kind == _THUMB)
