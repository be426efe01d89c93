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
# Instructions with a one-byte opcode that capstone lacks.
_MISSING = {
    0x0E: "mvcl\t%r{},%r{}",
    0x0F: "clcl\t%r{},%r{}",
    0x1C: "mr\t%r{},%r{}",
    0x1D: "dr\t%r{},%r{}",
    0x25: "ldxr\t%f{},%f{}",
    0x26: "mxr\t%f{},%f{}",
    0x27: "mxdr\t%f{},%f{}",
    0x36: "axr\t%f{},%f{}",
    0x37: "sxr\t%f{},%f{}",
    0x5C: "m\t%r{},{indexed}",
    0x5D: "d\t%r{},{indexed}",
    0x67: "mxd\t%f{},{indexed}",
    0xA8: "mvcle\t%r{},%r{},{plain}",
    0xA9: "clcle\t%r{},%r{},{plain}",
    0xBB: "cds\t%r{},%r{},{plain}",
}
_LONE_LENGTH = re.compile(r"\((\d+)\)")


def _extended(mnemonic: str, parts: list[str]) -> tuple[str, list[str]]:
    """The extended mnemonic that GNU prefers."""
    if mnemonic in _NEVER and parts[0] == "0":
        return _NEVER[mnemonic], [] if parts[1:] in (["%r0"], ["0"]) else parts[1:]
    if mnemonic.startswith("risb") and int(parts[3]) & _ZERO_THE_REST:
        return mnemonic + "z", [*parts[:3], str(int(parts[3]) - _ZERO_THE_REST), *parts[4:]]
    if found := _COMPARE_AND_ACT.fullmatch(mnemonic):
        return found[1] + _COMPARISONS[found[2]], parts
    return mnemonic, parts


def _supplement(word: int) -> str:
    if word <= 0xFFFF:
        opcode, word = word >> 8, word << 16
    else:
        opcode = word >> 24
    first, second, base, offset = word >> 20 & 15, word >> 16 & 15, word >> 12 & 15, word & 0xFFF
    plain = f"{offset}(%r{base})" if base else str(offset)
    indexed = f"{offset}(%r{second},%r{base})" if second else plain
    template = _MISSING.get(opcode, ".long")
    return template.format(first, second, plain=plain, indexed=indexed)


def respell(mnemonic: str, operands: str, word: int) -> Line:
    if not mnemonic:
        return _supplement(word), None, ""
    operands = _LONE_LENGTH.sub(r"(\1,%r0)", in_decimal(operands))
    mnemonic, parts = _extended(mnemonic, operands.split(", "))
    if _RELATIVE.fullmatch(mnemonic):
        return f"{mnemonic}\t{','.join([*parts[:-1], ''])}", int(parts[-1]), ""
    return f"{mnemonic}\t{','.join(parts)}".rstrip(), None, ""
