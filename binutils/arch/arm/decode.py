"""The decoder for 32-bit ARM. Symbols tell ARM code, Thumb code and data apart."""

from typing import ClassVar

from binutils.arch.arm.syntax import CONDITIONS, REGISTER_NAMES, Speller
from binutils.arch.caching_decoder import CONDITION_SHIFT, THUMB, Spelling
from binutils.arch.capstone_decoder import (
    DATA,
    ORIGIN,
    CapstoneDecoder,
    Field,
    Line,
    check_options,
    engine_for,
)
from binutils.arch.capstone_library import capstone
from binutils.arch.decoder import Decoder, DecoderSetup
from binutils.arch.numbering import signed
from binutils.arch.regions import Regions, mapping_letter
from binutils.elf import constants as c
from binutils.elf.symbols import Symbol

_ARM = "arm"
_THUMB = "thumb"
_KINDS = {"a": _ARM, "t": _THUMB, "d": DATA}
_CONDITION = f"({CONDITIONS})"
_HIGHER = 8
_ODD_CONDITIONS = {14: b"al", 15: b"<und>"}  # Data that is read as code has them.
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
    branch_fields: ClassVar[dict[int, Field]] = {
        condition << 4 | opcode: (0, 24) for condition in range(15) for opcode in (10, 11)
    }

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

    def enter_region(self) -> None:
        super().enter_region()
        self.it_state = 0
        if self.regions.kind == _THUMB:
            self.encoding, self.bytes_per_chunk = THUMB, 2

    def learn(self, key: int, code: bytes, offset: int, length: int) -> Spelling:
        if key >> CONDITION_SHIFT:
            return self._learn_conditional(key, code[offset : offset + length])
        if self.encoding == THUMB and key & 0xF800C000 == 0xF000C000 and key & 0x1001 != 1:
            return self._learn_call(key)
        return super().learn(key, code, offset, length)

    def _learn_call(self, word: int) -> Spelling:
        """Calls seldom repeat, so they are worth spelling without capstone."""
        spelling = self.known[word] = Spelling(b"bl\t" if word & 0x1000 else b"blx\t")
        high = word >> 12 & 2 | word >> 11 & 1
        high = 4 | high if word >> 26 & 1 else high ^ 3
        spelling.distance = 4 + signed(high << 22 | word >> 4 & 0x3FF000 | word << 1 & 0xFFE, 25)
        spelling.has_target = True
        self.place(spelling, word)
        return spelling

    def _learn_conditional(self, key: int, raw: bytes) -> Spelling:
        """Capstone is shown an IT block of this one instruction."""
        condition, word = key >> CONDITION_SHIFT & 15, key & 0xFFFFFFFF
        odd_name = _ODD_CONDITIONS.get(condition)
        opening = 0xBF08 | (_HIGHER if odd_name else condition) << 4
        block = opening.to_bytes(2, "big" if self.code_big_endian else "little") + raw
        mnemonic = operands = ""
        for engine in self.engines[_THUMB], *self.other_engines[_THUMB]:
            rows = list(engine.disasm_lite(block, ORIGIN - 2))
            if len(rows) == 2:
                mnemonic, operands = rows[1][2:]
                break
        spelling = self.enter(key, word, mnemonic, operands, ORIGIN)
        if odd_name:
            spelling.text = spelling.text.replace(b"hi", odd_name, 1)
        return spelling

    def place(self, spelling: Spelling, word: int) -> None:
        """All but Thumb's branches within Thumb code count from a whole word."""
        is_exchange = word & 0xF800D000 == 0xF000C000
        if self.encoding == THUMB and (is_exchange or not spelling.text.startswith((b"b", b"cb"))):
            spelling.anchor = ~3

    def respell(self, mnemonic: str, operands: str, word: int, address: int) -> Line:
        return self._speller.respell(mnemonic, operands, word, address, self.regions.kind == _THUMB)
