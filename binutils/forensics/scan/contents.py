"""Measures of a file's bytes, taken a piece at a time so that memory stays bounded."""

# Compiled by mypyc.

import hashlib
from collections.abc import Iterator
from math import log
from typing import BinaryIO, Final

from PIL import Image

_PIECE: Final = 1 << 19
_LANES: Final = 4


def pieces(file: BinaryIO, offset: int, size: int) -> Iterator[bytes]:
    """Read rather than mapped, since mapped pages would stay resident."""
    file.seek(offset)
    while size > 0 and (piece := file.read(min(size, _PIECE))):
        size -= len(piece)
        yield piece


class ByteCounts:
    """How often each byte value occurs.

    Pillow's histogram counts four bands side by side: over four times as fast as numpy's
    `bincount`, faster than a loop compiled by mypyc, and as fast where nothing is compiled.
    """

    def __init__(self) -> None:
        self._counts = [0] * 256

    def update(self, data: bytes) -> None:
        counts, pixels = self._counts, len(data) // _LANES
        if pixels:
            image = Image.frombuffer("RGBA", (pixels, 1), data, "raw", "RGBA", 0, 1)
            bands: list[int] = image.histogram()
            for i in range(256):
                counts[i] += bands[i] + bands[i + 256] + bands[i + 512] + bands[i + 768]
        for byte in data[pixels * _LANES :]:
            counts[byte] += 1

    def entropy(self) -> float:
        """Shannon's, in bits a byte."""
        total = sum(self._counts)
        nats = 0.0
        for count in self._counts:
            if count:
                nats += count * log(total / count)
        return nats / total / log(2) if total else 0.0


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
