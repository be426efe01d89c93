"""Tells ARM code from Thumb code, also where no symbol does, and sees through veneers."""

from bisect import bisect_right

from binutils.arch.lifting import Surroundings
from binutils.arch.numbering import signed
from binutils.elf.constants import EF_ARM_BE8

_ALWAYS = 14
_BX_PC = 0x4778
_ARM_NOPS = (0xE320F000, 0xE1A00000)
_WORDS_JUDGED = 12
_HALFWORDS_JUDGED = 64
_PAGE = 0x1000
# Veneers that end in the address they lead to, as words and as halfwords.
_ARM_VENEERS = ((0xE51FF004,), (0xE59FC000, 0xE12FFF1C))
_THUMB_VENEERS = (
    (0xF85F, 0xF000),
    (0xF8DF, 0xF000),
    (0xB401, 0x4802, 0x4684, 0xBC01, 0x4760, 0xBF00),
)
# Those that end in a distance, and where in them it counts from.
_RELATIVE_VENEERS = {
    (0xE59FC000, 0xE08FF00C): 12,
    (0xE59FC000, 0xE08CF00F): 12,
    (0xE59FC004, 0xE08FC00C, 0xE12FFF1C): 12,
}


class CodeImage:
    """All of a file's code, by address."""

    def __init__(self, around: Surroundings) -> None:
        elf = around.elf
        self._is_big = elf.big_endian
        self._is_code_big = elf.big_endian and not elf.header.e_flags & EF_ARM_BE8
        self._starts: list[int] = []
        self._pieces: list[bytes] = []

    def add(self, code: bytes, base: int) -> None:
        """Pieces must come in order."""
        self._starts.append(base)
        self._pieces.append(code)

    def read(self, address: int, size: int) -> bytes:
        index = bisect_right(self._starts, address) - 1
        if index < 0:
            return b""
        offset = address - self._starts[index]
        return self._pieces[index][offset : offset + size]

    def holds(self, address: int) -> bool:
        return len(self.read(address, 1)) == 1

    def number(self, address: int, size: int = 4, is_signed: bool = False) -> int:
        raw = self.read(address, size)
        return int.from_bytes(raw, "big" if self._is_big else "little", signed=is_signed)

    def unit(self, address: int, size: int) -> int:
        """A word or halfword of an instruction, whose byte order may differ from that of data."""
        return int.from_bytes(self.read(address, size), "big" if self._is_code_big else "little")

    def units(self, address: int, size: int, count: int) -> tuple[int, ...]:
        return tuple(self.unit(address + size * index, size) for index in range(count))


def looks_like_arm(image: CodeImage, address: int, follows_branch: bool = True) -> bool:
    """Whether a function that starts here is ARM code.

    Each ARM instruction has a condition, which is "always" until something has set the flags.
    Thumb code seldom keeps to that for more than a word.
    """
    if address % 4:
        return False
    unconditional, has_flags = 0, False
    for index, word in enumerate(image.units(address, 4, _WORDS_JUDGED)):
        condition = word >> 28
        if word in _ARM_NOPS or (condition == _ALWAYS and _leaves(word)):
            return True
        if word >> 24 in (0xEA, 0xEB):
            target = address + 4 * index + 8 + 4 * signed(word, 24)
            if not image.holds(target):
                break
            if word >> 24 == 0xEA:
                return index > 0 or not follows_branch or looks_like_arm(image, target, False)
            unconditional += 1
        elif condition != _ALWAYS and not has_flags and word >> 24 not in (0xF2, 0xF3, 0xF5, 0xFA):
            break
        unconditional += condition == _ALWAYS or word >> 24 == 0xFA
        has_flags = has_flags or word & 0x0C100000 == 0x00100000 or word == 0xEEF1FA10
    return unconditional >= 3


def _leaves(word: int) -> bool:
    """`bx`, `pop {..., pc}`, or a load or a move to the pc."""
    is_pop = word & 0xFFFF8000 == 0xE8BD8000
    return is_pop or word >> 4 in (0xE12FFF1, 0xE1A0F00) or word & 0xFE50F000 == 0xE410F000


def continues_function(image: CodeImage, address: int) -> bool:
    """Whether this Thumb-1 code relies on a stack frame that it has not made."""
    for _ in range(_HALFWORDS_JUDGED):
        first, second = image.units(address, 2, 2)
        is_call = first >> 11 == 0x1E and second >> 12 & 13 == 13
        # `pop`, `add sp`, or a store to the stack.
        if is_call or first >> 9 == 0x5E or first >> 7 == 0x160 or first >> 11 == 0x12:
            return True
        # `push`, `sub sp`, `bx`, `mov sp`, `mov pc`, a breakpoint, or Thumb-2.
        if (
            first >> 9 == 0x5A
            or first >> 7 == 0x161
            or first >> 8 in (0x47, 0xBE)
            or first >= 0xE800
        ):
            return False
        if first & 0xFF85 == 0x4685:
            return False
        address += 4 + 2 * signed(first, 11) if first >> 11 == 0x1C else 2
    return False


def veneer_at(image: CodeImage, address: int, is_thumb: bool) -> tuple[int, int] | None:
    """The size of the linker's stub here, and where it leads, with the Thumb bit."""
    if is_thumb and image.unit(address, 2) == _BX_PC:
        word = image.unit(address + 4, 4)
        if word >> 24 == 0xEA:
            return 8, address + 12 + 4 * signed(word, 24)
        size, target = veneer_at(image, address + 4, False) or (0, address + 4)
        return size + 4, target
    width = 2 if is_thumb else 4
    first = image.unit(address, width)
    for units in _THUMB_VENEERS if is_thumb else (*_ARM_VENEERS, *_RELATIVE_VENEERS):
        if first == units[0] and image.units(address, width, len(units)) == units:
            size = width * len(units)
            origin = address + _RELATIVE_VENEERS[units] if units in _RELATIVE_VENEERS else 0
            return size + 4, origin + image.number(address + size) & 0xFFFFFFFF
    return _built_in_halves(image, address, is_thumb)


def _built_in_halves(image: CodeImage, address: int, is_thumb: bool) -> tuple[int, int] | None:
    """lld's veneers: `movw ip`, `movt ip`, perhaps `add ip, pc`, and `bx ip`."""
    if is_thumb:
        a, b, c, d, *rest = image.units(address, 2, 6)
        if (a & 0xFBF0, b & 0x8F00, c & 0xFBF0, d & 0x8F00) != (0xF240, 0x0C00, 0xF2C0, 0x0C00):
            return None
        value = _thumb_half(a, b) | _thumb_half(c, d) << 16
        width, jump, addition, ahead = 2, 0x4760, 0x44FC, 12
    else:
        a, b, *rest = image.units(address, 4, 4)
        if (a & 0xFFF0F000, b & 0xFFF0F000) != (0xE300C000, 0xE340C000):
            return None
        value = a >> 4 & 0xF000 | a & 0xFFF | (b >> 4 & 0xF000 | b & 0xFFF) << 16
        width, jump, addition, ahead = 4, 0xE12FFF1C, 0xE08CC00F, 16
    if rest == [addition, jump]:
        return 8 + 2 * width, address + ahead + value & 0xFFFFFFFF
    return (8 + width, value) if rest[0] == jump else None


def _thumb_half(first: int, second: int) -> int:
    return (first & 15) << 12 | (first & 0x400) << 1 | second >> 4 & 0x700 | second & 0xFF


def straddles_pages(address: int, size: int) -> bool:
    """A Cortex-A8 mispredicts such a branch, so linkers send it through a stub on another page."""
    return size == 4 and address % _PAGE == _PAGE - 2
