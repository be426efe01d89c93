"""The instructions of call frames, taken apart."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import NamedTuple

from binutils.dwarf import constants as d
from binutils.dwarf.frame_records import Common, FrameTable, Record, read_pointer
from binutils.dwarf.reader import DwarfError, Reader

# Each instruction's name, effect and operands: `r` is a register, `u` a number, `f`, `s` and `n`
# are unsigned, signed and negated multiples of the data factor, `b` is a block, `a` an address,
# and a digit the size of a multiple of the code factor. `R` and `0` lie in the opcode itself.
_INSTRUCTIONS = {
    d.DW_CFA_advance_loc: ("advance_loc", "advance", "0"),
    d.DW_CFA_offset: ("offset", "offset", "Rf"),
    d.DW_CFA_restore: ("restore", "restore", "R"),
    d.DW_CFA_nop: ("nop", "", ""),
    d.DW_CFA_set_loc: ("set_loc", "go", "a"),
    d.DW_CFA_advance_loc1: ("advance_loc1", "advance", "1"),
    d.DW_CFA_advance_loc2: ("advance_loc2", "advance", "2"),
    d.DW_CFA_advance_loc4: ("advance_loc4", "advance", "4"),
    d.DW_CFA_offset_extended: ("offset_extended", "offset", "rf"),
    d.DW_CFA_restore_extended: ("restore_extended", "restore", "r"),
    d.DW_CFA_undefined: ("undefined", "undefined", "r"),
    d.DW_CFA_same_value: ("same_value", "same_value", "r"),
    d.DW_CFA_register: ("register", "register", "ru"),
    d.DW_CFA_remember_state: ("remember_state", "remember", ""),
    d.DW_CFA_restore_state: ("restore_state", "recall", ""),
    d.DW_CFA_def_cfa: ("def_cfa", "cfa", "ru"),
    d.DW_CFA_def_cfa_register: ("def_cfa_register", "cfa_register", "r"),
    d.DW_CFA_def_cfa_offset: ("def_cfa_offset", "cfa_offset", "u"),
    d.DW_CFA_def_cfa_expression: ("def_cfa_expression", "cfa_expression", "b"),
    d.DW_CFA_expression: ("expression", "expression", "rb"),
    d.DW_CFA_offset_extended_sf: ("offset_extended_sf", "offset", "rs"),
    d.DW_CFA_def_cfa_sf: ("def_cfa_sf", "cfa", "rs"),
    d.DW_CFA_def_cfa_offset_sf: ("def_cfa_offset_sf", "cfa_offset", "s"),
    d.DW_CFA_val_offset: ("val_offset", "val_offset", "rf"),
    d.DW_CFA_val_offset_sf: ("val_offset_sf", "val_offset", "rs"),
    d.DW_CFA_val_expression: ("val_expression", "val_expression", "rb"),
    0x1D: ("MIPS_advance_loc8", "advance", "8"),
    d.DW_CFA_GNU_window_save: ("GNU_window_save", "", ""),
    0x2E: ("GNU_args_size", "arguments", "u"),
    0x2F: ("GNU_negative_offset_extended", "offset", "rn"),
}


class Instruction(NamedTuple):
    name: str
    effect: str
    register: int
    value: int  # In bytes, with its factor applied.
    block: bytes


@cache
def _splitter() -> Callable[[bytes], list[bytes]]:
    """It finds the instructions that have neither a block nor an address."""
    import re

    number, choices = rb"[\x80-\xff]{0,9}[\x00-\x7f]", []
    for opcode, (_, _, letters) in _INSTRUCTIONS.items():
        if not {*letters} & {*"ab"}:
            first = rb"[\x%02x-\x%02x]" % (opcode, opcode | 0x3F if opcode & 0xC0 else opcode)
            sizes = [it.encode() for it in letters if it not in "R0"]
            choices.append(
                first + b"".join(b".{%s}" % it if it.isdigit() else number for it in sizes)
            )
    return re.compile(b"|".join(choices), re.DOTALL).findall


class InstructionReader:
    """Few instructions of a table are distinct, so each is decoded only once."""

    def __init__(self, table: FrameTable) -> None:
        self._table = table
        self._known: dict[Common, dict[bytes, Instruction]] = {}

    def read(self, record: Record, common: Common) -> Iterable[Instruction]:
        """Going through them raises `DwarfError` at a damaged or unknown one."""
        table, (start, end) = self._table, record.instructions
        code = table.data[start:end]
        pieces = _splitter()(code)
        if b"".join(pieces) != code:
            return _decode(Reader(table.data, table.big_endian, start, end), common, table.address)
        known = self._known.setdefault(common, {})
        for piece in {*pieces}.difference(known):
            known[piece] = next(_decode(Reader(piece, table.big_endian), common, 0))
        return [*map(known.__getitem__, pieces)]


def _decode(reader: Reader, common: Common, address: int) -> Iterator[Instruction]:
    """`address` is where the reader's first byte is loaded."""
    while reader.position < reader.end:
        opcode = reader.byte()
        known = _INSTRUCTIONS.get(opcode & 0xC0 or opcode)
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
        yield Instruction(known[0], known[1], register, value, block)
