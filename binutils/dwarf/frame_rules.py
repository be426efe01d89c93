"""Call frame instructions, and the rules for finding a caller's registers that they build."""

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
    0x00: ("nop", "", ""),
    0x01: ("set_loc", "go", "a"),
    0x02: ("advance_loc1", "advance", "1"),
    0x03: ("advance_loc2", "advance", "2"),
    0x04: ("advance_loc4", "advance", "4"),
    0x05: ("offset_extended", "offset", "rf"),
    0x06: ("restore_extended", "restore", "r"),
    0x07: ("undefined", "undefined", "r"),
    0x08: ("same_value", "same_value", "r"),
    0x09: ("register", "register", "ru"),
    0x0A: ("remember_state", "remember", ""),
    0x0B: ("restore_state", "recall", ""),
    0x0C: ("def_cfa", "cfa", "ru"),
    0x0D: ("def_cfa_register", "cfa_register", "r"),
    0x0E: ("def_cfa_offset", "cfa_offset", "u"),
    0x0F: ("def_cfa_expression", "cfa_expression", "b"),
    0x10: ("expression", "expression", "rb"),
    0x11: ("offset_extended_sf", "offset", "rs"),
    0x12: ("def_cfa_sf", "cfa", "rs"),
    0x13: ("def_cfa_offset_sf", "cfa_offset", "s"),
    0x14: ("val_offset", "val_offset", "rf"),
    0x15: ("val_offset_sf", "val_offset", "rs"),
    0x16: ("val_expression", "val_expression", "rb"),
    0x1D: ("MIPS_advance_loc8", "advance", "8"),
    0x2D: ("GNU_window_save", "", ""),
    0x2E: ("GNU_args_size", "arguments", "u"),
    0x2F: ("GNU_negative_offset_extended", "offset", "rn"),
}
# The effects that give a register a rule of the same name.
RULES = frozenset(
    ("offset", "val_offset", "register", "expression", "val_expression", "undefined", "same_value")
)
# Every row may repeat every rule, and every remembered state does.
MAX_REGISTERS = 512
MAX_REMEMBERED = 1024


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


def _split(code: bytes) -> list[bytes] | None:
    """The bytes of each, if all are sound and mean the same wherever they lie."""
    pieces = _splitter()(code)
    return pieces if b"".join(pieces) == code else None


def instructions(table: FrameTable, record: Record, common: Common) -> Iterator[Instruction]:
    """Raises `DwarfError` at a damaged or unknown one."""
    return read_instructions(
        Reader(table.data, table.big_endian, *record.instructions), common, table.address
    )


def read_instructions(reader: Reader, common: Common, address: int) -> Iterator[Instruction]:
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


class Rules:
    """The frame's address is `register` plus `offset`, unless there is an `expression`.

    `saved` has the instruction that last gave each register a rule.
    """

    def __init__(self) -> None:
        self.register = self.offset = 0
        self.expression: bytes | None = None
        self.saved: dict[int, Instruction] = {}

    def copy(self) -> "Rules":
        rules = Rules()
        rules.register, rules.offset, rules.expression = self.register, self.offset, self.expression
        rules.saved = dict(self.saved)
        return rules


class Interpreter:
    """Runs the records of one table."""

    def __init__(self, table: FrameTable) -> None:
        self._table = table
        self._initial: dict[Common, Rules] = {}
        self._known: dict[Common, dict[bytes, Instruction]] = {}

    def steps(self, record: Record, common: Common) -> Iterable[Instruction]:
        """As `instructions`. Few are distinct, so each is decoded only once."""
        table, (start, end) = self._table, record.instructions
        pieces = _split(table.data[start:end])
        if pieces is None:
            return instructions(table, record, common)
        known = self._known.setdefault(common, {})
        for piece in {*pieces}.difference(known):
            known[piece] = next(read_instructions(Reader(piece, table.big_endian), common, 0))
        return [*map(known.__getitem__, pieces)]

    def initial(self, common: Common) -> Rules:
        """What holds after a common entry's instructions."""
        if common not in self._initial:
            self._initial[common] = Rules()  # Stays if they are damaged.
            for _, rules in self.rows(Record(0, 0, instructions=common.instructions), common):
                self._initial[common] = rules
        return self._initial[common]

    def rows(
        self, record: Record, common: Common, steps: Iterable[Instruction] | None = None
    ) -> Iterator[tuple[int, Rules]]:
        """Addresses, each with the rules from there on, which the next step changes."""
        initial = self.initial(common) if record.code else Rules()
        address, rules = record.code[0] if record.code else 0, initial.copy()
        remembered: list[Rules] = []
        limit = 1 << 8 * common.address_size
        for step in steps or instructions(self._table, record, common):
            effect = step.effect
            if effect in ("advance", "go"):
                yield address, rules
                address = step.value + (address if effect == "advance" else 0)
                address %= limit
            elif effect == "cfa_offset":
                rules.offset = step.value
            elif effect == "remember":
                if len(remembered) == MAX_REMEMBERED:
                    raise DwarfError(f"remembers more than {MAX_REMEMBERED} states")
                remembered.append(rules.copy())
            elif effect == "recall":
                if not remembered:
                    raise DwarfError("restores a state that it has not remembered")
                rules = remembered.pop()
            elif effect:
                _apply(step, rules, initial)
        yield address, rules


def _apply(step: Instruction, rules: Rules, initial: Rules) -> None:
    effect = step.effect
    if effect in RULES:
        rules.saved[step.register] = step
        if len(rules.saved) > MAX_REGISTERS:
            raise DwarfError(f"has rules for more than {MAX_REGISTERS} registers")
    elif effect == "restore":
        rules.saved.pop(step.register, None)
        if step.register in initial.saved:
            rules.saved[step.register] = initial.saved[step.register]
    elif effect == "cfa_expression":
        rules.expression = step.block
    if effect in ("cfa", "cfa_register"):
        rules.register, rules.expression = step.register, None
    if effect == "cfa":
        rules.offset = step.value
