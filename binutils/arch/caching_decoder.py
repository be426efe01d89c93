"""The path that each instruction takes on the machines that capstone decodes.

Most instructions of a library repeat an earlier one, so their text is looked up by their bits.
"""

# Compiled by mypyc.

from typing import Final, final

from mypy_extensions import i64, mypyc_attr

from binutils.arch.decoder import Decoder
from binutils.arch.regions import Regions

# How the length of an instruction is told.
NO_CODE: Final = 0
WORDS: Final = 1
THUMB: Final = 2
LENGTH_IN_TOP_BITS: Final = 3

# The key of a Thumb instruction in an IT block has 16 plus its condition from this bit on.
CONDITION_SHIFT: Final = 32

_MOST_REMEMBERED: Final = 1 << 18


@final
class Spelling:
    """An instruction wherever it lies. Its target is `(address + lead & anchor) + distance`."""

    def __init__(self, text: bytes) -> None:
        self.text = text
        self.is_instruction = len(text) > 0 and text[0] != 0x2E and text[0] != 0x09
        self.has_target = False
        self.lead = 0
        self.anchor = -1
        self.distance = 0
        self.tail = b""
        self.has_delay_slot = False
        # A branch stands for all that differ from it only in this field, which counts words.
        self.field_shift: i64 = 0
        self.field_bits: i64 = 0


@mypyc_attr(allow_interpreted_subclasses=True)
class CachingDecoder(Decoder):
    def __init__(self, regions: Regions, bits: int) -> None:
        super().__init__()
        self.regions = regions
        self.code_big_endian = False
        self.address_mask = (1 << bits) - 1
        self.is_instruction = False
        # `enter_region` sets these three.
        self.encoding: i64 = NO_CODE
        self.known: dict[int, Spelling] = {}
        self.key_masks: list[int] = []  # By a word's top byte: all but a branch's field.
        self.it_state: i64 = 0  # As the processor keeps it.
        self._following: i64 = -1

    def enter_region(self) -> None:
        raise NotImplementedError

    def learn(self, key: int, code: bytes, offset: int, length: int) -> Spelling:
        """Spell what is not yet `known`, and enter it there."""
        raise NotImplementedError

    def decode_data(self, code: bytes, offset: int, end: int, address: int) -> int:
        raise NotImplementedError

    def decode_unknown(self, code: bytes, offset: int, end: int, address: int, length: int) -> int:
        """A second look at what is no instruction or, with a `length` of 0, is cut short."""
        return length

    def decode(self, code: bytes, offset: i64, end: i64, address: int) -> i64:
        self.has_target = self.is_instruction = False
        regions = self.regions
        if not regions.holds(offset):
            regions.enter(offset)
            self.enter_region()
        encoding = self.encoding
        if encoding == NO_CODE:
            return self.decode_data(code, offset, end, address)
        big_endian = self.code_big_endian
        length = _length(code, offset, end, encoding, big_endian)
        if offset + length > end:
            self.text, self.target = b"", address
            return self.decode_unknown(code, offset, end, address, 0)
        word = key = _word(code, offset, length, encoding, big_endian)
        if encoding == WORDS:
            key &= i64(self.key_masks[word >> 24])
        elif encoding == THUMB:
            state = self.it_state if offset == self._following else 0
            key |= (16 | state >> 4) << CONDITION_SHIFT if state else 0
            self.it_state, self._following = _next_it_state(state, word), offset + length
        spelling = self.known.get(key)
        if spelling is None:
            if len(self.known) > _MOST_REMEMBERED:
                self.known.clear()
            spelling = self.learn(key, code, offset, length)
        self.text = spelling.text
        if not spelling.is_instruction:
            return self.decode_unknown(code, offset, end, address, length)
        self.is_instruction = True
        if spelling.has_delay_slot:
            self.delay_slot = offset + length
        if spelling.has_target:
            self.has_target, self.tail = True, spelling.tail
            self.target = _target(spelling, word, address) & self.address_mask
        return length


def _length(code: bytes, offset: i64, end: i64, encoding: i64, big_endian: bool) -> i64:
    if encoding == WORDS or offset + 2 > end:
        return 4
    first: i64 = code[offset if big_endian else offset + 1]
    if encoding == THUMB:
        return 4 if first >= 0xE8 else 2
    return 2 if first < 0x40 else 4 if first < 0xC0 else 6


def _word(code: bytes, offset: i64, length: i64, encoding: i64, big_endian: bool) -> i64:
    """In Thumb code the first halfword is the high one, whatever the byte order."""
    swap: i64 = 0 if big_endian else 3 if encoding == WORDS else 1
    word: i64 = 0
    for place in range(length):
        word = word << 8 | code[offset + (place ^ swap)]
    return word


def _next_it_state(state: i64, word: i64) -> i64:
    if word >> 8 == 0xBF and word & 15:
        return word & 0xFF
    return state & 0xE0 | state << 1 & 0x1F if state & 7 else 0


def _target(spelling: Spelling, word: i64, address: int) -> int:
    target = (address + spelling.lead & spelling.anchor) + spelling.distance
    if not spelling.field_bits:
        return target
    sign: i64 = 1 << spelling.field_bits - 1
    field = word >> spelling.field_shift & 2 * sign - 1
    return target + int(4 * ((field ^ sign) - sign))
