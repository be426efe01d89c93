"""The walk through a section's blocks that text and JSON listings share."""

# Compiled by mypyc.

from typing import Final, final

from librt.strings import BytesWriter
from mypy_extensions import i64

from binutils.arch.decoder import Decoder
from binutils.disasm.blocks import Block
from binutils.disasm.labels import Label, Labels
from binutils.elf.headers import Section
from binutils.elf.relocations import Relocation
from binutils.elf.symbols import Symbol

DATA_BYTES_PER_LINE: Final = 16

# Small enough for the first lines to appear at once, large enough to be worth a worker's turn.
_PIECE_SIZE: Final = 1 << 16
# Decoding from any byte falls into step with the true instructions well within this distance.
_RUN_UP: Final = 256
_SCAN_SIZE: Final = 4096


@final
class Code:
    """A section made ready for listing. `base` is its address as shown."""

    def __init__(self, section: Section, base: int, data: bytes, blocks: list[Block]) -> None:
        self.section = section
        self.base = base
        self.data = data
        self.blocks = blocks
        self.relocations: list[Relocation] = []  # In order of offset.
        self.relocation_base = 0  # What a relocation's offset is at the section's first byte.
        self.referents: dict[int, Symbol] = {}  # By offset; see `Decoder.follows_relocations`.
        # In a file that is not yet linked, sections overlap and an address is first sought here.
        self.keeps_references = False
        # GNU lets an instruction run past the next label under -D, but not under -d.
        self.crosses_labels = False
        # GNU shows the relocations from here on even where it lists just one symbol.
        self.start: i64 = 0


class Walk:
    """Calls a method for each thing to show. It renders in pieces, which workers can share."""

    def __init__(self, code: Code, labels: Labels, decoder: Decoder, skips_zeroes: bool) -> None:
        self.code = code
        self.labels = labels
        self.decoder = decoder
        self.out = BytesWriter()
        self.local_labels = labels.of_section(code.section)
        self._skips_zeroes = skips_zeroes
        self._zeroes_start: i64 = 0  # The last long run, which many pieces may lie in.
        self._zeroes_end: i64 = 0
        self._next_relocation: i64 = 0
        self._next_relocation_offset = 0

    def begin_block(self, block: Block) -> None:
        raise NotImplementedError

    def zeroes(self, offset: i64, length: i64, block: Block) -> None:
        raise NotImplementedError

    def data(self, offset: i64, block: Block) -> i64:
        """Show some bytes of a block that is not code, and return how many."""
        raise NotImplementedError

    def instruction(self, offset: i64, block: Block) -> i64:
        """Show one instruction and return its length, or 0 to give the block up."""
        raise NotImplementedError

    def readable_end(self, block: Block) -> i64:
        return len(self.code.data) if self.code.crosses_labels else block.stop

    def label_for(self, address: int) -> Label | None:
        code = self.code
        if code.keeps_references and 0 <= address - code.base < len(code.data):
            return self.local_labels.nearest(address)
        return self.labels.for_reference(address, code.section, self.local_labels)

    def relocated_target(self, offset: int) -> tuple[int, Label]:
        """Where the instruction just decoded will point, and its relocation's symbol."""
        label = self.labels.label_of(self.code.referents[offset])
        return label.address + self.decoder.displacement(self.code.base + offset), label

    def has_relocation_before(self, end: i64) -> bool:
        return self._next_relocation_offset < end

    def upcoming_relocation(self) -> Relocation:
        return self.code.relocations[self._next_relocation]

    def take_relocation(self) -> Relocation:
        relocation = self.upcoming_relocation()
        self._point_at_relocation(self._next_relocation + 1)
        return relocation

    def _point_at_relocation(self, index: i64) -> None:
        code = self.code
        self._next_relocation = index
        if index < len(code.relocations):
            self._next_relocation_offset = code.relocations[index].offset - code.relocation_base
        else:
            self._next_relocation_offset = len(code.data) + _PIECE_SIZE

    def _seek_relocation(self, offset: i64) -> None:
        relocations, wanted = self.code.relocations, self.code.relocation_base + int(offset)
        low: i64 = 0
        high: i64 = len(relocations)
        while low < high:
            middle = (low + high) >> 1
            if relocations[middle].offset < wanted:
                low = middle + 1
            else:
                high = middle
        self._point_at_relocation(low)

    def piece_count(self) -> int:
        blocks = self.code.blocks
        return (blocks[-1].stop - blocks[0].start - 1) // _PIECE_SIZE + 1 if blocks else 0

    def piece(self, number: int, start: int | None) -> tuple[bytes, int, int]:
        """A `parallel.Job`. An instruction belongs to the piece in which it starts."""
        boundary = int(self.code.blocks[0].start) + number * _PIECE_SIZE
        if start is None:
            start = self._guess_start(boundary) if number else 0
        stop = self._render(start, boundary + _PIECE_SIZE)
        return self.out.getvalue(), start, int(stop)

    def _guess_start(self, boundary: i64) -> int:
        block = self.code.blocks[self._block_index(boundary)]
        lines_before = max(0, boundary - _RUN_UP - block.start) // DATA_BYTES_PER_LINE
        return int(self._render(block.start + lines_before * DATA_BYTES_PER_LINE, boundary))

    def _block_index(self, offset: i64) -> i64:
        blocks = self.code.blocks
        low: i64 = 0
        high: i64 = len(blocks)
        while high - low > 1:
            middle = (low + high) >> 1
            if blocks[middle].start <= offset:
                low = middle
            else:
                high = middle
        return low

    def _render(self, offset: i64, limit: i64) -> i64:
        """Show what starts from `offset` up to `limit`, and return where the next thing starts."""
        self.out.truncate(0)
        blocks = self.code.blocks
        index = self._block_index(offset)
        self._seek_relocation(max(offset, self.code.start))
        offset = max(offset, blocks[0].start)
        while offset < limit and index < len(blocks):
            block = blocks[index]
            if offset == block.start:
                self.begin_block(block)
            offset = self._render_block(block, offset, limit)
            index += 1
        return offset

    def _render_block(self, block: Block, offset: i64, limit: i64) -> i64:
        data, stop = self.code.data, block.stop
        while offset < stop and offset < limit:
            length = self._zeroes_to_skip(offset, stop) if data[offset] == 0 else 0
            if length:
                self.zeroes(offset, length, block)
            elif block.is_code:
                length = self.instruction(offset, block)
                if length == 0:
                    return stop
            else:
                length = self.data(offset, block)
            offset += length
        return min(offset, stop)

    def _zeroes_to_skip(self, offset: i64, stop: i64) -> i64:
        if not self._skips_zeroes or offset == self.decoder.delay_slot:
            return 0
        length = self._end_of_zeroes(offset, stop) - offset
        decoder = self.decoder
        if offset + length == stop:
            shown = decoder.skip_zeroes_at_end <= length < decoder.skip_zeroes
            return 0 if shown else length
        # Whole words only: the next instruction may well begin with a zero byte.
        return length & ~3 if length >= decoder.skip_zeroes else 0

    def _end_of_zeroes(self, offset: i64, stop: i64) -> i64:
        data = self.code.data
        end = offset
        while end < stop and end - offset < 32 and data[end] == 0:
            end += 1
        if end - offset < 32:
            return end
        if not self._zeroes_start <= offset < self._zeroes_end:
            while end < len(data) and data[end] == 0:
                window = data[end : end + _SCAN_SIZE]
                end += len(window) - len(window.lstrip(b"\0"))
            self._zeroes_start, self._zeroes_end = offset, end
        return min(self._zeroes_end, stop)
