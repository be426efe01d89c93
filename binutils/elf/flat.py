"""A flat image of memory, as the linker and objcopy write it."""

from collections.abc import Iterator
from typing import NamedTuple

from binutils.files import HOLE


class Chunk(NamedTuple):
    """Bytes to be loaded at an address."""

    address: int
    data: bytes | bytearray

    @property
    def end(self) -> int:
        return self.address + len(self.data)


def binary_parts(chunks: list[Chunk]) -> Iterator[bytes | bytearray]:
    """From the lowest address to the highest. Of chunks that overlap, the later one shows."""
    position = min([chunk.address for chunk in chunks], default=0)
    for start, end, numbers in _clusters(chunks):
        holes, rest = divmod(start - position, len(HOLE))
        yield from [HOLE] * holes
        yield bytes(rest)
        position = end
        if len(numbers) == 1:
            yield chunks[numbers[0]].data
            continue
        merged = bytearray(end - start)
        for number in sorted(numbers):
            chunk = chunks[number]
            merged[chunk.address - start : chunk.end - start] = chunk.data
        yield merged


def _clusters(chunks: list[Chunk]) -> Iterator[tuple[int, int, list[int]]]:
    """The extent of each set of overlapping chunks, and their numbers."""
    start = end = 0
    numbers: list[int] = []
    for number, chunk in sorted(enumerate(chunks), key=lambda pair: pair[1].address):
        if chunk.address >= end or not numbers:
            if numbers:
                yield start, end, numbers
            start, numbers = chunk.address, []
        end = max(end, chunk.end)
        numbers.append(number)
    if numbers:
        yield start, end, numbers
