"""What the machines that capstone decodes have in common.

Capstone names the instructions, a batch at a time. Each machine then respells them as GNU does.
"""

import re
from typing import ClassVar

import capstone

from binutils.arch.decoder import Decoder, DecoderSetup
from binutils.arch.instruction import Address, Flow, Instruction, Operand, data_instruction
from binutils.arch.numbering import signed
from binutils.arch.operand_text import parse_operands
from binutils.arch.regions import Regions, data_text
from binutils.diagnostics import UsageError

# The text up to a target, the target, and the text after it.
Line = tuple[str, int | None, str]
# Capstone's address, length, mnemonic and operands.
Row = tuple[int, int, str, str]

DATA = "data"
_SMALLEST_BATCH = 64
_LARGEST_BATCH = 4096
_MOST_REMEMBERED = 1 << 16
_HEXADECIMAL = re.compile(r"\b0x[0-9a-f]+")

_engines: dict[tuple[int, int], capstone.Cs] = {}


def engine_for(architecture: int, mode: int, big_endian: bool) -> capstone.Cs:
    key = architecture, mode | (capstone.CS_MODE_BIG_ENDIAN if big_endian else 0)
    if key not in _engines:
        _engines[key] = capstone.Cs(*key)
    return _engines[key]


def check_options(setup: DecoderSetup, supported: tuple[str, ...]) -> None:
    for word in setup.options:
        if word not in supported:
            raise UsageError(f"disassembler option not supported for {setup.machine}: {word}")


def in_decimal(text: str) -> str:
    return _HEXADECIMAL.sub(lambda number: str(int(number[0], 16)), text)


class CapstoneDecoder(Decoder):
    """`engines` has one for each kind of region that holds code; other kinds are data."""

    register_pattern: ClassVar[str]
    comment_mark: ClassVar[str] = "#"
    # The first pattern that matches the start of an instruction's text gives its flow.
    flows: ClassVar[tuple[tuple[str, Flow], ...]]

    def __init__(self, setup: DecoderSetup, engines: dict[str, capstone.Cs], bits: int) -> None:
        super().__init__()
        self.setup = setup
        self.engines = engines
        self.regions = Regions([], next(iter(engines)))
        self.code_big_endian = setup.big_endian
        self._address_mask = (1 << bits) - 1
        self.is_instruction = False
        # For each kind of region, engines to ask about what its own does not know.
        self.other_engines: dict[str, list[capstone.Cs]] = {}
        self._code = b""
        self._rows: list[Row] = []  # What is left of the batch, last first.
        self._row_offset = -1
        self._batch_size = _SMALLEST_BATCH
        self._texts: dict[tuple[bytes, str, str], bytes] = {}

    def length_at(self, code: bytes, offset: int) -> int:
        """The length of what starts here, instruction or not. It also sets the byte grouping."""
        self.bytes_per_chunk = 4
        self.chunks_big_endian = self.code_big_endian
        return 4

    def respell(self, mnemonic: str, operands: str, word: int, address: int) -> Line:
        """GNU's text for capstone's. If capstone knows no instruction, `mnemonic` is empty.

        The text for bytes that are no instruction starts with a dot or a tab.
        """
        raise NotImplementedError

    def trim(self, rows: list[Row]) -> None:
        """Drop from the end of a batch what must be decoded together with its sequel."""

    def second_opinion(self, raw: bytes, address: int) -> tuple[str, str]:
        """The mnemonic and operands of an instruction that its region's engine refuses."""
        for engine in self.other_engines.get(self.regions.kind, []):
            for _, _, mnemonic, operands in engine.disasm_lite(raw, address, 1):
                return mnemonic, operands
        return "", ""

    def word_of(self, raw: bytes) -> int:
        return int.from_bytes(raw, "big" if self.code_big_endian else "little")

    def decode(self, code: bytes, offset: int, end: int, address: int) -> int:
        self.has_target = self.is_instruction = False
        regions = self.regions
        if not regions.holds(offset):
            regions.enter(offset)
            self._rows = []
        is_code = regions.kind in self.engines
        length = self.length_at(code, offset) if is_code else self._data_length(code, offset)
        if offset + length > end:
            self.text, self.target = b"", address
            return 0
        raw = code[offset : offset + length]
        if not is_code:
            self.text = data_text(raw, self.setup.big_endian)
            return length
        _, _, mnemonic, operands = self._next_row(code, offset, length, address)
        text = self._texts.get((raw, mnemonic, operands))
        self.text = text or self._spell(raw, mnemonic, operands, address)
        self.is_instruction = not self.text.startswith((b".", b"\t"))
        return length

    def _spell(self, raw: bytes, mnemonic: str, operands: str, address: int) -> bytes:
        text, target, tail = self.respell(mnemonic, operands, self.word_of(raw), address)
        encoded = text.encode()
        if target is not None:
            self.has_target = True
            self.target = target & self._address_mask
            self.tail = tail.encode()
        elif len(self._texts) < _MOST_REMEMBERED:
            self._texts[raw, mnemonic, operands] = encoded
        return encoded

    def _next_row(self, code: bytes, offset: int, length: int, address: int) -> Row:
        rows = self._rows
        follows = offset == self._row_offset and code is self._code
        if not (follows and rows and rows[-1][0] == address):
            larger = min(2 * self._batch_size, _LARGEST_BATCH)
            self._batch_size = larger if follows else _SMALLEST_BATCH
            window = code[offset : offset + self._batch_size]
            rows = self._rows = list(self.engines[self.regions.kind].disasm_lite(window, address))
            self.trim(rows)
            rows.reverse()
            self._code = code
        self._row_offset = offset + length
        if rows and rows[-1][1] == length:
            return rows.pop()
        return address, length, *self.second_opinion(code[offset : offset + length], address)

    def _data_length(self, code: bytes, offset: int) -> int:
        """Data goes in aligned words, and in smaller pieces up to the next mark."""
        length = min(4 - offset % 4, self.regions.end - offset, max(1, len(code) - offset))
        if length == 3:
            length = 1 if offset & 1 else 2
        self.bytes_per_chunk = length
        self.chunks_big_endian = self.setup.big_endian
        return length

    def displacement(self, address: int) -> int:
        return signed(self.target - address, self._address_mask.bit_length())

    def instruction(self, code: bytes, offset: int, end: int, address: int) -> Instruction:
        length = self.decode(code, offset, end, address)
        raw = code[offset : offset + (length or 1)]
        if not self.is_instruction:
            return data_instruction(address, raw, self.text or data_text(raw, False))
        text = self.text.decode()
        statement, comment, _ = text.partition(self.comment_mark)
        mnemonic, _, operand_text = statement.replace("\t", " ").partition(" ")
        operands: list[Operand] = parse_operands(operand_text, self.register_pattern)
        target = self.target if self.has_target else None
        if target is not None:
            text += hex(target) + self.tail.decode()
            if not comment:
                operands.append(Address(target))
        flow = self._flow(f"{mnemonic} {operand_text.strip()}")
        return Instruction(address, raw, text, mnemonic, (), tuple(operands), flow, target)

    def _flow(self, text: str) -> Flow:
        for pattern, flow in self.flows:
            if re.match(pattern, text):
                return flow
        return "next"
