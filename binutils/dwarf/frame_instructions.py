"""The instructions of call frames, taken apart."""

# Compiled by mypyc.

from collections.abc import Iterator
from typing import Final, NamedTuple, final

from binutils.dwarf.frame_opcodes import INSTRUCTIONS
from binutils.dwarf.frame_records import Common, FrameTable, Record, read_pointer
from binutils.dwarf.reader import DwarfError, Reader, wrapped

_LONGEST_KEPT: Final = 3


class Instruction(NamedTuple):
    name: str
    effect: str
    register: int
    value: int  # In bytes, with its factor applied.
    block: bytes


def moves(step: Instruction) -> bool:
    return step.effect == "advance" or step.effect == "go"


def moved(address: int, step: Instruction, common: Common) -> int:
    """Where a step that `moves` leads."""
    return wrapped(step.value + (address if step.effect == "advance" else 0), common.address_size)


@final
class InstructionReader:
    """Few instructions of a table are distinct, so each is decoded only once."""

    def __init__(self, table: FrameTable) -> None:
        self._table = table
        self._known: dict[Common, dict[int, Instruction]] = {}

    def read(self, record: Record, common: Common) -> Iterator[Instruction]:
        """Going through them raises `DwarfError` at a damaged or unknown one."""
        table, (start, end) = self._table, record.instructions
        reader = Reader(table.data, table.big_endian, start, end)
        known = self._known.setdefault(common, {})
        while reader.position < reader.end:
            yield self._next(reader, common, known)

    def _next(self, reader: Reader, common: Common, known: dict[int, Instruction]) -> Instruction:
        """A key is an instruction's bytes as one number, after a 1."""
        start, key = reader.position, 1
        for position in range(start, min(start + _LONGEST_KEPT, reader.end)):
            key = key << 8 | reader.data[position]
            if (found := known.get(key)) is not None:
                reader.position = position + 1
                return found
        step = _decode(reader, common, self._table.address)
        if reader.position - start <= _LONGEST_KEPT and step.effect != "go":
            known[int.from_bytes(b"\1" + reader.data[start : reader.position], "big")] = step
        return step


def _decode(reader: Reader, common: Common, address: int) -> Instruction:
    """`address` is where the reader's first byte is loaded."""
    opcode = reader.byte()
    known = INSTRUCTIONS.get(opcode & 0xC0 or opcode)
    if known is None:
        raise DwarfError(f"has unsupported instruction {opcode:#x}")
    register, value, block = opcode & 0x3F, 0, b""
    for letter in known[2]:
        if letter == "r":
            register = reader.uleb()
        elif letter == "u":
            value = reader.uleb()
        elif letter in "fsn":
            value = (reader.sleb() if letter == "s" else reader.uleb()) * common.data_factor
            value = -value if letter == "n" else value
        elif letter == "b":
            block = reader.take(reader.uleb())
        elif letter == "a":
            value = read_pointer(reader, common.encoding, common.address_size, address)
        elif letter != "R":
            steps = opcode & 0x3F if letter == "0" else reader.fixed(int(letter))
            value = steps * common.code_factor
    return Instruction(known[0], known[1], register, value, block)
