"""Have keystone assemble an x86 instruction too. Its bytes must be ours, or mean the same."""

import re
from contextlib import suppress
from functools import cache
from typing import Any

from binutils.asm.cross_check import x86
from binutils.asm.cross_check.sample import UNKNOWN_VALUE, Disagreement, Evaluate, Sample, Unchecked
from binutils.asm.cross_check.x86_text import SIZES, Operand, Text

_SIZE_NAMES = {size: name for name, size in SIZES.items() if name not in ("mmword", "xword")}
_PLACEHOLDER = 0x12  # Stands for what the linker fills in. The comparison passes over it.


@cache
def _engine(bits: int, syntax: str) -> Any:
    try:
        import keystone
    except ImportError:
        return None
    mode = {16: keystone.KS_MODE_16, 32: keystone.KS_MODE_32, 64: keystone.KS_MODE_64}[bits]
    engine = keystone.Ks(keystone.KS_ARCH_X86, mode)
    engine.syntax = keystone.KS_OPT_SYNTAX_ATT if syntax == "att" else keystone.KS_OPT_SYNTAX_INTEL
    return engine


def _number(operand: Operand, sample: Sample) -> str:
    """In hexadecimal, which is how keystone reads every number in AT&T syntax."""
    if operand.value is None or (operand.value.is_place and sample.is_relocated):
        return hex(_PLACEHOLDER)
    if operand.value.is_place and operand.terms:
        return hex(operand.value.number - sample.address - len(sample.code))
    return hex(operand.value.number)


def _att_operand(operand: Operand, number: str) -> str:
    if operand.kind == "register":
        text = f"%{operand.name}"
    elif operand.kind == "immediate":
        text = f"${number}"
    else:
        terms = list(operand.terms)
        parts = [f"%{terms.pop(0)[0]}" if operand.has_base else ""]
        parts += [f"%{name},{scale}" for name, scale in terms]
        text = f"%{operand.segment}:" * bool(operand.segment) + number
        text += f"({','.join(parts)})" * bool(operand.terms)
    return "*" * operand.is_indirect + text


def _intel_operand(operand: Operand, number: str) -> str:
    if operand.kind == "register":
        return operand.name
    if operand.kind != "memory" and not operand.size:
        return number
    terms = [f"{name}*{scale}" for name, scale in operand.terms]
    if operand.has_base:
        terms[0] = operand.terms[0][0]
    address = "+".join([*terms, number]).replace("+-", "-")
    size = f"{_SIZE_NAMES[operand.size]} ptr " if operand.size else ""
    return f"{size}{operand.segment}{':' * bool(operand.segment)}[{address}]"


def spelled_out(text: Text, sample: Sample) -> str:
    """The instruction with a number in the place of each expression."""
    is_att = sample.syntax == "att"
    operands = []
    for operand in text.operands:
        shown = (_att_operand if is_att else _intel_operand)(operand, _number(operand, sample))
        for mark in operand.marks:
            shown += " {" + "%" * (is_att and mark[0] == "k") + mark + "}"
        operands.append(shown)
    if text.rounding:
        has_immediate = text.operands[-1].kind != "register"
        operands.insert(len(operands) - has_immediate, f"{{{text.rounding}}}")
    joined = ", ".join(operands[::-1] if is_att else operands)
    return " ".join([*text.prefixes, text.mnemonic, joined])


def _assemble(text: str, sample: Sample) -> bytes:
    engine = _engine(sample.bits, sample.syntax)
    if engine is None:
        raise Unchecked("keystone is not installed (pip install 'pybinutils[keystone]')")
    from keystone import KsError

    with suppress(KsError):
        if code := engine.asm(text, sample.address, as_bytes=True)[0]:
            return bytes(code)
    raise Unchecked("keystone does not accept the instruction")


def _means_what_is_written(sample: Sample, evaluate: Evaluate) -> bool | None:
    try:
        x86.check(sample, evaluate)
    except Disagreement:
        return False
    except Unchecked:
        return None
    return True


def _known_fault(text: Text, sample: Sample) -> str:
    is_absolute = any(o.kind in ("memory", "bare") and not o.terms for o in text.operands)
    is_branch = re.fullmatch(r"(j|call|loop|xbegin)\w*", text.mnemonic)
    if sample.bits == 64 and is_absolute and not (is_branch and text.operands[0].kind == "bare"):
        return "keystone makes absolute addresses relative to the instruction"
    is_evex = sample.code.lstrip(b"\x26\x2e\x36\x3e\x64\x65\x67").startswith(b"\x62")
    if is_evex and any(operand.terms for operand in text.operands):
        return "keystone mis-scales the displacements of AVX-512"
    if x86.moves_segment(text) or re.fullmatch(r"(sldt|str)[wlq]?", text.mnemonic):
        return "keystone adds a size prefix that changes nothing"
    if text.mnemonic == "bndmov":
        return "keystone encodes bndmov the other way round, and capstone cannot read it"
    return ""


def check(sample: Sample, evaluate: Evaluate) -> None:
    text = x86.read_written(sample, evaluate)
    if not sample.is_relocated and any(o.kind != "register" and not o.value for o in text.operands):
        raise Unchecked(UNKNOWN_VALUE)
    has_symbol = any(o.kind == "bare" and o.value is None for o in text.operands)
    if has_symbol and sample.syntax == "intel" and not re.fullmatch(r"j\w+|call", text.mnemonic):
        raise Unchecked("keystone knows no symbols, and would take this one for a number")
    if text.mnemonic.startswith("xlat"):
        text = text._replace(operands=())  # Or keystone prints a warning of its own.
    theirs = sample._replace(code=_assemble(spelled_out(text, sample), sample))
    if theirs.code == sample.code or _decode_alike(sample, theirs):
        return
    we_are_right = _means_what_is_written(sample, evaluate)
    it_is_right = _means_what_is_written(theirs, evaluate)
    if we_are_right and it_is_right:
        return
    if we_are_right is not False and (reason := _known_fault(text, sample)):
        raise Unchecked(reason)
    if we_are_right:
        raise Unchecked("capstone confirms our bytes, and not keystone's")
    if we_are_right is None and it_is_right is False:
        raise Unchecked("capstone finds that keystone's bytes are not what was written")
    raise Disagreement(f"keystone gives {theirs.code.hex(' ')}")


def _decode_alike(first: Sample, second: Sample) -> bool:
    with suppress(Unchecked):
        one, other = x86.decode(first), x86.decode(second)
        is_whole = one.size == len(first.code) and other.size == len(second.code)
        return is_whole and one.shown == other.shown
    return False
