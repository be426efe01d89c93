"""Where the views write."""

from typing import BinaryIO

from binutils.text import encode


class Output:
    """A byte stream that takes text. Names must have gone through `text.display` first."""

    def __init__(self, stream: BinaryIO) -> None:
        self.stream = stream

    def write(self, text: str) -> None:
        self.stream.write(encode(text))

    def line(self, text: str = "") -> None:
        self.stream.write(encode(text + "\n"))

    def write_bytes(self, data: bytes) -> None:
        self.stream.write(data)
