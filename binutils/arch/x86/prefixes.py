"""Names the prefixes that an instruction shows: those left unused, and those with a new meaning."""

# Compiled by mypyc.

from typing import Final

from mypy_extensions import i64

from binutils.arch.x86 import forms, scanner
from binutils.arch.x86.scanner import Scanner, prefix_kind

_NAMES: Final = {
    0x26: "es",
    0x2E: "cs",
    0x36: "ss",
    0x3E: "ds",
    0x64: "fs",
    0x65: "gs",
    0x9B: "fwait",
    0xF0: "lock",
    0xF2: "repnz",
    0xF3: "repz",
}


def prefix_name(byte: i64, fields: Scanner) -> str:
    """What a prefix is called when it does nothing."""
    if byte == 0x66:
        return "data16" if fields.options.operand_size == 4 else "data32"
    if byte == 0x67:
        if fields.options.address_size != 4:
            return "addr32"
        return "addr64" if fields.long_mode else "addr16"
    if byte & 0xF0 == 0x40:
        letters = "".join([letter for bit, letter in enumerate("WRXB") if byte & (8 >> bit)])
        return "rex." + letters if letters else "rex"
    return _NAMES[byte]


def unused_kinds(fields: Scanner) -> i64:
    used = fields.used
    if used & fields.seen & scanner.REX_W:
        used |= scanner.REX
    if fields.form.flags & forms.STRAY_66:
        used &= ~scanner.DATA
    if fields.vex:
        used &= ~scanner.REX
    unused = fields.seen & ~used
    return unused | scanner.REX if unused & 15 else unused


def shown_prefixes(code: bytes, start: i64, fields: Scanner, has_memory: bool) -> list[str]:
    """Of several prefixes of one kind, only the last can have an effect."""
    names: list[str] = []
    unused = unused_kinds(fields)
    later: i64 = 0
    position = fields.prefixes_end
    while position > start:
        position -= 1
        byte: i64 = code[position]
        kind = prefix_kind(byte, fields.long_mode)
        if kind == scanner.WAIT:
            continue
        if later & kind:
            names.append(prefix_name(byte, fields))
        elif unused & kind:
            names.append(_meaning(kind, fields, has_memory) or prefix_name(byte, fields))
        later |= kind
    names.reverse()
    return names


def _meaning(kind: i64, fields: Scanner, has_memory: bool) -> str:
    flags = fields.form.flags
    if kind == scanner.SEGMENT:
        return "notrack" if fields.is_untracked() else ""
    if kind != scanner.REPZ and kind != scanner.REPNZ:
        return ""
    locked = flags & forms.LOCKED or (flags & forms.LOCK and fields.seen & scanner.LOCK)
    if locked and (has_memory or flags & forms.LOOSE) and not flags & forms.NO_ELISION:
        return "xrelease" if kind == scanner.REPZ else "xacquire"
    if kind == scanner.REPNZ:
        return "bnd" if flags & forms.BND else ""
    if has_memory and flags & forms.RELEASE and fields.selector == scanner.REPZ:
        return "xrelease"
    return "rep" if flags & forms.REP else ""
