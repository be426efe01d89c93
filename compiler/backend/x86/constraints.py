"""The constraint letters and operand modifiers of inline assembly on x86."""

from compiler.backend.inline import Dialect
from compiler.backend.machine import NONE, Address
from compiler.backend.x86.registers import AX, BP, BX, CX, DI, DX, SI, XMM0
from compiler.ir.types import I64

FIXED = {"a": [AX], "b": [BX], "c": [CX], "d": [DX], "S": [SI], "D": [DI], "A": [AX, DX]}
RANGES = {
    "I": range(32),
    "J": range(64),
    "K": range(-128, 128),
    "M": range(4),
    "N": range(256),
    "O": range(128),
    "e": range(-(1 << 31), 1 << 31),
    "Z": range(1 << 32),
}
WIDTHS = {"b": 1, "w": 2, "k": 4, "q": 8}
SUFFIXES = {1: "b", 2: "w", 4: "l", 8: "q"}
BY_NUMBER = {"0": "ax", "1": "dx", "2": "cx", "3": "bx", "4": "si", "5": "di", "6": "bp"}
HIGH_BYTES = ["ah", "ch", "dh", "bh"]
UNUSED = ["flags", "fpsr", "dirflag", "st"]


class X86Dialect(Dialect):
    has_alternatives = True

    def is_64(self) -> bool:
        return self.machine.word_type == I64

    def registers(self, letter: str) -> list[int]:
        integers = self.machine.integers
        if letter == "Q" or (letter == "q" and not self.is_64()):
            return [register for register in integers if register <= BX]
        if letter in "qlR":
            return [register for register in integers if letter != "R" or register <= DI]
        if letter in "xv":
            return self.machine.floats
        return FIXED.get(letter) or super().registers(letter)

    def number_range(self, letter: str) -> range | None:
        # No instruction but `movabs` takes more than 32 bits, so a register serves "g" better.
        return RANGES.get("e" if letter == "g" else letter) or super().number_range(letter)

    def register_named(self, name: str) -> int | None:
        if name in UNUSED or name[:-1] == "mm" or (name[:3], name[4:]) == ("st(", ")"):
            return NONE
        name = BY_NUMBER.get(name, name)
        if name in HIGH_BYTES:
            return HIGH_BYTES.index(name)
        for names in self.machine.names.values():
            if (spelled := "%" + name.replace("ymm", "xmm")) in names:
                register = names.index(spelled)
                return register if self.is_64() or register % XMM0 < 8 else None
        return None

    def is_frame_register(self, register: int) -> bool:
        return register == BP

    def register_text(self, register: int, size: int, modifier: str) -> str | None:
        names = self.machine.names
        if modifier == "z":
            return SUFFIXES.get(size)
        if register >= XMM0:
            name = names[0][register]
            return {"": name, "x": name, "t": name.replace("x", "y")}.get(modifier)
        if modifier == "h":
            return "%" + HIGH_BYTES[register] if register <= BX else None
        if modifier in ("a", "A", "V"):
            whole = names[0][register]
            return {"a": f"({whole})", "A": f"*{whole}", "V": whole[1:]}[modifier]
        width = WIDTHS.get(modifier, size if modifier in ("", "P") else 0)
        if not width or (width == 1 and register > BX and not self.is_64()):
            return None
        return names[min(width, 8 if self.is_64() else 4)][register]

    def constant_text(self, text: str, size: int, modifier: str) -> str | None:
        if modifier == "z":
            return SUFFIXES.get(size)
        if modifier in ("c", "P", "p", "a"):
            return text
        return "$" + text if modifier in ("", "h", *WIDTHS) else None

    def memory_text(self, address: Address, size: int, modifier: str) -> str | Address | None:
        if modifier == "z":
            return SUFFIXES.get(size)
        if modifier == "H":
            return address.plus(8)
        return address if modifier in ("", "h", "P", *WIDTHS) else None

    def is_direct(self, address: Address) -> bool:
        return True
