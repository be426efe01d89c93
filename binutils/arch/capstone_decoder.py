"""What the machines that capstone decodes have in common.

Capstone names the instructions that have not been met before, a batch at a time. Each machine then
respells them as GNU does.
"""

import re
import struct
from functools import lru_cache
from typing import ClassVar

from binutils.arch.caching_decoder import NO_CODE, WORDS, CachingDecoder, Spelling
from binutils.arch.capstone_library import capstone
from binutils.arch.decoder import DecoderSetup
from binutils.arch.instruction import Address, Flow, Instruction, data_instruction
from binutils.arch.numbering import signed
from binutils.arch.operand_text import parse_operands
from binutils.arch.regions import Regions, data_text
from binutils.diagnostics import UsageError

# The text up to a target, the target, and the text after it.
Line = tuple[str, int | None, str]
# The lowest bit and the width of a branch's distance in words.
Field = tuple[int, int]

DATA = "data"
# Where instructions are taken to lie while they are spelled: far from where addresses wrap.
ORIGIN = 0x4000_0000
_BATCH_SIZE = 4096
_NUMBER_BITS = 0xFFFC
_MODEL_NUMBER, _MODEL_STEM = 12320, b"1232"
_HEXADECIMAL = re.compile(r"\b0x[0-9a-f]+")

_engines: dict[tuple[int, int], capstone.Cs] = {}
_known: dict[tuple[object, ...], dict[str, dict[int, Spelling]]] = {}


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
    return _HEXADECIMAL.sub(_decimal, text) if "0x" in text else text


def _decimal(number: re.Match[str]) -> str:
    return str(int(number[0], 16))


class CapstoneDecoder(CachingDecoder):
    """`engines` has one for each kind of region that holds code; other kinds are data."""

    register_pattern: ClassVar[str]
    comment_mark: ClassVar[str] = "#"
    # The first pattern that matches the start of an instruction's text gives its flow.
    flows: ClassVar[tuple[tuple[str, Flow], ...]]
    # By the top byte of a word. The text must not depend on the field.
    branch_fields: ClassVar[dict[int, Field]] = {}
    # The opcodes, in a word's top six bits, whose lower half is shown as a signed decimal number.
    opcodes_with_number: ClassVar[frozenset[int]] = frozenset()

    def __init__(self, setup: DecoderSetup, engines: dict[str, capstone.Cs], bits: int) -> None:
        super().__init__(Regions([], next(iter(engines))), bits)
        self.setup = setup
        self.engines = engines
        self.code_big_endian = setup.big_endian
        # For each kind of region, engines to ask about what its own does not know.
        self.other_engines: dict[str, list[capstone.Cs]] = {}
        self.key_masks = [0xFFFFFFFF] * 256
        for top, (shift, width) in self.branch_fields.items():
            self.key_masks[top] ^= (1 << width) - 1 << shift
        # The members of an archive share what is known, each with a decoder of its own.
        header = (setup.elf.bits, setup.elf.header.e_flags) if setup.elf else None
        dialect = setup.machine, setup.big_endian, setup.options, header
        self._known_by_kind = _known.setdefault((type(self), *dialect), {})

    def enter_region(self) -> None:
        kind = self.regions.kind
        self.known = self._known_by_kind.setdefault(kind, {})
        self.encoding = WORDS if kind in self.engines else NO_CODE
        self.bytes_per_chunk = 4
        self.chunks_big_endian = self.code_big_endian

    def respell(self, mnemonic: str, operands: str, word: int, address: int) -> Line:
        """GNU's text for capstone's. If capstone knows no instruction, `mnemonic` is empty.

        The text for bytes that are no instruction starts with a dot or a tab.
        """
        raise NotImplementedError

    def place(self, spelling: Spelling, word: int) -> None:
        """Say what the target counts from, if that is not the instruction's own address."""

    def second_opinion(self, raw: bytes, address: int) -> tuple[str, str]:
        """The mnemonic and operands of an instruction that its region's engine refuses."""
        for engine in self.other_engines.get(self.regions.kind, []):
            for _, _, mnemonic, operands in engine.disasm_lite(raw, address, 1):
                return mnemonic, operands
        return "", ""

    def word_of(self, raw: bytes) -> int:
        return int.from_bytes(raw, "big" if self.code_big_endian else "little")

    def learn(self, key: int, code: bytes, offset: int, length: int) -> Spelling:
        if self.encoding != WORDS:
            self._learn_one(key, code[offset : offset + length])
            return self.known[key]
        stop = min(len(code), max(offset + 4, self.regions.end), (offset | _BATCH_SIZE - 1) + 4)
        order, masks = "<>"[self.code_big_endian], self.key_masks
        words = set(struct.unpack_from(f"{order}{(stop - offset) // 4}I", code, offset))
        keys = list({word & masks[word >> 24] for word in words}.difference(self.known))
        self._learn_words(self._learn_from_models(keys) if self.opcodes_with_number else keys)
        return self.known[key]

    def _learn_from_models(self, keys: list[int]) -> list[int]:
        """Most new words differ from a known one only in their number. The others are returned."""
        known, opcodes = self.known, self.opcodes_with_number
        models = {
            key: key & ~_NUMBER_BITS | _MODEL_NUMBER
            for key in keys
            if key >> 26 in opcodes and key & _NUMBER_BITS
        }
        self._learn_words(list(set(models.values()).difference(known)))
        for key, model in models.items():
            before, stem, after = known[model].text.partition(_MODEL_STEM)
            if stem and known[model].is_instruction:
                # The lowest two bits may be part of the opcode; the model's last digit tells.
                number = (key & _NUMBER_BITS ^ 0x8000) - 0x8000 + after[0] - 0x30
                known[key] = Spelling(b"%b%d%b" % (before, number, after[1:]))
        return [key for key in keys if key not in known]

    def _learn_words(self, keys: list[int]) -> None:
        """Capstone stops at each word that it does not know."""
        packed = struct.pack(f"{'<>'[self.code_big_endian]}{len(keys)}I", *keys)
        engine, enter, done = self.engines[self.regions.kind], self.enter, 0
        while done < len(keys):
            for address, _, mnemonic, operands in engine.disasm_lite(packed[4 * done :], ORIGIN):
                enter(keys[done], keys[done], mnemonic, operands, address)
                done += 1
            if done < len(keys):
                opinion = self.second_opinion(packed[4 * done : 4 * done + 4], ORIGIN)
                enter(keys[done], keys[done], *opinion, ORIGIN)
                done += 1

    def _learn_one(self, word: int, raw: bytes) -> None:
        rows = list(self.engines[self.regions.kind].disasm_lite(raw, ORIGIN, 1))
        is_known = rows and rows[0][1] == len(raw)
        mnemonic, operands = rows[0][2:] if is_known else self.second_opinion(raw, ORIGIN)
        self.enter(word, word, mnemonic, operands, ORIGIN)

    def enter(self, key: int, word: int, mnemonic: str, operands: str, address: int) -> Spelling:
        text, target, tail = self.respell(mnemonic, operands, word, address)
        spelling = self.known[key] = Spelling(text.encode())
        if target is not None:
            spelling.has_target, spelling.tail = True, tail.encode()
            self.place(spelling, word)
            spelling.distance = target - (address + spelling.lead & spelling.anchor)
            if self.encoding == WORDS and word >> 24 in self.branch_fields:
                spelling.field_shift, spelling.field_bits = self.branch_fields[word >> 24]
        return spelling

    def decode_data(self, code: bytes, offset: int, end: int, address: int) -> int:
        length = self._data_length(code, offset)
        if offset + length > end:
            self.text, self.target = b"", address
            return 0
        self.text = data_text(code[offset : offset + length], self.setup.big_endian)
        return length

    def _data_length(self, code: bytes, offset: int) -> int:
        """Data goes in aligned words, and in smaller pieces up to the next mark."""
        length = min(4 - offset % 4, self.regions.end - offset, max(1, len(code) - offset))
        if length == 3:
            length = 1 if offset & 1 else 2
        self.bytes_per_chunk = length
        self.chunks_big_endian = self.setup.big_endian
        return length

    def displacement(self, address: int) -> int:
        return signed(self.target - address, self.address_mask.bit_length())

    def instruction(self, code: bytes, offset: int, end: int, address: int) -> Instruction:
        length = self.decode(code, offset, end, address)
        raw = code[offset : offset + (length or 1)]
        if not self.is_instruction:
            return data_instruction(address, raw, self.text or data_text(raw, False))
        text = self.text.decode()
        statement, comment, _ = text.partition(self.comment_mark)
        mnemonic, _, operand_text = statement.replace("\t", " ").partition(" ")
        operands = list(_operands(operand_text, self.register_pattern))
        target = self.target if self.has_target else None
        if target is not None:
            text += hex(target) + self.tail.decode()
            if not comment:
                operands.append(Address(target))
        flow = self.flow()
        return Instruction(address, raw, text, mnemonic, (), tuple(operands), flow, target)

    def flow(self) -> Flow:
        """That of what has just been decoded."""
        return _flow(self.text, self.comment_mark, self.flows) if self.is_instruction else "data"


_operands = lru_cache(1 << 16)(parse_operands)


@lru_cache(1 << 16)
def _flow(text: bytes, comment_mark: str, flows: tuple[tuple[str, Flow], ...]) -> Flow:
    statement = text.decode().partition(comment_mark)[0]
    mnemonic, _, operands = statement.replace("\t", " ").partition(" ")
    for pattern, flow in flows:
        if re.match(pattern, f"{mnemonic} {operands.strip()}"):
            return flow
    return "next"
