"""From capstone's s390 text to GNU's."""

import re

from binutils.arch.capstone_decoder import Line, in_decimal

_RELATIVE = re.compile(
    r"j\w*|bras?l|bras|brc[lt]?[gh]?|brx(h|le?)g?|cl?g?[ri]j\w*|larl|exrl|pfdrl"
    r"|(l|ll|st|c|cl)g?[fh]?rl"
)
_NEVER = {"bcr": "nopr", "bc": "nop", "brc": "jnop", "brcl": "jgnop"}
_COMPARE_AND_ACT = re.compile(r"(cl?[fg]?[ri]?[jbt])(lh|he|le|nlh)")
_COMPARISONS = {"lh": "ne", "he": "nl", "le": "nh", "nlh": "e"}
_ZERO_THE_REST = 0x80


def _extended(mnemonic: str, parts: list[str]) -> tuple[str, list[str]]:
    """The extended mnemonic that GNU prefers."""
    if mnemonic in _NEVER and parts[0] == "0":
        return _NEVER[mnemonic], [] if parts[1:] in (["%r0"], ["0"]) else parts[1:]
    if mnemonic.startswith("risb") and int(parts[3]) & _ZERO_THE_REST:
        return mnemonic + "z", [*parts[:3], str(int(parts[3]) - _ZERO_THE_REST), *parts[4:]]
    if found := _COMPARE_AND_ACT.fullmatch(mnemonic):
        return found[1] + _COMPARISONS[found[2]], parts
    return mnemonic, parts


def respell(mnemonic: str, operands: str) -> Line:
    if not mnemonic:
        return ".long", None, ""
    mnemonic, parts = _extended(mnemonic, in_decimal(operands).split(", "))
    if _RELATIVE.fullmatch(mnemonic):
        return f"{mnemonic}\t{','.join([*parts[:-1], ''])}", int(parts[-1]), ""
    return f"{mnemonic}\t{','.join(parts)}".rstrip(), None, ""
