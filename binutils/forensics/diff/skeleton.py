"""An instruction's text with the details left out that a compiler is free to choose."""

import re
from collections.abc import Callable
from functools import lru_cache, partial

from binutils.arch.machines import family_of

_X86_SLOT = r"(?<![\w$])(?:-?0x[0-9a-f]+)?\(%[er]sp(?=[,)])|-0x[0-9a-f]+\(%[er]bp(?=[,)])"
_ANY_REGISTER = r"[$%]\w+|\b(?:[rxwvqdsfb]\d+|[atsk]\d|[sf][lpb]|ip|lr)\b"
# By machine: a register, and a place in the stack frame.
_PATTERNS = {
    "x86": (r"%(?![cdefgs]s:)\w+", _X86_SLOT),
    "riscv": (r"\b(?:f?[ast]\d+|v\d+|ra)\b", r"-?\d+\(sp|-\d+\(s0"),
}
_OTHER_PATTERNS = (_ANY_REGISTER, r"\[sp, #\w+|-?\d+\((?:sp|r1|%r15)\b")
_NUMBER = r"(?<![\w%])-?(?:0x[0-9a-f]+|\d+)\b"
_MOST_REMEMBERED = 1 << 18
# Operands whose order does not matter: the sources of these, and an x86 base and unscaled index.
_COMMUTING = (
    r"^((?:(?:addw?|mulw?|and|orr?|[ex]or) \w+, ?|(?:beq|bne) ))(\w+)(, ?)(\w+)(,[^ ]*|)$",
    r"^(.*\()(%\w+)(,)(%\w+)(,1\).*)$",
)


def commuted(text: str) -> str:
    """The other spelling of an instruction, if it has one with two operands exchanged."""
    for pattern in _COMMUTING:
        if found := re.match(pattern, text):
            return found.expand(r"\1\4\3\2\5")
    return text


class Skeletons:
    """A `bare` text has neither registers nor numbers."""

    def __init__(self, machine: int) -> None:
        register, slot = _PATTERNS.get(family_of(machine) or "", _OTHER_PATTERNS)
        self._number = number = re.compile(_NUMBER)
        remembered = lru_cache(_MOST_REMEMBERED)
        plain = remembered(partial(re.compile(f"{slot}|{register}").sub, "_"))
        self.without_registers: Callable[[str], str] = plain  # Or places in the stack frame.
        self.bare: Callable[[str], str] = remembered(lambda text: number.sub("#", plain(text)))

    def numbers(self, text: str) -> list[str]:
        return self._number.findall(self.without_registers(text))
