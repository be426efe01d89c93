"""From capstone's AArch64 text to GNU's."""

import re

from binutils.arch.capstone_decoder import Line, in_decimal
from binutils.arch.numbering import signed

_RELATIVE = re.compile(r"bl?|bc?\.\w+|[ct]bn?z|adrp?|ldr|ldrsw|prfm")
_CONDITION_NAMES = {"hs": "cs", "lo": "cc"}
_CONDITION_SYNONYMS = {
    "eq": ["none"],
    "ne": ["any"],
    "cs": ["hs", "nlast"],
    "cc": ["lo", "ul", "last"],
    "mi": ["first"],
    "pl": ["nfrst"],
    "hi": ["pmore"],
    "ls": ["plast"],
    "ge": ["tcont"],
    "lt": ["tstop"],
}
_CONDITIONAL = re.compile(r"f?cs(el|et|etm|inc|inv|neg)|c(inc|inv|neg)|f?ccm(pe?|n)")
# The immediate of these is in hexadecimal, when they work on general registers.
_HEXADECIMAL = re.compile(
    r"(add|sub|and)s?|cm[pn]|orr|eor|tst|mov[knz]|ccm[pn]|f?ccmpe?|svc|hvc|smc|brk|hlt|hint|msr"
    r"|addg|subg|movi|mvni|bic|clrex|dmb|dsb|isb"
)
_IMMEDIATE = re.compile(r"(?<![a-z] )#(-?\d+)")
_POST_INDEX = re.compile(r"(?<=\], #)\d+")
_REGISTER_LIST = re.compile(r"\{ ?([^}]*?) ?\}")
_FLOAT = re.compile(r"#(-?\d+\.\d+)")


def respell(mnemonic: str, operands: str, word: int) -> Line:
    if not mnemonic:
        return f".inst\t{word:#010x} ; undefined", None, ""
    if mnemonic in ("prfm", "prfum") and operands.startswith((",", "#")):
        head, target, tail = respell(mnemonic, "?," + operands.partition(",")[2], word)
        return head.replace("?", f"#{word & 31:#04x}"), target, tail  # It has no name.
    if mnemonic.startswith("prf") and operands.startswith(","):
        operands = f"#{word & 15}{operands}"
    if _RELATIVE.fullmatch(mnemonic) and "[" not in operands:
        return _relative(mnemonic, operands)
    if mnemonic == "mov" and "#" in operands and operands[0] in "wxs":
        return _move_immediate(operands), None, ""
    operands = _POST_INDEX.sub(lambda number: str(signed(int(number[0]), 64)), in_decimal(operands))
    if mnemonic[1:] in ("shll", "shll2") and operands.endswith(", #0"):
        mnemonic, operands = mnemonic.replace("shll", "xtl"), operands[:-4]
    if mnemonic == "movi" and "#0000000000000000" in operands:
        operands = operands.replace("0000000000000000", "0")
    if _HEXADECIMAL.fullmatch(mnemonic):
        modulus = 1 << (32 if operands.startswith("w") else 64)
        operands = _IMMEDIATE.sub(lambda number: f"#{int(number[1]) % modulus:#x}", operands)
    if _CONDITIONAL.fullmatch(mnemonic):
        operands = _with_condition(operands)
    elif mnemonic == "fmov":
        operands = _FLOAT.sub(lambda number: f"#{float(number[1]):.18e}", operands)
    elif mnemonic in ("mrs", "msr"):
        operands = operands.lower()
    elif "{" in operands:
        operands = _REGISTER_LIST.sub(_register_list, operands)
    return f"{mnemonic}\t{operands}" if operands else mnemonic, None, ""


def _relative(mnemonic: str, operands: str) -> Line:
    before, _, target = operands.rpartition("#")
    stem, dot, condition = mnemonic.partition(".")
    condition = _CONDITION_NAMES.get(condition, condition)
    synonyms = ", ".join(f"{stem}.{name}" for name in _CONDITION_SYNONYMS.get(condition, []))
    tail = f"  // {synonyms}" if synonyms else ""
    return f"{stem}{dot}{condition}\t{in_decimal(before)}", int(target, 0), tail


def _move_immediate(operands: str) -> str:
    register, _, number = operands.partition(", #")
    bits = 32 if register.startswith("w") else 64
    value = int(number, 0) % (1 << bits)
    return f"mov\t{register}, #0x{value:<20x}\t// #{signed(value, bits)}"


def _with_condition(operands: str) -> str:
    condition = _CONDITION_NAMES.get(operands[-2:], operands[-2:])
    synonyms = ", ".join(_CONDITION_SYNONYMS.get(condition, []))
    return operands[:-2] + condition + (f"\t// {condition} = {synonyms}" if synonyms else "")


def _register_list(found: re.Match[str]) -> str:
    names = found[1].split(", ")
    numbers = [int(number) for number in re.findall(r"\b[vz](\d+)", found[1])]
    if len(numbers) > 2 and numbers[0] < numbers[-1]:
        return f"{{{names[0]}-{names[-1]}}}"
    return f"{{{found[1]}}}"
