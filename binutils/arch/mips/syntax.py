"""From capstone's MIPS text to GNU's."""

import re

from binutils.arch.capstone_decoder import Line, in_decimal
from binutils.arch.mips.registers import control_register
from binutils.arch.numbering import signed

_FIRST = "zero at v0 v1 a0 a1 a2 a3"
_LAST = "s0 s1 s2 s3 s4 s5 s6 s7 t8 t9 k0 k1 gp sp s8 ra"
_OLD_NAMES = f"{_FIRST} t0 t1 t2 t3 t4 t5 t6 t7 {_LAST}".split()
_NEW_NAMES = f"{_FIRST} a4 a5 a6 a7 t0 t1 t2 t3 {_LAST}".split()
REGISTER_NAMES = {
    "32": _OLD_NAMES,
    "n32": _NEW_NAMES,
    "64": _NEW_NAMES,
    "numeric": [f"${number}" for number in range(32)],
}

_REGISTER = re.compile(r"\$\w+")
_HAS_TARGET = re.compile(
    r"j(al[xs]?)?|b(?!reak|it[rs]|align|clr|set|neg|ins|mn?z|sel|addu|pick)[\w.]*"
)
_HEXADECIMAL = re.compile(
    r"andi|x?ori|[al]ui|d?(s[lr][la]|ro[tr]r?)(32)?|d?(ext|ins)[mu]?|break|syscall|sync|pref|cache|d?lsa"
    r"|t(eq|ne|geu?|ltu?)"
)
_NUMBER = re.compile(r"(?<![\w$])\d+(?![\d(])")
_RENAMED = {"rotr": "ror", "rotrv": "rorv", "drotr": "dror", "drotrv": "drorv", "drotr32": "dror32"}
_FROM_ZERO = {"addiu": "li", "ori": "li", "dsubu": "dnegu", "dsub": "dneg"}
_REGISTER_IMMEDIATE = 1
_LONG_BRANCHES = {"bc": 26, "balc": 26, "beqzc": 21, "bnezc": 21}
_ORI = 13
_COPROCESSORS = (16, 17, 18)
_EXTENDED_FLOAT = 19
_FUSED = {4: "madd", 5: "msub", 6: "nmadd", 7: "nmsub"}
# What to add to the position and the size to see them as those of `dext` and `dins`.
_BIT_FIELDS = {"dextm": (0, 32), "dextu": (32, 0), "dinsm": (0, 32), "dinsu": (32, 0)}
_FLOAT_CONTROLS = {0: "c1_fir", 25: "c1_fccr", 26: "c1_fexr", 28: "c1_fenr", 31: "c1_fcsr"}
_COMPARE_MASK = 0xFC0000F0
_COMPARE = 0x44000030
_FORMATS = {16: "s", 17: "d", 22: "ps"}
_PREDICATES = "f un eq ueq olt ult ole ule sf ngle seq ngl lt nge le ngt"


def second_coprocessor_access(word: int) -> tuple[str, str]:
    """In its 64-bit mode capstone takes these for Octeon's branches."""
    mnemonic = ("lwc2", "ldc2", "swc2", "sdc2")[word >> 28 & 3]
    return mnemonic, f"${word >> 16 & 31}, {signed(word, 16)}(${_OLD_NAMES[word >> 21 & 31]})"


def _own_spelling(mnemonic: str, word: int) -> str:
    """The text of what capstone misses or mistakes; empty for all else."""
    opcode = word >> 26
    if word & _COMPARE_MASK == _COMPARE and word >> 21 & 31 in _FORMATS:
        return _float_comparison(word)
    if opcode == _EXTENDED_FLOAT and word >> 3 & 7 in _FUSED and 16 + (word & 7) in _FORMATS:
        registers = ",".join(f"$f{word >> shift & 31}" for shift in (6, 21, 11, 16))
        return f"{_FUSED[word >> 3 & 7]}.{_FORMATS[16 + (word & 7)]}\t{registers}"
    if not mnemonic and opcode in _COPROCESSORS and word >> 25 & 1:
        return f"c{opcode & 3}\t{word & 0x1FFFFFF:#x}"
    return f".word\t{word:#x}" if mnemonic.startswith("bc3") else ""


def _float_comparison(word: int) -> str:
    code = f"$fcc{word >> 8 & 7}," if word >> 8 & 7 else ""
    mnemonic = f"c.{_PREDICATES.split()[word & 15]}.{_FORMATS[word >> 21 & 31]}"
    return f"{mnemonic}\t{code}$f{word >> 11 & 31},$f{word >> 16 & 31}"


def _whole_bit_field(mnemonic: str, operands: str) -> str:
    target, source, *numbers = operands.split(", ")
    position, size = (
        signed(int(number, 0), 16) + more
        for number, more in zip(numbers, _BIT_FIELDS[mnemonic], strict=True)
    )
    return f"{target}, {source}, {position}, {size}"


class Speller:
    def __init__(self, abi: str, names_controls: bool) -> None:
        self._names_controls = names_controls
        names = REGISTER_NAMES[abi]
        self._renamed = {f"${old}": new for old, new in zip(_OLD_NAMES, names, strict=True)}
        self._renamed["$fp"] = names[30]

    def respell(self, mnemonic: str, operands: str, word: int, address: int) -> Line:
        if own := _own_spelling(mnemonic, word):
            return own, None, ""
        if not mnemonic:
            return f".word\t{word:#x}", None, ""
        if mnemonic in _BIT_FIELDS:
            return self._text(mnemonic[:4], _whole_bit_field(mnemonic, operands)), None, ""
        parts = operands.split(", ")
        if mnemonic in _FROM_ZERO and parts[1] == "$zero":
            mnemonic, parts = _FROM_ZERO[mnemonic], [parts[0], parts[2]]
            if word >> 26 == _ORI:
                return f"li\t{self._renamed[parts[0]]},{word & 0xFFFF:#x}", None, ""
        elif mnemonic in ("beql", "bnel") and parts[1] == "$zero":
            mnemonic, parts = mnemonic[:3] + "zl", [parts[0], parts[2]]
        elif mnemonic.startswith("t") and word >> 26 == _REGISTER_IMMEDIATE:
            parts[1] = str(signed(word, 16))
        elif mnemonic in ("jic", "jialc") and parts[1] == "0":
            mnemonic, parts = "jrc" if mnemonic == "jic" else "jalrc", parts[:1]
        elif mnemonic == "aui":  # Capstone swaps the registers.
            mnemonic = "lui" if parts[0] == "$zero" else "aui"
            parts = [parts[1], *parts[: mnemonic == "aui"], str(word & 0xFFFF)]
        elif mnemonic in ("cfc1", "ctc1"):
            parts[1] = _FLOAT_CONTROLS.get(word >> 11 & 31, f"${word >> 11 & 31}")
        elif mnemonic[:-1] in ("mfc", "mtc", "dmfc", "dmtc") and mnemonic[-1] != "1":
            select = f",{word & 7}" if word & 7 else ""
            is_named = mnemonic[-1] == "0" and self._names_controls
            name = control_register(word >> 11 & 31, word & 7) if is_named else None
            parts[1:] = [name or f"${word >> 11 & 31}{select}"]
        if _HAS_TARGET.fullmatch(mnemonic) and not parts[-1].startswith("$"):
            text = self._text(mnemonic, ", ".join([*parts[:-1], ""]))
            return text, _target(mnemonic, word, address + 4), ""
        return self._text(_RENAMED.get(mnemonic, mnemonic), ", ".join(parts)).rstrip(), None, ""

    def _text(self, mnemonic: str, operands: str) -> str:
        operands = _REGISTER.sub(lambda name: self._renamed.get(name[0], name[0]), operands)
        operands = in_decimal(operands).replace(", ", ",").replace(",(", ",0(")
        if _HEXADECIMAL.fullmatch(mnemonic):
            operands = _NUMBER.sub(lambda number: hex(int(number[0])), operands)
        return f"{mnemonic}\t{operands}"


def _target(mnemonic: str, word: int, following: int) -> int:
    if mnemonic.startswith("j"):
        return following & ~0xFFFFFFF | (word & 0x3FFFFFF) << 2
    return following + 4 * signed(word, _LONG_BRANCHES.get(mnemonic, 16))
