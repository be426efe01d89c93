"""Measures of a file's bytes, taken a piece at a time so that memory stays bounded."""

import hashlib
from collections.abc import Iterator
from math import log2
from operator import add
from typing import BinaryIO

from PIL import Image

PIECE = 1 << 20
_LANES = 4


def pieces(file: BinaryIO, offset: int, size: int) -> Iterator[bytes]:
    """Read rather than mapped, since mapped pages would stay resident."""
    file.seek(offset)
    while size > 0 and (piece := file.read(min(size, PIECE))):
        size -= len(piece)
        yield piece


class ByteCounts:
    """How often each byte value occurs.

    Pillow's histogram counts four bands side by side: over four times as fast as numpy's
    `bincount`, faster than a loop compiled by mypyc, and as fast where nothing is compiled.
    """

    def __init__(self) -> None:
        self._counts = [0] * (256 * _LANES)

    def update(self, data: bytes) -> None:
        pixels = len(data) // _LANES
        if pixels:
            image = Image.frombuffer("RGBA", (pixels, 1), data, "raw", "RGBA", 0, 1)
            self._counts = list(map(add, self._counts, image.histogram()))
        for byte in data[pixels * _LANES :]:
            self._counts[byte] += 1

    def entropy(self) -> float:
        """Shannon's, in bits a byte."""
        lanes = [self._counts[start : start + 256] for start in range(0, 256 * _LANES, 256)]
        counts = list(filter(None, map(sum, zip(*lanes, strict=True))))
        total = sum(counts)
        return sum([count * log2(total / count) for count in counts]) / total if total else 0.0


def entropy(file: BinaryIO, offset: int, size: int) -> float:
    counts = ByteCounts()
    for piece in pieces(file, offset, size):
        counts.update(piece)
    return counts.entropy()


def sha256_and_entropy(file: BinaryIO, size: int) -> tuple[str, float]:
    digest, counts = hashlib.sha256(), ByteCounts()
    for piece in pieces(file, 0, size):
        digest.update(piece)
        counts.update(piece)
    return digest.hexdigest(), counts.entropy()
