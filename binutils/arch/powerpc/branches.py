"""PowerPC branches, spelled from their bits: capstone loses some conditions and hints."""

from binutils.arch.capstone_decoder import Line
from binutils.arch.numbering import signed

_CONDITIONAL = 16
_UNCONDITIONAL = 18
_THROUGH_REGISTER = {0x4C000020: "lr", 0x4C000420: "ctr"}
_IF_SET = ("lt", "gt", "eq", "so")
_IF_CLEAR = ("ge", "le", "ne", "ns")
_HINTS = ("", "", "-", "+")
# The bits of the BO field.
_IGNORES_BIT = 16
_WANTS_SET = 8
_IGNORES_COUNT = 4
_WANTS_ZERO = 2
_ALWAYS = _IGNORES_BIT | _IGNORES_COUNT


def condition_bit(number: int) -> str:
    return (f"4*cr{number >> 2}+" if number > 3 else "") + _IF_SET[number & 3]


def spell_branch(word: int, address: int) -> Line | None:
    opcode = word >> 26
    register = _THROUGH_REGISTER.get(word & 0xFC00FFFE)
    if register is None and opcode not in (_CONDITIONAL, _UNCONDITIONAL):
        return None
    condition, hint, parts = "", "", list[str]()
    if opcode != _UNCONDITIONAL:
        condition, hint, parts = _condition(word >> 21 & 31, word >> 16 & 31, register)
    link = "l" * (word & 1)
    if register:
        return f"{f'b{condition}{register}{link}{hint}':7} {','.join(parts)}".rstrip(), None, ""
    distance = signed(word & ~3, 26 if opcode == _UNCONDITIONAL else 16)
    target = distance & 0xFFFFFFFF if word & 2 else address + distance
    mnemonic = f"b{condition}{link}{'a' if word & 2 else ''}{hint}"
    return f"{mnemonic:7} {','.join([*parts, ''])}", target, ""


def _condition(options: int, bit: int, register: str | None) -> tuple[str, str, list[str]]:
    """The condition's name, the hint and the operands."""
    count = "dz" if options & _WANTS_ZERO else "dnz"
    if options & _ALWAYS == _IGNORES_COUNT:
        names = _IF_SET if options & _WANTS_SET else _IF_CLEAR
        hint = "+" if register and options & 3 == 1 else _HINTS[options & 3]
        return names[bit & 3], hint, [f"cr{bit >> 2}"] if bit > 3 else []
    if options == _ALWAYS and register and not bit:
        return "", "", []
    if not options & _ALWAYS and register != "ctr":
        return count + ("t" if options & _WANTS_SET else "f"), "", [condition_bit(bit)]
    hint = "" if options & _IGNORES_COUNT else _HINTS[options >> 2 & 2 | options & 1]
    if options & _ALWAYS == _IGNORES_BIT and not bit and register != "ctr":
        return count, hint, []
    return "c", hint, [str(options), condition_bit(bit)]
