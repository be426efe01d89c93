"""`--visualize-jumps`: arrows beside a listing, from each jump to its target in the same block."""

from bisect import bisect_left, bisect_right

from binutils.arch.decoder import Decoder
from binutils.arch.instruction import Memory
from binutils.disasm.blocks import Block
from binutils.disasm.walk import Code

_FLOWS = ("jump", "branch", "call")
_WORD = 0xFFFFFFFF
_MIXING = ((13, -8, 13), (12, -16, 5), (3, -10, 15))  # Shifts to the right.


class _Arrow:
    """All jumps to one target. Places are offsets in the section."""

    def __init__(self, target: int, sources: list[int], color: int) -> None:
        self.target = target
        self.sources = set(sources)
        self.first, self.last = min(target, sources[0]), max(target, sources[-1])
        self.color = color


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

    def at(self, offset: int) -> _Arrow | None:
        place = bisect_right(self.firsts, offset)
        return self.arrows[place - 1] if place and offset <= self.arrows[place - 1].last else None


class Jumps:
    """As in GNU, the listing's own decoder reads ahead, which changes what it remembers."""

    def __init__(self, code: Code, decoder: Decoder, look: str) -> None:
        self._code = code
        self._decoder = decoder
        self._look = look
        self._block: Block | None = None
        self._lanes: list[_Lane] = []  # From the innermost.
        self._ends: list[int] = []  # Where any arrow starts or points.

    def margin(self, block: Block, offset: int) -> tuple[bytes, int]:
        """What stands beside the line at `offset`, and beside those below the offset returned."""
        if block is not self._block:
            self._lay_out(block)
        place = bisect_left(self._ends, offset)
        until = max(self._ends[place], offset + 1) if place < len(self._ends) else block.stop
        return self._draw(offset) if self._lanes else b"", until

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
        self._block, self._lanes = block, []
        for arrow in arrows:
            if not any(lane.take(arrow) for lane in self._lanes):
                self._lanes.append(_Lane())
                self._lanes[-1].take(arrow)
        self._ends = sorted(set(sources).union(*sources.values()))

    def _color(self, target: int) -> int:
        return _hash(self._code.base + target) & 0xFF if self._look != "plain" else 0

    def _draw(self, offset: int) -> bytes:
        width = 3 * len(self._lanes)
        cells, colors = [" "] * width, [0] * width
        for level, lane in enumerate(self._lanes):
            arrow, column = lane.at(offset), width - 3 * level - 3
            if arrow is None:
                continue
            cells[column], colors[column] = "|", arrow.color
            is_source = offset in arrow.sources
            if is_source or offset == arrow.target:
                tip = cells[-1]
                for place in range(column + 1, width):
                    if cells[place] == " ":
                        cells[place], colors[place] = "-", arrow.color
                if tip == (">" if is_source else "-"):
                    cells[-1], colors[-1] = "X", arrow.color
                elif tip == " " and not is_source:
                    cells[-1] = ">"
                is_first, is_last = offset == arrow.first, offset == arrow.last
                fork = "+" if is_source else ">"
                cells[column] = "/" if is_first else "\\" if is_last else fork
        return self._paint([*cells, " "], [*colors, 0]).encode()

    def _paint(self, cells: list[str], colors: list[int]) -> str:
        if self._look == "plain":
            return "".join(cells)
        text, last = "", 0
        for cell, color in zip(cells, colors, strict=True):
            # GNU names the upper half of the colours again for each character.
            if color != last or color >= 0x80:
                code = f"38;5;{124 + color % 108}" if self._look == "extended" else 31 + color % 7
                text += f"\x1b[{code if color else 0}m"
            text, last = text + cell, color
        return text


def _hash(address: int) -> int:
    """Bob Jenkins's hash of 1996, over the eight bytes of an address."""
    words = [0x9E3779B9 + address & _WORD, 0x9E3779B9 + (address >> 32) & _WORD, 8]
    for shifts in _MIXING:
        for index, shift in enumerate(shifts):
            other = words[index - 1]
            shifted = other >> shift if shift > 0 else other << -shift
            words[index] = (words[index] - words[index - 2] - other ^ shifted) & _WORD
    return words[2]
