"""One line of the instruction tables, parsed."""

# Compiled by mypyc.

from typing import Final, final

from mypy_extensions import i64

from binutils.arch.riscv.operands import INTEGER_REGISTER, RELATIVE, Field, field_named

# The part that an instruction plays in forming an address.
NO_ROLE: Final = 0
BRANCH: Final = 1
HIGH: Final = 2
PC_HIGH: Final = 3
LOW: Final = 4
LOW_JUMP: Final = 5
SUM: Final = 6
SUM32: Final = 7
_ROLES: Final = {
    "high": HIGH,
    "pchigh": PC_HIGH,
    "low": LOW,
    "lowjump": LOW_JUMP,
    "sum": SUM,
    "sum32": SUM32,
}
_FLOWS: Final = ("jump", "branch", "call", "return", "stop")


def instruction_length(parcel: i64) -> i64:
    """The length that the first 16 bits announce."""
    if parcel & 3 != 3:
        return 2
    if parcel & 0x1F != 0x1F:
        return 4
    if parcel & 0x7F != 0x7F:
        return 8 if parcel & 0x20 else 6
    return 2 if parcel & 0x7000 == 0x7000 else 10 + (parcel >> 11 & 14)


@final
class Slot:
    """An operand of a form. A base register is written in parentheses, after any offset."""

    def __init__(self, name: str, is_base: bool, after_comma: bool) -> None:
        self.field: Field = field_named(name.rstrip("!"))
        self.nonzero = name.endswith("!")
        self.is_base = is_base
        self.after_comma = after_comma


@final
class Form:
    """`needs` is the heading that the line stands under, such as "d+rv64|zdinx+rv64"."""

    def __init__(self, needs: str, line: str) -> None:
        columns = line.split()
        self.needs = needs
        self.match: i64 = int(columns[0], 16)
        self.length: i64 = len(columns[0]) // 2
        self.mnemonic = columns[1]
        self.encoded_mnemonic = columns[1].encode()
        self.shown = self.encoded_mnemonic
        self.slots = _parse_slots(columns[2])
        self.is_alias = False
        self.is_written = True  # By the assembler.
        self.distinct = False
        self.flow = "next"
        self.size = 0  # Of a scalar access to memory, in bytes.
        self.role: i64 = NO_ROLE
        # Fields that are not written, and hold the same register as the last one that is.
        self.copies: list[Field] = []
        for attribute in columns[3:]:
            self._apply(attribute)
        self.mask: i64 = 0xFFFF if self.length == 2 else 0xFFFFFFFF
        for field in [slot.field for slot in self.slots] + self.copies:
            self.mask &= ~field.mask
            if field.kind == RELATIVE:
                self.role = BRANCH

    def __repr__(self) -> str:
        return f"<Form {self.mnemonic} {int(self.match):#x}>"

    def _apply(self, attribute: str) -> None:
        name, _, value = attribute.partition("=")
        if name == "alias":
            self.is_alias = True
        elif name == "unwritten":
            self.is_written = False
        elif name == "distinct":
            self.distinct = True
        elif name == "shown":
            self.shown = value.encode()
        elif name == "size":
            self.size = int(value)
        elif name == "copy":
            self.copies = [field_named(copy) for copy in value.split(",")]
        elif name in _FLOWS:
            self.flow = name
        else:
            self.role = _ROLES[name]

    def allows(self, word: i64) -> bool:
        """Whether the operands of a word with this form's fixed bits obey its constraints."""
        for slot in self.slots:
            if slot.nonzero and not word & slot.field.mask:
                return False
        for copy in self.copies:
            if copy.extract(word) != self._copied().extract(word):
                return False
        return not self.distinct or self._registers_differ(word)

    def _registers_differ(self, word: i64) -> bool:
        fields = [slot.field for slot in self.slots if slot.field.kind == INTEGER_REGISTER]
        return len({field.extract(word) for field in fields}) == len(fields)

    def _copied(self) -> Field:
        last = self.slots[-1].field
        return last if last.kind == self.copies[0].kind else self.slots[-2].field

    def encode(self, values: list[int]) -> int:
        """The instruction with these operands, which their fields must be able to hold."""
        word = int(self.match)
        for slot, value in zip(self.slots, values, strict=True):
            word |= slot.field.insert(value)
        for copy in self.copies:
            word |= copy.insert(self._copied().extract(word))
        return word


def _parse_slots(column: str) -> list[Slot]:
    slots: list[Slot] = []
    if column == "-":
        return slots
    for operand in column.split(","):
        name, _, base = operand.partition("(")
        if name:
            slots.append(Slot(name, False, bool(slots)))
        if base:
            slots.append(Slot(base[:-1], True, bool(slots) and not name))
    return slots
