"""From capstone's PowerPC text to GNU's, which prefers the manual's extended mnemonics."""

import re

from binutils.arch.capstone_decoder import Line, in_decimal
from binutils.arch.powerpc.branches import condition_bit, spell_branch
from binutils.arch.powerpc.supplement import spell_missing

Spelling = tuple[str, list[str]]

_CONDITION_BIT = re.compile(r"cr([0-7])(lt|gt|eq|un)")
_BITS = ("lt", "gt", "eq", "un")
# These work on all 64 vector-scalar registers, which capstone may call by their other names.
_VECTOR_SCALAR = re.compile(r"(?!.*qp)x.*|(l|st)x(?!sd$|ssp$).*|m[ft]vsr.*")
_WITH_EQUAL_SOURCES = {
    "or": "mr",
    "nor": "not",
    "vor": "vmr",
    "vnor": "vnot",
    "xxlor": "xxmr",
    "xxlnor": "xxlnot",
    "xvcpsgndp": "xvmovdp",
    "xvcpsgnsp": "xvmovsp",
}
_WITHOUT_ZERO = ("tbegin.", "tend.", "mtmsr", "mtmsrd", "sc")
_RENAMED = {"sync": "hwsync", "dcbt": "dcbtct", "dcbtst": "dcbtstct"}
_SPECIAL_REGISTERS = {
    "13": "uamr",
    "18": "dsisr",
    "19": "dar",
    "22": "dec",
    "25": "sdr1",
    "26": "srr0",
    "27": "srr1",
    "256": "vrsave",
    "896": "ppr",
    "898": "ppr32",
}
_TRAP_CONDITIONS = {"5": "lge", "6": "lle", "12": "ge", "20": "le"}


def respell(mnemonic: str, operands: str, word: int, address: int) -> Line:
    if branch := spell_branch(word, address):
        return branch
    if mnemonic == "attn" and word & 1:
        mnemonic = ""
    if not mnemonic:
        mnemonic, operands = spell_missing(word)
    if not mnemonic:
        return f".long {word:#x}", None, ""
    operands = _CONDITION_BIT.sub(_renamed_bit, in_decimal(operands))
    parts = operands.strip().split(", ")
    if mnemonic in _WITHOUT_ZERO and parts[-1] == "0":
        parts.pop()
    stem = mnemonic.removesuffix(".")
    if _VECTOR_SCALAR.fullmatch(stem):
        name, parts = _vector_scalar(stem, [_as_vector_scalar(part) for part in parts])
    else:
        name, parts = _rotation(word) or _extended(stem, parts, word)
    if name in _WITH_EQUAL_SOURCES and parts[1] == parts[2]:
        name, parts = _WITH_EQUAL_SOURCES[name], parts[:2]
    return f"{name + mnemonic[len(stem) :]:7} {','.join(parts)}".rstrip(), None, ""


def _renamed_bit(found: re.Match[str]) -> str:
    return condition_bit(4 * int(found[1]) + _BITS.index(found[2]))


def _extended(name: str, parts: list[str], word: int) -> Spelling:
    if name == "mtcrf" and parts[0] == "255":
        return "mtcr", parts[1:]
    if name == "mtspr" and parts[0] in _SPECIAL_REGISTERS:
        return "mt" + _SPECIAL_REGISTERS[parts[0]], parts[1:]
    if name == "mfspr" and parts[1] in _SPECIAL_REGISTERS:
        return "mf" + _SPECIAL_REGISTERS[parts[1]], parts[:1]
    if name == "isel" and parts[-1] in _BITS:
        return name + parts[-1], parts[:-1]
    if name in ("tw", "td", "twi", "tdi") and parts[0] in _TRAP_CONDITIONS:
        return name[:2] + _TRAP_CONDITIONS[parts[0]] + name[2:], parts[1:]
    if name == "mtfsfi":
        parts[0] = parts[0].removeprefix("cr")
    if name in ("mtfsf", "mtfsfi"):
        while len(parts) > 2 and parts[-1] == "0":
            parts.pop()
    if name in ("sub", "subc"):
        return name.replace("sub", "subf"), [parts[0], parts[2], parts[1]]
    return name if word >> 21 & 31 else _RENAMED.get(name, name), parts


def _rotation(word: int) -> Spelling | None:
    """Rotating by a constant and masking, where that amounts to something simpler."""
    shift, first, last = word >> 11 & 31, word >> 6 & 31, word >> 1 & 31
    if word >> 26 == 21:
        size, letter = 32, "w"
    elif word >> 26 == 30 and word >> 2 & 7 < 2:
        size, letter = 64, "d"
        shift, edge = shift | word << 4 & 32, first | word & 32
        first, last = (0, edge) if word & 4 else (edge, 63)
    else:
        return None
    clears_left = last == size - 1 and not (size == 64 and word & 4)
    clears_right = first == 0 and not (size == 64 and not word & 4)
    choices = (
        (clears_left and first == 0, "rotl", shift),
        (clears_left and shift == 0, "clrl", first),
        (clears_right and shift == 0, "clrr", size - 1 - last),
        (clears_right and shift + last == size - 1, "sl", shift),
        (clears_left and shift + first == size, "sr", first),
    )
    for applies, name, count in choices:
        if applies:
            return f"{name}{letter}i", [f"r{word >> 16 & 31}", f"r{word >> 21 & 31}", str(count)]
    return None


def _as_vector_scalar(part: str) -> str:
    if part[:1] in ("f", "v") and part[1:].isdigit():
        return f"vs{int(part[1:]) + (32 if part[0] == 'v' else 0)}"
    return part


def _vector_scalar(name: str, parts: list[str]) -> Spelling:
    if name[2:] in ("vsrd", "vsrwz", "vsrwa"):
        place = 1 if name.startswith("mf") else 0
        upper, number = divmod(int(parts[place][2:]), 32)
        parts[place] = f"{'v' if upper else 'f'}{number}"
        return name.replace("vsr", "vr" if upper else "fpr"), parts
    return name, parts
