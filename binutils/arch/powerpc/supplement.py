"""PowerPC instructions that compilers emit and capstone lacks, mostly those of Power ISA 3.1."""

from binutils.arch.capstone_decoder import Line
from binutils.arch.numbering import signed
from binutils.arch.powerpc.branches import condition_bit

_ADDI = 14
# By the prefix's top byte and the opcode that follows: the mnemonic and the register's bank.
_PREFIXED = {
    0x04: {
        41: "plwa r",
        42: "plxsd v",
        43: "plxssp v",
        46: "pstxsd v",
        47: "pstxssp v",
        50: "plxv vs",
        51: "plxv vs",
        54: "pstxv vs",
        55: "pstxv vs",
        56: "plq r",
        57: "pld r",
        60: "pstq r",
        61: "pstd r",
    },
    0x06: {
        _ADDI: "paddi r",
        32: "plwz r",
        34: "plbz r",
        36: "pstw r",
        38: "pstb r",
        40: "plhz r",
        42: "plha r",
        44: "psth r",
        48: "plfs f",
        50: "plfd f",
        52: "pstfs f",
        54: "pstfd f",
    },
}
_SET_BY_CONDITION = {0x300: "setbc", 0x340: "setbcr", 0x380: "setnbc", 0x3C0: "setnbcr"}
_SPLAT_MASK = 0xFFFF0000_FC1C0000
_SPLAT = 0x05000000_80040000
_RESERVED_PREFIX_BITS = 0xEC << 48


def is_prefixed(pair: int) -> bool:
    """Whether two words, the first one high, are one instruction that is known here."""
    is_access = pair >> 26 & 63 in _PREFIXED.get(pair >> 56, ())
    return (is_access and not pair & _RESERVED_PREFIX_BITS) or pair & _SPLAT_MASK == _SPLAT


def spell_prefixed(pair: int, address: int) -> Line:
    number, base, opcode = pair >> 21 & 31, pair >> 16 & 31, pair >> 26 & 63
    value = signed(pair >> 16 & 0x3FFFF0000 | pair & 0xFFFF, 34)
    if pair & _SPLAT_MASK == _SPLAT:
        name = "xxspltiw" if base & 2 else "xxspltidp"
        return f"{name} vs{number | (base & 1) << 5},{value}", None, ""
    name, bank = _PREFIXED[pair >> 56][opcode].split()
    register = f"{bank}{number | (opcode & 1) << 5 if bank == 'vs' else number}"
    if pair >> 52 & 1:
        return f"{name.replace('paddi', 'pla'):7} {register},{value}\t# ", address + value, ""
    if opcode != _ADDI:
        return f"{name:7} {register},{value}({_base(base)})", None, ""
    if base:
        return f"paddi   {register},r{base},{value}", None, ""
    return f"pli     {register},{value}", None, ""


def spell_missing(word: int) -> tuple[str, str]:
    """A mnemonic and operands in capstone's manner, or two empty strings."""
    opcode, number, base = word >> 26, word >> 21 & 31, _base(word >> 16 & 31)
    if word & ~0xFE0 == 0x44000001:
        return "scv", str(word >> 5 & 127)
    if opcode == 6 and word & 15 < 2:
        pair = f"vs{number & 30 | (number & 1) << 5}"
        return "stxvp" if word & 1 else "lxvp", f"{pair}, {signed(word & ~15, 16)}({base})"
    if opcode == 56 and not number & 1:
        return "lq", f"r{number}, {signed(word & ~15, 16)}({base})"
    if opcode == 62 and word & 3 == 2 and not number & 1:
        return "stq", f"r{number}, {signed(word & ~3, 16)}({base})"
    if opcode == 31 and word & 0xFFFF in _SET_BY_CONDITION:
        return _SET_BY_CONDITION[word & 0xFFFF], f"r{number}, {condition_bit(word >> 16 & 31)}"
    return "", ""


def _base(number: int) -> str:
    return f"r{number}" if number else "0"
