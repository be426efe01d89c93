"""The constraint letters and operand modifiers of inline assembly on RISC-V."""

from compiler.backend.inline import Dialect
from compiler.backend.riscv.registers import F0, NAMES, S0

RANGES = {"I": range(-2048, 2048), "J": range(1), "K": range(32)}
NUMBERS = {name: number for number, name in enumerate(NAMES)} | {"fp": S0}
NUMBERS |= {f"x{number}": number for number in range(F0)}
NUMBERS |= {f"f{number}": F0 + number for number in range(32)}


class RiscvDialect(Dialect):
    """No address counts as direct, so every memory operand is a bare register, as "A" needs."""

    memory_letters = Dialect.memory_letters + "A"
    symbol_letters = Dialect.symbol_letters + "S"

    def registers(self, letter: str) -> list[int]:
        return self.machine.floats if letter == "f" else super().registers(letter)

    def number_range(self, letter: str) -> range | None:
        return RANGES.get(letter) or super().number_range(letter)

    def register_named(self, name: str) -> int | None:
        return NUMBERS.get(name)

    def is_frame_register(self, register: int) -> bool:
        return register == S0

    # %z names the register `zero` for the number, and %i is "i" unless it has a register.

    def register_text(self, register: int, size: int, modifier: str) -> str | None:
        return {"": NAMES[register], "z": NAMES[register], "i": ""}.get(modifier)

    def constant_text(self, text: str, size: int, modifier: str) -> str | None:
        return {"": text, "c": text, "z": "zero" if text == "0" else text, "i": "i"}.get(modifier)
