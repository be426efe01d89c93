"""`--visualize-jumps`: arrows beside a listing, from each jump to its target in the same block."""

from bisect import bisect_left, bisect_right

from binutils.arch.decoder import Decoder
from binutils.arch.instruction import Memory
from binutils.disasm.blocks import Block
from binutils.disasm.walk import Code

_FLOWS = ("jump", "branch", "call")
_SPACE = 0x20
_WORD = 0xFFFFFFFF
_MIXING = ((13, -8, 13), (12, -16, 5), (3, -10, 15))  # Shifts to the right.


class _Arrow:
    """All jumps to one target. Places are offsets in the section."""

    def __init__(self, target: int, sources: list[int], color: int) -> None:
        self.target = target
        self.sources = set(sources)
        self.first, self.last = min(target, sources[0]), max(target, sources[-1])
        self.color = color
        self.column = 0


class _Lane:
    """Arrows that do not overlap, in order."""

    def __init__(self) -> None:
        self.firsts: list[int] = []
        self.arrows: list[_Arrow] = []

    def take(self, arrow: _Arrow) -> bool:
        place = bisect_right(self.firsts, arrow.last)
        if place and self.arrows[place - 1].last >= arrow.first:
            return False
        self.firsts.insert(place, arrow.first)
        self.arrows.insert(place, arrow)
        return True


class Jumps:
    """As in GNU, the listing's own decoder reads ahead, which changes what it remembers."""

    def __init__(self, code: Code, decoder: Decoder, look: str) -> None:
        self._code = code
        self._decoder = decoder
        self._look = look
        self._block: Block | None = None
        self._touching: dict[int, list[_Arrow]] = {}  # Those that start or end there, inner first.
        self._ends: list[int] = []
        # The upright lines that have come down past the first `_passed` of the ends.
        self._passed = 0
        self._cells = bytearray()
        self._colors = bytearray()

    def margin(self, block: Block, offset: int) -> tuple[bytes, int]:
        """What stands beside the line at `offset`, and beside those below the offset returned."""
        if block is not self._block:
            self._lay_out(block)
        place = bisect_left(self._ends, offset)
        until = max(self._ends[place], offset + 1) if place < len(self._ends) else block.stop
        if not self._ends:
            return b"", until
        self._pass(place)
        cells, colors = self._cells[:], self._colors[:]
        for arrow in self._touching.get(offset, ()):
            _draw(arrow, offset, cells, colors)
        return bytes(cells + b" ") if self._look == "plain" else self._paint(cells, colors), until

    def _pass(self, count: int) -> None:
        if count < self._passed:
            self._clear(len(self._cells))
        for end in self._ends[self._passed : count]:
            for arrow in self._touching[end]:
                line = (_SPACE, 0) if end == arrow.last else (ord("|"), arrow.color)
                self._cells[arrow.column], self._colors[arrow.column] = line
        self._passed = count

    def _clear(self, width: int) -> None:
        self._passed, self._cells, self._colors = 0, bytearray(b" " * width), bytearray(width)

    def _find(self, block: Block) -> dict[int, list[int]]:
        """The sources of each target. As in GNU, even in data, but not without a symbol."""
        code, decoder = self._code, self._decoder
        data, base, offset, stop = code.data, code.base, block.start, block.stop
        sources: dict[int, list[int]] = {}
        while block.label and offset < stop:
            length = decoder.decode(data, offset, stop, base + offset)
            target = decoder.target - base
            if decoder.has_target and length and block.start <= target < stop:
                found = decoder.instruction(data, offset, stop, base + offset)
                if found.flow in _FLOWS and Memory not in map(type, found.operands):
                    sources.setdefault(target, []).append(offset)
            offset += length or stop
        return sources

    def _lay_out(self, block: Block) -> None:
        """Shorter arrows choose first, and each takes the innermost lane that has room."""
        sources = self._find(block)
        arrows = [_Arrow(to, places, self._color(to)) for to, places in sources.items()]
        arrows.sort(key=lambda arrow: (arrow.last - arrow.first, arrow.first))
        lanes: list[_Lane] = []
        for arrow in arrows:
            if not any(lane.take(arrow) for lane in lanes):
                lanes.append(_Lane())
                lanes[-1].take(arrow)
        self._block, self._touching = block, {}
        for level, lane in enumerate(lanes, 1):
            for arrow in lane.arrows:
                arrow.column = 3 * (len(lanes) - level)
                for end in arrow.sources | {arrow.target}:
                    self._touching.setdefault(end, []).append(arrow)
        self._ends = sorted(self._touching)
        self._clear(3 * len(lanes))

    def _color(self, target: int) -> int:
        return _hash(self._code.base + target) & 0xFF if self._look != "plain" else 0

    def _paint(self, cells: bytearray, colors: bytearray) -> bytes:
        text, last = "", 0
        for cell, color in zip(cells.decode() + " ", [*colors, 0], strict=True):
            # GNU names the upper half of the colours again for each character.
            if color != last or color >= 0x80:
                code = f"38;5;{124 + color % 108}" if self._look == "extended" else 31 + color % 7
                text += f"\x1b[{code if color else 0}m"
            text, last = text + cell, color
        return text.encode()


def _draw(arrow: _Arrow, offset: int, cells: bytearray, colors: bytearray) -> None:
    """The level line at one of its ends, which passes behind what is there."""
    is_source, column, tip = offset in arrow.sources, arrow.column, chr(cells[-1])
    for place in range(column, len(cells)) if arrow.color else ():
        if cells[place] == _SPACE:
            colors[place] = arrow.color
    cells[column:] = cells[column:].replace(b" ", b"-")
    if tip == (">" if is_source else "-"):
        cells[-1], colors[-1] = ord("X"), arrow.color
    elif tip == " " and not is_source:
        cells[-1] = ord(">")
    is_last = offset == arrow.last and not (is_source and offset == arrow.target)
    fork = "+" if is_source else ">"
    cells[column] = ord("/" if offset == arrow.first else "\\" if is_last else fork)


def _hash(address: int) -> int:
    """Bob Jenkins's hash of 1996, over the eight bytes of an address."""
    words = [0x9E3779B9 + address & _WORD, 0x9E3779B9 + (address >> 32) & _WORD, 8]
    for shifts in _MIXING:
        for index, shift in enumerate(shifts):
            other = words[index - 1]
            shifted = other >> shift if shift > 0 else other << -shift
            words[index] = (words[index] - words[index - 2] - other ^ shifted) & _WORD
    return words[2]
