"""Integers and strings."""

# Compiled by mypyc.

from typing import Final, final

from binutils.asm.actions import Action, Directive
from binutils.asm.arithmetic import MASK, little_endian, wrap
from binutils.asm.assembler import Assembler
from binutils.asm.errors import SourceError
from binutils.asm.model import DATA, Expr, Fixup, Tail
from binutils.asm.parser import Parser
from binutils.asm.tails import Leb128
from binutils.elf.constants import SHT_NOBITS
from binutils.leb128 import encode_signed, encode_unsigned

_WORD: Final = 0
_ADDRESS: Final = -1
_ZEROS: Final = [bytes(size) for size in range(17)]


@final
class Data(Action):
    """Bytes, perhaps with one fixup over all of them; or a tail."""

    def __init__(self, data: bytes, fixup: Fixup | None = None, tail: Tail | None = None) -> None:
        self.instruction = ""
        self.data = data
        self.fixup = fixup
        self.tail = tail

    def run(self, asm: Assembler) -> None:
        if asm.section.type == SHT_NOBITS and (any(self.data) or self.fixup or self.tail):
            raise only_zeros(asm)
        if asm.section.raw_frames is not None and asm.section.raw_frames.takes(asm, self):
            return
        asm.begin_data()
        if self.fixup is not None:
            asm.add_fixup(self.fixup)
        asm.emit(self.data)
        if self.tail is not None:
            asm.end_fragment(self.tail)


def only_zeros(asm: Assembler) -> SourceError:
    where = "a '.struct'" if asm.section is asm.absolute else asm.section.name
    return SourceError(f"{where} has no contents, so it can hold only zeros")


def number_bytes(asm: Assembler, number: int, size: int) -> bytes:
    """The number cut to `size` bytes, with a warning if it fits with neither sign."""
    data = little_endian(number, size)
    if not -256 < number < 256 and abs(number) >> (8 * size):
        kept = int.from_bytes(data, "little")
        asm.warn(f"{number:#x} does not fit in {8 * size} bits; it is cut to {kept:#x}")
    return data


def value_data(asm: Assembler, value: Expr, size: int) -> Data:
    if value.registers is not None:
        raise SourceError(f"the register '{value.registers[0][0]}' cannot be stored as data")
    if value.is_constant and not value.modifier:
        return Data(number_bytes(asm, value.number, size))
    return Data(_ZEROS[size], Fixup(0, size, value, DATA))


class List:
    """A directive that takes values with commas between them."""

    def item(self, asm: Assembler, parser: Parser) -> Data:
        raise NotImplementedError

    def run(self, asm: Assembler, operands: str) -> Action | None:
        if len(operands) == 0:
            return None
        asm.begin_data()  # A mapping symbol goes before the symbols that the values name.
        parser = asm.parser(operands)
        data = self.item(asm, parser)
        if parser.at_end():
            return data
        # Each is emitted before the next is read, since that may use `.`.
        data.run(asm)
        while parser.accept(","):
            self.item(asm, parser).run(asm)
        parser.finish()
        return None


def _value(asm: Assembler, parser: Parser) -> Expr:
    code = parser.peek()
    if code == 44 or code == 0:
        asm.warn("a value is missing; 0 is used")
        return Expr(0)
    return parser.expression()


@final
class Integers(List):
    def __init__(self, size: int) -> None:
        self.size = size

    def item(self, asm: Assembler, parser: Parser) -> Data:
        size = self.size
        if size <= 0:
            size = asm.target.word_size if size == _WORD else asm.target.bits // 8
        parser.is_wide, parser.cuts_numbers = size > 8, True
        value = _value(asm, parser)
        if size > 8 and not value.is_constant:
            value = Expr(asm.constant(value))
        return value_data(asm, value, size)


@final
class Leb128s(List):
    def __init__(self, is_signed: bool) -> None:
        self.is_signed = is_signed

    def item(self, asm: Assembler, parser: Parser) -> Data:
        parser.is_wide = True
        value = _value(asm, parser)
        if not value.is_constant:
            return Data(b"", None, Leb128(value, self.is_signed))
        number = asm.constant(value)
        if self.is_signed:
            return Data(encode_signed(number))
        return Data(encode_unsigned(number if number >= 0 else wrap(number) & MASK))


@final
class Strings(List):
    def __init__(self, width: int, is_ended: bool) -> None:
        self.width = width
        self.is_ended = is_ended

    def item(self, asm: Assembler, parser: Parser) -> Data:
        pieces: list[bytes] = []
        while parser.peek() == 34 or parser.peek() == 60 or not pieces:
            if parser.accept("<"):
                pieces.append(number_bytes(asm, asm.constant(parser.operand()), 1))
                parser.expect(">")
            else:
                pieces.append(parser.data())
        if self.is_ended:
            pieces.append(b"\0")
        data = b"".join(pieces)
        if self.width > 1:
            data = b"".join([little_endian(code, self.width) for code in data])
        return Data(data)


def _table(kinds: dict[str, List]) -> dict[str, Directive]:
    return {f".{name}": kind.run for names, kind in kinds.items() for name in names.split()}


DIRECTIVES: Final = _table(
    {
        "byte dc.b": Integers(1),
        "short hword value 2byte dc dc.w": Integers(2),
        "long int 4byte dc.l": Integers(4),
        "quad 8byte": Integers(8),
        "octa": Integers(16),
        "word": Integers(_WORD),
        "dc.a": Integers(_ADDRESS),
        "uleb128": Leb128s(False),
        "sleb128": Leb128s(True),
        "ascii": Strings(1, False),
        "asciz string string8": Strings(1, True),
        "string16": Strings(2, True),
        "string32": Strings(4, True),
        "string64": Strings(8, True),
    }
)
